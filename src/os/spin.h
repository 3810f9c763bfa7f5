// SPDX-License-Identifier: MIT
/*
 * A lock that costs one atomic instruction, where a mutex costs two. The price is that nobody wakes
 * a waiter: it looks again after ever longer pauses, and soon sleeps through them. So a holder
 * that has lost its CPU gets it back, whatever the threads' priorities.
 *
 * It is libc's spinlock, since ThreadSanitizer sees no home-made one in a library that was built
 * without it.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct spin {
	pthread_spinlock_t word;
};

/* Pauses before another look at what some thread holds. @round counts from 0. */
void spin_pause(unsigned int round);

__attribute__((cold)) void spin_lock_contended(struct spin *spin);

static inline void spin_init(struct spin *spin)
{
	pthread_spin_init(&spin->word, PTHREAD_PROCESS_PRIVATE);
}

static inline bool spin_trylock(struct spin *spin)
{
	return !pthread_spin_trylock(&spin->word);
}

static inline void spin_lock(struct spin *spin)
{
	if (!spin_trylock(spin))
		spin_lock_contended(spin);
}

static inline void spin_unlock(struct spin *spin)
{
	pthread_spin_unlock(&spin->word);
}
