// SPDX-License-Identifier: MIT
#include "process/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "share/share.h"
#include "util/finding.h"
#include "util/util.h"

_Atomic(struct process *) open_process;

static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER;
static struct process *state, *parent_state;
static atomic_int lifecycle_owner; /* the process whose threads use the mutex */

static void before_fork(void)
{
	pthread_mutex_lock(&lifecycle);
	share_before_fork();
}

void process_unlock(void)
{
	pthread_mutex_unlock(&lifecycle);
}

static void after_fork_in_parent(void)
{
	share_after_fork_in_parent();
	process_unlock();
}

static void after_fork_in_child(void)
{
	lifecycle_owner = sys_pid();
	kfd_connection.inherited = true;
	/* Now, before the child can map anything into the holes that uninherited buffers leave. */
	if (state)
		fmm_forget_parent(state->fmm);
	share_after_fork_in_child();
	process_unlock();
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* After a raw clone(), the mutex may be held by a thread that was left behind. */
static void lock_after_any_clone(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int self = sys_pid(), previous = atomic_exchange(&lifecycle_owner, self);

	if (previous && previous != self)
		pthread_mutex_init(&lifecycle, NULL);
	pthread_once(&once, watch_forks);
	pthread_mutex_lock(&lifecycle);
}

struct process *process_lock(void)
{
	struct process *process;

	if (!process_get())
		return NULL;
	pthread_mutex_lock(&lifecycle);
	process = process_get();
	if (!process)
		process_unlock();
	return process;
}

static void forget_parent(void)
{
	open_process = NULL;
	if (state) {
		fmm_forget_parent(state->fmm);
		state->parent = parent_state;
		parent_state = state;
		state = NULL;
	}
	share_forget_parent();
	kfd_forget_parent();
}

static int create_state(void)
{
	struct process *process = calloc(1, sizeof(*process));
	int err;

	if (!process)
		return -ENOMEM;

	err = kfd_get_apertures(&process->apertures);
	if (err) {
		finding_report(FINDING_DRIVER_FAILED, NULL, "the driver does not list its GPUs: %s",
			       strerror(-err));
		goto free_process;
	}
	process->fmm = fmm_create(process->apertures.count);
	if (!process->fmm) {
		err = -ENOMEM;
		goto free_process;
	}

	queues_init(&process->queues, process->fmm);
	events_init(&process->events, process->fmm);
	state = process;
	return 0;

free_process:
	free(process);
	return err;
}

static int read_topology(struct process *process)
{
	const struct node_table *nodes;
	struct snapshot *snapshot;
	int err;

	err = snapshot_take(kfd_connection.info.topology_root, &process->apertures, &snapshot);
	if (err)
		return err == -EACCES ? -ENODEV : err;

	nodes = node_table_update(process->nodes, snapshot->nodes, snapshot->system.NumNodes,
				  snapshot->numa_count);
	if (nodes)
		process->nodes = nodes;
	err = nodes ? fmm_attach(process->fmm, nodes, &process->config) : -ENOMEM;
	if (err) {
		snapshot_free(snapshot);
		return err;
	}

	snapshot_free(process->snapshot);
	process->snapshot = snapshot;
	return 0;
}

/* Clients of ROCm 5 allocate without acquiring, so the address space is built here. */
static int open_first(void)
{
	struct config config;
	int err;

	config_read(&config);
	sys_init();

	err = kfd_open();
	if (err)
		return err == -EPROTO || err == -EPROTONOSUPPORT ? err : -ENODEV;

	err = state ? 0 : create_state();
	if (err)
		return err;

	state->config = config;
	/* Properties that were never released stay as their holder knows them. */
	err = state->acquired ? fmm_attach(state->fmm, state->nodes, &state->config)
			      : read_topology(state);
	if (err)
		return err;

	state->open_count = 1;
	open_process = state;
	return 0;
}

int process_open(void)
{
	int err = -EALREADY;

	lock_after_any_clone();
	if (kfd_is_inherited())
		forget_parent();

	if (open_process)
		state->open_count++;
	else
		err = open_first();
	process_unlock();
	return err;
}

/* A child may balance its parent's opens, which touches nothing of the parent's. */
int process_close(void)
{
	int err = 0;

	lock_after_any_clone();
	if (!state || !state->open_count)
		err = -ENODEV;
	else if (!--state->open_count)
		open_process = NULL;
	process_unlock();
	return err;
}

static int acquire(struct process *process)
{
	int err = snapshot_is_current(process->snapshot) ? 0 : read_topology(process);

	if (err)
		return err;
	if (process->snapshot->bad_override)
		return -EINVAL;

	fmm_map_mmio(process->fmm);
	process->acquired = true;
	return 0;
}

int process_acquire(HsaSystemProperties *system)
{
	struct process *process = process_lock();
	int err;

	if (!process)
		return -ENODEV;

	err = process->acquired ? 0 : acquire(process);
	if (!err)
		*system = process->snapshot->system;
	process_unlock();
	return err;
}

void process_release(void)
{
	lock_after_any_clone();
	if (state && !kfd_is_inherited()) {
		queues_trim(&state->queues);
		state->acquired = false;
	}
	process_unlock();
}
