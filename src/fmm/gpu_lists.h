// SPDX-License-Identifier: MIT
/*
 * The two sets of GPUs that an object has, in a form that a query can hand out as arrays of node
 * ids. Most sets are a run of slots, and so a part of the roster's array. Others need room.
 */
#pragma once

#include <stdatomic.h>

#include "fmm/roster.h"

enum gpu_list {
	GPUS_REGISTERED,
	GPUS_MAPPED,
};

#define SCATTERED UINT8_MAX

struct gpu_list_room {
	gpu_set sets[2];
	uint32_t node_ids[]; /* of both, in turn */
};

struct gpu_run {
	_Alignas(2) uint8_t first_slot; /* or SCATTERED */
	uint8_t count;
};

/* Zeroed, both are empty. Packed, so that all that a query reads of an object fits 64 bytes. */
struct gpu_lists {
	/* Once made it lasts, as arrays that were handed out must. */
	struct gpu_list_room *room __attribute__((packed, aligned(4)));
	_Atomic struct gpu_run runs[2];
};

static inline gpu_set gpu_lists_get(const struct gpu_lists *lists, enum gpu_list which)
{
	struct gpu_run run = lists->runs[which];

	if (!run.count)
		return 0;
	if (run.first_slot == SCATTERED)
		return lists->room->sets[which];
	return (((gpu_set)2 << (run.count - 1)) - 1) << run.first_slot;
}

/* Returns their number. An empty list has no array. */
static inline uint32_t gpu_lists_node_ids(const struct gpu_lists *lists,
					  const struct roster *roster, enum gpu_list which,
					  const uint32_t **node_ids)
{
	struct gpu_run run = lists->runs[which];

	if (run.first_slot == SCATTERED)
		*node_ids = lists->room->node_ids + which * roster->slot_count;
	else
		*node_ids = run.count ? roster->node_ids + run.first_slot : NULL;
	return run.count;
}

/* Whether it may be mapped on @gpus. Any will do unless some were registered. */
static inline bool gpu_lists_allow(const struct gpu_lists *lists, gpu_set gpus)
{
	gpu_set registered = gpu_lists_get(lists, GPUS_REGISTERED);

	return !registered || !(gpus & ~registered);
}

/* After this has succeeded, any set can be stored. */
int gpu_lists_make_room(struct gpu_lists *lists, const struct roster *roster);

/* After this has, @set can. */
static inline int gpu_lists_prepare(struct gpu_lists *lists, const struct roster *roster,
				    gpu_set set)
{
	return gpu_set_is_run(set) ? 0 : gpu_lists_make_room(lists, roster);
}

struct gpu_run gpu_lists_fill_room(struct gpu_lists *lists, const struct roster *roster,
				   enum gpu_list which, gpu_set set);

/* A run is stored at once, so only other sets need queries kept out. */
static inline void gpu_lists_store(struct gpu_lists *lists, const struct roster *roster,
				   enum gpu_list which, gpu_set set)
{
	struct gpu_run run = { 0, 0 };

	if (!gpu_set_is_run(set)) {
		run = gpu_lists_fill_room(lists, roster, which, set);
	} else if (set) {
		run.first_slot = gpu_set_first(set);
		run.count = gpu_set_last(set) + 1 - run.first_slot;
	}
	atomic_store_explicit(&lists->runs[which], run, memory_order_relaxed);
}

/* For an object that queries do not see yet. */
static inline int gpu_lists_init(struct gpu_lists *lists, const struct roster *roster,
				 gpu_set registered)
{
	int err = gpu_lists_prepare(lists, roster, registered);

	if (!err)
		gpu_lists_store(lists, roster, GPUS_REGISTERED, registered);
	return err;
}
