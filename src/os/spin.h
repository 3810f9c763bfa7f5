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
 * its atomics. These tell it of the lock, and are NULL without it. Not __tsan_acquire(), which has
 * other parameters in Go's race detector.
 */
#define SANITIZER_HOOK __attribute__((weak, cold, visibility("default")))
SANITIZER_HOOK void AnnotateHappensBefore(const char *file, int line, const volatile void *address);
SANITIZER_HOOK void AnnotateHappensAfter(const char *file, int line, const volatile void *address);

/* Pauses before another look at what some thread holds. @round counts from 0. */
__attribute__((cold)) void spin_pause(unsigned int round);

__attribute__((cold)) void spin_lock_contended(struct spin *spin);

static inline bool spin_trylock(struct spin *spin)
{
	if (unlikely(atomic_exchange_explicit(&spin->held, true, memory_order_acquire)))
		return false;
	if (unlikely(AnnotateHappensAfter))
		AnnotateHappensAfter("", 0, spin);
	return true;
}

static inline void spin_lock(struct spin *spin)
{
	if (!spin_trylock(spin))
		spin_lock_contended(spin);
}

static inline void spin_tell_sanitizer_of_unlock(struct spin *spin)
{
	if (unlikely(AnnotateHappensBefore))
		AnnotateHappensBefore("", 0, spin);
}

static inline void spin_unlock(struct spin *spin)
{
	spin_tell_sanitizer_of_unlock(spin);
	atomic_store_explicit(&spin->held, false, memory_order_release);
}
