// SPDX-License-Identifier: MIT
/* The GPUs of a node table, by slot. Like that table, a roster never changes or ends. */
#pragma once

#include "fmm/gpu_set.h"

struct roster {
	const struct roster *older;
	const struct node_table *nodes;
	gpu_set all;
	gpu_set peers[MAX_GPUS]; /* that reach this one's memory */

	/* These keep GPUs that have left the table, since buffers may still be mapped on them. */
	uint32_t gpu_ids[MAX_GPUS];
	uint32_t node_ids[MAX_GPUS];
	uint32_t slot_count;
};

/* Returns @current, which may be NULL, if it is that of @nodes; else a new roster, or NULL. */
const struct roster *roster_update(const struct roster *current, const struct node_table *nodes,
				   uint32_t slot_count);
