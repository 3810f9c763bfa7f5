// SPDX-License-Identifier: MIT
/* User-mode queues, as the driver keeps them. All of it needs the lock. */
#pragma once

#include "control_queue.h"
#include "driver/vm.h"

#define MAX_QUEUES 1024

enum queue_buffer {
	QUEUE_RING,
	QUEUE_READ_POINTER,
	QUEUE_WRITE_POINTER,
	QUEUE_EOP,
	QUEUE_SAVE_AREA,
	QUEUE_BUFFERS
};

struct queue {
	struct sim_queue state;
	struct gpu *gpu;
	struct mapping *pinned[QUEUE_BUFFERS];
	uint64_t svm_save_area_size; /* 0 unless the driver holds the save area as an SVM range */
	uint32_t place; /* among its GPU's hardware queues; from gfx9 also its doorbell */
	uint32_t control_stack_used;
	uint32_t save_area_used;
	int destroy_error;
};

static inline bool queue_is_compute(const struct queue *queue)
{
	return queue->state.args.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE ||
	       queue->state.args.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
}

/* Whether the hardware may run it. */
bool queue_is_active(const struct queue *queue);

/* All ones until it is rung. */
uint64_t queue_doorbell(const struct queue *queue);

/* Stops the process's queues on @gpu for good, later ones too, as after a VM fault. */
void queue_evict_all(const struct gpu *gpu);

/* queue_buffers.c */

struct sim_queue_sizes queue_sizes(const struct gpu *gpu);

/* Checks the buffers of a new queue, and keeps them from being unmapped. */
int queue_pin_buffers(struct queue *queue);
int queue_pin_new_ring(struct queue *queue, uint64_t address, uint32_t size);
void queue_unpin_buffers(struct queue *queue);
