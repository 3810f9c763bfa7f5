// SPDX-License-Identifier: MIT
#include "fmm/aperture.h"

#include <string.h>

#include "util/log.h"

/* Larger buffers get larger alignment, so that the GPU's TLB covers them with fewer entries. */
static uint64_t grown_alignment(const struct aperture *aperture, uint64_t size, uint64_t alignment)
{
	while (alignment < aperture->max_alignment && 2 * alignment <= size)
		alignment *= 2;
	return alignment;
}

static bool take_from_heap(struct range *range, uint64_t address, uint64_t least_alignment)
{
	struct aperture *aperture = range->aperture;
	uint64_t alignment = grown_alignment(aperture, range->size, least_alignment);
	uint64_t guarded = range->size + aperture->guard_size, phase = 0;

	/* Some older GPUs fetch TLB entries past a buffer unless it is the end that is aligned. */
	if (aperture->kind != APERTURE_SHARED && least_alignment == page_size)
		phase = -range->size & (alignment - 1);

	pthread_mutex_lock(&aperture->lock);
	if (address)
		range->in_heap = va_heap_alloc_at(&aperture->heap, &range->block, address, guarded);
	else
		range->in_heap =
			va_heap_alloc(&aperture->heap, &range->block, guarded, alignment, phase);
	pthread_mutex_unlock(&aperture->lock);

	range->start = range->in_heap ? range->block.start : address;
	return range->in_heap;
}

static bool is_within(const struct aperture *aperture, uint64_t start, uint64_t size)
{
	return start >= aperture->start && start < aperture->end && size <= aperture->end - start;
}

/* Guards are holes, not mappings: a process may have only so many of those. */
static int take_from_kernel(struct range *range, uint64_t least_alignment)
{
	const struct aperture *aperture = range->aperture;
	uint64_t alignment = grown_alignment(aperture, range->size, least_alignment);
	struct mapping padded = {
		.size = range->size + 2 * aperture->guard_size + alignment - page_size,
	};
	uint64_t head, tail;
	int err = sys_map(&padded, -1);

	if (err)
		return err;

	range->start = align_up(padded.address + aperture->guard_size, alignment);
	range->held = true;
	head = range->start - padded.address;
	tail = padded.size - head - range->size;
	if (head)
		sys_unmap(padded.address, head);
	if (tail)
		sys_unmap(range->start + range->size, tail);
	return is_within(aperture, range->start, range->size) ? 0 : -ENOMEM;
}

static int take(struct range *range, uint64_t address, uint64_t alignment)
{
	const struct aperture *aperture = range->aperture;
	bool shared = aperture->kind == APERTURE_SHARED;

	if (!aperture->kind || range->size > MAX_RANGE_SIZE || alignment > MAX_RANGE_SIZE)
		return -ENOMEM;
	if (address &&
	    (!is_aligned(address, page_size) || !is_within(aperture, address, range->size)))
		return -EINVAL;

	range->size = align_up(range->size, page_size);
	alignment = MAX(alignment, aperture->min_alignment);
	if (take_from_heap(range, address, alignment))
		range->held = !shared;
	else if (!shared)
		return address ? -EADDRINUSE : -ENOMEM;
	else if (!address)
		return take_from_kernel(range, alignment);
	return 0;
}

int range_guess(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
		uint64_t alignment)
{
	int err;

	*range = (struct range){ .size = size, .aperture = aperture };
	err = take(range, address, alignment);
	if (err)
		range_release(range);
	return err;
}

static void retreat_from(struct aperture *aperture, uint64_t address)
{
	pthread_mutex_lock(&aperture->lock);
	aperture->heap.start = MAX(aperture->heap.start, address + aperture->retreat);
	pthread_mutex_unlock(&aperture->lock);
}

static int hold(struct range *range)
{
	struct mapping mapping = { range->start, range->size, PROT_NONE, PLACE_IF_FREE, 0 };
	int err = range->held ? 0 : sys_map(&mapping, -1);

	range->held = !err;
	return err;
}

int range_hold(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
	       uint64_t alignment)
{
	for (;;) {
		int err = range_guess(range, aperture, address, size, alignment);

		if (err)
			return err;
		err = hold(range);
		if (!err)
			return 0;

		range_release(range);
		if (err != -EADDRINUSE || address)
			return err;
		/* After a few of these the heap is empty, and the kernel chooses. */
		retreat_from(aperture, range->start);
	}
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

	if (range->in_heap) {
		pthread_mutex_lock(&aperture->lock);
		va_heap_free(&aperture->heap, &range->block);
		pthread_mutex_unlock(&aperture->lock);
	}
	range->aperture = NULL;
}
