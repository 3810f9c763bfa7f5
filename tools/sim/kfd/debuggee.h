// SPDX-License-Identifier: MIT
/*
 * A process as a debugger sees it. The debugger may be another process, and its target stopped, so
 * these records lie in shared memory and have no lock: exception words are atomic, and every other
 * field has one writer.
 */
#pragma once

#include <sys/types.h>

#include "isa/isa.h"
#include "kfd/process.h"

#define DEBUGGEE_QUEUES 1024

struct debuggee_queue {
	atomic_bool live;
	atomic_bool suspended;
	bool has_gws;
	bool has_cu_mask;
	_Atomic uint64_t exceptions;
	struct kfd_queue_snapshot_entry entry;
};

struct debuggee_gpu {
	_Atomic uint64_t exceptions;
	atomic_bool has_fault;
	struct kfd_hsa_memory_exception_data fault;
	struct isa_watch watch[ISA_WATCH_POINTS];
};

struct debuggee {
	/* Written by the process. */
	struct kfd_runtime_info runtime;
	unsigned int queue_end; /* above every id ever used */
	struct debuggee_queue queues[DEBUGGEE_QUEUES];

	/* Written by its debugger. */
	_Atomic pid_t debugger; /* 0 without one */
	int notify_fd;		/* in the debugger's process */
	uint64_t subscribed;
	uint32_t flags;
	uint32_t traps;
	uint32_t launch_mode;

	/* Written by both. */
	_Atomic uint64_t exceptions;
	atomic_uint runtime_replies;		/* a semaphore, which RUNTIME_ENABLE waits for */
	struct debuggee_gpu gpus[SIM_MAX_GPUS]; /* by index in the machine */
};

#define for_each_debuggee_queue(target, queue)                                                  \
	for (struct debuggee_queue *queue = (target)->queues; /* NOLINT(*-macro-parentheses) */ \
	     (queue) < (target)->queues + (target)->queue_end; (queue)++)                       \
		if ((queue)->live)

/* The calling process's record. */
struct debuggee *debuggee_of(struct kfd_process *process);

/* Another process's record, made first if @create. NULL if there is none. */
struct debuggee *debuggee_find(struct kfd *kfd, pid_t pid, bool create);

/* The live queue with this id, or NULL. */
struct debuggee_queue *debuggee_queue(struct debuggee *target, uint32_t queue_id);

/* Writes a byte to the debugger's descriptor. */
void debuggee_notify(const struct debuggee *target);

/* Adds @exceptions to @word if the process is debugged. True if the debugger asked for any. */
bool debuggee_raise(struct debuggee *target, _Atomic uint64_t *word, uint64_t exceptions);

/* Undoes what a debugger did to the hardware: suspensions, watch points and launch settings. */
void debuggee_deactivate(struct debuggee *target);

/* Ends the session if the debugger has died, as the driver does at its exit. */
void debuggee_outlive_debugger(struct debuggee *target);

/* Whether this GPU can run queues with GWS under a debugger. */
bool debuggee_allows_gws(const struct gpu *gpu);

/* Whether debugging this GPU takes some of its compute units, and so excludes a queue's mask. */
bool debuggee_reserves_units(const struct gpu *gpu);
