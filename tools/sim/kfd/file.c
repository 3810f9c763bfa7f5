// SPDX-License-Identifier: MIT
#include "kfd/file.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "base/user.h"
#include "kfd/ais.h"
#include "kfd/debug.h"
#include "kfd/debug_legacy.h"
#include "kfd/debug_trap.h"
#include "kfd/event.h"
#include "kfd/gpu_info.h"
#include "kfd/memory.h"
#include "kfd/pc_sampling.h"
#include "kfd/queue.h"
#include "kfd/share.h"
#include "kfd/smi.h"
#include "kfd/spm.h"
#include "kfd/svm.h"

static const struct kfd_ioctl *const groups[] = {
	process_ioctls,	    gpu_info_ioctls, memory_ioctls, share_ioctls,      svm_ioctls,
	event_ioctls,	    queue_ioctls,    debug_ioctls,  debug_trap_ioctls, debug_legacy_ioctls,
	pc_sampling_ioctls, smi_ioctls,	     spm_ioctls,    ais_ioctls,
};

static bool real_driver_has(const struct kernel_driver *driver, unsigned int number)
{
	if (number < AMDKFD_COMMAND_START_2)
		return number >= AMDKFD_COMMAND_START && number < driver->ioctl_end;
	return driver->out_of_tree &&
	       (number <= _IOC_NR(AMDKFD_IOC_PC_SAMPLE) || number == _IOC_NR(AMDKFD_IOC_AIS_OP));
}

static const char *kfd_ioctl_name(const struct file *file, unsigned long request)
{
	const struct kfd_process *process = file->state;

	return process->ioctls[_IOC_NR(request)] ? process->ioctls[_IOC_NR(request)]->name : NULL;
}

static int kfd_ioctl(struct file *file, unsigned long request, uint64_t argument)
{
	struct kfd_process *process = file->state;
	const struct kfd_ioctl *handler = process->ioctls[_IOC_NR(request)];
	struct ioctl_copy copy;

	if (!real_driver_has(process->driver, _IOC_NR(request)))
		return -ENOTTY;
	if (file->inherited)
		return -EBADF;
	if (!handler) {
		driver_report("ioctl 0x%02lx of /dev/kfd is not modelled", _IOC_NR(request));
		return -ENOSYS;
	}
	/* The shared records must exist before a fork, and ours before a debugger looks for it. */
	debuggee_of(process);
	arena_trim_views(&process->mm->arena, process->mm->tlbs);
	engine_nudge(process->engine);

	int err = ioctl_copy_begin(&copy, handler->request, request, argument);

	process->argument_size = copy.size;
	return ioctl_copy_end(&copy, err ? err : handler->run(process, copy.data));
}

static int find_pages(struct kfd_process *process, const struct mmap_request *request,
		      struct storage **storage)
{
	enum mmap_kind kind = request->offset >> 62;
	struct device *device = device_find(process, request->offset >> 46 & 0xffff);

	if (kind == MMAP_EVENTS)
		return events_find_pages(process->events, request->size, storage);
	if (!device && (kind != MMAP_RESERVED || process->driver->release < LINUX_7_2))
		return -ENODEV;
	if (kind == MMAP_DOORBELLS && request->size == doorbell_slice_size(device->gpu))
		*storage = device_doorbells(device);
	else if (kind == MMAP_MMIO && request->size == 4096)
		*storage = device_mmio(device);
	else
		return -EINVAL;
	return *storage ? 0 : -ENOMEM;
}

static int64_t kfd_mmap(struct file *file, const struct mmap_request *request)
{
	struct kfd_process *process = file->state;
	struct storage *storage;

	if (file->inherited)
		return process->driver->release >= LINUX_7_2 ? -EBADF : -EINVAL;

	int err = find_pages(process, request, &storage);
	int64_t address = err ? err : mm_map_storage(process->mm, storage, 0, request);

	if (address >= 0)
		KERNEL(madvise, address, request->size, MADV_DONTFORK);
	return address;
}

static const struct file_ops kfd_ops = {
	.ioctl = kfd_ioctl,
	.ioctl_name = kfd_ioctl_name,
	.mmap = kfd_mmap,
};

bool file_is_kfd(const struct file *file)
{
	return file->ops == &kfd_ops;
}

struct kfd_process *kfd_process_create(struct kfd *kfd, struct mm *mm)
{
	struct kfd_process *process = heap_alloc(sizeof(*process));

	process->kfd = kfd;
	process->mm = mm;
	process->events = heap_alloc(sizeof(*process->events));
	process->engine = engine_create(process->mm);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		for (const struct kfd_ioctl *handler = groups[i]; handler->run; handler++)
			process->ioctls[_IOC_NR(handler->request)] = handler;
	mm->on_unmap = queues_notice_unmap;
	mm->listener = process;
	return process;
}

int kfd_open(struct file *file, struct kfd_process *process, const struct hardware *hardware,
	     bool (*is_hidden)(const struct gpu *gpu))
{
	file->ops = &kfd_ops;
	file->state = process;
	if (process->opened)
		return 0;
	process->hardware = hardware;
	process->driver = hardware->driver;
	return file->inherited ? 0 : process_start(process, is_hidden);
}
