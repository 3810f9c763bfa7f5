// SPDX-License-Identifier: MIT
/*
 * A lock for data that is often read and sometimes changed. While changes come often it is one
 * mutex. After many reads without a change, readers spread out over mutexes of their own, and so
 * share no written memory, until the next writer gathers them again.
 *
 * It is made of pthread mutexes alone, since ThreadSanitizer sees no others in a library that was
 * built without it.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#define BRLOCK_SLOTS 16

/* So many reads pay for gathering the readers again. */
#define BRLOCK_QUIET_READS 4096

/* Processors fetch cache lines in pairs. */
#define BRLOCK_APART _Alignas(128)

struct brlock {
	/* Holding just this keeps out writers, but not all readers. */
	BRLOCK_APART pthread_mutex_t mutex;
	unsigned int quiet_reads;

	BRLOCK_APART atomic_bool spread;
	struct {
		BRLOCK_APART pthread_mutex_t mutex;
	} slots[BRLOCK_SLOTS];
};

void brlock_init(struct brlock *lock);

/* Returns the mutex to unlock. */
pthread_mutex_t *brlock_read_lock(struct brlock *lock);

void brlock_gather_readers(struct brlock *lock);

static inline void brlock_write_lock(struct brlock *lock)
{
	pthread_mutex_lock(&lock->mutex);
	lock->quiet_reads = 0;
	if (lock->spread)
		brlock_gather_readers(lock);
}

static inline void brlock_write_unlock(struct brlock *lock)
{
	pthread_mutex_unlock(&lock->mutex);
}
