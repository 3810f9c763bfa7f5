// SPDX-License-Identifier: MIT
#include "event/event_pool.h"

#include "os/sys.h"

/* An element rests while this many others are taken, so that a stale handle meets no new event. */
#define QUARANTINE 64

#define FIRST_LIMIT (2 * QUARANTINE)
#define TAKEN	    UINT64_MAX

/* The search's state is only a hint, so threads may overwrite each other's. */
#define peek(hint)	  atomic_load_explicit(&(hint), memory_order_relaxed)
#define poke(hint, value) atomic_store_explicit(&(hint), value, memory_order_relaxed)

/* Only the pages in use cost memory. */
static struct event *map_array(struct event_pool *pool)
{
	struct mapping mapping = { .size = EVENT_POOL_SIZE * sizeof(struct event),
				   .prot = PROT_READ | PROT_WRITE };
	struct event *earlier = NULL;

	if (sys_map(&mapping, -1))
		return NULL;
	if (!atomic_compare_exchange_strong(&pool->array, &earlier, (void *)mapping.address))
		sys_unmap(mapping.address, mapping.size);
	return pool->array;
}

/* Starts another lap. If the last found few free elements, it lengthens that one instead. */
static uint32_t end_lap(struct event_pool *pool, uint32_t limit, uint64_t now)
{
	if (limit < EVENT_POOL_SIZE && (!limit || now - peek(pool->lap_start) < limit / 2)) {
		poke(pool->limit, limit ? 2 * limit : FIRST_LIMIT);
		return limit;
	}
	poke(pool->lap_start, now);
	return 0;
}

struct event *event_pool_take(struct event_pool *pool)
{
	struct event *array = pool->array ? pool->array : map_array(pool);
	uint64_t now = peek(pool->takings);
	uint32_t at = peek(pool->next);

	for (uint32_t tried = 0; array && tried < 3 * EVENT_POOL_SIZE; tried++, at++) {
		/* By the third lap, only those that rest can be left. */
		uint64_t latest = tried < 2 * EVENT_POOL_SIZE ? now : TAKEN - 1, free_from;
		uint32_t limit = peek(pool->limit);

		if (at >= limit)
			at = end_lap(pool, limit, now);
		free_from = peek(array[at].free_from);
		if (free_from <= latest &&
		    atomic_compare_exchange_strong(&array[at].free_from, &free_from, TAKEN)) {
			poke(pool->next, at + 1);
			poke(pool->takings, now + 1);
			return &array[at];
		}
	}
	return NULL;
}

void event_pool_give(struct event_pool *pool, struct event *event)
{
	atomic_store_explicit(&event->free_from, peek(pool->takings) + QUARANTINE,
			      memory_order_release);
}
