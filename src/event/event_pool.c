// SPDX-License-Identifier: MIT
#include "event/event_pool.h"

#include "os/sys.h"

/* An element rests while this many others are freed, so that a stale handle meets no new event. */
#define QUARANTINE 64

/* Only the pages in use cost memory. */
static struct event *take_untouched(struct event_pool *pool)
{
	if (!pool->array) {
		struct mapping mapping = { .size = EVENT_POOL_SIZE * sizeof(struct event),
					   .prot = PROT_READ | PROT_WRITE };

		if (sys_map(&mapping, -1))
			return NULL;
		pool->array = (struct event *)mapping.address;
	}
	return &pool->array[pool->touched++];
}

struct event *event_pool_take(struct event_pool *pool)
{
	struct event *event = pool->oldest_free;

	if (pool->free_count <= QUARANTINE && pool->touched < EVENT_POOL_SIZE)
		return take_untouched(pool);
	if (!pool->free_count)
		return NULL;

	pool->oldest_free = event->next_free;
	pool->free_count--;
	return event;
}

void event_pool_give(struct event_pool *pool, struct event *event)
{
	if (pool->free_count++)
		pool->newest_free->next_free = event;
	else
		pool->oldest_free = event;
	pool->newest_free = event;
}
