// SPDX-License-Identifier: MIT
/*
 * libc unmaps freed memory where no preload can see, so an engine may touch a page that has just
 * gone. The guard catches that signal. It stands before the program's own handlers, passes every
 * other signal on to them, and hides from sigaction().
 */
#pragma once

#include <signal.h>

#include "base/util.h"

struct guarded {
	void (*run)(void *context);
	/* Runs in the signal handler, and says whether a fault at @address was to be expected. */
	bool (*expects)(void *context, const void *address);
	void *context;
};

/* On a thread of the simulator's, with the lock. False if an expected fault cut the work short. */
bool guard_run(const struct guarded *work);

/* Whether the caller is in guard_run(), and faults will indeed be caught. */
bool guard_is_up(void);

/* Whether the program's dealings with @signal must go through guard_sigaction(). */
bool guard_watches(int signal);

/* The program's sigaction(). */
int guard_sigaction(int signal, const struct sigaction *action, struct sigaction *old);
