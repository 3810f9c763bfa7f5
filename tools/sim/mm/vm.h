// SPDX-License-Identifier: MIT
/* A process's address space on one GPU: its page table, and the buffers that it lets the CPU map.
 */
#pragma once

#include "mm/mm.h"

struct vm {
	struct mm *mm;
	const struct gpu *gpu;
	struct range_tree mappings;
	bool acquired; /* by this process or an ancestor */
	uint32_t sigbus_delay;
};

enum vm_access {
	VM_READ = 1,
	VM_WRITE = 2,
	VM_EXECUTE = 4,
};

/* A buffer's place in one address space. */
struct mapping {
	struct range range;
	const struct gpu *owner; /* the GPU that the buffer was allocated on */
	unsigned int queue_pins; /* counted by queues; while nonzero, unmapping gives EBUSY */
	unsigned int access;
	struct storage *storage; /* NULL for a userptr */
	uint64_t offset;	 /* into the storage, or the userptr's CPU address */
};

/* Enters @mapping in the page table, unless it is misaligned, out of range or in the way. */
int vm_insert(struct vm *vm, struct mapping *mapping);
void vm_remove(struct vm *vm, struct mapping *mapping);

/* The mapping that holds @address, or NULL. It lasts while it is pinned or the lock is held. */
struct mapping *vm_lookup(const struct vm *vm, uint64_t address);

enum vm_fault {
	VM_OK,
	VM_NOT_PRESENT,
	VM_READ_ONLY,
	VM_NO_EXECUTE,
};

/*
 * Finds the span around @address, which allows at least @access: a whole buffer, or pages of the
 * program's own memory (userptr or SVM) that are probed just now, up to @size bytes on. The span
 * holds until the lock is next dropped, unless it is in a TLB.
 */
enum vm_fault vm_translate(const struct vm *vm, uint64_t address, uint64_t size,
			   unsigned int access, struct vm_span *span);

/* The same by way of @tlb. Returns NULL for a fault. */
const struct vm_span *vm_reach(const struct vm *vm, struct tlb *tlb, uint64_t address,
			       uint64_t size, unsigned int access);

/* Copies across spans, in the direction that @access names. */
enum vm_fault vm_transfer(const struct vm *vm, uint64_t address, void *data, size_t size,
			  enum vm_access access);

/* One holder's right to map a buffer through a render node. All of them have the same offset. */
struct mmap_slot {
	struct vm *vm;
	struct storage *storage; /* holds a reference; NULL for a userptr */
	uint32_t id;
	struct mmap_slot *next; /* of the same storage */
};

/* Takes over the caller's reference to @storage. */
void mmap_slot_add(struct mmap_slot *slot, struct vm *vm, struct storage *storage);
void mmap_slot_remove(struct mmap_slot *slot);
uint64_t mmap_slot_offset(const struct mmap_slot *slot);

/* The slot at @offset that @vm has, failing that another's, or NULL. */
const struct mmap_slot *mmap_slot_find(const struct vm *vm, uint64_t offset);
