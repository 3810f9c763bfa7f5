// SPDX-License-Identifier: MIT
#include "os/brlock.h"

#include "os/thread_number.h"

/* Waits for the readers that are in their slots, and orders later ones after the caller. */
static void pass_through_slots(struct brlock *lock)
{
	for (int i = 0; i < BRLOCK_SLOTS; i++) {
		spin_lock(&lock->slots[i].spin);
		spin_unlock(&lock->slots[i].spin);
	}
}

struct spin *brlock_read_lock(struct brlock *lock)
{
	if (lock->spread) {
		struct spin *slot = &lock->slots[thread_number() % BRLOCK_SLOTS].spin;

		spin_lock(slot);
		if (lock->spread)
			return slot;
		spin_unlock(slot);
	}

	spin_lock(&lock->spin);
	if (++lock->quiet_reads == BRLOCK_QUIET_READS) {
		pass_through_slots(lock);
		lock->spread = true;
	}
	return &lock->spin;
}

OUT_OF_LINE void brlock_gather_readers(struct brlock *lock)
{
	lock->spread = false;
	pass_through_slots(lock);
}
