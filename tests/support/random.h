// SPDX-License-Identifier: MIT
/* Seeded numbers that are the same on every libc. */
#pragma once

#include <stdint.h>

/* Returns a number below @limit. */
static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return (*state >> 32) * limit >> 32;
}
