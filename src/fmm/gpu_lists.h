// SPDX-License-Identifier: MIT
/*
 * The two sets of GPUs that an object has, in a form that a query can hand out as arrays of node
 * ids. Most sets are a run of slots, and so a part of the roster's array. Others need room.
 */
#pragma once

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

/* Zeroed, both are empty. Packed, so that all that a query reads of an object fits 64 bytes. */
struct gpu_lists {
	struct gpu_list_room *room; /* once made it lasts, as arrays that were handed out must */
	uint8_t first_slots[2];	    /* or SCATTERED */
	uint8_t counts[2];
} __attribute__((packed, aligned(4)));

static inline gpu_set gpu_lists_get(const struct gpu_lists *lists, enum gpu_list which)
{
	unsigned int first = lists->first_slots[which], count = lists->counts[which];

	if (first == SCATTERED)
		return lists->room->sets[which];
	return count ? (((gpu_set)2 << (count - 1)) - 1) << first : 0;
}

/* NULL for an empty list. */
static inline const uint32_t *gpu_lists_node_ids(const struct gpu_lists *lists,
						 const struct roster *roster, enum gpu_list which)
{
	if (lists->first_slots[which] == SCATTERED)
		return lists->room->node_ids + which * roster->slot_count;
	return lists->counts[which] ? roster->node_ids + lists->first_slots[which] : NULL;
}

/* Whether it may be mapped on @gpus. Any will do unless some were registered. */
static inline bool gpu_lists_allow(const struct gpu_lists *lists, gpu_set gpus)
{
	return !lists->counts[GPUS_REGISTERED] || !(gpus & ~gpu_lists_get(lists, GPUS_REGISTERED));
}

/* After this has succeeded, any set can be stored. */
int gpu_lists_make_room(struct gpu_lists *lists, const struct roster *roster);

/* After this has, @set can. */
static inline int gpu_lists_prepare(struct gpu_lists *lists, const struct roster *roster,
				    gpu_set set)
{
	return gpu_set_is_run(set) ? 0 : gpu_lists_make_room(lists, roster);
}

void gpu_lists_store(struct gpu_lists *lists, const struct roster *roster, enum gpu_list which,
		     gpu_set set);

/* For an object that is being built. */
static inline int gpu_lists_init(struct gpu_lists *lists, const struct roster *roster,
				 gpu_set registered)
{
	int err = gpu_lists_prepare(lists, roster, registered);

	if (!err && registered)
		gpu_lists_store(lists, roster, GPUS_REGISTERED, registered);
	return err;
}
