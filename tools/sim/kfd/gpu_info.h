// SPDX-License-Identifier: MIT
/* Questions about a GPU that change nothing: its clocks and its tiling. */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl gpu_info_ioctls[];
