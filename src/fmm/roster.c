// SPDX-License-Identifier: MIT
#include "fmm/roster.h"

#include <stdlib.h>

static gpu_set peers_of(const struct node_table *nodes, const struct node *gpu)
{
	gpu_set peers = 0;

	for (uint32_t i = 0; i < gpu->peer_count; i++)
		peers |= gpu_set_of(node_get(nodes, gpu->peers[i]));
	return peers;
}

const struct roster *roster_update(const struct roster *current, const struct node_table *nodes,
				   uint32_t slot_count)
{
	struct roster *roster;

	if (current && current->nodes == nodes)
		return current;

	roster = calloc(1, sizeof(*roster));
	if (!roster)
		return NULL;
	if (current)
		*roster = *current;
	roster->older = current;
	roster->nodes = nodes;
	roster->slot_count = slot_count;
	roster->all = 0;

	for (uint32_t i = 0; i < nodes->gpu_count; i++) {
		const struct node *gpu = nodes->gpus[i];

		roster->all |= gpu_set_of(gpu);
		roster->peers[gpu->slot] = peers_of(nodes, gpu);
		roster->gpu_ids[gpu->slot] = gpu->gpu_id;
		roster->node_ids[gpu->slot] = gpu->id;
	}
	return roster;
}
