// SPDX-License-Identifier: MIT
#include "preload/mappings.h"

#include <stdarg.h>

#include "preload/export.h"

#define PASS_ON(name, ...) \
	(route == BY_NAME ? or_errno((int64_t)host.name(__VA_ARGS__)) : KERNEL(name, __VA_ARGS__))

/* Rounds up to pages, but keeps a size that is too large from becoming a small one. */
static uint64_t whole_pages(uint64_t size)
{
	return size > INT64_MAX ? size : round_up(size, settings.page_size);
}

static int64_t map_under_lock(const struct mmap_request *request, int fd)
{
	ENTER(process);
	struct file *file = descriptor_find(fd);

	if (!file_is_device(file) && (fd < 0 || !dmabuf_size(fd)))
		return mm_map(&process->mm, request, fd);
	process->uses_devices = true;
	if (!file_is_device(file))
		return mm_map_dmabuf(&process->mm, fd, request);
	if (!file->writable && request->prot & PROT_WRITE && request->flags & MAP_SHARED)
		return -EACCES;
	if (file->mmap_error)
		return -file->mmap_error;
	return file->ops->mmap ? file->ops->mmap(file, request) : -ENODEV;
}

static int64_t map(enum route route, const struct mmap_request *request, int fd)
{
	bool placed = request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
	bool uses_devices = process_current()->uses_devices;

	if (!request->size ||
	    (request->offset | (placed ? request->address : 0)) % settings.page_size)
		return -EINVAL;
	if (request->size > INT64_MAX)
		return -ENOMEM;
	if ((uses_devices && request->flags & MAP_FIXED) || settings.page_size != host.page_size ||
	    (fd >= 0 && (descriptor_find(fd) || dmabuf_size(fd))))
		return map_under_lock(request, fd);

	int64_t address = PASS_ON(mmap, (void *)request->address, request->size, request->prot,
				  request->flags, fd, request->offset);

	if (address >= 0 && uses_devices) {
		ENTER(process);

		mm_forget(&process->mm, address, request->size);
	}
	return address;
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

int64_t serve_mmap(enum route route, struct mmap_request request, int fd)
{
	struct call call;
	int err = begin_range(&call, SIM_MMAP, (void *)request.address, request.size);

	if (call.record) {
		call.record->prot = request.prot;
		call.record->flags = request.flags;
		call.record->fd = fd;
		call.record->offset = request.offset;
	}
	request.size = whole_pages(request.size);
	return call_end(&call,
			err ? err : map(route, &request, request.flags & MAP_ANONYMOUS ? -1 : fd));
}

static int unmap(enum route route, void *address, size_t size)
{
	if (process_current()->uses_devices) {
		ENTER(process);
		int result = mm_unmap(&process->mm, (uintptr_t)address, size);

		if (result <= 0)
			return result;
	}
	return PASS_ON(munmap, address, size);
}

int serve_munmap(enum route route, void *address, size_t size)
{
	struct call call;
	int err = begin_range(&call, SIM_MUNMAP, address, size);

	return call_end(&call, err ? err : unmap(route, address, whole_pages(size)));
}

int64_t serve_mremap(enum route route, void *address, size_t size, size_t new_size, int flags,
		     void *target)
{
	size = whole_pages(size);
	new_size = whole_pages(new_size);
	if (!process_current()->uses_devices)
		return set_errno(PASS_ON(mremap, address, size, new_size, flags, target));

	ENTER(process);

	return set_errno(mm_remap(&process->mm, (uintptr_t)address, size, new_size, flags,
				  flags & MREMAP_FIXED ? (uintptr_t)target : 0));
}

static int protect(enum route route, void *address, size_t size, int prot)
{
	if (!process_current()->uses_devices || (prot & PROT_READ && prot & PROT_WRITE))
		return PASS_ON(mprotect, address, size, prot);

	ENTER(process);

	return mm_protect(&process->mm, (uintptr_t)address, size, prot);
}

int serve_mprotect(enum route route, void *address, size_t size, int prot)
{
	struct call call;
	int err = begin_range(&call, SIM_MPROTECT, address, size);

	if (call.record)
		call.record->prot = prot;
	return call_end(&call, err ? err : protect(route, address, whole_pages(size), prot));
}

int serve_madvise(enum route route, void *address, size_t size, int advice)
{
	struct call call;
	int err = begin_range(&call, SIM_MADVISE, address, size);

	if (call.record)
		call.record->flags = advice;
	return call_end(&call, err ? err : PASS_ON(madvise, address, whole_pages(size), advice));
}

/* A program may overwrite the code of these five, so nothing here calls them. */

static void *sim_mmap(void *address, size_t size, int prot, int flags, int fd, off_t offset)
{
	const struct mmap_request request = { (uintptr_t)address, size, prot, flags, offset };

	return intercepting() ? (void *)serve_mmap(BY_NAME, request, fd)
			      : host.mmap(address, size, prot, flags, fd, offset);
}
EXPORT_WITH_64(sim_mmap, mmap);

static int sim_munmap(void *address, size_t size)
{
	return intercepting() ? serve_munmap(BY_NAME, address, size) : host.munmap(address, size);
}
EXPORT(sim_munmap, munmap);

static void *sim_mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
	va_list args;

	va_start(args, flags);

	void *target = flags & MREMAP_FIXED ? va_arg(args, void *) : NULL;

	va_end(args);
	return intercepting()
		       ? (void *)serve_mremap(BY_NAME, address, size, new_size, flags, target)
		       : host.mremap(address, size, new_size, flags, target);
}
EXPORT(sim_mremap, mremap);

static int sim_mprotect(void *address, size_t size, int prot)
{
	return intercepting() ? serve_mprotect(BY_NAME, address, size, prot)
			      : host.mprotect(address, size, prot);
}
EXPORT(sim_mprotect, mprotect);

static int sim_madvise(void *address, size_t size, int advice)
{
	return intercepting() ? serve_madvise(BY_NAME, address, size, advice)
			      : host.madvise(address, size, advice);
}
EXPORT(sim_madvise, madvise);
