// SPDX-License-Identifier: MIT
/*
 * Arguments that can go wrong. Each macro stands for a good value and for several mistakes. The
 * mistakes of all a call's arguments are numbered in one series, and at most one is made.
 */
#pragma once

#include "robustness/world.h"

#define NO_MISTAKE (~0U)

struct mistake {
	unsigned int wanted;  /* in */
	unsigned int offered; /* how many the arguments had to offer */
	const char *argument; /* the one that made it */
	uint64_t value;
	bool tolerable; /* the call need not refuse it */
};

/* Reset it before each call. */
extern struct mistake mistake;

/* Returns @good, or the one of @bad whose turn it is. */
uint64_t choose(const char *argument, uint64_t good, bool tolerable, const uint64_t *bad,
		size_t count);

#define CHOOSE(name, good, tolerable, ...)                                     \
	choose(name, (uint64_t)(good), tolerable, (uint64_t[]){ __VA_ARGS__ }, \
	       sizeof((uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))
#define REFUSE(name, good, ...)	  CHOOSE(name, good, false, __VA_ARGS__)
#define TOLERATE(name, good, ...) CHOOSE(name, good, true, __VA_ARGS__)

/* Those named ANY_ may be accepted, since the call ignores them or cannot know better. */

#define BAD_NODES 3, 1U << 31, UINT32_MAX
#define GPU	  REFUSE("node", GPU_NODE, 0, BAD_NODES)
#define NODE	  REFUSE("node", TOLERATE("node", GPU_NODE, 0), BAD_NODES)
#define ANY_NODE  TOLERATE("node", GPU_NODE, 0, BAD_NODES)
#define GPU_LIST  POINTER(((HSAuint32[]){ GPU }))

#define POINTER(good)	  ((void *)REFUSE(#good, good, 0))
#define ANY_POINTER(good) ((void *)TOLERATE(#good, good, 0))

#define HUGE_SIZES  1ULL << 62, -PAGE, UINT64_MAX
#define SIZE(good)  REFUSE("size", good, 0, HUGE_SIZES)
#define COUNT(good) REFUSE("count", TOLERATE("count", good, 0), 1U << 31, UINT64_MAX)
#define KIND(good)  REFUSE(#good, good, INT32_MAX, INT32_MIN)
#define ANY(good)   TOLERATE(#good, good, 0, 1, INT32_MAX, HUGE_SIZES)

#define BAD_ADDRESSES	  0, 1, 1ULL << 63, -PAGE, (uintptr_t)world.stale_memory
#define ADDRESS(good)	  ((void *)REFUSE("address", good, BAD_ADDRESSES))
#define ANY_ADDRESS(good) ((void *)TOLERATE("address", good, BAD_ADDRESSES))

#define BAD_IDS(stale) 0, 12345, UINT64_MAX, (stale)
#define QUEUE_ID       REFUSE("queue", world.queue, BAD_IDS(world.stale_queue), (uintptr_t)&world)
#define TRACE_ID       REFUSE("trace", world.trace, BAD_IDS(world.stale_trace))
#define SAMPLER_ID     REFUSE("sampler", world.sampler, BAD_IDS(world.stale_sampler))
#define DMABUF_FD      REFUSE("descriptor", world.dmabuf, 2, 999, UINT64_MAX)

#define GPU_ID REFUSE("gpu_id", world.gpu_id, 0, GPU_NODE, UINT32_MAX)
#define DEVICE ((HsaAMDGPUDeviceHandle)REFUSE("device", world.device, 0, 8, (uintptr_t)&world))
#define BUFFER_HANDLE                                          \
	((HsaMemoryObjectHandle)REFUSE("buffer", world.buffer, \
				       BAD_IDS((uintptr_t)world.stale_buffer), (uintptr_t)&world))

#define BAD_EVENTS \
	8, (uintptr_t)&world, (uintptr_t)world.events[0] + 4, (uintptr_t)world.stale_event
#define EVENT	      ((HsaEvent *)REFUSE("event", world.events[0], 0, BAD_EVENTS))
#define EVENT_OR_NULL ((HsaEvent *)REFUSE("event", world.events[0], BAD_EVENTS))
#define EVENT_LIST    POINTER(((HsaEvent *[]){ world.events[1], EVENT }))

/* A copy of world.shared, which may have one word damaged. */
const HsaSharedMemoryHandle *shared_handle(void);
