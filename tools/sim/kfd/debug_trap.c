// SPDX-License-Identifier: MIT
#include "kfd/debug_trap.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "base/user.h"
#include "kfd/debug.h"
#include "kfd/event.h"
#include "machine/gpu_attribute.h"
#include "machine/properties.h"

#define CAPABILITY_PRECISE_MEMORY (1U << 18)
#define CAPABILITY_PRECISE_ALU	  (1U << 30)
#define CAPABILITY2_LDS_RANGE	  (1U << 1)

#define TRAPS_ON_EXCEPTIONS 0x1ffU

typedef struct kfd_ioctl_dbg_trap_args trap_args;

static const struct gpu *gpu_find(const struct kfd_process *process, uint32_t gpu_id)
{
	const struct device *device = device_find(process, gpu_id);

	return device ? device->gpu : NULL;
}

static int detach(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	debuggee_deactivate(target);
	target->debugger = 0;
	KERNEL(close, target->notify_fd);
	target->exceptions = 0;
	for_each_device(process, device)
		target->gpus[device->gpu->index].exceptions = 0;
	for_each_debuggee_queue(target, queue)
		queue->exceptions = 0;
	return 0;
}

/* The debugger is attached all the same, and learns from the runtime's state that it cannot work.
 */
static void notice_cu_masks(struct kfd_process *process, struct debuggee *target)
{
	for_each_debuggee_queue(target, queue)
		if (queue->has_cu_mask &&
		    target->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED &&
		    debuggee_reserves_units(gpu_find(process, queue->entry.gpu_id)))
			target->runtime.runtime_state = DEBUG_RUNTIME_STATE_ENABLED_BUSY;
}

