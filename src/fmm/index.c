// SPDX-License-Identifier: MIT
#include "fmm/index.h"

#include <stdlib.h>

#include "share/share.h"

int index_init(struct index *index)
{
	struct btree_node *nodes[] = { malloc(sizeof(**nodes)), malloc(sizeof(**nodes)) };

	if (!nodes[0] || !nodes[1] || answers_init(&index->answers)) {
		free(nodes[0]);
		free(nodes[1]);
		return -ENOMEM;
	}
	btree_init_lasting(&index->ranges, nodes[0]);
	btree_init_lasting(&index->registrations, nodes[1]);
	return 0;
}

static struct object *range_holding(const struct index *index, uint64_t address)
{
	struct object *obj = btree_floor(&index->ranges, address);

	/* What a query copies may begin a cache line earlier. */
	__builtin_prefetch(obj);
	return obj && address - obj->range.start < obj->range.size ? obj : NULL;
}

static struct object *registration_at(const struct index *index, uint64_t address)
{
	return btree_find(&index->registrations, address);
}

struct object *index_holding(const struct index *index, uint64_t address)
{
	struct object *obj = btree_holding(&index->registrations, address);

	return obj ? obj : range_holding(index, address);
}

static struct btree *tree_short_of_spares(struct index *index, bool registration)
{
	if (registration && btree_needs_spare(&index->registrations))
		return &index->registrations;
	return btree_needs_spare(&index->ranges) ? &index->ranges : NULL;
}

static int lock_for_inserting(struct index *index, bool registration)
{
	struct btree *tree;

	brlock_write_lock(&index->lock);
	while (unlikely(tree = tree_short_of_spares(index, registration))) {
		struct btree_node *spare;

		brlock_write_unlock(&index->lock);
		spare = malloc(sizeof(*spare));
		if (!spare)
			return -ENOMEM;
		brlock_write_lock(&index->lock);
		btree_add_spare(tree, spare);
	}
	return 0;
}

static int insert_range(struct index *index, struct object *obj)
{
	const struct range *range = &obj->range;

	if (!range->size)
		return 0;
	/* Only a program that unmapped our memory behind our back gets an address twice. */
	if (unlikely(btree_overlaps(&index->ranges, range->start, range->size))) {
		if (btree_find(&index->ranges, range->start))
			return -EADDRNOTAVAIL;
		index->ranges_have_overlapped = true;
		answers_forget_all(&index->answers);
	}
	btree_insert(&index->ranges, range->start, range->start + range->size, obj);
	return 0;
}

/* A registration answers for any of the library's own memory that it covers. */
static void forget_answers_under(struct index *index, const struct object *registration)
{
	if (btree_overlaps(&index->ranges, registration->user_address, registration->user_size))
		answers_forget_all(&index->answers);
}

static int insert(struct index *index, struct object *obj)
{
	bool registration = obj->kind == OBJECT_USERPTR;
	int err = lock_for_inserting(index, registration);

	if (err)
		return err;

	if (registration && registration_at(index, obj->user_address))
		err = -ERR_LOOK_AGAIN;
	else
		err = insert_range(index, obj);
	if (registration && !err) {
		forget_answers_under(index, obj);
		btree_insert(&index->registrations, obj->user_address,
			     obj->user_address + obj->user_size, obj);
	}
	index->range_count += !registration && !err;
	brlock_write_unlock(&index->lock);
	return err;
}

int index_publish(struct index *index, struct object *obj, int err, void **address)
{
	/* From the moment that it is in the index, another thread could free it. */
	void *start = (void *)obj->range.start;

	if (!err)
		err = insert(index, obj);
	if (!err) {
		*address = start;
		return 0;
	}

	object_free_buffers(obj);
	object_free(obj);
	return err;
}

static void update_registration(struct index *index, struct object *obj)
{
	forget_answers_under(index, obj);
	btree_replace(&index->registrations, obj->user_address, obj->user_address + obj->user_size,
		      obj);
}

int index_supersede(struct index *index, struct object *obj, struct object *newer)
{
	int err = lock_for_inserting(index, false);

	if (err)
		return err;

	err = insert_range(index, newer);
	if (!err) {
		newer->next = obj;
		newer->user_data = obj->user_data;
		newer->acquired = true;
		update_registration(index, newer);
	}
	brlock_write_unlock(&index->lock);
	return err;
}

