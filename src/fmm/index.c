// SPDX-License-Identifier: MIT
#include "fmm/index.h"

#include <stdlib.h>

#include "os/clock.h"
#include "share/share.h"
#include "util/cancel.h"

/* Most calls release their object within nanoseconds, so others look this often before they sleep.
 */
#define WAKEFUL_LOOKS 256

#define NS_PER_SECOND (1000 * NS_PER_MS)

/* Each tree always has a node, so that its only object comes and goes without one. */
int index_init(struct index *index)
{
	struct btree_node *nodes[] = { malloc(sizeof(**nodes)), malloc(sizeof(**nodes)) };
	pthread_condattr_t attributes;

	if (!nodes[0] || !nodes[1]) {
		free(nodes[0]);
		free(nodes[1]);
		return -ENOMEM;
	}
	btree_add_spare(&index->ranges, nodes[0]);
	btree_add_spare(&index->registrations, nodes[1]);
	brlock_init(&index->lock);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&index->released, &attributes);
	pthread_condattr_destroy(&attributes);
	return 0;
}

static struct btree_node *take_surplus(struct btree *tree)
{
	return tree->spare_count > 1 ? btree_take_surplus(tree) : NULL;
}

static bool holds(const struct object *obj, uint64_t address)
{
	/* What a query copies may begin a cache line earlier. */
	__builtin_prefetch(obj);
	return obj && address - obj->range.start < obj->range.size;
}

/* Most calls name the start of a range, which the cache finds with one miss instead of several. */
static inline struct object *range_holding(const struct index *index, uint64_t address)
{
	struct object *cached = page_cache_get(&index->first_pages, address), *obj;

	if (holds(cached, address))
		return cached;
	obj = btree_floor(&index->ranges, address);
	if (!holds(obj, address))
		return NULL;
	if (!cached && address - obj->range.start < 4 * KIB)
		page_cache_put(&index->first_pages, address, obj);
	return obj;
}

/* Releases the write lock, after the number of ranges has changed by @change. */
static void unlock_and_fit_cache(struct index *index, int change)
{
	struct page_cache cache, old;

	index->range_count += change;
	cache.size = page_cache_size_for(&index->first_pages, index->range_count);
	old = index->first_pages;
	brlock_write_unlock(&index->lock);
	if (cache.size == old.size)
		return;

	/* It starts out empty, and lookups fill it. */
	cache.entries = cache.size ? calloc(cache.size, sizeof(*cache.entries)) : NULL;
	if (cache.size && !cache.entries)
		return;
	brlock_write_lock(&index->lock);
	old = index->first_pages;
	index->first_pages = cache;
	brlock_write_unlock(&index->lock);
	free(old.entries);
}

static struct object *registration_at(const struct index *index, uint64_t address)
{
	return index->registrations.root ? btree_find(&index->registrations, address) : NULL;
}

struct object *index_holding(const struct index *index, uint64_t address)
{
	struct object *obj =
		index->registrations.root ? btree_holding(&index->registrations, address) : NULL;

	return obj ? obj : range_holding(index, address);
}

static struct btree *tree_short_of_spares(struct index *index, const struct object *obj)
{
	if (obj->kind == OBJECT_USERPTR && btree_needs_spare(&index->registrations))
		return &index->registrations;
	return btree_needs_spare(&index->ranges) ? &index->ranges : NULL;
}

static int lock_for_inserting(struct index *index, const struct object *obj)
{
	struct btree *tree;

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
	return 0;
}

static int insert_range(struct index *index, struct object *obj)
{
	const struct range *range = &obj->range;

	if (!range->size)
		return 0;
	/* Only a program that unmapped our memory behind our back gets an address twice. */
	if (btree_find(&index->ranges, range->start))
		return -EADDRNOTAVAIL;
	btree_insert(&index->ranges, range->start, range->start + range->size, obj);
	return 0;
}

static int insert(struct index *index, struct object *obj)
{
	bool registration = obj->kind == OBJECT_USERPTR;
	int err = lock_for_inserting(index, obj);

	if (err)
		return err;

	if (registration && registration_at(index, obj->user_address))
		err = -ERR_LOOK_AGAIN;
	else
		err = insert_range(index, obj);
	if (registration && !err)
		btree_insert(&index->registrations, obj->user_address,
			     obj->user_address + obj->user_size, obj);
	unlock_and_fit_cache(index, !registration && !err);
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
	btree_replace(&index->registrations, obj->user_address, obj->user_address + obj->user_size,
		      obj);
}

int index_supersede(struct index *index, struct object *obj, struct object *newer)
{
	int err = lock_for_inserting(index, newer);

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
	obj->kind = OBJECT_USERPTR;
	obj->user_size = user_size;
	update_registration(index, obj);
	brlock_write_unlock(&index->lock);
}

