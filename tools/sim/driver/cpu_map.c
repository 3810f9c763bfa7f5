// SPDX-License-Identifier: MIT
/* The program's mappings of device memory, each of which keeps its pages alive. */
#include <stdlib.h>
#include <sys/mman.h>

#include "driver/core.h"
#include "driver/storage.h"
#include "preload/host.h"

struct cpu_mapping {
	struct range range;
	struct storage *storage;
};

static struct range_tree mappings;

static void add_mapping(struct storage *storage, uint64_t start, uint64_t end)
{
	struct cpu_mapping *mapping = driver_alloc(sizeof(*mapping));

	mapping->range.start = start;
	mapping->range.end = end;
	mapping->storage = storage_get(storage);
	range_insert(&mappings, &mapping->range);
}

static void on_cpu_unmap(uint64_t address, uint64_t size)
{
	uint64_t end = address + size;
	struct range *range;

	while ((range = range_first(&mappings, address, end))) {
		struct cpu_mapping *mapping = container_of(range, struct cpu_mapping, range);

		range_remove(&mappings, range);
		if (range->start < address)
			add_mapping(mapping->storage, range->start, address);
		if (range->end > end)
			add_mapping(mapping->storage, end, range->end);
		storage_put(mapping->storage);
		free(mapping);
	}
}

bool cpu_maps_device(uint64_t address, uint64_t size)
{
	return range_first(&mappings, address, address + size);
}

int cpu_map_move(uint64_t address, uint64_t size, uint64_t new_size, uint64_t target)
{
	struct range *range = range_first(&mappings, address, address + size);

	if (!target || new_size != size || range->start != address ||
	    range->end != address + size) {
		driver_report("mremap of device memory is modelled only to move a whole mapping");
		return -EINVAL;
	}
	if (host.mremap((void *)address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
			(void *)target) == MAP_FAILED)
		return -errno;

	RUN_HOOKS(on_cpu_unmap, target, size);
	add_mapping(container_of(range, struct cpu_mapping, range)->storage, target, target + size);
	RUN_HOOKS(on_cpu_unmap, address, size);
	return 0;
}

static int64_t host_mmap(const struct mmap_request *request, int fd)
{
	void *address = host.mmap((void *)request->address, request->size, request->prot,
				  request->flags, fd, request->offset);

	return address == MAP_FAILED ? -errno : (int64_t)address;
}

/* Reserves a little more than is needed, to map at a multiple of the pretended page size. */
static int64_t mmap_aligned(const struct mmap_request *request, int fd)
{
	uint64_t slack = settings.page_size - host_page_size;
	struct mmap_request step = {
		.address = round_up(request->address, settings.page_size),
		.size = request->size + slack,
		.flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
	};
	int64_t reserved = host_mmap(&step, -1);

	if (reserved < 0)
		return reserved;
	step = *request;
	step.address = round_up(reserved, settings.page_size);
	step.flags |= MAP_FIXED;

	int64_t address = host_mmap(&step, fd);
	uint64_t head = address < 0 ? request->size + slack : step.address - reserved;

	if (head)
		host.munmap((void *)reserved, head);
	if (head < slack)
		host.munmap((void *)(address + request->size), slack - head);
	return address;
}

int64_t cpu_mmap(const struct mmap_request *request, int fd)
{
	bool placed = request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
	int64_t address = placed || settings.page_size == host_page_size || !request->size
				  ? host_mmap(request, fd)
				  : mmap_aligned(request, fd);

	/* Even a fresh range may be on our books, since malloc unmaps behind our back. */
	if (address >= 0)
		RUN_HOOKS(on_cpu_unmap, address, request->size);
	return address;
}

int64_t cpu_map(struct storage *storage, uint64_t start, const struct mmap_request *request)
{
	struct mmap_request pages = *request;

	if (start > storage->info.size || request->size > storage->info.size - start)
		return -EINVAL;
	pages.offset = storage->offset + start;
	pages.flags = (request->flags & ~MAP_PRIVATE) | MAP_SHARED;

	/* The new mapping may replace the last other holder. */
	storage_get(storage);

	int64_t address = cpu_mmap(&pages, storage->fd);

	if (address >= 0)
		add_mapping(storage, address, address + request->size);
	storage_put(storage);
	return address;
}

int64_t dmabuf_mmap(int fd, const struct mmap_request *request)
{
	struct storage *storage;
	int err = storage_import(fd, &storage);

	if (err)
		return err;

	int64_t address = cpu_map(storage, request->offset, request);

	storage_put(storage);
	return address;
}

static void count(struct sim_objects *objects)
{
	objects->cpu_mappings += mappings.count;
}

static void forget_parent(void)
{
	driver_abandon(&mappings, sizeof(mappings));
	mappings = (struct range_tree){ 0 };
}

DRIVER_GROUP(cpu_map, .forget_parent = forget_parent, .count = count, .on_cpu_unmap = on_cpu_unmap);
