// SPDX-License-Identifier: MIT
/* The sizes that the driver computes for a queue's buffers, and its checks on them. */
#pragma once

#include "control_queue.h"
#include "mm/vm.h"

enum queue_buffer {
	QUEUE_RING,
	QUEUE_READ_POINTER,
	QUEUE_WRITE_POINTER,
	QUEUE_EOP,
	QUEUE_SAVE_AREA,
	QUEUE_BUFFERS
};

/* What a queue keeps from being unmapped. */
struct queue_pins {
	const struct vm *vm;
	struct mapping *mappings[QUEUE_BUFFERS];
	uint32_t metadata_size;	     /* of what follows the ring in its mapping */
	uint64_t svm_save_area_size; /* 0 unless the driver holds the save area as an SVM range */
};

struct sim_queue_sizes queue_sizes(const struct gpu *gpu);

/* Checks the buffers of a new queue. Unpin them even after a failure. */
int queue_pin_buffers(struct queue_pins *pins, const struct vm *vm,
		      const struct kfd_ioctl_create_queue_args *args);
int queue_pin_new_ring(struct queue_pins *pins, uint64_t address, uint32_t size);
void queue_unpin_buffers(struct queue_pins *pins);
