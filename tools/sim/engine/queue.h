// SPDX-License-Identifier: MIT
/* What the driver gives the engines for each queue. */
#pragma once

#include "control_queue.h"
#include "isa/isa.h"
#include "mm/vm.h"

struct hw_queue;

/* What the hardware asks the driver, and tells it. */
struct hw_queue_ops {
	bool (*is_active)(const struct hw_queue *queue);
	void (*interrupt)(const struct hw_queue *queue, uint32_t event_id);
	/* Takes KFD_EC_MASK()s. False if neither a debugger nor a runtime listens. */
	bool (*exception)(const struct hw_queue *queue, uint64_t exceptions);
	void (*fault)(const struct hw_queue *queue,
		      const struct kfd_hsa_memory_exception_data *details);
	void (*hang)(const struct hw_queue *queue);
	struct isa_debug (*wave_settings)(const struct hw_queue *queue);
	/* Asked once for each time slice of a dispatch: whether to trap a wave for PC sampling. */
	bool (*sample_is_due)(const struct hw_queue *queue);
};

/* A queue as the driver has set it up. The driver may change it between time slices. */
struct hw_queue {
	struct sim_queue state;
	const struct gpu *gpu;
	const struct vm *vm;
	const struct sim_gpu_state *gpu_state;
	void *doorbell;
	const struct hw_queue_ops *ops;
	void *context;
};

/* All ones until it is rung. */
static inline uint64_t queue_doorbell(const struct hw_queue *queue)
{
	if (doorbell_size(queue->gpu) == 8)
		return *(_Atomic uint64_t *)queue->doorbell;

	uint32_t narrow = *(_Atomic uint32_t *)queue->doorbell;

	return narrow == UINT32_MAX ? UINT64_MAX : narrow;
}
