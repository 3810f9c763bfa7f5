// SPDX-License-Identifier: MIT
/*
 * The render node's commands that only AMD's driver has. They follow published headers and patches,
 * and were never compared with that driver running.
 */
#pragma once

#include "drm/file.h"

extern const struct drm_ioctl out_of_tree_ioctls[];
