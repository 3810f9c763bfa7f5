// SPDX-License-Identifier: MIT
/*
 * ThreadSanitizer watches the heap even for a library that was built without it, but sees none of
 * its atomics. These tell it where one thread hands over to another, and do nothing without it.
 */
#pragma once

#include "util/util.h"

/* Not __tsan_acquire(), which has other parameters in Go's race detector. */
#define SANITIZER_HOOK __attribute__((weak, cold, visibility("default")))
SANITIZER_HOOK void AnnotateHappensBefore(const char *file, int line, const volatile void *address);
SANITIZER_HOOK void AnnotateHappensAfter(const char *file, int line, const volatile void *address);

static inline void sanitizer_acquired(const volatile void *lock)
{
	if (unlikely(AnnotateHappensAfter))
		AnnotateHappensAfter("", 0, lock);
}

static inline void sanitizer_releasing(const volatile void *lock)
{
	if (unlikely(AnnotateHappensBefore))
		AnnotateHappensBefore("", 0, lock);
}
