// SPDX-License-Identifier: MIT
#include "event/event_pool.h"

#include "os/sys.h"
#include "os/thread_number.h"

/* An element rests while this many others are taken, so that a stale handle meets no new event. */
#define QUARANTINE 64

/* A length is changed under its lock, and may be read without. */
#define peek(field)	   atomic_load_explicit(&(field), memory_order_relaxed)
#define poke(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

/* Only the pages in use cost memory. */
static OUT_OF_LINE struct event *map_array(struct event_pool *pool)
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

static struct event *take_oldest(struct event *array, struct event_lane *lane, uint32_t least_rest)
{
	struct event *event;

	spin_lock(&lane->lock);
	event = &array[lane->first];
	if (likely(peek(lane->length) && lane->takings - event->freed_at >= least_rest)) {
		lane->first = event->next_free;
		poke(lane->length, peek(lane->length) - 1);
	} else {
		event = NULL;
	}
	lane->takings++;
	spin_unlock(&lane->lock);
	return event;
}

static struct event *take_unused(struct event_pool *pool, struct event *array)
{
	unsigned int used = pool->used;

	while (used < EVENT_POOL_SIZE)
		if (atomic_compare_exchange_weak(&pool->used, &used, used + 1))
			return &array[used];
	return NULL;
}

/* Now even an element that has not rested must serve. */
static OUT_OF_LINE struct event *take_from_longest_lane(struct event_pool *pool)
{
	struct event_lane *longest = pool->lanes;
	struct event *event;

	do {
		for (struct event_lane *lane = pool->lanes; lane < pool->lanes + EVENT_LANES;
		     lane++)
			if (peek(lane->length) > peek(longest->length))
				longest = lane;
		if (!peek(longest->length))
			return NULL;
	} while (!(event = take_oldest(pool->array, longest, 0)));
	return event;
}

struct event *event_pool_take(struct event_pool *pool)
{
	struct event *array = likely(pool->array) ? pool->array : map_array(pool), *event;
	uint8_t lane = thread_number() % EVENT_LANES;

	if (!array)
		return NULL;
	event = take_oldest(array, &pool->lanes[lane], QUARANTINE);
	if (!event)
		event = take_unused(pool, array);
	if (!event)
		event = take_from_longest_lane(pool);
	if (event)
		event->lane = lane;
	return event;
}

void event_pool_give(struct event_pool *pool, struct event *event)
{
	struct event_lane *lane = &pool->lanes[event->lane];
	struct event *array = pool->array;

	spin_lock(&lane->lock);
	event->freed_at = lane->takings;
	if (likely(peek(lane->length)))
		array[lane->last].next_free = event - array;
	else
		lane->first = event - array;
	lane->last = event - array;
	poke(lane->length, peek(lane->length) + 1);
	spin_unlock(&lane->lock);
}
