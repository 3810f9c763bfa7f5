// SPDX-License-Identifier: MIT
#include "util/brlock.h"

#include <stdatomic.h>

void brlock_init(struct brlock *lock)
{
	for (int i = 0; i < BRLOCK_SLOTS; i++)
		pthread_mutex_init(&lock->slots[i].mutex, NULL);
}

pthread_mutex_t *brlock_read_lock(struct brlock *lock)
{
	static _Thread_local unsigned int ticket;
	static atomic_uint tickets;
	pthread_mutex_t *mutex;

	if (!ticket)
		ticket = ++tickets;
	mutex = &lock->slots[ticket % BRLOCK_SLOTS].mutex;
	pthread_mutex_lock(mutex);
	return mutex;
}

void brlock_write_lock(struct brlock *lock)
{
	for (int i = 0; i < BRLOCK_SLOTS; i++)
		pthread_mutex_lock(&lock->slots[i].mutex);
}

void brlock_write_unlock(struct brlock *lock)
{
	for (int i = BRLOCK_SLOTS; i--;)
		pthread_mutex_unlock(&lock->slots[i].mutex);
}
