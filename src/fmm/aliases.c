// SPDX-License-Identifier: MIT
#include "fmm/aliases.h"

#define MAX_SMALL_ALIAS (64 * MIB)

/* Up to this size the reservation never shrinks, so that one alias can come and go for free. */
#define KEPT_SIZE (4 * MAX_SMALL_ALIAS)

static int grow(struct alias_space *space, uint64_t size)
{
	struct aperture *aperture = &space->aperture;
	uint64_t needed = size + MIN(size, aperture->max_alignment) + 2 * aperture->heap.margin;
	struct mapping more = {
		.address = aperture->start + space->reserved,
		.size = align_up(MAX(needed, space->reserved / 4), HUGE_PAGE),
		.placement = PLACE_IF_FREE,
	};
	int err = more.size <= aperture->end - more.address ? sys_map(&more, -1) : -ENOMEM;

	if (err)
		return err;
	/* A child would only find it in the way of its own. */
	sys_advise(more.address, more.size, MADV_DONTFORK);

	spin_lock(&aperture->lock);
	aperture->heap.end += more.size;
	spin_unlock(&aperture->lock);
	space->reserved += more.size;
	return 0;
}

void aliases_init(struct alias_space *space, uint64_t start, uint64_t end, uint64_t guard_size)
{
	aperture_init(&space->aperture, APERTURE_RESERVED, start, end, guard_size);
	space->aperture.heap.end = start;
	pthread_mutex_init(&space->resizing, NULL);
	/* A first step, if it can be had. Many programs need no other. */
	grow(space, HUGE_PAGE);
}

int aliases_hold(struct alias_space *space, struct range *range, uint64_t original, uint64_t size)
{
	int err;

	if (size > MAX_SMALL_ALIAS || !space->aperture.kind)
		return -ENOMEM;

	while ((err = range_hold_like(range, &space->aperture, original, size))) {
		pthread_mutex_lock(&space->resizing);
		err = grow(space, size);
		pthread_mutex_unlock(&space->resizing);
		if (err)
			break;
	}
	return err;
}

/* Returns the size that is worth keeping, and ends the heap there. */
static OUT_OF_LINE uint64_t shorten_heap(struct aperture *aperture, uint64_t reserved)
{
	uint64_t used;

	spin_lock(&aperture->lock);
	used = va_heap_top(&aperture->heap) + aperture->heap.margin - aperture->start;
	if (used < reserved / 4) {
		reserved = align_up(MAX(2 * used, KEPT_SIZE), HUGE_PAGE);
		aperture->heap.end = aperture->start + reserved;
	}
	spin_unlock(&aperture->lock);
	return reserved;
}

void aliases_trim(struct alias_space *space)
{
	uint64_t reserved, kept;

	if (space->reserved <= KEPT_SIZE || pthread_mutex_trylock(&space->resizing))
		return;

	reserved = space->reserved;
	kept = shorten_heap(&space->aperture, reserved);
	if (kept < reserved)
		sys_unmap(space->aperture.start + kept, reserved - kept);
	space->reserved = kept;
	pthread_mutex_unlock(&space->resizing);
}
