// SPDX-License-Identifier: MIT
/* Sets of GPUs, with a bit for each slot. */
#pragma once

#include "topology/node_table.h"

__extension__ typedef unsigned __int128 gpu_set;

_Static_assert(MAX_GPUS <= 8 * sizeof(gpu_set), "a bit for each");

static inline gpu_set gpu_set_of(const struct node *gpu)
{
	return (gpu_set)1 << gpu->slot;
}

/* The lowest and the highest slot in @set, which is not empty. */

static inline unsigned int gpu_set_first(gpu_set set)
{
	return (uint64_t)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64);
}

static inline unsigned int gpu_set_last(gpu_set set)
{
	return set >> 64 ? 127 - __builtin_clzll(set >> 64) : 63 - __builtin_clzll(set);
}

/* @set without its @count lowest slots. */
static inline gpu_set gpu_set_skip(gpu_set set, unsigned int count)
{
	while (count--)
		set &= set - 1;
	return set;
}

/* Whether no slot is missing between its lowest and its highest. */
static inline bool gpu_set_is_run(gpu_set set)
{
	return !(set & (set + (set & -set)));
}

/* Copies the entries of @by_slot that @set names to @list, and returns their number. */
static inline uint32_t gpu_set_list(gpu_set set, const uint32_t *by_slot, uint32_t *list)
{
	uint32_t count = 0;

	for (; set; set >>= 64, by_slot += 64)
		for (uint64_t bits = set; bits; bits &= bits - 1)
			list[count++] = by_slot[__builtin_ctzll(bits)];
	return count;
}
