// SPDX-License-Identifier: MIT
/* Events, their page of slots, and waiting for them. */
#pragma once

#include "control_queue.h"
#include "kfd/process.h"

struct event {
	struct sim_event state;
	struct waiter *waiters;
	struct kfd_event_data details;
};

struct events {
	struct id_table slotted; /* from id 1 */
	struct id_table slotless;
	_Atomic uint64_t *slots;
	uint64_t slot_count;
	struct storage *own_page; /* unless the program supplied a buffer */
};

extern const struct kfd_ioctl event_ioctls[];

struct event *event_find(const struct events *events, uint32_t id);

/* Picks the pages for an mmap of @size bytes of slots. */
int events_find_pages(struct events *events, uint64_t size, struct storage **storage);

/* As SET_EVENT: -EINVAL unless @id is a signal event. */
int event_set(struct events *events, uint32_t id);

/* A GPU's interrupt. If @id's slot is idle, it sets all events whose slots are not. */
void event_interrupt(struct events *events, uint32_t id);

void event_signal_memory_fault(struct events *events,
			       const struct kfd_hsa_memory_exception_data *fault);
void event_signal_reset(struct events *events, uint32_t gpu_id, uint32_t cause);
