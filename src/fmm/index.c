// SPDX-License-Identifier: MIT
#include "fmm/index.h"

#include <stdlib.h>

static struct object *find_registration(const struct index *index, uint64_t address, uint64_t size,
					bool or_longer)
{
	struct interval *pages =
		interval_starting_at(&index->registrations, address, address + size);

	return pages && (or_longer || pages->end - address == size) ? registered_object(pages)
								    : NULL;
}

static int check_vacancy(const struct index *index, const struct object *obj)
{
	const struct object *below = btree_floor(&index->ranges, obj->range.start);
	const struct interval *pages;

	/* Only a program that unmapped our memory behind our back gets an address twice. */
	if (below && below->range.start == obj->range.start)
		return -EADDRNOTAVAIL;
	if (obj->kind != OBJECT_USERPTR)
		return 0;

	pages = &obj->registration->pages;
	return find_registration(index, pages->start, pages->end - pages->start, false) ? -EEXIST
											: 0;
}

int index_insert(struct index *index, struct object *obj)
{
	int err;

	brlock_write_lock(&index->lock);
	while (btree_needs_spare(&index->ranges)) {
		struct btree_node *spare;

		brlock_write_unlock(&index->lock);
		spare = malloc(sizeof(*spare));
		if (!spare)
			return -ENOMEM;
		brlock_write_lock(&index->lock);
		btree_add_spare(&index->ranges, spare);
	}

	err = check_vacancy(index, obj);
	if (!err) {
		btree_insert(&index->ranges, obj->range.start, obj);
		if (obj->kind == OBJECT_USERPTR)
			interval_insert(&index->registrations, &obj->registration->pages);
	}
	brlock_write_unlock(&index->lock);
	return err;
}

void index_remove(struct index *index, struct object *obj)
{
	struct btree_node *surplus;

	brlock_write_lock(&index->lock);
	btree_remove(&index->ranges, obj->range.start);
	if (obj->kind == OBJECT_USERPTR)
		interval_remove(&index->registrations, &obj->registration->pages);
	surplus = btree_take_surplus(&index->ranges);
	brlock_write_unlock(&index->lock);

	free(surplus);
	obj->references--;
}

static bool starts_at(const struct object *obj, uint64_t address, uint64_t size)
{
	uint64_t offset = address - obj->range.start;
	const struct interval *pages;

	/* Pieces of scratch memory are mapped and unmapped anywhere within it. */
	if (obj->kind == OBJECT_SCRATCH)
		return true;
	if (obj->kind != OBJECT_USERPTR)
		return offset < page_size;

	pages = &obj->registration->pages;
	return offset == pages->start % page_size && (!size || size == pages->end - pages->start);
}

static struct object *find(const struct index *index, struct object_key key)
{
	struct object *obj;

	if (key.match == MATCH_WITHIN)
		return index_range_at(index, key.address);

	obj = find_registration(index, key.address, key.size,
				key.match == MATCH_SIBLING || !key.size);
	if (obj || key.match == MATCH_SIBLING)
		return obj;

	obj = index_range_at(index, key.address);
	return obj && starts_at(obj, key.address, key.size) ? obj : NULL;
}

struct object *index_get(struct index *index, struct object_key key)
{
	pthread_mutex_t *slot = brlock_read_lock(&index->lock);
	struct object *obj = find(index, key);

	if (obj)
		obj->references++;
	pthread_mutex_unlock(slot);
	return obj;
}
