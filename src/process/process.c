// SPDX-License-Identifier: MIT
#include "process/process.h"

#include <stdlib.h>
#include <string.h>

#include "kfd/svm.h"
#include "os/lifecycle.h"
#include "share/share.h"
#include "util/finding.h"
#include "util/log.h"
#include "util/util.h"

READ_MOSTLY _Atomic(struct process *) open_process;

static struct process *state, *parent_state;
static atomic_uint open_count; /* it leaves and reaches 0 only under the lifecycle mutex */

static void after_fork_in_child(void)
{
	kfd_connection.inherited = true;
	/* Now, before the child can map anything into the holes that uninherited buffers leave. */
	if (state)
		fmm_forget_parent(state->fmm, true);
	share_after_fork_in_child();
}

static const struct fork_hooks fork_hooks = { share_before_fork, share_after_fork_in_parent,
					      after_fork_in_child };

struct process *process_lock(void)
{
	struct process *process;

	if (!process_get())
		return NULL;
	lifecycle_lock();
	process = process_get();
	if (!process)
		lifecycle_unlock();
	return process;
}

void process_unlock(void)
{
	lifecycle_unlock();
}

static void forget_parent(void)
{
	open_process = NULL;
	open_count = 0;
	if (state) {
		fmm_forget_parent(state->fmm, false);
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
	buffers_init(&process->buffers);
	state = process;
	return 0;

free_process:
	free(process);
	return err;
}

/*
 * With XNACK on, the driver gives every GPU that it lists access to each SVM range. For one
 * without an address space it then follows a null pointer.
 */
static void guard_xnack(struct process *process, const struct snapshot *snapshot)
{
	int32_t off = 0;

	if (snapshot->bound_gpus == process->apertures.count)
		process->xnack_is_safe = true;
	if (!process->xnack_is_safe && kfd_has(KFD_SVM))
		kfd_xnack_mode(&off);
}

static int read_topology(struct process *process)
{
	const struct node_table *nodes;
	struct snapshot *snapshot;
	int err;

	err = snapshot_take(kfd_connection.info.topology_root, &process->apertures, &snapshot);
	if (err)
		return err == -ERR_ALL_GPUS_DENIED ? -ERR_NOT_OPEN : err;
	guard_xnack(process, snapshot);

	nodes = node_table_update(process->nodes, snapshot->nodes, snapshot->system.NumNodes,
				  snapshot->numa_count);
	if (nodes)
		process->nodes = nodes;
	err = nodes ? fmm_attach(process->fmm, nodes, &process->config) : -ENOMEM;
	if (err) {
		snapshot_free(snapshot);
		return err;
	}

	process->snapshot = snapshot_replace(process->snapshot, snapshot);
	return 0;
}

/* Properties that were never released stay as their holder knows them. */
static bool can_keep_topology(const struct process *process)
{
	return process->acquired || (process->snapshot && snapshot_is_current(process->snapshot) &&
				     !snapshot_may_gain_nodes(process->snapshot));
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
		return err == -ERR_NO_VERSION || err == -ERR_OTHER_VERSION ? err : -ERR_NOT_OPEN;

	err = state ? 0 : create_state();
	if (err)
		return err;

	state->config = config;
	err = can_keep_topology(state) ? fmm_attach(state->fmm, state->nodes, &state->config)
				       : read_topology(state);
	if (err)
		return err;

	open_process = state;
	open_count = 1;
	return 0;
}

/* Adds @change to the count of opens if that is at least @least. */
static bool recount(unsigned int least, int change)
{
	unsigned int count = open_count;

	while (count >= least)
		if (atomic_compare_exchange_weak(&open_count, &count, count + change))
			return true;
	return false;
}

int process_open(void)
{
	int err;

	if (open_count && !kfd_is_inherited() && recount(1, +1))
		return -ERR_ALREADY_OPEN;

	lifecycle_enter(&fork_hooks);
	if (kfd_is_inherited())
		forget_parent();
	err = recount(1, +1) ? -ERR_ALREADY_OPEN : open_first();
	lifecycle_unlock();
	return err;
}

/* A child may balance its parent's opens, which touches nothing of the parent's. */
int process_close(void)
{
	bool was_open;

	if (recount(2, -1))
		return 0;

	lifecycle_enter(&fork_hooks);
	was_open = recount(1, -1);
	if (!open_count)
		open_process = NULL;
	lifecycle_unlock();
	return was_open ? 0 : -ERR_NOT_OPEN;
}

static int acquire(struct process *process)
{
	int err = snapshot_is_current(process->snapshot) ? 0 : read_topology(process);

	if (err)
		return err;
	if (process->snapshot->bad_override)
		return -EINVAL;

	fmm_map_mmio(process->fmm);
	process->snapshot->was_lent = true;
	process->acquired = process->snapshot;
	return 0;
}

static OUT_OF_LINE int acquire_under_lock(HsaSystemProperties *system)
{
	struct process *process = process_lock();
	int err;

	if (!process)
		return -ERR_NOT_OPEN;
	err = process->acquired ? 0 : acquire(process);
	if (!err)
		*system = process->snapshot->system;
	lifecycle_unlock();
	return err;
}

int process_acquire(HsaSystemProperties *system)
{
	struct process *process = process_get();
	const struct snapshot *snapshot = process ? process->acquired : NULL;

	if (!snapshot)
		return acquire_under_lock(system);
	*system = snapshot->system;
	return 0;
}

void process_release(void)
{
	lifecycle_enter(&fork_hooks);
	if (state && !kfd_is_inherited()) {
		queues_trim(&state->queues);
		state->acquired = NULL;
	}
	lifecycle_unlock();
}

int process_set_xnack(const struct process *process, int32_t *mode)
{
	static atomic_bool explained;

	if (*mode <= 0 || process->xnack_is_safe)
		return kfd_xnack_mode(mode);
	if (!atomic_exchange(&explained, true))
		log_at(LOG_MEND,
		       "XNACK stays off, since it would crash the kernel while a GPU is left out. To mend it: give this process every GPU, or hide the others with a device cgroup");
	return -EPERM;
}
