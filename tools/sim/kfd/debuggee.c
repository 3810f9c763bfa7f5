// SPDX-License-Identifier: MIT
/*
 * The debugger's records. They are shared by a process that has used the driver and all that it
 * forks afterwards; a debugger cannot reach beyond those.
 */
#include "kfd/debuggee.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"

#define RECORDS 64

struct debuggee_table {
	_Atomic pid_t owners[RECORDS];
	struct debuggee records[RECORDS];
};

static bool is_dead(pid_t pid)
{
	return KERNEL(kill, pid, 0) == -ESRCH;
}

static struct debuggee *claim(struct debuggee_table *table, pid_t pid)
{
	for (unsigned int i = 0; i < RECORDS; i++) {
		pid_t owner = table->owners[i];

		if ((owner && !is_dead(owner)) ||
		    !atomic_compare_exchange_strong(&table->owners[i], &owner, pid))
			continue;
		if (owner)
			memset(&table->records[i], 0, sizeof(table->records[i]));
		return &table->records[i];
	}
	return NULL;
}

struct debuggee *debuggee_find(struct kfd *kfd, pid_t pid, bool create)
{
	if (!kfd->debuggees) {
		int64_t pages = KERNEL(mmap, NULL, sizeof(*kfd->debuggees), PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

		if (pages < 0)
			return NULL;
		kfd->debuggees = (void *)pages;
	}

	struct debuggee_table *table = kfd->debuggees;

	for (unsigned int i = 0; i < RECORDS; i++)
		if (table->owners[i] == pid)
			return &table->records[i];
	return create ? claim(table, pid) : NULL;
}

struct debuggee *debuggee_of(struct kfd_process *process)
{
	if (!process->debuggee)
		process->debuggee = debuggee_find(process->kfd, getpid(), true);
	/* With no room in the table, the process can still debug itself. */
	if (!process->debuggee)
		process->debuggee = heap_alloc(sizeof(*process->debuggee));
	return process->debuggee;
}

struct debuggee_queue *debuggee_queue(struct debuggee *target, uint32_t queue_id)
{
	if (queue_id >= target->queue_end || !target->queues[queue_id].live)
		return NULL;
	return &target->queues[queue_id];
}

void debuggee_notify(const struct debuggee *target)
{
	bool foreign = target->debugger != getpid();
	int fd = target->notify_fd;
	char path[64];

	if (foreign) {
		snprintf(path, sizeof(path), "/proc/%d/fd/%d", (int)target->debugger, fd);
		fd = KERNEL(openat, AT_FDCWD, path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
	}

	int result = fd < 0 ? fd : KERNEL(write, fd, ".", 1);

	/* A full pipe has woken its reader already. */
	if (result < 0 && result != -EAGAIN)
		driver_report("cannot wake the debugger, whose descriptor must be a pipe: error %d",
			      -result);
	if (foreign && fd >= 0)
		KERNEL(close, fd);
}

bool debuggee_raise(struct debuggee *target, _Atomic uint64_t *word, uint64_t exceptions)
{
	if (!target->debugger)
		return false;
	*word |= exceptions;
	if (!(target->subscribed & exceptions))
		return false;
	debuggee_notify(target);
	return true;
}

void debuggee_deactivate(struct debuggee *target)
{
	for_each_debuggee_queue(target, queue)
		queue->suspended = false;
	for (unsigned int i = 0; i < SIM_MAX_GPUS; i++)
		for (unsigned int id = 0; id < ISA_WATCH_POINTS; id++)
			target->gpus[i].watch[id].valid = false;
	target->flags = 0;
	if (target->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED_BUSY)
		target->runtime.runtime_state = DEBUG_RUNTIME_STATE_ENABLED;
	target->traps = 0;
	target->launch_mode = KFD_DBG_TRAP_WAVE_LAUNCH_MODE_NORMAL;
}

void debuggee_outlive_debugger(struct debuggee *target)
{
	if (target->debugger && is_dead(target->debugger)) {
		debuggee_deactivate(target);
		target->debugger = 0;
	}
}

bool debuggee_allows_gws(const struct gpu *gpu)
{
	return gpu->gfx_version / 10000 != 11;
}

bool debuggee_reserves_units(const struct gpu *gpu)
{
	return gpu->gfx_version / 100 == 1100;
}
