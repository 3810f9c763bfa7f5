// SPDX-License-Identifier: MIT
/* What the entry points share. Include it first: it is what makes them visible. */
#pragma once

#pragma GCC visibility push(default)
#include "hsakmt/hsakmt.h"
#pragma GCC visibility pop

#include "api/status.h"
#include "process/process.h"
#include "util/util.h"

/* Finds the open process and a GPU node of it, or gives the status for lacking either. */
static inline HSAKMT_STATUS api_gpu(HSAuint32 node_id, struct process **process,
				    const struct node **gpu)
{
	*process = process_get();
	if (!*process)
		return STATUS_NOT_OPEN;

	*gpu = node_get_gpu((*process)->nodes, node_id);
	return *gpu ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_NODE_UNIT;
}
