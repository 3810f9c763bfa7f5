// SPDX-License-Identifier: MIT
/*
 * The translations that one engine thread remembers. The thread may go on using them without the
 * lock, so whoever takes pages away from the GPU first flushes the translations to those pages.
 */
#pragma once

#include "base/util.h"

/* GPU addresses [address, address + size) are the bytes at @host, and allow @access. */
struct vm_span {
	uint64_t address;
	uint64_t size;
	uint8_t *host;
	unsigned int access;
};

#define TLB_ENTRIES 256

struct vm;

struct tlb {
	struct tlb *next;
	/* Its thread must stop using memory, and take the lock. Only that thread clears this. */
	atomic_bool revoked;
	atomic_uint unlocked;
	bool overflowed; /* its thread has translations that are not listed */
	unsigned int count;
	struct tlb_entry {
		const struct vm *vm;
		struct vm_span span;
	} entries[TLB_ENTRIES];
};

/* For the thread itself. All but the first need the lock. */

const struct vm_span *tlb_find(const struct tlb *tlb, const struct vm *vm, uint64_t address,
			       unsigned int access);
void tlb_add(struct tlb *tlb, const struct vm *vm, const struct vm_span *span);
void tlb_clear(struct tlb *tlb);

/* A span that has this @byte of the host, or NULL. It needs no lock either. */
const struct vm_span *tlb_find_host(const struct tlb *tlb, const void *byte);

/* In place of driver_unlock() and driver_lock(), around the use of translations. */
void tlb_unlock(struct tlb *tlb);
void tlb_lock(struct tlb *tlb);

/* For the others, which hold the lock. These wait until the threads concerned have stopped. */

void tlb_revoke(struct tlb *tlb);

enum tlb_side {
	TLB_GPU,
	TLB_HOST,
};

/* Revokes each of the @list that has some of these addresses, on any GPU or on the host. */
void tlb_flush(struct tlb *list, enum tlb_side side, uint64_t start, uint64_t size);
