// SPDX-License-Identifier: MIT
/* Timeline sync objects. The render node does all work at once, so a point that exists is reached.
 */
#pragma once

#include "drm/file.h"

extern const struct drm_ioctl syncobj_ioctls[];

/* Marks @point as reached. A point of 0 replaces the whole timeline. @handle must exist. */
void syncobj_signal(struct drm_file *file, uint32_t handle, uint64_t point);
