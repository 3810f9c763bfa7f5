// SPDX-License-Identifier: MIT
/* The library's one piece of state, and the order in which its parts come and go. */
#pragma once

#include <stdatomic.h>

#include "buffer/buffer.h"
#include "counters/counters.h"
#include "debug/runtime.h"
#include "event/event.h"
#include "fmm/fmm.h"
#include "kfd/kfd.h"
#include "pc_sampling/pc_sampling.h"
#include "queue/queue.h"
#include "topology/topology.h"
#include "util/config.h"

#define ERR_NOT_OPEN	 ENODEV
#define ERR_ALREADY_OPEN EALREADY

/* It survives close, as the driver's side does. A forked child gets a new one. */
struct process {
	_Atomic(const struct node_table *) nodes;
	struct fmm *fmm;
	_Atomic(const struct snapshot *) acquired; /* NULL while the properties are released */
	atomic_bool xnack_is_safe;
	struct runtime runtime;
	struct pc_sampling sampling;
	struct queues queues;
	struct events events;
	struct buffers buffers;

	/* Under the lifecycle mutex: */
	struct config config;
	struct snapshot *snapshot;
	struct kfd_apertures apertures;
	struct counters counters;
	struct process *parent; /* abandoned, since another thread may have been changing it */
};

extern _Atomic(struct process *) open_process __attribute__((visibility("hidden")));

/* NULL unless this process has the driver open. */
static inline struct process *process_get(void)
{
	return unlikely(kfd_connection.inherited) ? NULL : open_process;
}

/* -ERR_ALREADY_OPEN counts as an open. -ERR_NOT_OPEN if the driver or its GPUs are out of reach. */
int process_open(void);
int process_close(void);

/* -EINVAL for an unreadable gfx override. */
int process_acquire(HsaSystemProperties *system);
void process_release(void);

/* As kfd_xnack_mode(), and -EPERM also for turning it on where that would harm the kernel. */
int process_set_xnack(const struct process *process, int32_t *mode);

/* Returns the open process with the lifecycle mutex held, or NULL without it. */
struct process *process_lock(void);
void process_unlock(void);
