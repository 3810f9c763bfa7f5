// SPDX-License-Identifier: MIT
#include "base/guard.h"

#include <pthread.h>
#include <setjmp.h>

#include "base/host.h"
#include "base/lock.h"

static const int signals[] = { SIGSEGV, SIGBUS };

/* What the program believes to be installed, for each of those. */
static struct sigaction programs[ARRAY_SIZE(signals)];

static atomic_bool in_use, is_installed;

static _Thread_local struct {
	const struct guarded *work;
	sigjmp_buf *escape;
	bool takes_faults;
} thread;

static struct sigaction *programs_action(int signal)
{
	return &programs[signal != signals[0]];
}

/* The kernel has already applied the program's mask and flags, since ours are copies of them. */
static void pass_on(int signal, siginfo_t *info, void *context)
{
	const struct sigaction *action = programs_action(signal);
	bool was_sent = info->si_code <= 0;

	if (action->sa_handler == SIG_IGN && was_sent)
		return;
	if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
		/* Sent again as it came, so that a core dump tells the true cause. */
		host.sigaction(signal, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
		KERNEL(rt_tgsigqueueinfo, getpid(), KERNEL(gettid, 0), signal, info);
	} else if (action->sa_flags & SA_SIGINFO) {
		action->sa_sigaction(signal, info, context);
	} else {
		action->sa_handler(signal);
	}
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
	const struct guarded *work = thread.work;

	if (work && info->si_code > 0 && work->expects(work->context, info->si_addr))
		siglongjmp(*thread.escape, signal);
	if (programs_action(signal)->sa_flags & SA_RESETHAND)
		is_installed = false;
	pass_on(signal, info, context);
}

static void install(int signal)
{
	struct sigaction action;

	host.sigaction(signal, NULL, &action);
	if (action.sa_sigaction != on_fault)
		*programs_action(signal) = action;
	action = *programs_action(signal);
	action.sa_sigaction = on_fault;
	action.sa_flags |= SA_SIGINFO;
	host.sigaction(signal, &action, NULL);
}

static void take_faults(void)
{
	sigset_t faults;

	sigemptyset(&faults);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&faults, signals[i]);
	pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
	thread.takes_faults = true;
}

/* A handler that is to run only once has just been used up by a fault that was not its business. */
static void recover(int signal)
{
	const struct sigaction *action = programs_action(signal);

	if (action->sa_flags & SA_RESETHAND) {
		host.sigaction(signal, action, NULL);
		is_installed = false;
	}
	thread.takes_faults = false;
	thread.work = NULL;
}

bool guard_run(const struct guarded *work)
{
	sigjmp_buf escape;
	int signal;

	/* That sanitizer has its own idea of the handlers, and of each thread's stack. */
	if (under_thread_sanitizer()) {
		work->run(work->context);
		return true;
	}

	if (!is_installed) {
		in_use = is_installed = true;
		for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
			install(signals[i]);
	}
	if (!thread.takes_faults)
		take_faults();

	signal = sigsetjmp(escape, false);
	if (signal) {
		recover(signal);
		return false;
	}
	thread.escape = &escape;
	thread.work = work;
	work->run(work->context);
	thread.work = NULL;
	return true;
}

bool guard_is_up(void)
{
	return thread.work && is_installed;
}

UNCHECKED bool guard_watches(int signal)
{
	return (signal == SIGSEGV || signal == SIGBUS) && in_use;
}

/* A new action only displaces the guard, because the caller may be the child of a vfork(). */
int guard_sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
	struct sigaction wanted = action ? *action : (struct sigaction){ 0 }, before;
	int result;

	driver_lock();
	result = host.sigaction(signal, action ? &wanted : NULL, &before);
	if (!result && before.sa_sigaction == on_fault)
		before = *programs_action(signal);
	if (action)
		is_installed = false;
	driver_unlock();
	if (!result && old)
		*old = before;
	return result;
}
