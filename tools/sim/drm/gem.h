// SPDX-License-Identifier: MIT
/* Buffers that the process holds through a render node, as graphics and ROCr's virtual memory do.
 */
#pragma once

#include "drm/file.h"

extern const struct drm_ioctl gem_ioctls[];

/* The pages behind a handle, or NULL. */
struct storage *gem_storage(const struct drm_file *file, uint32_t number);

/* Drops what a file holds as it closes. */
void gem_release(struct drm_file *file);
