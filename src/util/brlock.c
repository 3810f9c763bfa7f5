// SPDX-License-Identifier: MIT
#include "util/brlock.h"

void brlock_init(struct brlock *lock)
{
	pthread_mutex_init(&lock->mutex, NULL);
	for (int i = 0; i < BRLOCK_SLOTS; i++)
		pthread_mutex_init(&lock->slots[i].mutex, NULL);
}

/* Waits for the readers that are in their slots, and orders later ones after the caller. */
static void pass_through_slots(struct brlock *lock)
{
	for (int i = 0; i < BRLOCK_SLOTS; i++) {
		pthread_mutex_lock(&lock->slots[i].mutex);
		pthread_mutex_unlock(&lock->slots[i].mutex);
	}
}

static pthread_mutex_t *own_slot(struct brlock *lock)
{
	static _Thread_local unsigned int ticket;
	static atomic_uint tickets;

	if (!ticket)
		ticket = ++tickets;
	return &lock->slots[ticket % BRLOCK_SLOTS].mutex;
}

pthread_mutex_t *brlock_read_lock(struct brlock *lock)
{
	if (lock->spread) {
		pthread_mutex_t *slot = own_slot(lock);

		pthread_mutex_lock(slot);
		if (lock->spread)
			return slot;
		pthread_mutex_unlock(slot);
	}

	pthread_mutex_lock(&lock->mutex);
	if (++lock->quiet_reads == BRLOCK_QUIET_READS) {
		pass_through_slots(lock);
		lock->spread = true;
	}
	return &lock->mutex;
}

void brlock_gather_readers(struct brlock *lock)
{
	lock->spread = false;
	pass_through_slots(lock);
}