void index_lengthen(struct index *index, struct object *obj, uint64_t user_size)
{
	brlock_write_lock(&index->lock);
	obj->user_size = user_size;
	update_registration(index, obj);
	brlock_write_unlock(&index->lock);
}

OUT_OF_LINE int index_set_scattered_gpus(struct index *index, const struct roster *roster,
					 struct object *obj, enum gpu_list which, gpu_set gpus)
{
	if (gpu_lists_make_room(&obj->gpus, roster))
		return -ENOMEM;
	brlock_write_lock(&index->lock);
	gpu_lists_store(&obj->gpus, roster, which, gpus);
	brlock_write_unlock(&index->lock);
	return 0;
}

static bool starts_at(const struct object *obj, uint64_t address)
{
	/* Pieces of scratch memory are mapped and unmapped anywhere within it. */
	if (obj->kind == OBJECT_SCRATCH)
		return true;
	if (obj->kind == OBJECT_USERPTR)
		return address == object_alias(obj);
	return address - obj->range.start < page_size;
}

struct object *index_find(const struct index *index, uint64_t address, enum match match)
{
	struct object *obj = match == MATCH_WITHIN ? NULL : registration_at(index, address);

	if (obj)
		return obj;

	obj = range_holding(index, address);
	if (!obj || (match != MATCH_WITHIN && !starts_at(obj, address)))
		return NULL;
	return obj->kind == OBJECT_USERPTR ? registration_at(index, obj->user_address) : obj;
}

struct object *index_acquire(struct index *index, const void *address, enum match match)
{
	struct object *obj;

	for (unsigned int round = 0;; round++) {
		spin_lock(&index->lock.spin);
		obj = index_find(index, (uintptr_t)address, match);
		if (!obj || likely(!obj->acquired))
			break;
		spin_unlock(&index->lock.spin);
		spin_pause(round);
	}
	if (obj) {
		atomic_store_explicit(&obj->acquired, true, memory_order_relaxed);
		sanitizer_acquired(obj);
		index_forget_answer(index, obj);
	} else if (match == MATCH_START_OR_RESTING) {
		obj = index->resting;
		index->resting = NULL;
	}
	spin_unlock(&index->lock.spin);
	return obj;
}

static bool buffer_holds(const struct object *obj, uint64_t address, uint64_t size)
{
	uint64_t offset = address - obj->range.start;

	return obj->handle && object_buffer_count(obj) == 1 && offset < obj->range.size &&
	       size <= obj->range.size - offset;
}

struct object *index_acquire_buffer(struct index *index, const void *address, uint64_t size)
{
	struct object *obj = index_acquire(index, address, MATCH_WITHIN);

	if (obj && !buffer_holds(obj, (uintptr_t)address, size)) {
		index_release(index, obj);
		return NULL;
	}
	return obj;
}

void index_release(struct index *index, struct object *obj)
{
	sanitizer_releasing(obj);
	atomic_store_explicit(&obj->acquired, false, memory_order_release);
}

/* If @obj is to rest, it is the one that rested before that is freed. */
static void remove_and_free(struct index *index, struct object *obj, bool to_rest)
{
	bool registration = obj->kind == OBJECT_USERPTR;
	struct btree_node *surplus[2];
	struct object *unwanted = obj;

	brlock_write_lock(&index->lock);
	if (obj->range.size)
		btree_remove(&index->ranges, obj->range.start);
	if (to_rest || (registration && registration_at(index, obj->user_address) == obj))
		btree_remove(&index->registrations, obj->user_address);
	surplus[0] = btree_take_surplus(&index->ranges);
	surplus[1] = btree_take_surplus(&index->registrations);
	index->range_count -= !registration;
	if (to_rest) {
		obj->kind = OBJECT_RESTING;
		unwanted = index->resting;
		index->resting = obj;
	}
	brlock_write_unlock(&index->lock);

	if (unlikely(surplus[0] || surplus[1])) {
		free(surplus[0]);
		free(surplus[1]);
	}
	/* Last, because another thread may be given these addresses at once. */
	if (unwanted)
		object_free(unwanted);
}

OUT_OF_LINE int index_destroy(struct index *index, struct object *obj)
{
	/* First, because taking the pages from under a userptr stops the process's queues. */
	int err = obj->share ? share_free_buffer(obj->share) : object_free_buffers(obj);

	if (!err)
		remove_and_free(index, obj, false);
	return err;
}

void index_put_to_rest(struct index *index, struct object *obj)
{
	remove_and_free(index, obj, true);
}
