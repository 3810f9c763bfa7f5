// SPDX-License-Identifier: MIT
/* The driver's events, named by its own ids, which it reuses at once. */
#pragma once

#include "kfd/kfd.h"

/* Of a new event. */
struct kfd_event {
	uint32_t id;
	uint32_t trigger;     /* the interrupt payload that signals it */
	uint32_t slot;	      /* in the event page */
	uint64_t page_offset; /* at which to map the driver's event page; 0 if it has no slot */
};

/* @page, unless 0, is the handle of a buffer to serve as the event page from now on. */
int kfd_event_create(uint32_t type, uint32_t node_id, bool auto_reset, uint64_t page,
		     struct kfd_event *event);
int kfd_event_destroy(uint32_t id);
int kfd_event_set(uint32_t id);
int kfd_event_reset(uint32_t id);

/* -ETIMEDOUT once @milliseconds have passed, however often signals interrupt the wait. */
int kfd_event_wait(struct kfd_event_data *events, uint32_t count, bool for_all,
		   uint32_t milliseconds);
