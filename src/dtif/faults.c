// SPDX-License-Identifier: MIT
#include "dtif/faults.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "event/fault_cause.h"
#include "util/cancel.h"

/* A wait fails once for the reset of a GPU that was left out, and for good without a driver. */
#define MAX_FAILED_WAITS 1000

enum {
	FAULT,
	RESET,
	STOP,
	EVENT_COUNT,
};

static struct {
	unsigned int users;
	pid_t owner; /* a forked child has neither the thread nor the events */
	pthread_t thread;
	HsaEvent *events[EVENT_COUNT];
	atomic_bool stopping;
} watcher;

/* Each line begins as ROCr's does, for the scripts that look for it. */
static _Noreturn void end_program(void)
{
	const HsaMemoryAccessFault *fault =
		&watcher.events[FAULT]->EventData.EventData.MemoryAccessFault;
	const HsaHwException *reset = &watcher.events[RESET]->EventData.EventData.HwException;

	if (fault->Flags == HSA_EVENTID_MEMORY_FATAL_PROCESS)
		fprintf(stderr, "Memory access fault by GPU node-%u %s address %#" PRIx64 ": %s\n",
			fault->NodeId, fault->Failure.Imprecise ? "near" : "on",
			(uint64_t)fault->VirtualAddress, fault_cause(fault->Failure));
	else
		fprintf(stderr, "HW Exception by GPU node-%u: it was reset after %s\n",
			reset->NodeId,
			reset->ResetCause == HSA_EVENTID_HW_EXCEPTION_ECC ? "a memory error"
									  : "a hang");
	abort();
}

static void *watch(void *unused)
{
	for (int failures = 0; failures < MAX_FAILED_WAITS; failures++) {
		HSAKMT_STATUS status = hsaKmtWaitOnMultipleEvents(watcher.events, EVENT_COUNT,
								  false, HSA_EVENTTIMEOUT_INFINITE);

		if (watcher.stopping)
			break;
		if (!status)
			end_program();
	}
	return NULL;
}

static void destroy_events(unsigned int count)
{
	while (count--)
		hsaKmtDestroyEvent(watcher.events[count]);
}

static HSAKMT_STATUS create_events(void)
{
	static const HSA_EVENTTYPE types[] = {
		[FAULT] = HSA_EVENTTYPE_MEMORY,
		[RESET] = HSA_EVENTTYPE_HW_EXCEPTION,
		[STOP] = HSA_EVENTTYPE_SIGNAL,
	};

	for (unsigned int i = 0; i < EVENT_COUNT; i++) {
		HsaEventDescriptor descriptor = { .EventType = types[i] };
		HSAKMT_STATUS status =
			hsaKmtCreateEvent(&descriptor, false, false, &watcher.events[i]);

		if (status) {
			destroy_events(i);
			return status;
		}
	}
	return HSAKMT_STATUS_SUCCESS;
}

/* The thread blocks every signal, since those are meant for the program's own threads. */
static bool start_thread(void)
{
	sigset_t all, before;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(&watcher.thread, NULL, watch, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return !error;
}

static unsigned int own_users(void)
{
	return watcher.owner == getpid() ? watcher.users : 0;
}

HSAKMT_STATUS faults_watch(void)
{
	HSAKMT_STATUS status;

	if (own_users()) {
		watcher.users++;
		return HSAKMT_STATUS_SUCCESS;
	}

	status = create_events();
	if (status)
		return status;
	watcher.stopping = false;
	if (!start_thread()) {
		destroy_events(EVENT_COUNT);
		return HSAKMT_STATUS_OUT_OF_RESOURCES;
	}
	watcher.owner = getpid();
	watcher.users = 1;
	return HSAKMT_STATUS_SUCCESS;
}

void faults_unwatch(void)
{
	NO_CANCELLATION;

	if (!own_users() || --watcher.users)
		return;

	/* A thread that cannot be woken keeps its events. */
	watcher.stopping = true;
	if (hsaKmtSetEvent(watcher.events[STOP])) {
		pthread_detach(watcher.thread);
		return;
	}
	pthread_join(watcher.thread, NULL);
	destroy_events(EVENT_COUNT);
}
