// SPDX-License-Identifier: MIT
#include "mm/tlb.h"

#include <linux/futex.h>

#include "base/host.h"
#include "base/lock.h"

const struct vm_span *tlb_find(const struct tlb *tlb, const struct vm *vm, uint64_t address,
			       unsigned int access)
{
	for (const struct tlb_entry *entry = tlb->entries; entry < tlb->entries + tlb->count;
	     entry++) {
		if (address - entry->span.address < entry->span.size && entry->vm == vm &&
		    !(access & ~entry->span.access))
			return &entry->span;
	}
	return NULL;
}

const struct vm_span *tlb_find_host(const struct tlb *tlb, const void *byte)
{
	for (unsigned int i = tlb->count; i--;) {
		const struct vm_span *span = &tlb->entries[i].span;

		if ((uintptr_t)byte - (uintptr_t)span->host < span->size)
			return span;
	}
	return NULL;
}

/* When it is full, the last entry serves for whatever came last. */
void tlb_add(struct tlb *tlb, const struct vm *vm, const struct vm_span *span)
{
	if (tlb->count < TLB_ENTRIES)
		tlb->count++;
	else
		tlb->overflowed = true;
	tlb->entries[tlb->count - 1] = (struct tlb_entry){ vm, *span };
}

void tlb_clear(struct tlb *tlb)
{
	tlb->count = 0;
	tlb->overflowed = false;
}

void tlb_unlock(struct tlb *tlb)
{
	tlb->unlocked = true;
	driver_unlock();
}

void tlb_lock(struct tlb *tlb)
{
	tlb->unlocked = false;
	if (tlb->revoked)
		KERNEL(futex, &tlb->unlocked, FUTEX_WAKE_PRIVATE, 1);
	driver_lock();
}

void tlb_revoke(struct tlb *tlb)
{
	tlb->revoked = true;
	while (tlb->unlocked)
		KERNEL(futex, &tlb->unlocked, FUTEX_WAIT_PRIVATE, true, NULL);
	tlb_clear(tlb);
}

static bool has_any(const struct tlb *tlb, enum tlb_side side, uint64_t start, uint64_t size)
{
	for (unsigned int i = 0; i < tlb->count; i++) {
		const struct vm_span *span = &tlb->entries[i].span;
		uint64_t first = side == TLB_GPU ? span->address : (uintptr_t)span->host;

		if (first - start < size || start - first < span->size)
			return true;
	}
	return tlb->overflowed;
}

void tlb_flush(struct tlb *list, enum tlb_side side, uint64_t start, uint64_t size)
{
	for (struct tlb *tlb = list; tlb; tlb = tlb->next) {
		if (has_any(tlb, side, start, size))
			tlb_revoke(tlb);
	}
}
