// SPDX-License-Identifier: MIT
/* The debugged side: RUNTIME_ENABLE, and what queues and faults tell a debugger. */
#pragma once

#include "kfd/debuggee.h"

extern const struct kfd_ioctl debug_ioctls[];

/* @args is the request of a CREATE_QUEUE that succeeded, with its queue id filled in. */
void debug_queue_created(struct kfd_process *process,
			 const struct kfd_ioctl_create_queue_args *args);
void debug_queue_updated(struct kfd_process *process, uint32_t queue_id, uint64_t ring_address,
			 uint32_t ring_size);
void debug_queue_destroyed(const struct device *device, uint32_t queue_id);

/* Before destroying a queue: sleeps while it is suspended. Gives -EINTR if a signal came. */
int debug_queue_wait_resumed(struct kfd_process *process, uint32_t queue_id);

/* Hands a queue's exceptions to the process's runtime, through the save area's header. */
void debug_tell_runtime(struct kfd_process *process, uint32_t queue_id, uint64_t exceptions);

/*
 * Delivers KFD_EC_MASK()s of a queue's waves or packets: to a debugger that asked for them, or else
 * to an enabled runtime. False if neither took them.
 */
bool debug_queue_exception(struct kfd_process *process, uint32_t queue_id, uint64_t exceptions);

/* Reports a VM fault. True if a debugger took it; memory events then wait for its word. */
bool debug_memory_fault(const struct device *device,
			const struct kfd_hsa_memory_exception_data *fault);

/* The debugger's settings for waves on a GPU. They may change between time slices. */
struct isa_debug debug_wave_settings(const struct device *device);

/* Before giving a queue GWS or a mask: -EBUSY if this GPU cannot have that and a debugger too. */
int debug_claim_gws(const struct device *device, uint32_t queue_id);
int debug_claim_cu_mask(const struct device *device, uint32_t queue_id);
