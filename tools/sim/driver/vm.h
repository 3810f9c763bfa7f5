// SPDX-License-Identifier: MIT
/* A process's address space on one GPU, as queues and engines see it. All of it needs the lock. */
#pragma once

#include "driver/driver.h"

enum vm_access {
	VM_READ = 1,
	VM_WRITE = 2,
	VM_EXECUTE = 4,
};

enum vm_fault {
	VM_OK,
	VM_NOT_PRESENT,
	VM_READ_ONLY,
	VM_NO_EXECUTE,
};

/* GPU addresses [address, address + size) are the bytes at @host, and allow @access. */
struct vm_span {
	uint64_t address;
	uint64_t size;
	uint8_t *host;
	unsigned int access;
};

/*
 * Finds the span around @address, which allows at least @access: a whole buffer, or one page of
 * the program's own memory (userptr or SVM), probed just now. A span may be cached until the lock
 * is next dropped, which driver_yield() and driver_wait() also do.
 */
enum vm_fault vm_translate(struct gpu *gpu, uint64_t address, unsigned int access,
			   struct vm_span *span);

/* Copy across spans. After a fault, the address is in @fault_address, which may be NULL. */
enum vm_fault vm_read(struct gpu *gpu, uint64_t address, void *data, size_t size,
		      uint64_t *fault_address);
enum vm_fault vm_write(struct gpu *gpu, uint64_t address, const void *data, size_t size,
		       uint64_t *fault_address);

/* A buffer's place in one address space. */
struct mapping {
	struct range range;
	struct gpu *owner;	 /* the GPU that the buffer was allocated on */
	uint32_t flags;		 /* KFD_IOC_ALLOC_MEM_FLAGS_* */
	unsigned int queue_pins; /* counted by queues; while nonzero, unmapping gives EBUSY */

	unsigned int access;
	struct storage *storage; /* NULL for a userptr */
	uint64_t offset;	 /* into the storage, or the userptr's CPU address */
};

/* The mapping that holds @address, or NULL. It lasts while it is pinned or the lock is held. */
struct mapping *vm_find_mapping(struct gpu *gpu, uint64_t address);

/* Whether SVM ranges cover all of this, accessible to @gpu and flagged always-mapped. */
bool svm_is_always_mapped(struct gpu *gpu, uint64_t address, uint64_t size);

/*
 * The process's doorbell slice on @gpu, first filled with ones. The core serves its mmap and its
 * DOORBELL buffer. It stays at this address for the life of the process.
 */
void *gpu_doorbells(struct gpu *gpu);
uint64_t gpu_doorbell_slice_size(const struct gpu *gpu);

/*
 * Takes the buffer @handle as the event page: checks it as the driver does (-EINVAL), sets
 * process.event_page_handle so that it cannot be freed, and gives its bytes.
 */
int buffer_claim_event_page(uint64_t handle, void **host, uint64_t *size);
