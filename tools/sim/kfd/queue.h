// SPDX-License-Identifier: MIT
/* User-mode queues, as the driver keeps them. The engines run what these ioctls set up. */
#pragma once

#include "engine/engine.h"
#include "kfd/process.h"
#include "kfd/queue_buffers.h"

struct queue {
	struct hw_queue hw;
	struct device *device;
	struct queue_pins pins;
	uint32_t place; /* among its GPU's hardware queues; from gfx9 also its doorbell */
	uint32_t control_stack_used;
	uint32_t save_area_used;
	int destroy_error;
};

extern const struct kfd_ioctl queue_ioctls[];

/* The process's on_unmap. */
void queues_notice_unmap(void *listener, uint64_t address, uint64_t size);
