// SPDX-License-Identifier: MIT
#include "debug/snapshot.h"

#include <stdlib.h>

#include "util/util.h"

#define USUAL_QUEUES 8

/* Starts with room for @count, and asks again for as long as there turns out to be more. */
static int take(struct debug_snapshot *snapshot, int (*list)(void *entries, uint32_t *count),
		uint32_t entry_size, uint32_t count)
{
	for (;;) {
		uint32_t room = count;
		void *entries = calloc(MAX(room, 1), entry_size);
		int err = entries ? list(entries, &count) : -ENOMEM;

		if (!err && count <= room) {
			*snapshot = (struct debug_snapshot){ entries, count, entry_size };
			return 0;
		}
		free(entries);
		if (err)
			return err;
	}
}

int debug_snapshot_devices(struct debug_snapshot *snapshot, uint32_t expected)
{
	return take(snapshot, kfd_debug_list_devices, sizeof(struct kfd_dbg_device_info_entry),
		    expected);
}

static int take_queues(struct debug_snapshot *snapshot, uint32_t expected)
{
	return take(snapshot, kfd_debug_list_queues, sizeof(struct kfd_queue_snapshot_entry),
		    expected);
}

/* Stops the queues of @running and describes them anew, or else leaves them going. */
static int take_suspended(struct debug_snapshot *snapshot, const struct debug_snapshot *running)
{
	const struct kfd_queue_snapshot_entry *queues = running->entries;
	uint32_t *ids = calloc(running->count, sizeof(*ids));
	int err;

	if (!ids)
		return -ENOMEM;
	for (uint32_t i = 0; i < running->count; i++)
		ids[i] = queues[i].queue_id;

	err = kfd_debug_suspend(ids, running->count);
	if (!err) {
		err = take_queues(snapshot, running->count);
		if (err)
			kfd_debug_resume(ids, running->count);
	}
	free(ids);
	return err;
}

int debug_snapshot_queues(struct debug_snapshot *snapshot, bool suspend)
{
	struct debug_snapshot running;
	int err = take_queues(&running, USUAL_QUEUES);

	if (err)
		return err;
	if (!suspend || !running.count) {
		*snapshot = running;
		return 0;
	}
	err = take_suspended(snapshot, &running);
	free(running.entries);
	return err;
}