int index_set_scattered_gpus(struct index *index, const struct roster *roster, struct object *obj,
			     enum gpu_list which, gpu_set gpus)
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

inline struct object *index_find(const struct index *index, uint64_t address, enum match match)
{
	struct object *registered = match == MATCH_WITHIN ? NULL : registration_at(index, address);
	struct object *obj;

	if (registered && registered->kind == OBJECT_USERPTR)
		return registered;

	obj = range_holding(index, address);
	if (!obj || obj->kind == OBJECT_RESTING ||
	    (match != MATCH_WITHIN && !starts_at(obj, address)))
		return match == MATCH_START_OR_RESTING ? registered : NULL;
	return obj->kind == OBJECT_USERPTR ? registration_at(index, obj->user_address) : obj;
}

static bool stays_acquired(const struct object *obj)
{
	for (int i = 0; i < WAKEFUL_LOOKS; i++)
		if (!obj->acquired)
			return false;
	return true;
}

/* A release without the mutex may miss a thread that is just beginning to wait, hence the limit. */
__attribute__((cold, noinline)) static void wait_for_release(struct index *index)
{
	NO_CANCELLATION;
	uint64_t limit = clock_now_ns() + NS_PER_MS;
	struct timespec time = { limit / NS_PER_SECOND, limit % NS_PER_SECOND };

	index->waiters++;
	pthread_cond_timedwait(&index->released, &index->lock.mutex, &time);
	index->waiters--;
}

struct object *index_acquire(struct index *index, const void *address, enum match match)
{
	struct object *obj;

	pthread_mutex_lock(&index->lock.mutex);
	while ((obj = index_find(index, (uintptr_t)address, match)) && stays_acquired(obj))
		wait_for_release(index);
	if (obj)
		atomic_store_explicit(&obj->acquired, true, memory_order_relaxed);
	if (obj == index->resting)
		index->resting = NULL;
	pthread_mutex_unlock(&index->lock.mutex);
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

/* Whether the next thread to acquire @obj may free or change heap blocks that this one has made. */
static bool has_parts(const struct object *obj)
{
	return obj->more || obj->next || obj->share || obj->gpus.room ||
	       obj->kind == OBJECT_SCRATCH;
}

/* ThreadSanitizer watches the heap even for a library built without it, but sees only mutexes. */
void index_release(struct index *index, struct object *obj)
{
	if (!index->waiters && !has_parts(obj)) {
		atomic_store_explicit(&obj->acquired, false, memory_order_release);
		return;
	}
	pthread_mutex_lock(&index->lock.mutex);
	obj->acquired = false;
	pthread_cond_broadcast(&index->released);
	pthread_mutex_unlock(&index->lock.mutex);
}

static void wake_waiters(struct index *index)
{
	if (index->waiters)
		pthread_cond_broadcast(&index->released);
}

/* The caller holds the write lock, which this releases. */
static void remove_and_free(struct index *index, struct object *obj)
{
	bool registration = obj->kind == OBJECT_USERPTR || obj->kind == OBJECT_RESTING;
	struct btree_node *surplus[2];

	page_cache_put(&index->first_pages, obj->range.start, NULL);
	if (obj->range.size)
		btree_remove(&index->ranges, obj->range.start);
	if (registration && registration_at(index, obj->user_address) == obj)
		btree_remove(&index->registrations, obj->user_address);
	surplus[0] = take_surplus(&index->ranges);
	surplus[1] = take_surplus(&index->registrations);
	wake_waiters(index);
	unlock_and_fit_cache(index, registration ? 0 : -1);

	if (surplus[0] || surplus[1]) {
		free(surplus[0]);
		free(surplus[1]);
	}
	/* Last, because another thread may be given these addresses at once. */
	object_free(obj);
}

int index_destroy(struct index *index, struct object *obj)
{
	/* First, because taking the pages from under a userptr stops the process's queues. */
	int err = obj->share ? share_free_buffer(obj->share) : object_free_buffers(obj);

	if (err)
		return err;
	brlock_write_lock(&index->lock);
	remove_and_free(index, obj);
	return 0;
}

void index_put_to_rest(struct index *index, struct object *obj)
{
	struct object *rested;

	brlock_write_lock(&index->lock);
	obj->kind = OBJECT_RESTING;
	obj->user_size = 0;
	obj->user_data = NULL;
	update_registration(index, obj);
	atomic_store_explicit(&obj->acquired, false, memory_order_relaxed);
	wake_waiters(index);

	rested = index->resting;
	index->resting = obj;
	if (rested)
		remove_and_free(index, rested);
	else
		brlock_write_unlock(&index->lock);
}
