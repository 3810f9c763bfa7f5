// SPDX-License-Identifier: MIT
/* /dev/kfd as a file: routes its ioctls and mappings to the groups that serve them. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "driver/core.h"
#include "driver/storage.h"
#include "driver/vm.h"

static const struct ioctl_handler *handlers[1 << _IOC_NRBITS];
static size_t argument_size;

static const struct ioctl_handler *find_handler(unsigned long request)
{
	if (!handlers[_IOC_NR(AMDKFD_IOC_GET_VERSION)])
		for (const struct driver_group *const *group = __start_driver_groups;
		     group < __stop_driver_groups; group++)
			for (size_t i = 0; i < (*group)->ioctl_count; i++)
				handlers[_IOC_NR((*group)->ioctls[i].request)] =
					&(*group)->ioctls[i];
	return handlers[_IOC_NR(request)];
}

const char *kfd_ioctl_name(unsigned long request)
{
	const struct ioctl_handler *handler = find_handler(request);

	return handler ? handler->name : "unknown";
}

size_t ioctl_argument_size(void)
{
	return argument_size;
}

int ioctl_run(const struct ioctl_handler *handler, unsigned long request, uint64_t argument)
{
	size_t size = _IOC_SIZE(request);
	size_t room = size > _IOC_SIZE(handler->request) ? size : _IOC_SIZE(handler->request);
	uint64_t small[32];
	void *copy = room <= sizeof(small) ? memset(small, 0, room) : driver_alloc(room);
	int result = 0;

	if (_IOC_DIR(handler->request) & _IOC_WRITE)
		result = copy_from_user(copy, argument, size);
	if (!result) {
		argument_size = size;
		result = handler->run(copy);
		if (_IOC_DIR(handler->request) & _IOC_READ && copy_to_user(argument, copy, size))
			result = -EFAULT;
	}
	if (copy != small)
		free(copy);
	return result;
}

static bool real_driver_has(unsigned int number)
{
	unsigned int end = settings.version == DRIVER_1_11 ? _IOC_NR(AMDKFD_IOC_EXPORT_DMABUF)
							   : _IOC_NR(AMDKFD_IOC_CREATE_PROCESS);

	if (settings.version == DRIVER_1_23)
		end = AMDKFD_COMMAND_END;
	if (number < AMDKFD_COMMAND_START_2)
		return number >= AMDKFD_COMMAND_START && number < end;
	return settings.version == DRIVER_DKMS && number <= _IOC_NR(AMDKFD_IOC_PC_SAMPLE);
}

int kfd_ioctl(struct open_file *file, unsigned long request, uint64_t argument)
{
	const struct ioctl_handler *handler = find_handler(request);

	if (!real_driver_has(_IOC_NR(request)) || (handler && handler->since > settings.version))
		return -ENOTTY;
	if (file->inherited)
		return -EBADF;
	if (!handler) {
		driver_report("ioctl 0x%02lx of /dev/kfd is not modelled", _IOC_NR(request));
		return -ENOSYS;
	}
	RUN_HOOKS(on_ioctl);
	return ioctl_run(handler, request, argument);
}

static int find_event_pages(uint64_t size, struct storage **storage)
{
	for (const struct driver_group *const *group = __start_driver_groups;
	     group < __stop_driver_groups; group++)
		if ((*group)->mmap_events)
			return (*group)->mmap_events(size, storage);
	return -EINVAL;
}

static int find_pages(const struct mmap_request *request, struct storage **storage)
{
	enum mmap_kind kind = request->offset >> 62;
	struct gpu *gpu = gpu_find(request->offset >> 46 & 0xffff);

	if (kind == MMAP_EVENTS)
		return find_event_pages(request->size, storage);
	if (!gpu)
		return kind == MMAP_RESERVED && settings.version == DRIVER_1_23 ? -EINVAL : -ENODEV;
	if (kind == MMAP_DOORBELLS && request->size == gpu_doorbell_slice_size(gpu))
		*storage = gpu_doorbell_storage(gpu);
	else if (kind == MMAP_MMIO && request->size == 4096)
		*storage = gpu_mmio_storage(gpu);
	else
		return -EINVAL;
	return *storage ? 0 : -ENOMEM;
}

int64_t kfd_mmap(const struct mmap_request *request)
{
	struct storage *storage;
	int err = process.opened ? find_pages(request, &storage) : -EINVAL;

	if (err)
		return err;

	int64_t address = cpu_map(storage, 0, request);

	if (address >= 0)
		madvise((void *)address, request->size, MADV_DONTFORK);
	return address;
}

struct sim_objects sim_live_objects(void)
{
	struct sim_objects objects = { 0 };

	driver_lock();
	RUN_HOOKS(count, &objects);
	driver_unlock();
	return objects;
}
