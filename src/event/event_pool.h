// SPDX-License-Identifier: MIT
/*
 * The memory of every HsaEvent. It is one array that is never freed, so any pointer can be checked
 * without a lock, and a stale one is still safe to follow.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"
#include "os/spin.h"

/* Four times the driver's limit on signal events, which are the only kind used in numbers. */
#define EVENT_POOL_SIZE 16384

#define EVENT_LANES 8

struct event {
	HsaEvent public;      /* its owner may write to it, so nothing here is trusted */
	_Atomic uint64_t key; /* the true id and type; 0 unless the event is live */
	uint32_t freed_at;    /* by its lane's count of takings */
	uint16_t next_free;
	uint8_t lane; /* that took it, and gets it back */
};

/* A queue of free elements. Threads use different ones, and so write to different cache lines. */
struct event_lane {
	char gap[112]; /* to the one before, since processors fetch cache lines in pairs */
	struct spin lock;
	uint16_t first, last;
	atomic_uint length;
	uint32_t takings;
};

struct event_pool {
	_Atomic(struct event *) array;
	atomic_uint used; /* the elements from here on have never been taken */
	struct event_lane lanes[EVENT_LANES];
};

/* NULL if the pool is exhausted. */
struct event *event_pool_take(struct event_pool *pool);
void event_pool_give(struct event_pool *pool, struct event *event);

/* Returns the element, live or not, whose public part is at @handle, or NULL. */
static inline struct event *event_pool_find(struct event_pool *pool, const HsaEvent *handle)
{
	struct event *array = pool->array;
	uintptr_t offset = (uintptr_t)handle - (uintptr_t)array;

	if (!array || offset >= EVENT_POOL_SIZE * sizeof(*array) || offset % sizeof(*array))
		return NULL;
	return &array[offset / sizeof(*array)];
}

/* 0 unless @handle is a live event's. */
static inline uint64_t event_pool_key(struct event_pool *pool, const HsaEvent *handle)
{
	const struct event *event = event_pool_find(pool, handle);

	return event ? event->key : 0;
}
