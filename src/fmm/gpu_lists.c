// SPDX-License-Identifier: MIT
#include "fmm/gpu_lists.h"

#include <errno.h>
#include <stdlib.h>

OUT_OF_LINE int gpu_lists_make_room(struct gpu_lists *lists, const struct roster *roster)
{
	if (!lists->room)
		lists->room = malloc(sizeof(*lists->room) +
				     2 * roster->slot_count * sizeof(*lists->room->node_ids));
	return lists->room ? 0 : -ENOMEM;
}

OUT_OF_LINE struct gpu_run gpu_lists_fill_room(struct gpu_lists *lists, const struct roster *roster,
					       enum gpu_list which, gpu_set set)
{
	uint32_t *node_ids = lists->room->node_ids + which * roster->slot_count;

	lists->room->sets[which] = set;
	return (struct gpu_run){ SCATTERED, gpu_set_list(set, roster->node_ids, node_ids) };
}
