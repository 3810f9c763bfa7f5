// SPDX-License-Identifier: MIT
/*
 * Has a GPU's copy engine carry data to its memory and back. SDMA packets, unlike shaders, are
 * nearly the same from gfx7 to gfx12, and the differences are all here.
 */
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "doctor.h"

#define DATA_SIZE  (64 << 10)
#define TIMEOUT_MS 5000

/* Early gfx9 engines need submissions of this size. The zeros that pad them are no-ops. */
#define SUBMISSION_SIZE 256

#define SDMA_COPY	    1
#define SDMA_FENCE	    5
#define SDMA_TRAP	    6
#define SDMA_FENCE_UNCACHED (3 << 16) /* from gfx10 */

#define LOW(address)  ((uint32_t)(address))
#define HIGH(address) ((uint32_t)((address) >> 32))

enum {
	RING,
	SOURCE,
	STAGE,
	RESULT,
	BUFFERS
};
enum {
	SIGNAL,
	FAULT,
	EVENTS
};

struct buffer {
	void *memory;
	uint64_t size;
	uint64_t address; /* for the GPU; 0 until mapped */
};

struct trial {
	const struct node *gpu;
	struct buffer buffers[BUFFERS];
	HsaEvent *events[EVENTS];
	HsaQueueResource queue;
	uint64_t submitted; /* bytes */
};

static bool succeeded(const struct trial *trial, HSAKMT_STATUS status, const char *step)
{
	if (status)
		report_problem(ERROR, "gpu-failed",
			       "HSAKMT_DEBUG_LEVEL=7 hsakmt doctor; " KERNEL_LOG,
			       "node %u cannot %s: %s (status %d)", trial->gpu->id, step,
			       status_text(status), status);
	return !status;
}

static bool add_buffer(struct trial *trial, int role, uint64_t size, HsaMemFlags flags)
{
	struct buffer *buffer = &trial->buffers[role];
	const char *step =
		flags.ui32.NonPaged ? "allocate its own memory" : "allocate system memory";
	HSAuint32 node = trial->gpu->id;
	HSAuint64 alternate = 0;

	if (!succeeded(trial, hsaKmtAllocMemory(node, size, flags, &buffer->memory), step))
		return false;
	buffer->size = size;
	if (!succeeded(trial,
		       hsaKmtMapMemoryToGPUNodes(buffer->memory, size, &alternate,
						 (HsaMemMapFlags){ 0 }, 1, &node),
		       "map memory"))
		return false;
	buffer->address = alternate ? alternate : (uintptr_t)buffer->memory;
	return true;
}

static bool add_event(struct trial *trial, int role, HSA_EVENTTYPE type)
{
	HsaEventDescriptor descriptor = { .EventType = type, .NodeId = trial->gpu->id };

	return succeeded(trial, hsaKmtCreateEvent(&descriptor, false, false, &trial->events[role]),
			 "create an event");
}

static bool add_queue(struct trial *trial)
{
	const struct buffer *ring = &trial->buffers[RING];

	memset(ring->memory, 0, ring->size);
	return succeeded(trial,
			 hsaKmtCreateQueue(trial->gpu->id, HSA_QUEUE_SDMA, 100,
					   HSA_QUEUE_PRIORITY_NORMAL, ring->memory, ring->size,
					   NULL, &trial->queue),
			 "create a queue");
}

static bool set_up(struct trial *trial)
{
	const HsaMemFlags host = { .ui32 = { .HostAccess = 1, .NoNUMABind = 1, .Uncached = 1 } };
	const HsaMemFlags vram = { .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } };
	HsaMemFlags ring = host;

	ring.ui32.ExecuteAccess = 1;
	return add_buffer(trial, RING, sysconf(_SC_PAGESIZE), ring) &&
	       add_buffer(trial, SOURCE, DATA_SIZE, host) &&
	       add_buffer(trial, STAGE, DATA_SIZE, node_vram(trial->gpu) ? vram : host) &&
	       add_buffer(trial, RESULT, DATA_SIZE, host) &&
	       add_event(trial, SIGNAL, HSA_EVENTTYPE_SIGNAL) &&
	       add_event(trial, FAULT, HSA_EVENTTYPE_MEMORY) && add_queue(trial);
}

