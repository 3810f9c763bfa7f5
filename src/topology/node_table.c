// SPDX-License-Identifier: MIT
#include "topology/node_table.h"

#include <stdlib.h>
#include <string.h>

const struct node_table *node_table_update(const struct node_table *current,
					   const struct node *nodes, uint32_t count,
					   uint32_t numa_count)
{
	size_t bytes = count * sizeof(*nodes);
	struct node_table *table;

	if (current && current->count == count && current->numa_count == numa_count &&
	    !memcmp(current->nodes, nodes, bytes))
		return current;

	table = malloc(sizeof(*table) + bytes);
	if (!table)
		return NULL;
	*table = (struct node_table){
		.older = current,
		.count = count,
		.numa_count = numa_count,
		.has_svm = true,
	};
	memcpy(table->nodes, nodes, bytes);

	for (const struct node *node = table->nodes; node < table->nodes + count; node++) {
		if (!node->gpu_id)
			continue;
		table->gpus[table->gpu_count++] = node;
		table->has_dgpu |= node->props.NumFComputeCores && !node->props.NumCPUCores;
		table->has_svm &= node->props.Capability.ui32.SVMAPISupported;
	}
	return table;
}

const struct node *node_find_gpu(const struct node_table *table, uint32_t gpu_id)
{
	for (uint32_t i = 0; i < table->gpu_count; i++)
		if (table->gpus[i]->gpu_id == gpu_id)
			return table->gpus[i];
	return NULL;
}
