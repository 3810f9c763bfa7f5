// SPDX-License-Identifier: MIT
#include "mm/vm.h"

#include "base/guard.h"
#include "base/report.h"
#include "base/user.h"

#define SLOT_SHIFT 36

int vm_insert(struct vm *vm, struct mapping *mapping)
{
	const struct range *range = &mapping->range;

	if ((range->start | range->end) % GPU_PAGE_SIZE || range->end <= range->start ||
	    range->end > vm->gpu->vm_size || range_first(&vm->mappings, range->start, range->end))
		return -EINVAL;
	range_insert(&vm->mappings, &mapping->range);
	return 0;
}

/* An APU that shares the CPU's tables reaches its own through a window above them. */
static uint64_t window_base(const struct gpu *gpu)
{
	return gpu->apertures.gpuvm_base > gpu->vm_size ? gpu->apertures.gpuvm_base : 0;
}

void vm_remove(struct vm *vm, struct mapping *mapping)
{
	tlb_flush(vm->mm->tlbs, TLB_GPU, window_base(vm->gpu) + mapping->range.start,
		  mapping->range.end - mapping->range.start);
	range_remove(&vm->mappings, &mapping->range);
}

struct mapping *vm_lookup(const struct vm *vm, uint64_t address)
{
	struct range *range = range_first(&vm->mappings, address, address + 1);

	return range ? container_of(range, struct mapping, range) : NULL;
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

/* Narrows @span to the pages from @address on, which the program has at @cpu_address. */
static enum vm_fault user_pages(uint64_t address, uint64_t cpu_address, uint64_t size,
				unsigned int access, struct vm_span *span)
{
	if (!(access & span->access & VM_WRITE) || !user_can_write(cpu_address)) {
		span->access &= ~VM_WRITE;
		if (!user_can_read(cpu_address))
			return VM_NOT_PRESENT;
	}
	span->address = address - address % GPU_PAGE_SIZE;
	span->size = round_up(address % GPU_PAGE_SIZE + size, GPU_PAGE_SIZE);
	span->host = (uint8_t *)(cpu_address - address % GPU_PAGE_SIZE);
	/* Probing every page would take half as long as copying it. */
	if (span->size > GPU_PAGE_SIZE && !guard_is_up() &&
	    !user_can_use_all((uintptr_t)span->host, span->size, span->access & VM_WRITE))
		span->size = GPU_PAGE_SIZE;
	return check_access(span->access, access);
}

static uint64_t window_of(const struct gpu *gpu, uint64_t address)
{
	return address >= window_base(gpu) && address <= gpu->apertures.gpuvm_limit
		       ? window_base(gpu)
		       : 0;
}

/*
 * What the GPU may do where it has no mapping, if the CPU's own protection allows it too. Cuts
 * @size down to where that is known to hold.
 */
static unsigned int unmapped_access(const struct vm *vm, uint64_t address, uint64_t *size)
{
	if (vm->gpu->shares_cpu_tables)
		return VM_READ | VM_WRITE | VM_EXECUTE;

	struct svm *svm = &vm->mm->svm;
	const struct svm_range *range = svm_first(svm, address, address + 1);
	struct svm_attributes attributes = range ? range->attributes : svm_defaults(svm);
	bool allowed = svm_access_type(&attributes, vm->gpu) != KFD_IOCTL_SVM_ATTR_NO_ACCESS;
	/* A retried fault is served at the preferred location, whatever the access says. */
	bool preferred = attributes.preferred == vm->gpu->id ||
			 attributes.preferred == KFD_IOCTL_SVM_LOCATION_SYSMEM;

	*size = range ? MIN(*size, range->range.end - address) : 1;
	if (!(allowed || (svm->xnack && preferred)) ||
	    (!range && mm_maps_device(vm->mm, address, 1)))
		return 0;
	if (!range)
		svm_check_acquired(svm);
	return VM_READ | (attributes.flags & SVM_FLAG(GPU_RO) ? 0 : VM_WRITE) |
	       (attributes.flags & SVM_FLAG(GPU_EXEC) ? VM_EXECUTE : 0);
}

enum vm_fault vm_translate(const struct vm *vm, uint64_t address, uint64_t size,
			   unsigned int access, struct vm_span *span)
{
	uint64_t window = window_of(vm->gpu, address);
	const struct mapping *mapping = vm_lookup(vm, address - window);

	if (!mapping) {
		span->access = unmapped_access(vm, address, &size);
		return span->access ? user_pages(address, address, size, access, span)
				    : VM_NOT_PRESENT;
	}

	span->address = window + mapping->range.start;
	span->access = mapping->access;
	if (!mapping->storage)
		return user_pages(address, mapping->offset + (address - span->address),
				  MIN(size, window + mapping->range.end - address), access, span);

	uint8_t *host = storage_view(mapping->storage);

	if (!host) {
		driver_report("no address space left for the buffer at 0x%lx", span->address);
		return VM_NOT_PRESENT;
	}
	span->size = mapping->range.end - mapping->range.start;
	span->host = host + mapping->offset;
	return check_access(span->access, access);
}

const struct vm_span *vm_reach(const struct vm *vm, struct tlb *tlb, uint64_t address,
			       uint64_t size, unsigned int access)
{
	const struct vm_span *known = tlb_find(tlb, vm, address, access);
	struct vm_span span;

	if (known || vm_translate(vm, address, size, access, &span) != VM_OK)
		return known;
	tlb_add(tlb, vm, &span);
	return &tlb->entries[tlb->count - 1].span;
}

enum vm_fault vm_transfer(const struct vm *vm, uint64_t address, void *data, size_t size,
			  enum vm_access access)
{
	for (uint8_t *at = data, *end = at + size; at < end;) {
		struct vm_span span;
		enum vm_fault fault = vm_translate(vm, address, end - at, access, &span);

		if (fault)
			return fault;

		uint64_t skip = address - span.address;
		size_t step = MIN((size_t)(end - at), span.size - skip);

		if (access == VM_WRITE)
			memmove(span.host + skip, at, step);
		else
			memmove(at, span.host + skip, step);
		address += step;
		at += step;
	}
	return VM_OK;
}

void mmap_slot_add(struct mmap_slot *slot, struct vm *vm, struct storage *storage)
{
	struct mmap_slot *first = storage ? storage->slots : NULL;

	if (first) {
		*slot = (struct mmap_slot){ vm, storage, first->id, first->next };
		first->next = slot;
		return;
	}
	*slot = (struct mmap_slot){ vm, storage, id_add(&vm->mm->mmap_slots, slot), NULL };
	if (storage)
		storage->slots = slot;
}

void mmap_slot_remove(struct mmap_slot *slot)
{
	struct id_table *firsts = &slot->vm->mm->mmap_slots;
	struct storage *storage = slot->storage;

	if (storage) {
		struct mmap_slot **link = &storage->slots;

		while (*link != slot)
			link = &(*link)->next;
		*link = slot->next;
	}
	if (storage && storage->slots)
		firsts->items[slot->id] = storage->slots;
	else
		id_remove(firsts, slot->id);
	if (storage)
		storage_put(storage);
}

uint64_t mmap_slot_offset(const struct mmap_slot *slot)
{
	return (slot->id + 1ULL) << SLOT_SHIFT;
}

const struct mmap_slot *mmap_slot_find(const struct vm *vm, uint64_t offset)
{
	const struct mmap_slot *slot = id_find(&vm->mm->mmap_slots, (offset >> SLOT_SHIFT) - 1);

	while (slot && slot->vm != vm && slot->next)
		slot = slot->next;
	return slot && mmap_slot_offset(slot) == offset ? slot : NULL;
}