static void tear_down(struct trial *trial)
{
	/* A queue that will not stop may still use the memory. */
	if (trial->queue.QueueId && hsaKmtDestroyQueue(trial->queue.QueueId))
		return;
	for (int i = 0; i < EVENTS; i++)
		if (trial->events[i])
			hsaKmtDestroyEvent(trial->events[i]);
	for (struct buffer *buffer = trial->buffers; buffer < trial->buffers + BUFFERS; buffer++) {
		if (buffer->address)
			hsaKmtUnmapMemoryToGPU(buffer->memory);
		if (buffer->size)
			hsaKmtFreeMemory(buffer->memory, buffer->size);
	}
}

/* Pointers and doorbells count bytes: in 32 bits before gfx9, and in 64 from then on. */
static void ring_doorbell(const struct trial *trial)
{
	const HsaQueueResource *queue = &trial->queue;

	atomic_thread_fence(memory_order_seq_cst);
	if (trial->gpu->props.EngineId.ui32.Major < 9) {
		*(volatile uint32_t *)queue->Queue_write_ptr = trial->submitted;
		atomic_thread_fence(memory_order_seq_cst);
		*(volatile uint32_t *)queue->Queue_DoorBell = trial->submitted;
	} else {
		*(volatile uint64_t *)queue->Queue_write_ptr_aql = trial->submitted;
		atomic_thread_fence(memory_order_seq_cst);
		*(volatile uint64_t *)queue->Queue_DoorBell_aql = trial->submitted;
	}
}

/* The driver signals an event when an interrupt finds the event's slot written. */
static void submit_copy(struct trial *trial, uint64_t from, uint64_t to)
{
	const uint32_t gfx = trial->gpu->props.EngineId.ui32.Major;
	const uint64_t slot = trial->events[SIGNAL]->EventData.HWData2;
	const uint32_t event = trial->events[SIGNAL]->EventId;
	const uint32_t copy[] = { SDMA_COPY,  gfx < 9 ? DATA_SIZE : DATA_SIZE - 1,
				  0,	      LOW(from),
				  HIGH(from), LOW(to),
				  HIGH(to) };
	const uint32_t notify[] = { SDMA_FENCE | (gfx < 10 ? 0 : SDMA_FENCE_UNCACHED),
				    LOW(slot),
				    HIGH(slot),
				    event,
				    SDMA_TRAP,
				    event };
	char *packets = (char *)trial->buffers[RING].memory + trial->submitted;

	memcpy(packets, copy, sizeof(copy));
	memcpy(packets + sizeof(copy), notify, sizeof(notify));
	trial->submitted += SUBMISSION_SIZE;
	ring_doorbell(trial);
}

static bool copy(struct trial *trial, int from, int to)
{
	const HsaMemoryAccessFault *fault =
		&trial->events[FAULT]->EventData.EventData.MemoryAccessFault;
	HSAKMT_STATUS status;

	submit_copy(trial, trial->buffers[from].address, trial->buffers[to].address);
	status = hsaKmtWaitOnMultipleEvents(trial->events, EVENTS, false, TIMEOUT_MS);
	if (!status && fault->VirtualAddress)
		report_problem(ERROR, "gpu-failed", KERNEL_LOG,
			       "node %u faulted at %#" PRIx64 " during a copy", trial->gpu->id,
			       (uint64_t)fault->VirtualAddress);
	return succeeded(trial, status, "finish a copy and signal it") && !fault->VirtualAddress;
}

/* Waiting between the two copies orders them on any engine. */
static bool round_trip(struct trial *trial)
{
	uint32_t *source = trial->buffers[SOURCE].memory;
	uint32_t *result = trial->buffers[RESULT].memory;

	for (uint32_t i = 0; i < DATA_SIZE / sizeof(*source); i++) {
		source[i] = (i + 1) * 0x9e3779b1 + trial->gpu->id;
		result[i] = ~source[i];
	}
	if (!copy(trial, SOURCE, STAGE) || !copy(trial, STAGE, RESULT))
		return false;
	if (memcmp(source, result, DATA_SIZE) != 0) {
		report_problem(ERROR, "gpu-failed", KERNEL_LOG,
			       "node %u signalled, but its copy differs from the original",
			       trial->gpu->id);
		return false;
	}
	report_fact(FINE, "node %u copied %s to its memory and back, and signalled", trial->gpu->id,
		    label_size(DATA_SIZE).text);
	return true;
}

bool doctor_try_gpu(const struct node *gpu)
{
	struct trial trial = { .gpu = gpu };
	const bool works = set_up(&trial) && round_trip(&trial);

	tear_down(&trial);
	return works;
}
