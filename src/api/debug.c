// SPDX-License-Identifier: MIT
/* Announcing a runtime to the driver, and debugging through it. */
#include "api/api.h"

#include <stdlib.h>

#include "debug/snapshot.h"

static HSAKMT_STATUS debug_status(int err)
{
	return err == -ENOMEM ? HSAKMT_STATUS_NO_MEMORY : status_of_optional(err);
}

static HSAKMT_STATUS check_support(const struct process *process)
{
	const struct node_table *nodes = process->nodes;

	for (uint32_t i = 0; i < nodes->gpu_count; i++)
		if (!nodes->gpus[i]->props.Capability.ui32.DebugSupportedFirmware)
			return HSAKMT_STATUS_NOT_SUPPORTED;
	return kfd_has(KFD_DEBUGGER) ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_NOT_SUPPORTED;
}

/* Clients of AMD's library may count on the properties being acquired afterwards. */
static HSAKMT_STATUS acquire_and_check_support(const struct process *process)
{
	HsaSystemProperties system;

	if (!process)
		return STATUS_NOT_OPEN;
	return process_acquire(&system) ? HSAKMT_STATUS_ERROR : check_support(process);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCheckRuntimeDebugSupport(void)
{
	return reply(acquire_and_check_support(process_get()));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRuntimeEnable(void *rDebug, bool setupTtmp)
{
	struct process *process = process_get();
	HSAKMT_STATUS status = acquire_and_check_support(process);
	int err;

	if (status)
		return reply(status);

	err = runtime_enable(&process->runtime, (uintptr_t)rDebug, setupTtmp);
	return reply(err == -EBUSY ? HSAKMT_STATUS_UNAVAILABLE : debug_status(err));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRuntimeDisable(void)
{
	const struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	/* Then nothing was enabled. After any failure here, ROCr would never close the library. */
	if (check_support(process))
		return reply(HSAKMT_STATUS_SUCCESS);
	return reply(debug_status(kfd_runtime_disable()));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetRuntimeCapabilities(HSAuint32 *caps_mask)
{
	const struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!caps_mask)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	*caps_mask = process->runtime.capabilities;
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgEnable(void **runtime_info, HSAuint32 *data_size)
{
	struct kfd_runtime_info *info;
	int err;

	if (!process_get())
		return reply(STATUS_NOT_OPEN);
	if (!runtime_info || !data_size)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	info = calloc(1, sizeof(*info));
	err = info ? kfd_debug_attach_self(info) : -ENOMEM;
	if (err) {
		free(info);
		return reply(debug_status(err));
	}
	*runtime_info = info;
	*data_size = sizeof(*info);
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgDisable(void)
{
	return reply(process_get() ? debug_status(kfd_debug_detach_self()) : STATUS_NOT_OPEN);
}

enum subject {
	DEVICES,
	QUEUES,
	SUSPENDED_QUEUES,
};

static HSAKMT_STATUS get_snapshot(enum subject subject, void **data, HSAuint32 *count,
				  HSAuint32 *entry_size)
{
	const struct process *process = process_get();
	struct debug_snapshot snapshot;
	int err;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!data || !count || !entry_size)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	err = subject == DEVICES ? debug_snapshot_devices(&snapshot, process->apertures.count)
				 : debug_snapshot_queues(&snapshot, subject == SUSPENDED_QUEUES);
	if (err)
		return debug_status(err);
	*data = snapshot.entries;
	*count = snapshot.count;
	*entry_size = snapshot.entry_size;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgGetDeviceData(void **data, HSAuint32 *n_entries,
					       HSAuint32 *entry_size)
{
	return reply(get_snapshot(DEVICES, data, n_entries, entry_size));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgGetQueueData(void **data, HSAuint32 *n_entries,
					      HSAuint32 *entry_size, bool suspend_queues)
{
	return reply(get_snapshot(suspend_queues ? SUSPENDED_QUEUES : QUEUES, data, n_entries,
				  entry_size));
}

/* Fills the array of a request to suspend or resume with the driver's ids of @queues. */
static HSAKMT_STATUS translate_queues(struct process *process,
				      const struct kfd_ioctl_dbg_trap_args *args,
				      const HSA_QUEUEID *queues)
{
	uint32_t *ids = NULL, count = 0;

	if (args->op == KFD_IOC_DBG_TRAP_SUSPEND_QUEUES) {
		ids = (uint32_t *)(uintptr_t)args->suspend_queues.queue_array_ptr;
		count = args->suspend_queues.num_queues;
	} else if (args->op == KFD_IOC_DBG_TRAP_RESUME_QUEUES) {
		ids = (uint32_t *)(uintptr_t)args->resume_queues.queue_array_ptr;
		count = args->resume_queues.num_queues;
	}
	if ((count && !ids) || count > KFD_MAX_QUEUES)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	for (uint32_t i = 0; i < count; i++) {
		struct queue_view view;

		if (queue_view(&process->queues, queues[i], &view))
			return HSAKMT_STATUS_INVALID_PARAMETER;
		ids[i] = view.driver_id;
	}
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDebugTrapIoctl(struct kfd_ioctl_dbg_trap_args *arg,
					     HSA_QUEUEID *Queues, HSAuint64 *DebugReturn)
{
	struct process *process = process_get();
	HSAKMT_STATUS status;
	int result;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!arg)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	status = Queues ? translate_queues(process, arg, Queues) : HSAKMT_STATUS_SUCCESS;
	if (status)
		return reply(status);

	result = kfd_debug_trap(arg);
	if (DebugReturn)
		*DebugReturn = MAX(result, -1);
	if (result >= 0)
		return reply(HSAKMT_STATUS_SUCCESS);

	/* The caller speaks the driver's protocol, in which the error number is the answer. */
	errno = -result;
	return reply(result == -EAGAIN ? HSAKMT_STATUS_UNAVAILABLE : debug_status(result));
}
