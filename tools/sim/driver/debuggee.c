// SPDX-License-Identifier: MIT
/*
 * The debugger's records. They are shared by a process that has used the driver and all that it
 * forks afterwards; a debugger cannot reach beyond those.
 */
#include "driver/debuggee.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define RECORDS 64

struct table {
	_Atomic pid_t owners[RECORDS];
	struct debuggee records[RECORDS];
};

static struct table *table;
static struct debuggee *self;

static bool is_dead(pid_t pid)
{
	return kill(pid, 0) && errno == ESRCH;
}

static struct debuggee *claim(pid_t pid)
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

struct debuggee *debuggee_find(pid_t pid, bool create)
{
	if (!table) {
		void *pages = mmap(NULL, sizeof(*table), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

		if (pages == MAP_FAILED)
			return NULL;
		table = pages;
	}
	for (unsigned int i = 0; i < RECORDS; i++)
		if (table->owners[i] == pid)
			return &table->records[i];
	return create ? claim(pid) : NULL;
}

struct debuggee *debuggee_self(void)
{
	if (!self)
		self = debuggee_find(getpid(), true);
	/* With no room in the table, the process can still debug itself. */
	if (!self)
		self = driver_alloc(sizeof(*self));
	return self;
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
		fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
	}
	/* A full pipe has woken its reader already. */
	if (write(fd, ".", 1) < 0 && errno != EAGAIN)
		driver_report("cannot wake the debugger, whose descriptor must be a pipe: %s",
			      strerror(errno));
	if (foreign && fd >= 0)
		close(fd);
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
	for (unsigned int i = 0; i < process.gpu_count; i++)
		memset(target->gpus[i].watch, 0, sizeof(target->gpus[i].watch));
	target->flags = 0;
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

/* The table must exist before a fork, and a record before a debugger looks for it. */
static void enter(void)
{
	debuggee_self();
}

static void forget_parent(void)
{
	self = NULL;
}

DRIVER_GROUP(debuggee, .on_ioctl = enter, .forget_parent = forget_parent);
