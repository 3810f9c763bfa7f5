// SPDX-License-Identifier: MIT
#include "os/thread.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

int thread_start(pthread_t *thread, void *(*run)(void *))
{
	sigset_t all, before;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_create(thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return -err;
}

void thread_keep_code_loaded(void)
{
	static atomic_bool kept;
	Dl_info self;

	if (kept || atomic_exchange(&kept, true) || !dladdr(&kept, &self))
		return;
	/* This fails for a program, which needs no keeping. The host must not see the error. */
	if (!dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		while (dlerror())
			;
}

void thread_sleep(int milliseconds)
{
	poll(NULL, 0, milliseconds);
}
