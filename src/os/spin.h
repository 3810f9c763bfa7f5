// SPDX-License-Identifier: MIT
/*
 * A lock that costs one atomic instruction, where a mutex costs two. The price is that nobody wakes
 * a waiter: it looks again after ever longer pauses, and soon sleeps through them. So a holder
 * that has lost its CPU gets it back, whatever the threads' priorities.
 *
 * Zeroed, it is free.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "util/util.h"

struct spin {
	atomic_bool held;
};

/*
 * ThreadSanitizer watches the heap even for a library that was built without it, but sees none of
 * its atomics. These tell it of the lock, and are NULL in any other program.
 */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
__attribute__((weak, cold, visibility("default"))) void __tsan_acquire(void *address);
__attribute__((weak, cold, visibility("default"))) void __tsan_release(void *address);
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

/* Pauses before another look at what some thread holds. @round counts from 0. */
__attribute__((cold)) void spin_pause(unsigned int round);

__attribute__((cold)) void spin_lock_contended(struct spin *spin);

static inline bool spin_trylock(struct spin *spin)
{
	if (unlikely(atomic_exchange_explicit(&spin->held, true, memory_order_acquire)))
		return false;
	if (unlikely(__tsan_acquire))
		__tsan_acquire(spin);
	return true;
}

static inline void spin_lock(struct spin *spin)
{
	if (!spin_trylock(spin))
		spin_lock_contended(spin);
}

static inline void spin_tell_sanitizer_of_unlock(struct spin *spin)
{
	if (unlikely(__tsan_release))
		__tsan_release(spin);
}

static inline void spin_unlock(struct spin *spin)
{
	spin_tell_sanitizer_of_unlock(spin);
	atomic_store_explicit(&spin->held, false, memory_order_release);
}
