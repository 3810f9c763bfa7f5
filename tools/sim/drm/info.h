// SPDX-License-Identifier: MIT
/* What a render node says about its driver and its GPU. */
#pragma once

#include "drm/file.h"

extern const struct drm_ioctl info_ioctls[];
