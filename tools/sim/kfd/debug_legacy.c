// SPDX-License-Identifier: MIT
#include "kfd/debug_legacy.h"

#include "base/heap.h"
#include "base/report.h"
#include "base/user.h"

struct old_trap_args {
	uint64_t exception_mask;
	uint64_t pointer;
	uint32_t pid;
	uint32_t op;
	uint32_t data[4];
};

#define AMDKFD_IOC_OLD_DBG_TRAP AMDKFD_IOWR(0x82, struct old_trap_args)
#define OLD_TRAP_GET_VERSION	7

static int refuse(struct kfd_process *process, void *data)
{
	return -EPERM;
}

/* Wave control has the same argument as address watch. */
static int record_and_refuse(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_dbg_address_watch_args *args = data;
	struct legacy_content *content = heap_alloc(sizeof(*content));
	size_t size = args->buf_size_in_bytes - sizeof(*args);

	if (size <= sizeof(content->bytes) &&
	    !copy_from_user(content->bytes, args->content_ptr, size))
		content->size = size;
	heap_free(process->legacy_content);
	process->legacy_content = content;
	return -EPERM;
}

static int old_trap(struct kfd_process *process, void *data)
{
	struct old_trap_args *args = data;

	if (!process->kfd->old_debugger_version[0])
		return -ENOTTY;
	if (args->op != OLD_TRAP_GET_VERSION) {
		driver_report("operation %u of ioctl 0x82 is not modelled", args->op);
		return -EINVAL;
	}
	memcpy(args->data, process->kfd->old_debugger_version,
	       sizeof(process->kfd->old_debugger_version));
	return 0;
}

const struct kfd_ioctl debug_legacy_ioctls[] = {
	IOCTL(DBG_REGISTER_DEPRECATED, refuse),
	IOCTL(DBG_UNREGISTER_DEPRECATED, refuse),
	IOCTL(DBG_ADDRESS_WATCH_DEPRECATED, record_and_refuse),
	IOCTL(DBG_WAVE_CONTROL_DEPRECATED, record_and_refuse),
	IOCTL(OLD_DBG_TRAP, old_trap),
	{ 0 },
};
