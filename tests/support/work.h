// SPDX-License-Identifier: MIT
/* Queues and events, for tests that need one. */
#pragma once

#include "control_queue.h"
#include "support/harness.h"

HsaEvent *create_event(HSA_EVENTTYPE type, bool manual_reset);

/* A page of host memory, mapped on the GPUs: a ring, or an AQL queue's pointers. */
void *gpu_page(uint32_t node);

/* What a queue needs from its creator. It can serve one queue after another. */
struct ring {
	uint32_t node;
	void *packets; /* one page */
	uint64_t *pointers;
};

struct ring create_ring(uint32_t node);

/* Sets all of @resource but ErrorReason. SDMA_BY_ENG_ID gets engine 1. @event may be NULL. */
HSAKMT_STATUS try_queue(const struct ring *ring, HSA_QUEUE_TYPE type, HsaEvent *event,
			HsaQueueResource *resource);
HsaQueueResource create_queue(const struct ring *ring, HSA_QUEUE_TYPE type);

/* The driver's view of its only queue. */
struct sim_queue only_queue(void);
