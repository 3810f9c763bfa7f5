// SPDX-License-Identifier: MIT
#include "control/process.h"

#include "base/heap.h"
#include "base/host.h"
#include "kfd/file.h"

struct simulator simulator;

static struct process *create(void)
{
	struct process *process = heap_alloc(sizeof(*process));

	process->pid = getpid();
	process->kfd = kfd_process_create(&simulator.kfd, &process->mm);
	descriptors_inherit(&process->mm);
	return process;
}

/* The first use comes before there is a second thread. */
struct process *process_current(void)
{
	static struct process *_Atomic *current;

	if (!current)
		current = fork_local(sizeof(*current));
	if (!*current) {
		driver_lock();
		if (!*current)
			*current = create();
		driver_unlock();
	}
	return *current;
}

struct hardware *simulator_hardware(void)
{
	if (!simulator.hardware)
		simulator.hardware = hardware_read(simulator.root, simulator.driver);
	return simulator.hardware;
}

bool sim_inside(void)
{
	return thread_is_inside();
}
