// SPDX-License-Identifier: MIT
/*
 * The calls that change the address space. They hold the lock, so that no page goes away while an
 * engine is using it.
 */
#include <stdarg.h>

#include "preload/host.h"

/* Rounds up to pages, but keeps a size that is too large from becoming a small one. */
static uint64_t whole_pages(uint64_t size)
{
	return size > INT64_MAX ? size : round_up(size, settings.page_size);
}

static int64_t map_file(int fd, const struct mmap_request *request)
{
	const struct open_file *file = descriptor_find(fd);

	if (!file_is_device(file))
		return dmabuf_size(fd) ? dmabuf_mmap(fd, request) : cpu_mmap(request, fd);
	if (!file->writable && request->prot & PROT_WRITE && request->flags & MAP_SHARED)
		return -EACCES;
	if (file->kind == FILE_RENDER)
		return render_mmap(file->drm, request);
	if (file->kind == FILE_KFD && file->inherited)
		return settings.version == DRIVER_1_23 ? -EBADF : -EINVAL;
	return file->kind == FILE_KFD ? kfd_mmap(request) : -ENODEV;
}

static int64_t map(int fd, const struct mmap_request *request)
{
	bool placed = request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);

	if (!request->size ||
	    (request->offset | (placed ? request->address : 0)) % settings.page_size)
		return -EINVAL;
	if (request->size > INT64_MAX)
		return -ENOMEM;
	return request->flags & MAP_ANONYMOUS ? cpu_mmap(request, fd) : map_file(fd, request);
}

static int begin_range(struct call *call, enum sim_call kind, const void *address, size_t size)
{
	int err = call_begin(call, kind, SIM_ANY);

	if (call->record) {
		call->record->address = (uintptr_t)address;
		call->record->size = size;
	}
	if (!err && kind != SIM_MMAP && (uintptr_t)address % settings.page_size)
		err = -EINVAL;
	return err;
}

static void *sim_mmap(void *address, size_t size, int prot, int flags, int fd, off_t offset)
{
	struct call call;

	if (!intercepting())
		return host.mmap(address, size, prot, flags, fd, offset);

	const struct mmap_request request = { (uintptr_t)address, whole_pages(size), prot, flags,
					      offset };
	int64_t result = begin_range(&call, SIM_MMAP, address, size);

	if (call.record) {
		call.record->prot = prot;
		call.record->flags = flags;
		call.record->fd = fd;
		call.record->offset = offset;
	}
	if (!result) {
		driver_lock();
		result = map(fd, &request);
		driver_unlock();
	}
	return (void *)call_end(&call, result);
}
EXPORT_WITH_64(sim_mmap, mmap);

static int sim_munmap(void *address, size_t size)
{
	struct call call;

	if (!intercepting())
		return host.munmap(address, size);

	int err = begin_range(&call, SIM_MUNMAP, address, size);

	if (!err) {
		driver_lock();
		err = or_errno(host.munmap(address, whole_pages(size)));
		if (!err)
			RUN_HOOKS(on_cpu_unmap, (uintptr_t)address, whole_pages(size));
		driver_unlock();
	}
	return call_end(&call, err);
}
EXPORT(sim_munmap, munmap);

static void *sim_mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
	va_list args;

	va_start(args, flags);

	void *target = flags & MREMAP_FIXED ? va_arg(args, void *) : NULL;

	va_end(args);
	if (!intercepting())
		return host.mremap(address, size, new_size, flags, target);
	size = whole_pages(size);
	new_size = whole_pages(new_size);
	driver_lock();
	if (cpu_maps_device((uintptr_t)address, size)) {
		int err = cpu_map_move((uintptr_t)address, size, new_size, (uintptr_t)target);

		driver_unlock();
		errno = err ? -err : errno;
		return err ? MAP_FAILED : target;
	}
	target = host.mremap(address, size, new_size, flags, target);

	size_t kept = target == address ? new_size : 0;

	if (target != MAP_FAILED && kept < size)
		RUN_HOOKS(on_cpu_unmap, (uintptr_t)address + kept, size - kept);
	if (target != MAP_FAILED && target != address)
		RUN_HOOKS(on_cpu_unmap, (uintptr_t)target, new_size);
	driver_unlock();
	return target;
}
EXPORT(sim_mremap, mremap);

static int sim_mprotect(void *address, size_t size, int prot)
{
	struct call call;

	if (!intercepting())
		return host.mprotect(address, size, prot);

	int err = begin_range(&call, SIM_MPROTECT, address, size);

	if (call.record)
		call.record->prot = prot;
	if (!err) {
		driver_lock();
		err = or_errno(host.mprotect(address, whole_pages(size), prot));
		driver_unlock();
	}
	return call_end(&call, err);
}
EXPORT(sim_mprotect, mprotect);

static int sim_madvise(void *address, size_t size, int advice)
{
	struct call call;

	if (!intercepting())
		return host.madvise(address, size, advice);

	int err = begin_range(&call, SIM_MADVISE, address, size);

	if (call.record)
		call.record->flags = advice;
	if (!err)
		err = or_errno(host.madvise(address, whole_pages(size), advice));
	return call_end(&call, err);
}
EXPORT(sim_madvise, madvise);
