// SPDX-License-Identifier: MIT
#include "fmm/aperture.h"

#include <string.h>

#include "util/log.h"

#define WRONG_GUESSES 16   /* before the kernel is left to choose */
#define KERNELS_TURN  1024 /* ranges, after which guessing starts over */

/* Where gfx1250's scratch aperture begins. A heap serves a process that has come this far. */
#define FRESH_TOKENS_END (1ULL << 60)

_Static_assert(offsetof(struct range, size) == offsetof(struct range, block.size), "one field");

struct wish {
	uint64_t address; /* or 0 */
	uint64_t size;
	uint64_t alignment;
	uint64_t original; /* the address that it keeps in step with, or 0 */
};

void aperture_init(struct aperture *aperture, enum aperture_kind kind, uint64_t start, uint64_t end,
		   uint64_t guard_size)
{
	*aperture = (struct aperture){
		.kind = kind,
		.start = start,
		.end = end,
		.next_fresh = end,
		.min_alignment = page_size,
		.max_alignment = HUGE_PAGE,
		.heap = { .start = start, .end = end, .margin = guard_size },
	};
}

void aperture_unmap_unused(struct aperture *aperture)
{
	uint64_t start = aperture->heap.start, passed = start;
	struct va_block *block;

	/* A thread that was left behind may have been changing the heap. */
	if (!aperture->kind || !spin_trylock(&aperture->lock))
		return;

	while ((block = va_heap_next(&aperture->heap, passed))) {
		passed = block->start + block->size;
		/* A buffer leaves a hole in the child, which may have put anything there. */
		if (container_of(block, struct range, block)->mapped) {
			if (start < block->start)
				sys_unmap(start, block->start - start);
			start = passed;
		}
	}
	sys_unmap(start, aperture->end - start);
	spin_unlock(&aperture->lock);
}

/* Larger buffers get larger alignment, so that the GPU's TLB covers them with fewer entries. */
static uint64_t grown_alignment(const struct aperture *aperture, uint64_t size, uint64_t least)
{
	uint64_t fitting = 1ULL << (63 - __builtin_clzll(size | 1));

	return MAX(least, MIN(fitting, aperture->max_alignment));
}

static bool take_from_heap(struct range *range, uint64_t alignment, uint64_t phase)
{
	struct aperture *aperture = range->aperture;

	spin_lock(&aperture->lock);
	if (range->start) {
		range->in_heap = va_heap_alloc_at(&aperture->heap, &range->block);
	} else {
		range->in_heap = va_heap_alloc(&aperture->heap, &range->block, alignment, phase);
		if (!range->in_heap && aperture->first_guess &&
		    ++aperture->unguessed % KERNELS_TURN == 0)
			aperture->heap.start = aperture->first_guess;
	}
	spin_unlock(&aperture->lock);
	return range->in_heap;
}

static bool take_fresh_token(struct range *range, uint64_t alignment)
{
	struct aperture *aperture = range->aperture;
	uint64_t padded = range->size + alignment + aperture->heap.margin, start;

	if (aperture->next_fresh > FRESH_TOKENS_END - padded)
		return false;
	start = atomic_fetch_add(&aperture->next_fresh, padded);
	if (start > FRESH_TOKENS_END - padded)
		return false;
	range->start = align_up(start, alignment);
	return range->held = true;
}

static bool is_within(const struct aperture *aperture, uint64_t start, uint64_t size)
{
	return start >= aperture->start && start < aperture->end && size <= aperture->end - start;
}

/* Guards are holes, not mappings: a process may have only so many of those. */
static int take_from_kernel(struct range *range, uint64_t alignment, uint64_t phase)
{
	const struct aperture *aperture = range->aperture;
	uint64_t guard_size = aperture->heap.margin, head, tail;
	struct mapping padded = { .size = range->size + 2 * guard_size + alignment - page_size };
	int err = sys_map(&padded, -1);

	if (err)
		return err;

	range->start = align_up(padded.address + guard_size - phase, alignment) + phase;
	range->held = true;
	head = range->start - padded.address;
	tail = padded.size - head - range->size;
	if (head)
		sys_unmap(padded.address, head);
	if (tail)
		sys_unmap(range->start + range->size, tail);
	return is_within(aperture, range->start, range->size) ? 0 : -ENOMEM;
}

