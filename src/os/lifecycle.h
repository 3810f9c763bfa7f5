// SPDX-License-Identifier: MIT
/* The mutex for opening and the like, which a forked child can take whatever its parent was doing.
 */
#pragma once

/* These run with the mutex held. Any may be NULL. */
struct fork_hooks {
	void (*before)(void);
	void (*in_parent)(void);
	void (*in_child)(void);
};

/* For a call that may be a process's first. Every caller passes the same @hooks. */
void lifecycle_enter(const struct fork_hooks *hooks);

/* Spares a system call, where this process is known to have entered before. */
void lifecycle_lock(void);

/* Ends either. The holder cannot be cancelled, and may fork. */
void lifecycle_unlock(void);
