// SPDX-License-Identifier: MIT
/* The lock is a bare futex, so that ThreadSanitizer takes no ordering of the program from it. */
#include "base/lock.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "base/heap.h"
#include "base/host.h"

#define SPINS 200

#define SIGNAL(number) (1ULL << ((number) - 1))
/* Those of faults stay open, so that a sanitizer can report a fault of the simulator's own. */
#define BLOCKED_SIGNALS \
	(~(SIGNAL(SIGSEGV) | SIGNAL(SIGBUS) | SIGNAL(SIGILL) | SIGNAL(SIGFPE) | SIGNAL(SIGTRAP)))

enum {
	FREE,
	HELD,
	CONTENDED,
};

static struct lock {
	atomic_uint word;
	atomic_uint waiters;
	atomic_uint handovers;
	unsigned int yielders;
} *lock;

static _Thread_local struct {
	bool is_own;	 /* started by the simulator */
	bool is_starter; /* of such a thread, just now */
	bool has_blocked;
	uint64_t program_mask;
} thread;

_Thread_local unsigned int lock_depth;

static int futex(atomic_uint *word, int op, unsigned int value, const struct timespec *deadline)
{
	int result = KERNEL(futex, word, op | FUTEX_PRIVATE_FLAG, value, deadline, NULL,
			    FUTEX_BITSET_MATCH_ANY);

	return MIN(result, 0);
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

static void hide_from_sanitizer(void)
{
	if (under_thread_sanitizer()) {
		AnnotateIgnoreWritesBegin(NULL, 0); /* reads too */
		AnnotateIgnoreSyncBegin(NULL, 0);
	}
}

/* Unlike libc's, this mask also holds back cancellation. */
static void acquire(unsigned int depth)
{
	static const uint64_t blocked = BLOCKED_SIGNALS;

	if (!thread.is_own && !settings.bookkeeping_only) {
		uint64_t mask;

		KERNEL(rt_sigprocmask, SIG_BLOCK, &blocked, &mask, sizeof(mask));
		/* That sanitizer holds signals back until a libc call, so let it deliver them now.
		 */
		if (under_thread_sanitizer())
			driver_now();
		thread.program_mask = mask;
		thread.has_blocked = true;
	}
	lock_depth = depth;
	if (!try_acquire())
		acquire_contended();
	hide_from_sanitizer();
}

/* Returns the depth to acquire it with again. */
static unsigned int release(void)
{
	unsigned int depth = lock_depth;

	if (under_thread_sanitizer()) {
		AnnotateIgnoreSyncEnd(NULL, 0);
		AnnotateIgnoreWritesEnd(NULL, 0);
	}
	if (atomic_exchange(&lock->word, FREE) == CONTENDED)
		futex(&lock->word, FUTEX_WAKE, 1, NULL);
	lock_depth = 0;
	if (thread.has_blocked) {
		thread.has_blocked = false;
		KERNEL(rt_sigprocmask, SIG_SETMASK, &thread.program_mask, NULL, sizeof(uint64_t));
	}
	return depth;
}

/* The first use comes before there is a second thread. */
void driver_lock(void)
{
	if (!lock)
		lock = fork_local(sizeof(*lock));
	if (lock_depth)
		lock_depth++;
	else
		acquire(1);
}

void driver_unlock(void)
{
	if (lock_depth > 1)
		lock_depth--;
	else
		release();
}

void driver_yield(void)
{
	if (!lock->waiters)
		return;

	unsigned int handovers = lock->handovers;

	lock->yielders++;

	unsigned int depth = release();

	futex(&lock->handovers, FUTEX_WAIT, handovers, NULL);
	acquire(depth);
	lock->yielders--;
}

int driver_wait(struct waitqueue *queue, uint64_t deadline)
{
	struct timespec until = { deadline / NS_PER_SECOND, deadline % NS_PER_SECOND };
	unsigned int wakeups = queue->wakeups;

	queue->sleepers++;

	unsigned int depth = release();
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

struct job {
	void (*run)(void *argument);
	void *argument;
};

static void *run_job(void *data)
{
	const struct job *job = data;
	sigset_t all;

	/* This leaves open the signal by which libc has every thread follow a setuid(). */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, NULL);
	thread.is_own = true;
	hide_from_sanitizer();
	KERNEL(prctl, PR_SET_NAME, "hsakmt-sim");
	job->run(job->argument);
	return NULL;
}

/* libc allocates for a new thread, so the caller must be as free as any of the program's. */
int thread_start(void (*run)(void *argument), void *argument)
{
	struct job *job = heap_alloc(sizeof(*job));
	pthread_t started;

	*job = (struct job){ run, argument };

	unsigned int depth = lock_depth ? release() : 0;

	thread.is_starter = true;

	int error = pthread_create(&started, NULL, run_job, job);

	if (!error)
		pthread_detach(started);
	thread.is_starter = false;
	if (depth)
		acquire(depth);
	return -error;
}

bool thread_is_inside(void)
{
	return lock_depth || thread.is_own || thread.is_starter;
}
