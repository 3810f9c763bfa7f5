// SPDX-License-Identifier: MIT
/* The driver's limits on how much memory a process may hold. */
#pragma once

#include "mm/mm.h"

#define BUFFER_FLAG(name) ((uint32_t)KFD_IOC_ALLOC_MEM_FLAGS_##name)

/* @kind is one BUFFER_FLAG(). What SVM keeps resident has the same limit as a userptr. */
bool limits_allow(const struct mm *mm, const struct gpu *gpu, uint32_t kind, uint64_t size);

/* @sign is 1 or -1. */
void limits_account(struct mm *mm, const struct gpu *gpu, uint32_t kind, uint64_t size, int sign);

/* The VRAM that AVAILABLE_MEMORY promises. */
uint64_t limits_available(const struct mm *mm, const struct gpu *gpu);
