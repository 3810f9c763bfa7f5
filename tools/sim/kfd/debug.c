// SPDX-License-Identifier: MIT
#include "kfd/debug.h"

#include "base/lock.h"
#include "base/user.h"
#include "kfd/event.h"

#define POLL_NS 1000000

/* Fields of the header of a save area. */
#define SAVE_AREA_ERROR_POINTER 24
#define SAVE_AREA_ERROR_EVENT	32

/* Nothing can wake a sleeper from another process. */
static int nap(struct kfd_process *process)
{
	struct waitqueue nobody = { 0 };

	debuggee_outlive_debugger(debuggee_of(process));
	return driver_wait(&nobody, driver_now() + POLL_NS) == -EINTR ? -EINTR : 0;
}

static int ask_debugger(struct kfd_process *process)
{
	struct debuggee *self = debuggee_of(process);

	if (self->debugger && !process->awaits_debugger)
		debuggee_raise(self, &self->exceptions, KFD_EC_MASK(EC_PROCESS_RUNTIME));

	process->awaits_debugger = true;
	while (self->debugger && !self->runtime_replies)
		if (nap(process))
			return -EINTR;
	process->awaits_debugger = false;
	if (self->runtime_replies)
		self->runtime_replies--;
	return 0;
}

static int runtime_enable(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_runtime_enable_args *args = data;
	struct debuggee *self = debuggee_of(process);

	if (process->awaits_debugger)
		return ask_debugger(process);

	if (!(args->mode_mask & KFD_RUNTIME_ENABLE_MODE_ENABLE_MASK)) {
		self->runtime = (struct kfd_runtime_info){ 0 };
		debuggee_deactivate(self);
		return ask_debugger(process);
	}

	if (self->runtime.runtime_state != DEBUG_RUNTIME_STATE_DISABLED)
		return -EBUSY;
	if (id_count(&process->queues))
		return -EEXIST;
	args->capabilities_mask = process->kfd->runtime_capabilities;
	self->runtime = (struct kfd_runtime_info){
		.r_debug = args->r_debug,
		.runtime_state = DEBUG_RUNTIME_STATE_ENABLED,
		.ttmp_setup = !!(args->mode_mask & KFD_RUNTIME_ENABLE_MODE_TTMP_SAVE_MASK),
	};
	return ask_debugger(process);
}

void debug_queue_created(struct kfd_process *process,
			 const struct kfd_ioctl_create_queue_args *args)
{
	struct debuggee *self = debuggee_of(process);
	struct debuggee_queue *queue = &self->queues[args->queue_id];

	queue->entry = (struct kfd_queue_snapshot_entry){
		.ring_base_address = args->ring_base_address,
		.write_pointer_address = args->write_pointer_address,
		.read_pointer_address = args->read_pointer_address,
		.ctx_save_restore_address = args->ctx_save_restore_address,
		.queue_id = args->queue_id,
		.gpu_id = args->gpu_id,
		.ring_size = args->ring_size,
		.queue_type = args->queue_type,
		.ctx_save_restore_area_size = args->ctx_save_restore_size,
	};
	queue->exceptions = 0;
	queue->suspended = false;
	queue->has_gws = queue->has_cu_mask = false;
	queue->live = true;
	if (self->queue_end <= args->queue_id)
		self->queue_end = args->queue_id + 1;
	debuggee_raise(self, &queue->exceptions, KFD_EC_MASK(EC_QUEUE_NEW));
}

void debug_queue_updated(struct kfd_process *process, uint32_t queue_id, uint64_t ring_address,
			 uint32_t ring_size)
{
	struct kfd_queue_snapshot_entry *entry = &debuggee_of(process)->queues[queue_id].entry;

	entry->ring_base_address = ring_address;
	entry->ring_size = ring_size;
}

void debug_queue_destroyed(const struct device *device, uint32_t queue_id)
{
	struct debuggee *self = debuggee_of(device->process);
	struct debuggee_queue *queue = &self->queues[queue_id];

	queue->live = false;
	debuggee_raise(self, &self->gpus[device->gpu->index].exceptions,
		       KFD_EC_MASK(EC_DEVICE_QUEUE_DELETE));
}

int debug_queue_wait_resumed(struct kfd_process *process, uint32_t queue_id)
{
	while (debuggee_of(process)->queues[queue_id].suspended)
		if (nap(process))
			return -EINTR;
	return 0;
}

void debug_tell_runtime(struct kfd_process *process, uint32_t queue_id, uint64_t exceptions)
{
	const struct debuggee_queue *queue = debuggee_queue(debuggee_of(process), queue_id);
	uint64_t header, pointer, reason;
	uint32_t event_id;

	if (!queue)
		return;
	header = queue->entry.ctx_save_restore_address;
	if (!copy_from_user(&pointer, header + SAVE_AREA_ERROR_POINTER, sizeof(pointer)) &&
	    !copy_from_user(&reason, pointer, sizeof(reason))) {
		reason |= exceptions;
		copy_to_user(pointer, &reason, sizeof(reason));
	}
	if (!copy_from_user(&event_id, header + SAVE_AREA_ERROR_EVENT, sizeof(event_id)))
		event_set(process->events, event_id);
}

bool debug_queue_exception(struct kfd_process *process, uint32_t queue_id, uint64_t exceptions)
{
	struct debuggee *self = debuggee_of(process);

	if (debuggee_raise(self, &self->queues[queue_id].exceptions, exceptions))
		return true;
	if (self->runtime.runtime_state != DEBUG_RUNTIME_STATE_ENABLED)
		return false;
	debug_tell_runtime(process, queue_id, exceptions);
	return true;
}

bool debug_memory_fault(const struct device *device,
			const struct kfd_hsa_memory_exception_data *fault)
{
	struct debuggee *self = debuggee_of(device->process);
	struct debuggee_gpu *seen = &self->gpus[device->gpu->index];

	if (self->debugger && !seen->has_fault) {
		seen->fault = *fault;
		seen->has_fault = true;
	}
	return debuggee_raise(self, &seen->exceptions, KFD_EC_MASK(EC_DEVICE_MEMORY_VIOLATION));
}

struct isa_debug debug_wave_settings(const struct device *device)
{
	const struct debuggee *self = debuggee_of(device->process);
	struct isa_debug debug = {
		.attached = self->debugger &&
			    self->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED,
		.halt_new_waves = self->launch_mode == KFD_DBG_TRAP_WAVE_LAUNCH_MODE_HALT,
		.traps = self->traps,
	};

	for (unsigned int i = 0; i < ISA_WATCH_POINTS; i++)
		debug.watch[i] = self->gpus[device->gpu->index].watch[i];
	return debug;
}

int debug_claim_cu_mask(const struct device *device, uint32_t queue_id)
{
	struct debuggee *self = debuggee_of(device->process);

	if (self->debugger && debuggee_reserves_units(device->gpu))
		return -EBUSY;
	self->queues[queue_id].has_cu_mask = true;
	return 0;
}

int debug_claim_gws(const struct device *device, uint32_t queue_id)
{
	struct debuggee *self = debuggee_of(device->process);

	if (self->debugger && !debuggee_allows_gws(device->gpu))
		return -EBUSY;
	self->queues[queue_id].has_gws = true;
	return 0;
}

const struct kfd_ioctl debug_ioctls[] = {
	IOCTL(RUNTIME_ENABLE, runtime_enable),
	{ 0 },
};
