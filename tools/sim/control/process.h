// SPDX-License-Identifier: MIT
/* The root of the simulator's state. The layers below are handed their parts of it. */
#pragma once

#include "base/lock.h"
#include "kfd/process.h"

/* What a forked child keeps. */
extern struct simulator {
	const char *root; /* NULL if all calls pass through */
	const struct kernel_driver *driver;
	struct hardware *_Atomic hardware; /* NULL until it is first needed */
	_Atomic uint64_t numa_nodes;	   /* a mask; likewise 0 */
	bool print_calls;
	struct kfd kfd;
} simulator;

/* What it starts afresh. It abandons its parent's, which another thread may have been changing. */
struct process {
	pid_t pid;
	struct mm mm;
	struct kfd_process *kfd;
	atomic_bool uses_devices;    /* until then, changes to its address space concern nobody */
	struct rules *_Atomic rules; /* NULL until a test steers or traces calls */
	_Atomic uint64_t call_counts[SIM_CALL_KINDS][1 << _IOC_NRBITS];
};

/* Needs no lock, but only the atomic members can be used without it. */
struct process *process_current(void);

static inline struct process *process_enter(void)
{
	driver_lock();
	return process_current();
}

static inline void process_leave(struct process *const *process)
{
	driver_unlock();
}

/* Declares @name as the current process, and holds the lock to the end of the block. */
#define ENTER(name) \
	struct process *const name __attribute__((cleanup(process_leave), unused)) = process_enter()

/* Reads the machine on first use. Needs the lock. */
struct hardware *simulator_hardware(void);
