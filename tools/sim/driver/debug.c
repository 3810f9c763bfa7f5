// SPDX-License-Identifier: MIT
/* The debugged side: RUNTIME_ENABLE, and what queues and faults report. */
#include "control_debug.h"
#include "driver/debuggee.h"
#include "driver/event.h"

#define POLL_NS 1000000

/* Fields of the header of a save area. */
#define SAVE_AREA_ERROR_POINTER 24
#define SAVE_AREA_ERROR_EVENT	32

/* A signal broke the wait for the debugger, and the next RUNTIME_ENABLE goes on with it. */
static bool awaiting_reply;

static uint32_t capabilities;

/* Nothing can wake a sleeper from another process. */
static int nap(void)
{
	static struct waitqueue nobody;

	debuggee_outlive_debugger(debuggee_self());
	return driver_wait(&nobody, driver_now() + POLL_NS) == -EINTR ? -EINTR : 0;
}

static int ask_debugger(struct debuggee *self)
{
	if (self->debugger && !awaiting_reply)
		debuggee_raise(self, &self->exceptions, KFD_EC_MASK(EC_PROCESS_RUNTIME));

	awaiting_reply = true;
	while (self->debugger && !self->runtime_replies)
		if (nap())
			return -EINTR;
	awaiting_reply = false;
	if (self->runtime_replies)
		self->runtime_replies--;
	return 0;
}

static int runtime_enable(void *data)
{
	struct kfd_ioctl_runtime_enable_args *args = data;
	struct debuggee *self = debuggee_self();

	if (awaiting_reply)
		return ask_debugger(self);

	if (!(args->mode_mask & KFD_RUNTIME_ENABLE_MODE_ENABLE_MASK)) {
		self->runtime = (struct kfd_runtime_info){ 0 };
		debuggee_deactivate(self);
		return ask_debugger(self);
	}

	if (self->runtime.runtime_state != DEBUG_RUNTIME_STATE_DISABLED)
		return -EBUSY;
	if (process.queue_count)
		return -EEXIST;
	args->capabilities_mask = capabilities;
	self->runtime = (struct kfd_runtime_info){
		.r_debug = args->r_debug,
		.runtime_state = DEBUG_RUNTIME_STATE_ENABLED,
		.ttmp_setup = !!(args->mode_mask & KFD_RUNTIME_ENABLE_MODE_TTMP_SAVE_MASK),
	};
	return ask_debugger(self);
}

void debug_queue_created(const struct kfd_ioctl_create_queue_args *args)
{
	struct debuggee *self = debuggee_self();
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
	queue->has_gws = false;
	queue->live = true;
	if (self->queue_end <= args->queue_id)
		self->queue_end = args->queue_id + 1;
	debuggee_raise(self, &queue->exceptions, KFD_EC_MASK(EC_QUEUE_NEW));
}

void debug_queue_updated(uint32_t queue_id, uint64_t ring_address, uint32_t ring_size)
{
	struct kfd_queue_snapshot_entry *entry = &debuggee_self()->queues[queue_id].entry;

	entry->ring_base_address = ring_address;
	entry->ring_size = ring_size;
}

void debug_queue_destroyed(uint32_t queue_id)
{
	struct debuggee *self = debuggee_self();
	struct debuggee_queue *queue = &self->queues[queue_id];

	queue->live = false;
	debuggee_raise(self, &self->gpus[gpu_find(queue->entry.gpu_id)->index].exceptions,
		       KFD_EC_MASK(EC_DEVICE_QUEUE_DELETE));
}

bool debug_queue_is_suspended(uint32_t queue_id)
{
	return debuggee_self()->queues[queue_id].suspended;
}

int debug_queue_wait_resumed(uint32_t queue_id)
{
	while (debug_queue_is_suspended(queue_id))
		if (nap())
			return -EINTR;
	return 0;
}

void debuggee_tell_runtime(uint32_t queue_id, uint64_t exceptions)
{
	const struct debuggee_queue *queue = debuggee_queue(debuggee_self(), queue_id);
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
		event_set(event_id);
}

bool debug_queue_exception(uint32_t queue_id, uint64_t exceptions)
{
	struct debuggee *self = debuggee_self();

	if (debuggee_raise(self, &self->queues[queue_id].exceptions, exceptions))
		return true;
	if (self->runtime.runtime_state != DEBUG_RUNTIME_STATE_ENABLED)
		return false;
	debuggee_tell_runtime(queue_id, exceptions);
	return true;
}

bool debug_memory_fault(struct gpu *gpu, const struct kfd_hsa_memory_exception_data *fault)
{
	struct debuggee *self = debuggee_self();
	struct debuggee_gpu *device = &self->gpus[gpu->index];

	smi_report_vm_fault(gpu);
	if (self->debugger && !device->has_fault) {
		device->fault = *fault;
		device->has_fault = true;
	}
	return debuggee_raise(self, &device->exceptions, KFD_EC_MASK(EC_DEVICE_MEMORY_VIOLATION));
}

struct isa_debug debug_wave_settings(const struct gpu *gpu)
{
	const struct debuggee *self = debuggee_self();
	struct isa_debug debug = {
		.attached = self->debugger &&
			    self->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED,
		.halt_new_waves = self->launch_mode == KFD_DBG_TRAP_WAVE_LAUNCH_MODE_HALT,
		.traps = self->traps,
	};

	for (unsigned int i = 0; i < ISA_WATCH_POINTS; i++)
		debug.watch[i] = self->gpus[gpu->index].watch[i];
	return debug;
}

int debug_claim_gws(struct gpu *gpu, uint32_t queue_id)
{
	struct debuggee *self = debuggee_self();

	if (self->debugger && !debuggee_allows_gws(gpu))
		return -EBUSY;
	self->queues[queue_id].has_gws = true;
	return 0;
}

static struct sim_debug_state describe(struct debuggee *self)
{
	struct sim_debug_state state = {
		.runtime_enabled = self->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED,
		.ttmp_setup = self->runtime.ttmp_setup,
		.r_debug = self->runtime.r_debug,
		.debugged = self->debugger,
	};

	for_each_debuggee_queue(self, queue)
		state.suspended_queues += queue->suspended;
	for (unsigned int i = 0; i < process.gpu_count; i++)
		for (unsigned int id = 0; id < ISA_WATCH_POINTS; id++)
			state.watch_points += self->gpus[i].watch[id].valid;
	return state;
}

struct sim_debug_state sim_debug_state(void)
{
	struct sim_debug_state state;

	driver_lock();
	state = describe(debuggee_self());
	driver_unlock();
	return state;
}

void sim_set_runtime_capabilities(uint32_t mask)
{
	driver_lock();
	capabilities = mask;
	driver_unlock();
}

static void count(struct sim_objects *objects)
{
	struct sim_debug_state state = describe(debuggee_self());

	objects->debug_objects += state.runtime_enabled + state.debugged + state.watch_points;
}

static void forget_parent(void)
{
	awaiting_reply = false;
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(RUNTIME_ENABLE, runtime_enable, DRIVER_1_17),
};

DRIVER_GROUP(debug, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent);
