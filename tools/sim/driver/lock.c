// SPDX-License-Identifier: MIT
/* The lock is a bare futex, so that ThreadSanitizer takes no ordering of the program from it. */
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "driver/core.h"
#include "preload/host.h"

#define SPINS 200

enum {
	FREE,
	HELD,
	CONTENDED,
};

/* Lives in a page that the kernel zeroes in a child, even after a clone that skips atfork. */
static struct {
	atomic_uint marker;
	atomic_uint word;
	atomic_uint waiters;
	atomic_uint handovers;
	unsigned int yielders;
} * lock;

_Thread_local unsigned int lock_depth;
atomic_uint *fork_marker;

__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesBegin(const char *, int);
__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesEnd(const char *, int);
__attribute__((weak, visibility("default"))) void AnnotateIgnoreSyncBegin(const char *, int);
__attribute__((weak, visibility("default"))) void AnnotateIgnoreSyncEnd(const char *, int);

/* Returns 0 or -errno, and leaves errno alone. */
static int futex(atomic_uint *word, int op, unsigned int value, const struct timespec *deadline)
{
	int saved = errno;
	int err = 0;

	if (host.syscall(SYS_futex, word, op | FUTEX_PRIVATE_FLAG, value, deadline, NULL,
			 FUTEX_BITSET_MATCH_ANY) < 0)
		err = -errno;
	errno = saved;
	return err;
}

static bool try_acquire(void)
{
	unsigned int expected = FREE;

	return lock->word == FREE && atomic_compare_exchange_strong(&lock->word, &expected, HELD);
}

static void acquire_contended(void)
{
	bool acquired = false;

	lock->waiters++;
	for (int spin = 0; spin < SPINS && !acquired; spin++)
		acquired = try_acquire();
	while (!acquired && atomic_exchange(&lock->word, CONTENDED) != FREE)
		futex(&lock->word, FUTEX_WAIT, CONTENDED, NULL);
	lock->waiters--;

	if (lock->yielders) {
		lock->handovers++;
		futex(&lock->handovers, FUTEX_WAKE, INT_MAX, NULL);
	}
}

static void acquire(unsigned int depth)
{
	lock_depth = depth;
	if (!try_acquire())
		acquire_contended();
	if (AnnotateIgnoreSyncBegin) {
		AnnotateIgnoreWritesBegin(NULL, 0); /* reads too */
		AnnotateIgnoreSyncBegin(NULL, 0);
	}
}

/* Returns the depth to acquire it with again. */
static unsigned int release(unsigned int depth)
{
	if (AnnotateIgnoreSyncBegin) {
		AnnotateIgnoreSyncEnd(NULL, 0);
		AnnotateIgnoreWritesEnd(NULL, 0);
	}
	if (atomic_exchange(&lock->word, FREE) == CONTENDED)
		futex(&lock->word, FUTEX_WAKE, 1, NULL);
	lock_depth = 0;
	return depth;
}

void driver_lock(void)
{
	if (lock_depth) {
		lock_depth++;
		return;
	}
	if (!machine_started)
		machine_start();
	acquire(1);
	if (!lock->marker) {
		int saved = errno;

		RUN_HOOKS(forget_parent);
		lock->marker = 1;
		errno = saved;
	}
}

void driver_unlock(void)
{
	if (lock_depth > 1)
		lock_depth--;
	else
		release(1);
}

void driver_yield(void)
{
	if (!lock->waiters)
		return;

	unsigned int handovers = lock->handovers;

	lock->yielders++;

	unsigned int depth = release(lock_depth);

	futex(&lock->handovers, FUTEX_WAIT, handovers, NULL);
	acquire(depth);
	lock->yielders--;
}

int driver_wait(struct waitqueue *queue, uint64_t deadline)
{
	struct timespec until = { .tv_sec = deadline / 1000000000,
				  .tv_nsec = deadline % 1000000000 };
	unsigned int wakeups = queue->wakeups;

	queue->sleepers++;

	unsigned int depth = release(lock_depth);
	/* With a deadline, however far, SA_RESTART cannot hide a signal. */
	int err = futex(&queue->wakeups, FUTEX_WAIT_BITSET, wakeups, &until);

	acquire(depth);
	queue->sleepers--;
	return err == -EAGAIN ? 0 : err;
}

void driver_wake(struct waitqueue *queue)
{
	if (!queue->sleepers)
		return;
	queue->wakeups++;
	futex(&queue->wakeups, FUTEX_WAKE, INT_MAX, NULL);
}

bool sim_inside(void)
{
	return lock_depth;
}

/* For hosts that do not wipe the page. */
static void reset_in_child(void)
{
	lock->marker = 0;
	lock->waiters = 0;
	lock->yielders = 0;
	lock->word = FREE;
	driver_unlock();
}

void lock_init(void)
{
	lock = host.mmap(NULL, sizeof(*lock), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			 -1, 0);
	if (lock == MAP_FAILED) {
		driver_report("out of memory");
		abort();
	}
	host.madvise(lock, sizeof(*lock), MADV_WIPEONFORK);
	lock->marker = 1;
	fork_marker = &lock->marker;

	/* Registered early, so this is the last lock that fork takes, and the first it gives back.
	 */
	pthread_atfork(driver_lock, driver_unlock, reset_in_child);
}
