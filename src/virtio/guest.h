// SPDX-License-Identifier: MIT
/*
 * The guest library's one piece of state. The host serves a context's requests one at a time, so
 * one lock covers every call that speaks to it. Calls that need no host take only a table's lock,
 * or the events'.
 */
#pragma once

#include "event/event_pool.h"
#include "virtio/blob.h"

/* More than any machine has. */
#define MAX_HOST_NODES 2048

struct buffer;
struct event_state;

struct guest_events {
	struct event_pool pool;
	struct event_state *states; /* one for each element of the pool, or NULL before the first */
	struct buffer *mailboxes;   /* the same */
	bool mailboxes_on_gpus;

	pthread_mutex_t lock; /* for the states and what follows */
	pthread_cond_t changed;
	uint64_t signal_count;
};

/* It survives close, as the main library's does. A forked child gets a new one. */
struct guest {
	struct transport transport;
	struct blobs blobs;

	/* The addresses from which the host allocates. What holds no buffer is reserved. */
	uint64_t window_start, window_size;

	struct table buffers;	    /* by address */
	struct table registrations; /* by the program's address */
	struct table answers;	    /* the replies to queries, by type and node */
	struct table queues;	    /* by id */
	struct guest_events events;

	atomic_uint node_count; /* 0 unless the properties are acquired */
	uint64_t doorbells[MAX_HOST_NODES];
	struct guest *parent; /* abandoned, since another thread may have been changing it */
};

/* NULL unless this process has the library open. */
struct guest *guest_get(void);

/* Returns the open guest with its lock held, or NULL without it. */
struct guest *guest_lock(void);

/* Returns @status. */
HSAKMT_STATUS guest_unlock(HSAKMT_STATUS status);

/* Runs @function with the guest's lock held, on the guest and the other arguments. */
#define with_guest(function, ...)                                                       \
	__extension__({                                                                 \
		struct guest *locked = guest_lock();                                    \
		locked ? guest_unlock(function(locked, __VA_ARGS__)) : STATUS_NOT_OPEN; \
	})
