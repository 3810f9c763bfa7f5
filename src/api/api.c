// SPDX-License-Identifier: MIT
#include "api/api.h"

HSAKMT_STATUS api_gpu(HSAuint32 node_id, struct process **process, const struct node **gpu)
{
	*process = process_get();
	if (!*process)
		return STATUS_NOT_OPEN;

	*gpu = node_get_gpu((*process)->nodes, node_id);
	return *gpu ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_NODE_UNIT;
}