static int take(struct range *range, const struct wish *wish)
{
	const struct aperture *aperture = range->aperture;
	uint64_t least = MAX(wish->alignment, aperture->min_alignment), alignment, phase;
	bool shared = aperture->kind == APERTURE_SHARED;

	if (!aperture->kind || wish->size > MAX_RANGE_SIZE || least > MAX_RANGE_SIZE)
		return -ENOMEM;
	if (wish->address && (!is_aligned(wish->address, page_size) ||
			      !is_within(aperture, wish->address, wish->size)))
		return -EINVAL;

	range->start = wish->address;
	range->size = align_up(wish->size, page_size);
	alignment = grown_alignment(aperture, range->size, least);
	phase = aperture->aligns_ends && least == page_size ? -range->size : wish->original;
	phase &= alignment - least;

	if (aperture->kind == APERTURE_TOKENS && !wish->address &&
	    take_fresh_token(range, alignment))
		return 0;
	if (take_from_heap(range, alignment, phase))
		range->held = !shared;
	else if (!shared)
		return wish->address ? -EADDRINUSE : -ENOMEM;
	else if (!wish->address)
		return take_from_kernel(range, alignment, phase);
	return 0;
}

static int guess(struct range *range, struct aperture *aperture, const struct wish *wish)
{
	int err;

	range->aperture = aperture;
	range->in_heap = range->held = range->mapped = false;
	err = take(range, wish);
	if (err)
		range_release(range);
	return err;
}

int range_guess(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
		uint64_t alignment)
{
	return guess(range, aperture, &(struct wish){ address, size, alignment, 0 });
}

static void give_up_below(struct aperture *aperture, uint64_t address)
{
	spin_lock(&aperture->lock);
	aperture->heap.start = MAX(aperture->heap.start, address);
	spin_unlock(&aperture->lock);
}

/* The end of a heap that is used for guessing never moves. */
static uint64_t retreat_size(const struct aperture *aperture)
{
	return (aperture->heap.end - aperture->first_guess) / WRONG_GUESSES;
}

static int hold(struct range *range)
{
	struct mapping mapping = { range->start, range->size, PROT_NONE, PLACE_IF_FREE, 0 };
	int err = range->held ? 0 : sys_map(&mapping, -1);

	range->held = !err;
	return err;
}

static int guess_and_hold(struct range *range, struct aperture *aperture, const struct wish *wish)
{
	for (;;) {
		int err = guess(range, aperture, wish);

		if (err)
			return err;
		err = hold(range);
		if (!err)
			return 0;

		range_release(range);
		if (err != -EADDRINUSE || wish->address)
			return err;
		give_up_below(aperture, range->start + retreat_size(aperture));
	}
}

int range_hold(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
	       uint64_t alignment)
{
	return guess_and_hold(range, aperture, &(struct wish){ address, size, alignment, 0 });
}

int range_hold_like(struct range *range, struct aperture *aperture, uint64_t original,
		    uint64_t size)
{
	return guess_and_hold(range, aperture,
			      &(struct wish){ .size = size, .original = original });
}

int range_claim(struct range *range)
{
	range->mapped = true;
	return hold(range);
}

static int prepare_mapping(struct range *range, struct mapping *mapping)
{
	int err = mapping->size < range->size ? hold(range) : 0;

	mapping->address = range->start;
	mapping->placement = range->held ? PLACE_OVER : PLACE_IF_FREE;
	range->mapped = true;
	return err;
}

int range_map_pages(struct range *range, uint64_t size, int prot, int fd)
{
	struct mapping mapping = { .size = size, .prot = prot };
	int err = prepare_mapping(range, &mapping);

	if (!err)
		err = sys_map(&mapping, fd);
	range->held |= !err;
	return err;
}

int range_map_device(struct range *range, uint64_t size, int prot, const struct drm_gpu *gpu,
		     uint64_t offset)
{
	struct mapping mapping = { .size = size, .prot = prot, .offset = offset };
	int err = prepare_mapping(range, &mapping);

	if (!err)
		err = backend->map(&mapping, gpu);
	range->held |= !err;
	return err;
}

int clear_addresses(uint64_t start, uint64_t size)
{
	struct mapping mapping = { start, size, PROT_NONE, PLACE_OVER, 0 };

	if (!sys_map(&mapping, -1))
		return 0;

	/* At the limit on the number of mappings, one must go before another can come. */
	sys_unmap(start, size);
	mapping.placement = PLACE_IF_FREE;
	return sys_map(&mapping, -1);
}

void range_release(struct range *range)
{
	struct aperture *aperture = range->aperture;
	int err = 0;

	if (!aperture)
		return;

	/* Before the heap hears of it, or this could destroy the next owner's mapping. */
	if (aperture->kind == APERTURE_SHARED && range->held)
		err = sys_unmap(range->start, range->size);
	else if (aperture->kind == APERTURE_RESERVED && range->mapped)
		err = clear_addresses(range->start, range->size);
	if (err)
		log_error("cannot unmap %p: %s", (void *)range->start, strerror(-err));
	/* What is now in that hole of the reservation is not ours to map over. */
	if (err && aperture->kind == APERTURE_RESERVED)
		give_up_below(aperture, range->start + range->size);

	if (range->in_heap) {
		spin_lock(&aperture->lock);
		va_heap_free(&aperture->heap, &range->block);
		spin_unlock(&aperture->lock);
	}
	range->aperture = NULL;
}
