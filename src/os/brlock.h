// SPDX-License-Identifier: MIT
/*
 * A lock for data that is often read and sometimes changed. While changes come often it is one
 * spinlock. After many reads without a change, readers spread out over spinlocks of their own, and
 * so share no written memory, until the next writer gathers them again.
 */
#pragma once

#include <stdatomic.h>

#include "os/spin.h"

#define BRLOCK_SLOTS 16

/* So many reads pay for gathering the readers again. */
#define BRLOCK_QUIET_READS 4096

/* Processors fetch cache lines in pairs. */
#define BRLOCK_APART _Alignas(128)

/* Zeroed, it is free. */
struct brlock {
	/* Holding just this keeps out writers, but not all readers. */
	BRLOCK_APART struct spin spin;
	unsigned int quiet_reads;

	BRLOCK_APART atomic_bool spread;
	struct {
		BRLOCK_APART struct spin spin;
	} slots[BRLOCK_SLOTS];
};

/* Returns the spinlock to unlock. */
struct spin *brlock_read_lock(struct brlock *lock);

__attribute__((cold)) void brlock_gather_readers(struct brlock *lock);

static inline void brlock_write_lock(struct brlock *lock)
{
	spin_lock(&lock->spin);
	lock->quiet_reads = 0;
	if (lock->spread)
		brlock_gather_readers(lock);
}

static inline void brlock_write_unlock(struct brlock *lock)
{
	spin_unlock(&lock->spin);
}
