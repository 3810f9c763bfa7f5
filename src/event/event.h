// SPDX-License-Identifier: MIT
/* Events. Functions return 0 or -errno, and -EBADR for a handle that is no live event's. */
#pragma once

#include <pthread.h>

#include "event/event_page.h"
#include "event/event_pool.h"

struct events {
	struct fmm *fmm;
	/* For creating and destroying, which the driver also does one at a time. */
	pthread_mutex_t lock;
	struct event_pool pool;
	struct event_page page;
};

void events_init(struct events *events, struct fmm *fmm);

int event_create(struct events *events, const struct event_request *request, HsaEvent **handle);
int event_destroy(struct events *events, HsaEvent *handle);
int event_driver_id(struct events *events, const HsaEvent *handle, uint32_t *id);

/* -EPERM unless it is a signal event: the driver alone sets the others. */
int event_set(struct events *events, const HsaEvent *handle);
int event_reset(struct events *events, const HsaEvent *handle);

struct event_wait {
	HsaEvent *const *handles;
	uint64_t *ages; /* one for each handle, or NULL */
	uint32_t count;
	uint32_t milliseconds;
	bool for_all;
};

/* Fills in the details of faults and resets. -ETIMEDOUT, or -ENOBUFS if the heap is exhausted. */
int event_wait(struct events *events, const struct node_table *nodes,
	       const struct event_wait *wait);
