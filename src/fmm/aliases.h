// SPDX-License-Identifier: MIT
/*
 * GPU addresses for small registrations, which then need no mmap each. They come from a reservation
 * that grows and shrinks at its end, as the program's heap does.
 */
#pragma once

#include <pthread.h>

#include <stdatomic.h>

#include "fmm/aperture.h"

struct alias_space {
	struct aperture aperture; /* where it may grow; absent if nowhere */
	pthread_mutex_t resizing;
	_Atomic uint64_t reserved; /* bytes from the aperture's start */
};

void aliases_init(struct alias_space *space, uint64_t start, uint64_t end, uint64_t guard_size);

/* Like range_hold_like(). Fails for a large @size, and if the space cannot grow. */
int aliases_hold(struct alias_space *space, struct range *range, uint64_t original, uint64_t size);

/* After a range was released: gives back what is reserved in vain. */
void aliases_trim(struct alias_space *space);
