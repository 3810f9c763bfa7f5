// SPDX-License-Identifier: MIT
/* The mailboxes that GPUs write to signal events. A process has one page of them, for life. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "fmm/fmm.h"
#include "kfd/event.h"

struct event_page {
	pthread_mutex_t lock; /* for the rest, until it is settled */
	uint64_t *slots;
	uint32_t slot_count;
	bool offered;	     /* a create that failed may have left @slots with the driver */
	atomic_bool settled; /* the driver uses @slots */
};

struct event_request {
	const struct node_table *nodes;
	const HsaEventDescriptor *descriptor;
	bool auto_reset;
	bool signalled;
};

/* Creates an event in the driver, and the page if it is the first. @mailbox is 0 if it has none. */
int event_page_create_event(struct event_page *page, struct fmm *fmm,
			    const struct event_request *request, struct kfd_event *event,
			    uint64_t *mailbox);