static int attach(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	size_t size = MIN(args->enable.rinfo_size, sizeof(target->runtime));
	int fd;

	if (target->debugger)
		return -EALREADY;
	for_each_device(process, device)
		if (device->gpu->gfx_version < GFX9)
			return -ENODEV;
	for_each_debuggee_queue(target, queue)
		if (queue->has_gws && !debuggee_allows_gws(gpu_find(process, queue->entry.gpu_id)))
			return -EBUSY;
	if (target == debuggee_of(process) && process->samplers)
		return -EBUSY;

	fd = KERNEL(fcntl, args->enable.dbg_fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		return -EBADF;
	notice_cu_masks(process, target);
	args->enable.rinfo_size = sizeof(target->runtime);
	if (copy_to_user(args->enable.rinfo_ptr, &target->runtime, size)) {
		KERNEL(close, fd);
		return -EFAULT;
	}
	target->notify_fd = fd;
	target->subscribed = args->enable.exception_mask;
	target->debugger = getpid();
	return 0;
}

static int send_runtime_event(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	const uint64_t reply = KFD_EC_MASK(EC_PROCESS_RUNTIME);
	const uint64_t fault = KFD_EC_MASK(EC_DEVICE_MEMORY_VIOLATION);
	uint64_t exceptions = args->send_runtime_event.exception_mask;

	if (exceptions & ~reply && target != debuggee_of(process)) {
		driver_report("passing exceptions to another process's runtime is not modelled");
		return -EOPNOTSUPP;
	}
	if (exceptions & fault) {
		const struct gpu *gpu = gpu_find(process, args->send_runtime_event.gpu_id);

		if (!gpu)
			return -ENODEV;
		event_signal_memory_fault(process->events, &target->gpus[gpu->index].fault);
	}
	if (exceptions & reply)
		target->runtime_replies++;
	if (exceptions & ~(reply | fault))
		debug_tell_runtime(process, args->send_runtime_event.queue_id,
				   exceptions & ~(reply | fault));
	return 0;
}

static int subscribe(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	uint64_t pending = target->exceptions;

	target->subscribed = args->set_exceptions_enabled.exception_mask;
	for_each_device(process, device)
		pending |= target->gpus[device->gpu->index].exceptions;
	for_each_debuggee_queue(target, queue)
		pending |= queue->exceptions;
	if (pending & target->subscribed)
		debuggee_notify(target);
	return 0;
}

/* Other GPUs have one register for all processes, in which only the address watch is harmless. */
static bool has_traps_per_process(const struct gpu *gpu)
{
	return gpu_is_cdna2_or_later(gpu) || gpu->gfx_version >= GFX11;
}

static uint32_t supported_traps(const struct gpu *gpu)
{
	if (!has_traps_per_process(gpu))
		return KFD_DBG_TRAP_MASK_DBG_ADDRESS_WATCH;
	if (gpu->gfx_version == 90010 || gpu->gfx_version / 100 == 1100)
		return TRAPS_ON_EXCEPTIONS;
	return TRAPS_ON_EXCEPTIONS | ISA_TRAP_ON_WAVE_START | ISA_TRAP_ON_WAVE_END;
}

static int set_traps(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_set_wave_launch_override_args *set = &args->launch_override;
	uint32_t wanted = set->support_request_mask;
	uint32_t before = target->traps;

	set->support_request_mask = UINT32_MAX;
	for_each_device(process, device) {
		const struct gpu *gpu = device->gpu;

		set->support_request_mask &= supported_traps(gpu);
		if (!has_traps_per_process(gpu) && set->override_mode != KFD_DBG_TRAP_OVERRIDE_OR)
			return -EINVAL;
		if (set->override_mode > KFD_DBG_TRAP_OVERRIDE_REPLACE)
			return -EPERM;
	}
	if (wanted & ~set->support_request_mask)
		return -EACCES;
	target->traps = (set->enable_mask & wanted) | (before & ~wanted);
	set->enable_mask = before;
	return 0;
}

static int set_launch_mode(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	uint8_t mode = args->launch_mode.launch_mode;

	if (mode == KFD_DBG_TRAP_WAVE_LAUNCH_MODE_DEBUG) {
		driver_report("single-stepping waves is not modelled");
		return -EOPNOTSUPP;
	}
	if (mode > KFD_DBG_TRAP_WAVE_LAUNCH_MODE_HALT)
		return -EINVAL;
	target->launch_mode = mode;
	return 0;
}

/* Flags the ids that it passes over, and returns how many queues it changed. */
static int set_suspended(struct debuggee *target, uint64_t ids, uint32_t count, bool suspended,
			 uint64_t clear)
{
	int done = 0;

	for (uint32_t i = 0; i < count; i++, ids += sizeof(uint32_t)) {
		struct debuggee_queue *queue;
		uint32_t id;

		if (copy_from_user(&id, ids, sizeof(id)))
			return -EFAULT;
		id &= ~KFD_DBG_QUEUE_INVALID_MASK;
		queue = debuggee_queue(target, id);
		/* The debugger must have taken note of a queue before it may stop it. */
		if (!queue || (suspended && queue->exceptions & KFD_EC_MASK(EC_QUEUE_NEW))) {
			id |= KFD_DBG_QUEUE_INVALID_MASK;
		} else {
			queue->suspended = suspended;
			queue->exceptions &= ~clear;
			done++;
		}
		copy_to_user(ids, &id, sizeof(id));
	}
	return done;
}

static int suspend(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	return set_suspended(target, args->suspend_queues.queue_array_ptr,
			     args->suspend_queues.num_queues, true,
			     args->suspend_queues.exception_mask);
}

static int resume(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	int done = 0;

	if (args->resume_queues.queue_array_ptr)
		return set_suspended(target, args->resume_queues.queue_array_ptr,
				     args->resume_queues.num_queues, false, 0);
	for_each_debuggee_queue(target, queue) {
		queue->suspended = false;
		done++;
	}
	return done;
}

static int set_watch(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_set_node_address_watch_args *set = &args->set_node_address_watch;
	const struct gpu *gpu = gpu_find(process, set->gpu_id);

	if (!gpu)
		return -ENODEV;
	for (set->id = 0; set->id < ISA_WATCH_POINTS; set->id++) {
		struct isa_watch *watch = &target->gpus[gpu->index].watch[set->id];

		if (!watch->valid) {
			*watch = (struct isa_watch){ true, set->mode, set->address, set->mask };
			return 0;
		}
	}
	set->id = UINT32_MAX;
	return -ENOMEM;
}

static int clear_watch(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	const struct gpu *gpu = gpu_find(process, args->clear_node_address_watch.gpu_id);
	uint32_t id = args->clear_node_address_watch.id;

	if (!gpu)
		return -ENODEV;
	if (id >= ISA_WATCH_POINTS || !target->gpus[gpu->index].watch[id].valid)
		return -EINVAL;
	target->gpus[gpu->index].watch[id].valid = false;
	return 0;
}

static int set_flags(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	uint32_t flags = args->set_flags.flags;
	uint32_t needed =
		(flags & KFD_DBG_TRAP_FLAG_SINGLE_MEM_OP ? CAPABILITY_PRECISE_MEMORY : 0) |
		(flags & KFD_DBG_TRAP_FLAG_SINGLE_ALU_OP ? CAPABILITY_PRECISE_ALU : 0);
	bool lds = flags & KFD_DBG_TRAP_FLAG_LDS_OUT_OF_ADDR_RANGE &&
		   process->driver->release >= LINUX_7_2;

	args->set_flags.flags = target->flags;
	for_each_device(process, device)
		if (needed & ~device->gpu->props.capability ||
		    (lds && !(device->gpu->props.capability2 & CAPABILITY2_LDS_RANGE)))
			return -EACCES;
	target->flags = flags;
	return 0;
}

static int query_event(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_query_debug_event_args *event = &args->query_debug_event;
	uint64_t keep = ~event->exception_mask;

	*event = (struct kfd_ioctl_dbg_trap_query_debug_event_args){ 0 };
	for_each_debuggee_queue(target, queue) {
		if (!(queue->exceptions & target->subscribed))
			continue;
		event->exception_mask = atomic_fetch_and(&queue->exceptions, keep);
		event->gpu_id = queue->entry.gpu_id;
		event->queue_id = queue->entry.queue_id;
		return 0;
	}
	for_each_device(process, device) {
		if (!(target->gpus[device->gpu->index].exceptions & target->subscribed))
			continue;
		event->exception_mask =
			atomic_fetch_and(&target->gpus[device->gpu->index].exceptions, keep);
		event->gpu_id = device->gpu->id;
		return 0;
	}
	if (!(target->exceptions & target->subscribed))
		return -EAGAIN;
	event->exception_mask = atomic_fetch_and(&target->exceptions, keep);
	return 0;
}

static int query_info(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_query_exception_info_args *query = &args->query_exception_info;
	struct debuggee_queue *queue = debuggee_queue(target, query->source_id);
	const struct gpu *gpu = gpu_find(process, query->source_id);
	struct debuggee_gpu *device = gpu ? &target->gpus[gpu->index] : NULL;
	uint32_t code = query->exception_code;
	uint64_t mask = code && code < EC_MAX ? KFD_EC_MASK(code) : 0;
	_Atomic uint64_t *word = NULL;
	const void *info = NULL;
	uint32_t size = 0;

	if (mask & KFD_EC_MASK_QUEUE && queue)
		word = &queue->exceptions;
	else if (mask & KFD_EC_MASK_DEVICE && device)
		word = &device->exceptions;
	else if (mask & KFD_EC_MASK_PROCESS)
		word = &target->exceptions;
	if (!word || !query->info_ptr)
		return -EINVAL;
	if (!(*word & mask))
		return -ENODATA;

	if (code == EC_PROCESS_RUNTIME) {
		info = &target->runtime;
		size = sizeof(target->runtime);
	} else if (code == EC_DEVICE_MEMORY_VIOLATION && device) {
		info = &device->fault;
		size = sizeof(device->fault);
		device->has_fault = !query->clear_exception;
	}
	if (info && copy_to_user(query->info_ptr, info, MIN(size, query->info_size)))
		return -EFAULT;
	query->info_size = size;
	if (query->clear_exception)
		*word &= ~mask;
	return 0;
}

static int snapshot_queues(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_queue_snapshot_args *shot = &args->queue_snapshot;
	uint64_t stride = shot->entry_size;
	uint32_t room = shot->num_queues;

	shot->num_queues = 0;
	if (!stride)
		return -EINVAL;
	shot->entry_size = MIN(stride, sizeof(struct kfd_queue_snapshot_entry));
	for_each_debuggee_queue(target, queue) {
		struct kfd_queue_snapshot_entry entry = queue->entry;
		uint64_t to = shot->snapshot_buf_ptr + shot->num_queues * stride;

		if (shot->num_queues < room) {
			entry.exception_status =
				atomic_fetch_and(&queue->exceptions, ~shot->exception_mask);
			if (copy_to_user(to, &entry, shot->entry_size))
				return -EFAULT;
		}
		shot->num_queues++;
	}
	return 0;
}

static uint32_t pci_id(const struct gpu *gpu, const char *name)
{
	long id = gpu_attribute(gpu, name);

	return MAX(id, 0);
}

static struct kfd_dbg_device_info_entry describe_device(const struct gpu *gpu)
{
	struct kfd_process_device_apertures apertures = gpu->apertures;

	return (struct kfd_dbg_device_info_entry){
		.lds_base = apertures.lds_base,
		.lds_limit = apertures.lds_limit,
		.scratch_base = apertures.scratch_base,
		.scratch_limit = apertures.scratch_limit,
		.gpuvm_base = apertures.gpuvm_base,
		.gpuvm_limit = apertures.gpuvm_limit,
		.gpu_id = gpu->id,
		.location_id = gpu->props.location_id,
		.vendor_id = gpu->props.vendor_id,
		.device_id = gpu->props.device_id,
		.revision_id = pci_id(gpu, "revision"),
		.subsystem_vendor_id = pci_id(gpu, "subsystem_vendor"),
		.subsystem_device_id = pci_id(gpu, "subsystem_device"),
		.fw_version = gpu->props.fw_version,
		.gfx_target_version = gpu->gfx_version,
		.simd_count = gpu->props.simd_count,
		.max_waves_per_simd = gpu->props.max_waves_per_simd,
		.array_count = gpu->props.array_count / gpu->xcc_count,
		.simd_arrays_per_engine = gpu->props.simd_arrays_per_engine,
		.num_xcc = gpu->xcc_count,
		.capability = gpu->props.capability,
		.debug_prop = gpu->props.debug_prop,
	};
}

static int snapshot_devices(struct kfd_process *process, struct debuggee *target, trap_args *args)
{
	struct kfd_ioctl_dbg_trap_device_snapshot_args *shot = &args->device_snapshot;
	uint32_t count = MIN(shot->num_devices, process->device_count);
	uint64_t stride = shot->entry_size;

	if (!shot->snapshot_buf_ptr)
		return -EINVAL;
	shot->num_devices = process->device_count;
	shot->entry_size = MIN(stride, sizeof(struct kfd_dbg_device_info_entry));
	for (uint32_t i = 0; i < count; i++) {
		const struct device *device = &process->devices[i];
		struct kfd_dbg_device_info_entry entry = describe_device(device->gpu);

		entry.exception_status = atomic_fetch_and(
			&target->gpus[device->gpu->index].exceptions, ~shot->exception_mask);
		if (copy_to_user(shot->snapshot_buf_ptr + i * stride, &entry, shot->entry_size))
			return -EFAULT;
	}
	return 0;
}

static const struct operation {
	int (*run)(struct kfd_process *process, struct debuggee *target, trap_args *args);
	bool needs_runtime;
} operations[] = {
	[KFD_IOC_DBG_TRAP_ENABLE] = { attach, false },
	[KFD_IOC_DBG_TRAP_DISABLE] = { detach, false },
	[KFD_IOC_DBG_TRAP_SEND_RUNTIME_EVENT] = { send_runtime_event, false },
	[KFD_IOC_DBG_TRAP_SET_EXCEPTIONS_ENABLED] = { subscribe, false },
	[KFD_IOC_DBG_TRAP_SET_WAVE_LAUNCH_OVERRIDE] = { set_traps, true },
	[KFD_IOC_DBG_TRAP_SET_WAVE_LAUNCH_MODE] = { set_launch_mode, true },
	[KFD_IOC_DBG_TRAP_SUSPEND_QUEUES] = { suspend, true },
	[KFD_IOC_DBG_TRAP_RESUME_QUEUES] = { resume, true },
	[KFD_IOC_DBG_TRAP_SET_NODE_ADDRESS_WATCH] = { set_watch, true },
	[KFD_IOC_DBG_TRAP_CLEAR_NODE_ADDRESS_WATCH] = { clear_watch, true },
	[KFD_IOC_DBG_TRAP_SET_FLAGS] = { set_flags, true },
	[KFD_IOC_DBG_TRAP_QUERY_DEBUG_EVENT] = { query_event, false },
	[KFD_IOC_DBG_TRAP_QUERY_EXCEPTION_INFO] = { query_info, false },
	[KFD_IOC_DBG_TRAP_GET_QUEUE_SNAPSHOT] = { snapshot_queues, false },
	[KFD_IOC_DBG_TRAP_GET_DEVICE_SNAPSHOT] = { snapshot_devices, false },
};

static bool is_traced_by_caller(pid_t pid)
{
	char *status = file_read("/proc/%d/status", (int)pid);
	pid_t tracer = property_value(status, "TracerPid:");

	heap_free(status);
	return tracer == gettid();
}

static int find_target(struct kfd_process *process, const trap_args *args, struct debuggee **target)
{
	pid_t pid = args->pid;
	bool traced;

	*target = debuggee_of(process);
	if (pid == getpid())
		return 0;
	if (pid <= 0 || KERNEL(kill, pid, 0) == -ESRCH)
		return -ESRCH;

	/* A tracer may attach before its target has opened the driver. */
	traced = is_traced_by_caller(pid);
	*target = debuggee_find(process->kfd, pid, traced && args->op == KFD_IOC_DBG_TRAP_ENABLE);
	if (!*target)
		return -ESRCH;
	return traced || (*target)->debugger == getpid() ? 0 : -EPERM;
}

static int debug_trap(struct kfd_process *process, void *data)
{
	trap_args *args = data;
	struct debuggee *target;
	int err = find_target(process, args, &target);

	if (err)
		return err;
	if (args->op >= ARRAY_SIZE(operations) ||
	    (args->op != KFD_IOC_DBG_TRAP_ENABLE && !target->debugger))
		return -EINVAL;
	if (operations[args->op].needs_runtime &&
	    target->runtime.runtime_state != DEBUG_RUNTIME_STATE_ENABLED)
		return -EPERM;
	return operations[args->op].run(process, target, args);
}

const struct kfd_ioctl debug_trap_ioctls[] = {
	IOCTL(DBG_TRAP, debug_trap),
	{ 0 },
};
