// SPDX-License-Identifier: MIT
/* Events. Functions return 0 or -errno. Only making the event page holds a lock over an ioctl. */
#pragma once

#include <errno.h>

#include "event/event_page.h"
#include "event/event_pool.h"

#define ERR_NO_SUCH_EVENT EBADR
#define ERR_GPU_LEFT_OUT  ENODEV /* a wait learnt of a fault or reset on a GPU that is no node */
#define ERR_NO_HEAP \
	ENOBUFS /* for a long wait's list; the driver's ENOMEM says that it is too long */

struct events {
	struct fmm *fmm;
	struct event_page page;
	struct event_pool pool;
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

/* Fills in the details of faults and resets. -ETIMEDOUT if nothing happened. */
int event_wait(struct events *events, const struct node_table *nodes,
	       const struct event_wait *wait);
