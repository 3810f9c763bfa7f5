// SPDX-License-Identifier: MIT
/* The GPU's page table. */
#include "driver/vm.h"

#include <string.h>

#include "driver/core.h"
#include "driver/memory.h"
#include "driver/render.h"

#define GPU_PAGE_SIZE	 4096
#define GPU_ADDRESS_MASK ((1ULL << 48) - 1)

int vm_insert(struct drm_file *vm, struct mapping *mapping)
{
	const struct range *range = &mapping->range;

	if ((range->start | range->end) % GPU_PAGE_SIZE || range->end <= range->start ||
	    range->end > gpu_vm_size(vm->gpu) ||
	    range_first(&vm->mappings, range->start, range->end))
		return -EINVAL;
	range_insert(&vm->mappings, &mapping->range);
	return 0;
}

struct mapping *vm_lookup(struct drm_file *vm, uint64_t address)
{
	struct range *range = range_first(&vm->mappings, address, address + 1);

	return range ? container_of(range, struct mapping, range) : NULL;
}

struct mapping *vm_find_mapping(struct gpu *gpu, uint64_t address)
{
	return gpu->vm ? vm_lookup(gpu->vm, address) : NULL;
}

static enum vm_fault check_access(unsigned int allowed, unsigned int wanted)
{
	unsigned int missing = wanted & ~allowed;

	if (!allowed || missing & VM_READ)
		return VM_NOT_PRESENT;
	if (missing & VM_WRITE)
		return VM_READ_ONLY;
	return missing ? VM_NO_EXECUTE : VM_OK;
}

/* Narrows @span to the page around @address, which the program has at @cpu_address. */
static enum vm_fault user_page(uint64_t address, uint64_t cpu_address, unsigned int access,
			       struct vm_span *span)
{
	if (!(access & span->access & VM_WRITE) || !user_can_write(cpu_address)) {
		span->access &= ~VM_WRITE;
		if (!user_can_read(cpu_address))
			return VM_NOT_PRESENT;
	}
	span->address = address - address % GPU_PAGE_SIZE;
	span->size = GPU_PAGE_SIZE;
	span->host = (uint8_t *)(cpu_address - address % GPU_PAGE_SIZE);
	return check_access(span->access, access);
}

/* An APU that shares the CPU's tables reaches its own through a window above them. */
static uint64_t window_of(const struct gpu *gpu, uint64_t address)
{
	struct kfd_process_device_apertures apertures;

	if (address <= GPU_ADDRESS_MASK)
		return 0;
	apertures = gpu_apertures(gpu);
	return address >= apertures.gpuvm_base && address <= apertures.gpuvm_limit
		       ? apertures.gpuvm_base
		       : 0;
}

enum vm_fault vm_translate(struct gpu *gpu, uint64_t address, unsigned int access,
			   struct vm_span *span)
{
	uint64_t window = window_of(gpu, address);
	const struct mapping *mapping = vm_find_mapping(gpu, address - window);

	if (!mapping) {
		span->access = gpu_shares_cpu_tables(gpu) ? VM_READ | VM_WRITE | VM_EXECUTE
							  : svm_access(gpu, address);
		return span->access ? user_page(address, address, access, span) : VM_NOT_PRESENT;
	}

	span->address = window + mapping->range.start;
	span->access = mapping->access;
	if (!mapping->storage)
		return user_page(address, mapping->offset + (address - span->address), access,
				 span);

	uint8_t *host = storage_view(mapping->storage);

	if (!host) {
		driver_report("no address space left for the buffer at 0x%lx", span->address);
		return VM_NOT_PRESENT;
	}
	span->size = mapping->range.end - mapping->range.start;
	span->host = host + mapping->offset;
	return check_access(span->access, access);
}

static enum vm_fault transfer(struct gpu *gpu, uint64_t address, uint8_t *data, size_t size,
			      enum vm_access access, uint64_t *fault_address)
{
	while (size) {
		struct vm_span span;
		enum vm_fault fault = vm_translate(gpu, address, access, &span);

		if (fault) {
			if (fault_address)
				*fault_address = address;
			return fault;
		}

		uint64_t skip = address - span.address;
		size_t step = size < span.size - skip ? size : span.size - skip;

		if (access == VM_WRITE)
			memmove(span.host + skip, data, step);
		else
			memmove(data, span.host + skip, step);
		address += step;
		data += step;
		size -= step;
	}
	return VM_OK;
}

enum vm_fault vm_read(struct gpu *gpu, uint64_t address, void *data, size_t size,
		      uint64_t *fault_address)
{
	return transfer(gpu, address, data, size, VM_READ, fault_address);
}

enum vm_fault vm_write(struct gpu *gpu, uint64_t address, const void *data, size_t size,
		       uint64_t *fault_address)
{
	return transfer(gpu, address, (void *)data, size, VM_WRITE, fault_address);
}

static bool transfer_as(uint32_t gpu_id, uint64_t address, void *data, size_t size,
			enum vm_access access)
{
	driver_lock();

	struct gpu *gpu = gpu_find(gpu_id);
	bool done = gpu && !transfer(gpu, address, data, size, access, NULL);

	driver_unlock();
	return done;
}

bool sim_gpu_read(uint32_t gpu_id, uint64_t address, void *data, size_t size)
{
	return transfer_as(gpu_id, address, data, size, VM_READ);
}

bool sim_gpu_write(uint32_t gpu_id, uint64_t address, const void *data, size_t size)
{
	return transfer_as(gpu_id, address, (void *)data, size, VM_WRITE);
}
