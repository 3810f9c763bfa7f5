// SPDX-License-Identifier: MIT
/* amdgpu's render node, as a file. */
#pragma once

#include "mm/mm.h"

void render_open(struct file *file, struct mm *mm, const struct gpu *gpu);
