// SPDX-License-Identifier: MIT
/*
 * A B-tree that queries can read while another thread waits for the host. A writer holds the
 * guest's lock; a reader holds either that or the table's.
 */
#pragma once

#include <pthread.h>

#include "util/btree.h"

struct table {
	pthread_mutex_t lock;
	struct btree tree;
};

void table_init(struct table *table);

/* Makes sure that the next change, if it is an insertion, cannot fail. False without memory. */
bool table_reserve(struct table *table);

void table_insert(struct table *table, uint64_t start, uint64_t end, void *value);
void table_replace(struct table *table, uint64_t start, uint64_t end, void *value);
void table_remove(struct table *table, uint64_t start);

/* For a table that is empty. */
void table_free(struct table *table);

/* For tables of plain keys, each of which is a range of one. */
static inline void *table_get(const struct table *table, uint64_t key)
{
	return btree_holding(&table->tree, key);
}
