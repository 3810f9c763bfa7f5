// SPDX-License-Identifier: MIT
/* The driver's queues, named by its own ids, which it reuses at once. */
#pragma once

#include "kfd/kfd.h"

/* In one process. Ids are below it. */
#define KFD_MAX_QUEUES 1024

/* The driver ignores the bits of a CU mask past these. */
#define KFD_MAX_CUS 1024

/* The part of a queue that can change while it exists. */
struct queue_ring {
	uint64_t address;
	uint32_t size;
	uint32_t percentage; /* 0 stops the queue; the second byte picks an XCC */
	uint32_t priority;   /* from 0 to 15 */
};

/* -EOPNOTSUPP for a type that the driver does not know. */
int kfd_queue_create(struct kfd_ioctl_create_queue_args *args);

/* Sets @gone unless the queue still exists: some failures remove it all the same. */
int kfd_queue_destroy(uint32_t id, bool *gone);

int kfd_queue_update(uint32_t id, const struct queue_ring *ring);
int kfd_queue_set_cu_mask(uint32_t id, const uint32_t *mask, uint32_t bits);

/* Has the driver copy a stopped queue's control stack to @save_area, and say what is in use. */
int kfd_queue_wave_state(uint32_t id, void *save_area, uint32_t *stack_used, uint32_t *data_used);

int kfd_queue_alloc_gws(uint32_t id, uint32_t count, uint32_t *first);
int kfd_set_trap_handler(uint32_t gpu_id, const void *code, const void *data);
