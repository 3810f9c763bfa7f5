// SPDX-License-Identifier: MIT
/* What queues, engines and memory tell the debugger and profilers, and ask them. Needs the lock. */
#pragma once

#include "driver/driver.h"
#include "isa/isa.h"

/* @args is the request of a CREATE_QUEUE that succeeded, with its queue id filled in. */
void debug_queue_created(const struct kfd_ioctl_create_queue_args *args);
void debug_queue_updated(uint32_t queue_id, uint64_t ring_address, uint32_t ring_size);
void debug_queue_destroyed(uint32_t queue_id);

/* A suspended queue makes no progress. Another process may resume it, so poll. */
bool debug_queue_is_suspended(uint32_t queue_id);

/* Before destroying a queue: sleeps while it is suspended. Gives -EINTR if a signal came. */
int debug_queue_wait_resumed(uint32_t queue_id);

/*
 * Delivers KFD_EC_MASK()s of a queue's waves or packets: to a debugger that asked for them, or else
 * to an enabled runtime, through the save area's header. False if neither took them.
 */
bool debug_queue_exception(uint32_t queue_id, uint64_t exceptions);

/* Reports a VM fault. True if a debugger took it; memory events then wait for its word. */
bool debug_memory_fault(struct gpu *gpu, const struct kfd_hsa_memory_exception_data *fault);

/* The debugger's settings for waves on @gpu. They may change between time slices. */
struct isa_debug debug_wave_settings(const struct gpu *gpu);

/* Before giving a queue GWS: -EBUSY if this GPU cannot have that and a debugger too. */
int debug_claim_gws(struct gpu *gpu, uint32_t queue_id);

/* Ask once for each time slice of a dispatch. If true, call isa_host_trap(PC_SAMPLING_TRAP_ID). */
bool pc_sampling_is_due(const struct gpu *gpu);
#define PC_SAMPLING_TRAP_ID 4

/* Tells SMI listeners that a prefetch moves these bytes. A location is a GPU id; 0 is the host. */
void smi_report_migration(uint64_t address, uint64_t size, uint32_t from, uint32_t to);

/* Tells them of a VM fault; debug_memory_fault() does this. */
void smi_report_vm_fault(const struct gpu *gpu);
