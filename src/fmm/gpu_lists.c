// SPDX-License-Identifier: MIT
#include "fmm/gpu_lists.h"

#include <errno.h>
#include <stdlib.h>

int gpu_lists_make_room(struct gpu_lists *lists, const struct roster *roster)
{
	if (!lists->room)
		lists->room = malloc(sizeof(*lists->room) +
				     2 * roster->slot_count * sizeof(*lists->room->node_ids));
	return lists->room ? 0 : -ENOMEM;
}

void gpu_lists_store(struct gpu_lists *lists, const struct roster *roster, enum gpu_list which,
		     gpu_set set)
{
	if (gpu_set_is_run(set)) {
		unsigned int first = set ? gpu_set_first(set) : 0;

		lists->first_slots[which] = first;
		lists->counts[which] = ~set ? gpu_set_first(~(set >> first)) : MAX_GPUS;
		return;
	}

	lists->room->sets[which] = set;
	lists->first_slots[which] = SCATTERED;
	lists->counts[which] = gpu_set_list(set, roster->node_ids,
					    lists->room->node_ids + which * roster->slot_count);
}
