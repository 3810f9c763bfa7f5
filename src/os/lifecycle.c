// SPDX-License-Identifier: MIT
#include "os/lifecycle.h"

#include <stdatomic.h>
#include <unistd.h>

#include "util/cancel.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int user; /* the process whose threads use the mutex */
static _Atomic(const struct fork_hooks *) fork_hooks;

/* Above 1 when foreign code forks under the mutex, as a model's constructor may. */
static _Thread_local unsigned int depth;
static int holders_cancel_state;

void lifecycle_lock(void)
{
	if (depth++)
		return;
	pthread_mutex_lock(&mutex);
	holders_cancel_state = cancel_disable();
}

void lifecycle_unlock(void)
{
	int cancel_state = holders_cancel_state;

	if (--depth)
		return;
	pthread_mutex_unlock(&mutex);
	cancel_restore(&cancel_state);
}

static void run(void (*hook)(void))
{
	if (hook)
		hook();
}

/* After a raw clone(), the mutex may be held by a thread that was left behind. */
static void lock_after_any_clone(void)
{
	int self = getpid(), previous = atomic_exchange(&user, self);

	if (previous && previous != self)
		pthread_mutex_init(&mutex, NULL);
	lifecycle_lock();
}

static void before_fork(void)
{
	lock_after_any_clone();
	run(atomic_load(&fork_hooks)->before);
}

static void after_fork_in_parent(void)
{
	run(atomic_load(&fork_hooks)->in_parent);
	lifecycle_unlock();
}

static void after_fork_in_child(void)
{
	user = getpid();
	run(atomic_load(&fork_hooks)->in_child);
	lifecycle_unlock();
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void lifecycle_enter(const struct fork_hooks *hooks)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	fork_hooks = hooks;
	pthread_once(&once, watch_forks);
	lock_after_any_clone();
}
