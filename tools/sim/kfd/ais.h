// SPDX-License-Identifier: MIT
/*
 * Transfers between a file and VRAM, which only AMD's out-of-tree driver has. They follow its
 * interface, and were never compared with it running. Any regular file will do.
 */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl ais_ioctls[];
