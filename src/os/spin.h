// SPDX-License-Identifier: MIT
/*
 * A lock that costs one atomic instruction, where a mutex costs two. The price is that nobody wakes
 * a waiter: it looks again after ever longer pauses, and soon sleeps through them. So a holder
 * that has lost its CPU gets it back, whatever the threads' priorities.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "os/sanitizer.h"

/* Zeroed, it is free. */
struct spin {
	atomic_bool held;
};

/* Pauses before another look at what some thread holds. @round counts from 0. */
__attribute__((cold)) void spin_pause(unsigned int round);

__attribute__((cold)) void spin_lock_contended(struct spin *spin);

static inline bool spin_trylock(struct spin *spin)
{
	if (unlikely(atomic_exchange_explicit(&spin->held, true, memory_order_acquire)))
		return false;
	sanitizer_acquired(spin);
	return true;
}

static inline void spin_lock(struct spin *spin)
{
	if (!spin_trylock(spin))
		spin_lock_contended(spin);
}

static inline void spin_unlock(struct spin *spin)
{
	sanitizer_releasing(spin);
	atomic_store_explicit(&spin->held, false, memory_order_release);
}
