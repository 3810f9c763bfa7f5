// SPDX-License-Identifier: MIT
/* What control_virtio.h shows, and forks in a guest. */
#include "control_virtio.h"

#include <pthread.h>

#include "base/host.h"
#include "control/setup.h"
#include "virtio/node.h"
#include "virtio/pins.h"

bool sim_virtio_host(struct sim_virtio_host *state)
{
	ENTER(process);

	return virtio_describe_host(state);
}

struct sim_virtio_guest sim_virtio_guest(void)
{
	ENTER(process);

	return virtio_describe_guest();
}

bool sim_find_pages(uint64_t address, uint64_t size, int *fd, uint64_t *offset)
{
	ENTER(process);
	const struct storage *storage = mm_storage_at(&process->mm, address, size);

	if (storage) {
		*fd = storage->fd;
		*offset = storage->offset;
	}
	return storage;
}

/* A child starts out sharing the pinned pages, so its parent waits until it has copied them. */
static _Thread_local int copied[2];

static void before_fork(void)
{
	if (!pins_were_used || KERNEL(pipe2, copied, O_CLOEXEC))
		copied[0] = -1;
}

static void after_fork_in_parent(void)
{
	char nothing;

	if (copied[0] < 0)
		return;
	KERNEL(close, copied[1]);
	while (KERNEL(read, copied[0], &nothing, 1) == -EINTR)
		continue;
	KERNEL(close, copied[0]);
}

static void after_fork_in_child(void)
{
	if (copied[0] < 0)
		return;
	process_current();
	KERNEL(close, copied[0]);
	KERNEL(close, copied[1]);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
