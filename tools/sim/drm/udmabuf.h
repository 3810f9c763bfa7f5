// SPDX-License-Identifier: MIT
/* /dev/udmabuf, which makes dma-bufs of a memfd's pages. */
#pragma once

#include "base/file.h"

extern const struct file_ops udmabuf_ops;
