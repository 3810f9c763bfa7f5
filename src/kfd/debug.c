// SPDX-License-Identifier: MIT
#include "kfd/debug.h"

#include "util/util.h"

struct old_trap_args {
	uint64_t exception_mask;
	uint64_t pointer;
	uint32_t pid;
	uint32_t op;
	uint32_t data[4];
};

#define AMDKFD_IOC_OLD_DBG_TRAP AMDKFD_IOWR(0x82, struct old_trap_args)
#define OLD_TRAP_GET_VERSION	7

int kfd_runtime_enable(uint64_t r_debug, bool setup_ttmp, uint32_t *capabilities)
{
	struct kfd_ioctl_runtime_enable_args args = {
		.r_debug = r_debug,
		.mode_mask = KFD_RUNTIME_ENABLE_MODE_ENABLE_MASK |
			     (setup_ttmp ? KFD_RUNTIME_ENABLE_MODE_TTMP_SAVE_MASK : 0),
	};
	int err = kfd_ioctl(AMDKFD_IOC_RUNTIME_ENABLE, &args);

	*capabilities = args.capabilities_mask;
	return err;
}

int kfd_runtime_disable(void)
{
	struct kfd_ioctl_runtime_enable_args args = { 0 };

	return kfd_ioctl(AMDKFD_IOC_RUNTIME_ENABLE, &args);
}

int kfd_debug_trap(struct kfd_ioctl_dbg_trap_args *args)
{
	if (!kfd_has(KFD_DEBUGGER))
		return -ENOTTY;
	if (args->op == KFD_IOC_DBG_TRAP_QUERY_DEBUG_EVENT)
		return kfd_ioctl_poll(AMDKFD_IOC_DBG_TRAP, args);
	return kfd_ioctl(AMDKFD_IOC_DBG_TRAP, args);
}

static int trap_self(uint32_t op, struct kfd_ioctl_dbg_trap_args *args)
{
	int result;

	args->pid = kfd_connection.owner;
	args->op = op;
	result = kfd_debug_trap(args);
	return MIN(result, 0);
}

int kfd_debug_attach_self(struct kfd_runtime_info *info)
{
	/* The driver insists on a descriptor to wake, though it will have no cause to. */
	struct kfd_ioctl_dbg_trap_args args = {
		.enable = { .rinfo_ptr = (uintptr_t)info,
			    .rinfo_size = sizeof(*info),
			    .dbg_fd = kfd_connection.info.fd },
	};

	return trap_self(KFD_IOC_DBG_TRAP_ENABLE, &args);
}

int kfd_debug_detach_self(void)
{
	struct kfd_ioctl_dbg_trap_args args = { 0 };

	return trap_self(KFD_IOC_DBG_TRAP_DISABLE, &args);
}

int kfd_debug_list_devices(void *entries, uint32_t *count)
{
	struct kfd_ioctl_dbg_trap_args args = {
		.device_snapshot = { .snapshot_buf_ptr = (uintptr_t)entries,
				     .num_devices = *count,
				     .entry_size = sizeof(struct kfd_dbg_device_info_entry) },
	};
	int err = trap_self(KFD_IOC_DBG_TRAP_GET_DEVICE_SNAPSHOT, &args);

	*count = args.device_snapshot.num_devices;
	return err;
}

int kfd_debug_list_queues(void *entries, uint32_t *count)
{
	/* The driver will not suspend a queue until its debugger has cleared the "new" mark. */
	struct kfd_ioctl_dbg_trap_args args = {
		.queue_snapshot = { .exception_mask = KFD_EC_MASK(EC_QUEUE_NEW),
				    .snapshot_buf_ptr = (uintptr_t)entries,
				    .num_queues = *count,
				    .entry_size = sizeof(struct kfd_queue_snapshot_entry) },
	};
	int err = trap_self(KFD_IOC_DBG_TRAP_GET_QUEUE_SNAPSHOT, &args);

	*count = args.queue_snapshot.num_queues;
	return err;
}

int kfd_debug_suspend(uint32_t *queue_ids, uint32_t count)
{
	struct kfd_ioctl_dbg_trap_args args = {
		.suspend_queues = { .queue_array_ptr = (uintptr_t)queue_ids, .num_queues = count },
	};

	return trap_self(KFD_IOC_DBG_TRAP_SUSPEND_QUEUES, &args);
}

int kfd_debug_resume(uint32_t *queue_ids, uint32_t count)
{
	struct kfd_ioctl_dbg_trap_args args = {
		.resume_queues = { .queue_array_ptr = (uintptr_t)queue_ids, .num_queues = count },
	};

	return trap_self(KFD_IOC_DBG_TRAP_RESUME_QUEUES, &args);
}

int kfd_old_debugger_version(uint32_t *major, uint32_t *minor)
{
	struct old_trap_args args = { .pid = kfd_connection.owner, .op = OLD_TRAP_GET_VERSION };
	int err = kfd_ioctl(AMDKFD_IOC_OLD_DBG_TRAP, &args);

	if (err)
		return err;
	*major = args.data[0];
	*minor = args.data[1];
	return 0;
}

int kfd_legacy_register(uint32_t gpu_id, bool registered)
{
	struct kfd_ioctl_dbg_register_args args = { .gpu_id = gpu_id };

	return kfd_ioctl(registered ? AMDKFD_IOC_DBG_REGISTER_DEPRECATED
				    : AMDKFD_IOC_DBG_UNREGISTER_DEPRECATED,
			 &args);
}

int kfd_legacy_wave_control(uint32_t gpu_id, const void *content, size_t size)
{
	struct kfd_ioctl_dbg_wave_control_args args = { (uintptr_t)content, gpu_id,
							sizeof(args) + size };

	return kfd_ioctl(AMDKFD_IOC_DBG_WAVE_CONTROL_DEPRECATED, &args);
}

int kfd_legacy_address_watch(uint32_t gpu_id, const void *content, size_t size)
{
	struct kfd_ioctl_dbg_address_watch_args args = { (uintptr_t)content, gpu_id,
							 sizeof(args) + size };

	return kfd_ioctl(AMDKFD_IOC_DBG_ADDRESS_WATCH_DEPRECATED, &args);
}
