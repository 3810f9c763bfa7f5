// SPDX-License-Identifier: MIT
/* How a test sees the simulated driver's queues and events, and makes a GPU misbehave. */
#pragma once

#include "control.h"
#include "hsakmt/linux/kfd_ioctl.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Queues */

#define SIM_CU_MASK_BITS 1024

struct sim_queue {
	/* As sent and answered; UPDATE_QUEUE changes the ring, the percentage and the priority. */
	struct kfd_ioctl_create_queue_args args;
	uint32_t sdma_engine; /* the one it was given */
	uint32_t doorbell_id;
	uint64_t doorbell;     /* what that doorbell holds: all ones until it is rung */
	uint32_t cu_mask_bits; /* as sent; 0 if no mask was set */
	uint32_t cu_mask[SIM_CU_MASK_BITS / 32];
	uint32_t gws; /* as asked for */
	bool active;
	char failure[160]; /* why it has stopped for good, or "" */
};

/* Lists up to @room queues in order of id. Returns how many there are. */
size_t sim_list_queues(struct sim_queue *queues, size_t room);
bool sim_find_queue(uint32_t queue_id, struct sim_queue *queue);

/* What the driver demands of a compute queue. All but @total are for one XCC. */
struct sim_queue_sizes {
	uint32_t eop;
	uint32_t control_stack;
	uint32_t save_area;
	uint32_t debug_area;
	uint64_t total; /* of the mapping that holds the save area */
};

bool sim_queue_sizes(uint32_t gpu_id, struct sim_queue_sizes *sizes);

/* Sets the sizes that GET_QUEUE_WAVE_STATE reports for a queue with no waves of its own. */
bool sim_set_wave_state(uint32_t queue_id, uint32_t control_stack_used, uint32_t save_area_used);

/* Makes the queue's DESTROY_QUEUE remove it and yet fail with @error, as after ETIME or EIO. */
bool sim_hang_queue(uint32_t queue_id, int error);

/* Events */

struct sim_event {
	uint32_t id;
	uint32_t type; /* KFD_IOC_EVENT_* */
	uint32_t node_id;
	bool auto_reset;
	bool signaled;
	uint64_t age;
	uint32_t waiters; /* threads asleep on it */
};

/* Lists up to @room events in order of id. Returns how many there are. */
size_t sim_list_events(struct sim_event *events, size_t room);
bool sim_find_event(uint32_t event_id, struct sim_event *event);

/* The buffer that was given as the event page, or 0. */
uint64_t sim_event_page_handle(void);

/* A GPU's interrupt for @event_id. It sets only events whose slot has been overwritten. */
void sim_raise_interrupt(uint32_t event_id);

/* Sets every memory event with these details. Queues go on. */
void sim_raise_memory_fault(const struct kfd_hsa_memory_exception_data *fault);

/* Resets a GPU for @cause (KFD_HW_EXCEPTION_GPU_HANG or _ECC), which stops its queues. */
void sim_raise_reset(uint32_t gpu_id, uint32_t cause);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
