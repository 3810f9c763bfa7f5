// SPDX-License-Identifier: MIT
/* Render nodes, shared with whoever else uses libdrm in this process. */
#pragma once

#include <stddef.h>

#include "os/backend.h"

int drm_open_gpu(unsigned int render_minor, struct drm_gpu *gpu);
void drm_forget_parent(void);
