// SPDX-License-Identifier: MIT
#pragma once

#include "api/api.h"
#include "api/arguments.h"

/* Looks up @count node ids, dropping repeats. No array and no count make an empty set. */
static inline HSAKMT_STATUS api_gpu_list(struct process *process, HSAuint64 count,
					 const HSAuint32 *node_ids, gpu_set *gpus)
{
	const struct node_table *nodes = process->nodes;
	gpu_set listed = 0;

	if (!is_node_list(count, node_ids))
		return HSAKMT_STATUS_INVALID_PARAMETER;

	for (HSAuint64 i = 0; i < count; i++) {
		const struct node *gpu = node_get_gpu(nodes, node_ids[i]);

		if (!gpu)
			return HSAKMT_STATUS_INVALID_NODE_UNIT;
		listed |= gpu_set_of(gpu);
	}
	*gpus = listed;
	return HSAKMT_STATUS_SUCCESS;
}
