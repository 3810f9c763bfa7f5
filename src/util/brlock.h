// SPDX-License-Identifier: MIT
/* A lock for many readers, who share no written memory unless they share a slot. */
#pragma once

#include <pthread.h>

/* Writers pay for each slot. */
#define BRLOCK_SLOTS 4

struct brlock {
	struct {
		/* Processors fetch cache lines in pairs. */
		_Alignas(128) pthread_mutex_t mutex;
	} slots[BRLOCK_SLOTS];
};

void brlock_init(struct brlock *lock);

/* Returns the mutex to unlock. */
pthread_mutex_t *brlock_read_lock(struct brlock *lock);

void brlock_write_lock(struct brlock *lock);
void brlock_write_unlock(struct brlock *lock);
