// SPDX-License-Identifier: MIT
#include "virtio/table.h"

#include <stdlib.h>

void table_init(struct table *table)
{
	pthread_mutex_init(&table->lock, NULL);
}

bool table_reserve(struct table *table)
{
	while (btree_needs_spare(&table->tree)) {
		struct btree_node *node = malloc(sizeof(*node));

		if (!node)
			return false;
		btree_add_spare(&table->tree, node);
	}
	return true;
}

void table_insert(struct table *table, uint64_t start, uint64_t end, void *value)
{
	pthread_mutex_lock(&table->lock);
	btree_insert(&table->tree, start, end, value);
	pthread_mutex_unlock(&table->lock);
}

void table_replace(struct table *table, uint64_t start, uint64_t end, void *value)
{
	pthread_mutex_lock(&table->lock);
	btree_replace(&table->tree, start, end, value);
	pthread_mutex_unlock(&table->lock);
}

void table_remove(struct table *table, uint64_t start)
{
	struct btree_node *node;

	pthread_mutex_lock(&table->lock);
	btree_remove(&table->tree, start);
	pthread_mutex_unlock(&table->lock);
	while ((node = btree_take_surplus(&table->tree)))
		free(node);
}

void table_free(struct table *table)
{
	while (table->tree.spare_count)
		free(btree_take_spare(&table->tree));
}
