// SPDX-License-Identifier: MIT
/* Hands out the lowest free number, from 0, as the kernel does for handles. All zeros is empty. */
#pragma once

#include <stdint.h>

struct id_table {
	void **items;
	uint32_t *free_ids; /* a min-heap of the gaps below @end */
	uint32_t free_count;
	uint32_t end;
	uint32_t capacity;
};

uint32_t id_add(struct id_table *table, void *item);
void id_remove(struct id_table *table, uint32_t id);
void id_table_free(struct id_table *table);
void id_table_free_items(struct id_table *table);

static inline void *id_find(const struct id_table *table, uint64_t id)
{
	return id < table->end ? table->items[id] : 0;
}

static inline uint32_t id_count(const struct id_table *table)
{
	return table->end - table->free_count;
}
