// SPDX-License-Identifier: MIT
/*
 * Command submission through the render node. Compute programs use it only to make the kernel evict
 * their buffers, so a submission is checked, may hold nothing but no-ops, and is done at once.
 */
#pragma once

#include "drm/file.h"

extern const struct drm_ioctl submit_ioctls[];
