// SPDX-License-Identifier: MIT
/*
 * One lock guards the whole driver, and the program never meets it. Its holder has signals blocked,
 * cannot be cancelled, and runs none of the program's code: it uses heap_alloc() and KERNEL(),
 * never malloc() or stdio. A fork does not wait for it; the child finds it free and starts afresh.
 * ThreadSanitizer sees neither the lock nor what is done under it, as with a real kernel.
 */
#pragma once

#include "base/util.h"

/* How often the calling thread holds it. A holder's libc calls go straight to the host. */
extern _Thread_local unsigned int lock_depth;

void driver_lock(void);
void driver_unlock(void);

/* Lets threads that wait for the lock have it first. Costs nothing if there are none. */
void driver_yield(void);

/* All zeros is empty. */
struct waitqueue {
	atomic_uint wakeups;
	unsigned int sleepers;
};

#define NO_DEADLINE UINT64_MAX

/*
 * Sleeps without the lock until woken, perhaps spuriously. Gives -ETIMEDOUT at @deadline, on
 * driver_now()'s clock, and -EINTR if a signal handler ran. @queue must outlive the call.
 */
int driver_wait(struct waitqueue *queue, uint64_t deadline);
void driver_wake(struct waitqueue *queue);

/*
 * Starts a thread of the simulator's, which takes no signals and never ends. If the caller has the
 * lock, it is dropped meanwhile. Returns 0 or -errno.
 */
int thread_start(void (*run)(void *argument), void *argument);

/* True on such a thread, while starting one, and under the lock. */
bool thread_is_inside(void);
