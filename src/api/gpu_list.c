// SPDX-License-Identifier: MIT
#include "api/gpu_list.h"

HSAKMT_STATUS api_gpu_list(struct process *process, HSAuint64 count, const HSAuint32 *node_ids,
			   struct gpu_list *list)
{
	const struct node_table *nodes = process->nodes;
	bool listed[MAX_GPUS] = { false };

	if (!is_node_list(count, node_ids))
		return HSAKMT_STATUS_INVALID_PARAMETER;

	list->count = 0;
	for (HSAuint64 i = 0; i < count; i++) {
		const struct node *gpu = node_get_gpu(nodes, node_ids[i]);

		if (!gpu)
			return HSAKMT_STATUS_INVALID_NODE_UNIT;
		if (!listed[gpu->slot])
			list->gpus[list->count++] = gpu;
		listed[gpu->slot] = true;
	}
	return HSAKMT_STATUS_SUCCESS;
}
