// SPDX-License-Identifier: MIT
#include "fmm/index.h"

#include <stdlib.h>

static struct object *range_holding(const struct index *index, uint64_t address)
{
	struct object *obj = btree_floor(&index->ranges, address);

	/* What a query copies may begin a cache line earlier. */
	__builtin_prefetch(obj);
	return obj && address - obj->range.start < obj->range.size ? obj : NULL;
}

static struct object *shortest_at(const struct index *index, uint64_t address)
{
	struct object *obj = btree_floor(&index->registrations, address);

	return obj && obj->registration->address == address ? obj : NULL;
}

static struct object *longest_from(struct object *obj)
{
	while (obj->registration->longer)
		obj = obj->registration->longer;
	return obj;
}

/* The place in the list at @link for a registration of @size. */
static struct object **place_for(struct object **link, uint64_t size)
{
	while (*link && (*link)->registration->size < size)
		link = &(*link)->registration->longer;
	return link;
}

static void replace_list(struct index *index, struct object *shortest)
{
	const struct registration *longest = longest_from(shortest)->registration;

	btree_replace(&index->registrations, longest->address, longest->address + longest->size,
		      shortest);
}

static int insert_registration(struct index *index, struct object *obj)
{
	struct registration *new = obj->registration;
	struct object *list = shortest_at(index, new->address);
	struct object **place = place_for(&list, new->size);

	if (!list) {
		btree_insert(&index->registrations, new->address, new->address + new->size, obj);
		return 0;
	}
	if (*place && (*place)->registration->size == new->size)
		return -EEXIST;

	new->longer = *place;
	*place = obj;
	replace_list(index, list);
	return 0;
}

static void remove_registration(struct index *index, const struct registration *old)
{
	struct object *list = shortest_at(index, old->address);

	*place_for(&list, old->size) = old->longer;
	if (list)
		replace_list(index, list);
	else
		btree_remove(&index->registrations, old->address);
}

static struct btree *tree_short_of_spares(struct index *index, const struct object *obj)
{
	if (obj->kind == OBJECT_USERPTR && btree_needs_spare(&index->registrations))
		return &index->registrations;
	return btree_needs_spare(&index->ranges) ? &index->ranges : NULL;
}

static int insert_locked(struct index *index, struct object *obj)
{
	const struct range *range = &obj->range;
	const struct object *below = btree_floor(&index->ranges, range->start);
	int err;

	/* Only a program that unmapped our memory behind our back gets an address twice. */
	if (below && below->range.start == range->start)
		return -EADDRNOTAVAIL;

	err = obj->kind == OBJECT_USERPTR ? insert_registration(index, obj) : 0;
	if (!err)
		btree_insert(&index->ranges, range->start, range->start + range->size, obj);
	return err;
}

int index_insert(struct index *index, struct object *obj)
{
	struct btree *tree;
	int err;

	brlock_write_lock(&index->lock);
	while ((tree = tree_short_of_spares(index, obj))) {
		struct btree_node *spare;

		brlock_write_unlock(&index->lock);
		spare = malloc(sizeof(*spare));
		if (!spare)
			return -ENOMEM;
		brlock_write_lock(&index->lock);
		btree_add_spare(tree, spare);
	}
	err = insert_locked(index, obj);
	brlock_write_unlock(&index->lock);
	return err;
}

void index_remove(struct index *index, struct object *obj)
{
	struct btree_node *surplus[2];

	brlock_write_lock(&index->lock);
	btree_remove(&index->ranges, obj->range.start);
	if (obj->kind == OBJECT_USERPTR)
		remove_registration(index, obj->registration);
	surplus[0] = btree_take_surplus(&index->ranges);
	surplus[1] = btree_take_surplus(&index->registrations);
	brlock_write_unlock(&index->lock);

	free(surplus[0]);
	free(surplus[1]);
	obj->references--;
}

struct object *index_holding(const struct index *index, uint64_t address)
{
	struct object *obj = btree_holding(&index->registrations, address);

	if (!obj)
		return range_holding(index, address);
	/* At their very start it is the one that other calls find there. */
	return obj->registration->address == address ? obj : longest_from(obj);
}

static bool starts_at(const struct object *obj, uint64_t address, uint64_t size)
{
	uint64_t offset = address - obj->range.start;

	/* Pieces of scratch memory are mapped and unmapped anywhere within it. */
	if (obj->kind == OBJECT_SCRATCH)
		return true;
	if (obj->kind != OBJECT_USERPTR)
		return offset < page_size;
	return offset == obj->registration->address % page_size &&
	       (!size || size == obj->registration->size);
}

static struct object *find_start(const struct index *index, uint64_t address, uint64_t size)
{
	struct object *obj = shortest_at(index, address);

	obj = *place_for(&obj, size);
	if (obj && (!size || obj->registration->size == size))
		return obj;

	obj = range_holding(index, address);
	return obj && starts_at(obj, address, size) ? obj : NULL;
}

static struct object *find(const struct index *index, struct object_key key)
{
	if (key.match == MATCH_START)
		return find_start(index, key.address, key.size);
	if (key.match == MATCH_WITHIN)
		return range_holding(index, key.address);
	return key.shorter ? key.shorter->registration->longer : shortest_at(index, key.address);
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
