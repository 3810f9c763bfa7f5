// SPDX-License-Identifier: MIT
#include "base/id_table.h"

#include "base/heap.h"

static uint32_t take_lowest_gap(struct id_table *table)
{
	uint32_t *heap = table->free_ids;
	uint32_t lowest = heap[0];
	uint32_t last = heap[--table->free_count];
	uint32_t at = 0;

	for (uint32_t child = 1; child < table->free_count; child = 2 * at + 1) {
		if (child + 1 < table->free_count && heap[child + 1] < heap[child])
			child++;
		if (last < heap[child])
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = last;
	return lowest;
}

uint32_t id_add(struct id_table *table, void *item)
{
	uint32_t id = table->free_count ? take_lowest_gap(table) : table->end++;

	if (id == table->capacity) {
		table->capacity = 2 * id + 16;
		table->items = heap_resize(table->items, table->capacity, sizeof(void *));
		table->free_ids = heap_resize(table->free_ids, table->capacity, sizeof(id));
	}
	table->items[id] = item;
	return id;
}

void id_remove(struct id_table *table, uint32_t id)
{
	uint32_t *heap = table->free_ids;
	uint32_t at = table->free_count++;

	table->items[id] = NULL;
	for (; at && heap[(at - 1) / 2] > id; at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = id;
}

void id_table_free(struct id_table *table)
{
	heap_free(table->items);
	heap_free(table->free_ids);
	*table = (struct id_table){ 0 };
}

void id_table_free_items(struct id_table *table)
{
	for (uint32_t id = 0; id < table->end; id++)
		heap_free(table->items[id]);
	id_table_free(table);
}
