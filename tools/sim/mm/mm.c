// SPDX-License-Identifier: MIT
#include "mm/mm.h"

#include <amdgpu_drm.h>

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "base/user.h"

#define RESERVATION (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

struct device_mapping {
	struct range range;
	struct storage *storage;
};

static void add_mapping(struct mm *mm, struct storage *storage, uint64_t start, uint64_t end)
{
	struct device_mapping *mapping = heap_alloc(sizeof(*mapping));

	mapping->range.start = start;
	mapping->range.end = end;
	mapping->storage = storage_get(storage);
	range_insert(&mm->device_mappings, &mapping->range);
}

void mm_forget(struct mm *mm, uint64_t address, uint64_t size)
{
	uint64_t end = address + size;
	struct range *range;

	while ((range = range_first(&mm->device_mappings, address, end))) {
		struct device_mapping *mapping = container_of(range, struct device_mapping, range);

		range_remove(&mm->device_mappings, range);
		if (range->start < address)
			add_mapping(mm, mapping->storage, range->start, address);
		if (range->end > end)
			add_mapping(mm, mapping->storage, end, range->end);
		storage_put(mapping->storage);
		heap_free(mapping);
	}
	svm_remove(&mm->svm, address, end);
	if (mm->on_unmap)
		mm->on_unmap(mm->listener, address, size);
}

bool mm_maps_device(const struct mm *mm, uint64_t address, uint64_t size)
{
	return range_first(&mm->device_mappings, address, address + size);
}

const struct storage *mm_storage_at(const struct mm *mm, uint64_t address, uint64_t size)
{
	struct range *range = range_first(&mm->device_mappings, address, address + 1);

	if (!range || range->start != address || range->end - address < size)
		return NULL;
	return container_of(range, struct device_mapping, range)->storage;
}

bool mm_is_ordinary(const struct mm *mm, uint64_t address, uint64_t size)
{
	return user_is_mapped(address, size) && !mm_maps_device(mm, address, size);
}

/* ThreadSanitizer must see each new mapping, to forget the accesses to the last one there. */
static int64_t map_pages(const struct mmap_request *request, int fd)
{
	if (under_thread_sanitizer())
		return or_errno((int64_t)host.mmap((void *)request->address, request->size,
						   request->prot, request->flags, fd,
						   request->offset));
	return KERNEL(mmap, request->address, request->size, request->prot, request->flags, fd,
		      request->offset);
}

/* Reserves a little more than is needed, to map at a multiple of the pretended page size. */
static int64_t map_aligned(const struct mmap_request *request, int fd)
{
	uint64_t slack = settings.page_size - host.page_size;
	struct mmap_request step = {
		.address = round_up(request->address, settings.page_size),
		.size = request->size + slack,
		.flags = RESERVATION,
	};
	int64_t reserved = map_pages(&step, -1);

	if (reserved < 0)
		return reserved;
	step = *request;
	step.address = round_up(reserved, settings.page_size);
	step.flags |= MAP_FIXED;

	int64_t address = map_pages(&step, fd);
	uint64_t head = address < 0 ? request->size + slack : step.address - reserved;

	if (head)
		KERNEL(munmap, reserved, head);
	if (head < slack)
		KERNEL(munmap, address + request->size, slack - head);
	return address;
}

int64_t mm_map(struct mm *mm, const struct mmap_request *request, int fd)
{
	bool placed = request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);

	if (request->flags & MAP_FIXED)
		tlb_flush(mm->tlbs, TLB_HOST, request->address, request->size);

	int64_t address = placed || settings.page_size == host.page_size ? map_pages(request, fd)
									 : map_aligned(request, fd);

	if (address >= 0)
		mm_forget(mm, address, request->size);
	return address;
}

int64_t mm_map_storage(struct mm *mm, struct storage *storage, uint64_t start,
		       const struct mmap_request *request)
{
	struct mmap_request pages = *request;

	if (start > storage->info.size || request->size > storage->info.size - start)
		return -EINVAL;
	pages.offset = storage->offset + start;
	pages.flags = (request->flags & ~MAP_PRIVATE) | MAP_SHARED;

	/* The new mapping may replace the last other holder. */
	storage_get(storage);

	int64_t address = mm_map(mm, &pages, storage->fd);

	if (address >= 0)
		add_mapping(mm, storage, address, address + request->size);
	storage_put(storage);
	return address;
}

static int check_dmabuf_access(const struct storage_info *info, const struct mmap_request *request)
{
	if (info->read_only && request->prot & PROT_WRITE && request->flags & MAP_SHARED)
		return -EACCES;
	return info->create_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS ? -EPERM : 0;
}

int64_t mm_map_dmabuf(struct mm *mm, int fd, const struct mmap_request *request)
{
	struct storage *storage;
	int err = storage_import(&mm->arena, fd, &storage);

	if (err)
		return err;

	int64_t address = check_dmabuf_access(&storage->info, request);

	if (!address)
		address = mm_map_storage(mm, storage, request->offset, request);
	storage_put(storage);
	return address;
}

int64_t mm_remap(struct mm *mm, uint64_t address, uint64_t size, uint64_t new_size, int flags,
		 uint64_t target)
{
	struct range *device = range_first(&mm->device_mappings, address, address + size);

	if (device && (!target || new_size != size || device->start != address ||
		       device->end != address + size)) {
		driver_report("mremap of device memory is modelled only to move a whole mapping");
		return -EINVAL;
	}
	tlb_flush(mm->tlbs, TLB_HOST, address, size);
	if (flags & MREMAP_FIXED)
		tlb_flush(mm->tlbs, TLB_HOST, target, new_size);

	int64_t moved = KERNEL(mremap, address, size, new_size, flags, target);
	uint64_t kept = (uint64_t)moved == address ? new_size : 0;

	if (moved < 0)
		return moved;
	if (!kept)
		mm_forget(mm, moved, new_size);
	if (device)
		add_mapping(mm, container_of(device, struct device_mapping, range)->storage, moved,
			    moved + size);
	if (kept < size)
		mm_forget(mm, address + kept, size - kept);
	return moved;
}

int mm_protect(struct mm *mm, uint64_t address, uint64_t size, int prot)
{
	tlb_flush(mm->tlbs, TLB_HOST, address, size);
	return KERNEL(mprotect, address, size, prot);
}

/* A reservation takes the place of the pages, unless there are no engines to keep out. */
int mm_unmap(struct mm *mm, uint64_t address, uint64_t size)
{
	tlb_flush(mm->tlbs, TLB_HOST, address, size);

	bool is_safe = settings.bookkeeping_only ||
		       KERNEL(mmap, address, size, PROT_NONE, RESERVATION | MAP_FIXED, -1, 0) >= 0;
	int result = is_safe ? 1 : KERNEL(munmap, address, size);

	if (result >= 0 && size && address + size > address)
		mm_forget(mm, address, size);
	return result;
}
