// SPDX-License-Identifier: MIT
/* What a process that debugs itself can learn of its GPUs and queues, as for a core dump. */
#pragma once

#include "kfd/debug.h"

/* The caller frees @entries, which is never NULL after a success. */
struct debug_snapshot {
	void *entries;
	uint32_t count;
	uint32_t entry_size;
};

/* A right guess at their number saves an ioctl. */
int debug_snapshot_devices(struct debug_snapshot *snapshot, uint32_t expected);

/* Suspended queues stay so until the debugger resumes them or detaches. */
int debug_snapshot_queues(struct debug_snapshot *snapshot, bool suspend);
