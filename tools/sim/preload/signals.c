// SPDX-License-Identifier: MIT
/* Shows a program its own handlers for faults, and not the guard that stands before them. */
#include "base/guard.h"
#include "preload/export.h"

/* Sanitizers call this while they start. */
UNCHECKED static int sim_sigaction(int signal, const struct sigaction *action,
				   struct sigaction *old)
{
	host_resolve();
	return guard_watches(signal) ? guard_sigaction(signal, action, old)
				     : host.sigaction(signal, action, old);
}
EXPORT(sim_sigaction, sigaction);

static sighandler_t sim_signal(int number, sighandler_t handler)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART }, old;

	host_resolve();
	if (!guard_watches(number))
		return host.signal(number, handler);
	return guard_sigaction(number, &action, &old) ? SIG_ERR : old.sa_handler;
}
EXPORT(sim_signal, signal);
