// SPDX-License-Identifier: MIT
/* Buffers that pass between drivers and processes, as dma-bufs and IPC handles. */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl share_ioctls[];
