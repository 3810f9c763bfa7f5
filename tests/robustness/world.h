// SPDX-License-Identifier: MIT
/* The objects that calls work on, on a machine whose node 1 is a GPU. */
#pragma once

#include "support/harness.h"

#define GPU_NODE    1
#define BUFFER_SIZE (2 * MIB)
#define MANY_EVENTS 65

/* What must exist, or have happened, before a call. */
enum need {
	UNOPENED = 1 << 0,
	UNACQUIRED = 1 << 1,
	VRAM = 1 << 2, /* these four make world.memory */
	HOST = 1 << 3,
	REGISTERED = 1 << 4,
	SCRATCH = 1 << 5,
	MAPPED = 1 << 6,
	DMABUF = 1 << 7, /* of world.memory */
	SHARED = 1 << 8, /* likewise */
	RING = 1 << 9,
	QUEUE = 1 << 10,  /* stopped */
	EVENTS = 1 << 11, /* set */
	RUNTIME = 1 << 12,
	DEBUGGER = 1 << 13,
	TRACE = 1 << 14,
	MONITOR = 1 << 15,
	SAMPLER = 1 << 16,
	SAMPLING = 1 << 17,
	IMPORTED = 1 << 18, /* world.memory becomes the import of its dmabuf */
	BUFFER = 1 << 19,   /* that dmabuf, imported as a handle */
	PLACED = 1 << 20,   /* that handle, at world.place */
	DATA_FILE = 1 << 21,
};

/* Each stale handle was valid once. */
struct world {
	void *pages; /* BUFFER_SIZE bytes that the library does not know */
	void *memory, *stale_memory;
	int dmabuf;
	uint32_t gpu_id;
	HsaAMDGPUDeviceHandle device;
	HsaMemoryObjectHandle buffer, stale_buffer;
	void *place; /* BUFFER_SIZE of addresses without memory */
	int file;
	HsaSharedMemoryHandle shared;
	void *ring;
	HsaQueueResource resource; /* with pointers for an AQL queue */
	HSA_QUEUEID queue, stale_queue;
	HsaEvent *events[MANY_EVENTS], *stale_event;
	HsaCounter counter;
	HSATraceId trace, stale_trace;
	HsaPcSamplingInfo sampling;
	HsaPcSamplingTraceId sampler, stale_sampler;
};

extern struct world world;

/* Opens, acquires and provides for @needs. What the host cannot provide stays zero. */
void world_build(unsigned int needs);

/* Fails the trial unless the library can open, allocate and signal. Returns the number of GPUs. */
unsigned int world_check(void);
