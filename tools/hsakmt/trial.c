// SPDX-License-Identifier: MIT
/* A trial's verdict, and the memory, events and queues that it holds. */
#include "trial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "command.h"

enum kind {
	MODEL,
	PAGES,
	ALLOCATION,
	REGISTRATION,
	MAPPING,
	EVENT,
};

/* The newest comes first, which is the order in which to release them. */
struct holding {
	struct holding *next;
	enum kind kind;
	void *object;
	uint64_t size;
};

void trial_stop(struct trial *trial, enum outcome outcome, const char *format, ...)
{
	va_list args;

	if (!trial_goes_on(trial))
		return;
	trial->verdict.outcome = outcome;
	va_start(args, format);
	vsnprintf(trial->verdict.reason.text, sizeof(trial->verdict.reason.text), format, args);
	va_end(args);
}

void trial_adopt(struct trial *trial, const struct verdict *verdict, const char *where)
{
	if (verdict->outcome != PASSED)
		trial_stop(trial, verdict->outcome, "%s, %s", verdict->reason.text, where);
}

bool trial_accept(struct trial *trial, HSAKMT_STATUS status, const char *step)
{
	if (status)
		trial_stop(trial, FAILED, "cannot %s: %s (status %d)", step, status_text(status),
			   status);
	return !status;
}

static void *hold(struct trial *trial, enum kind kind, void *object, uint64_t size)
{
	struct holding *holding = allocate(1, sizeof(*holding));

	*holding = (struct holding){ trial->holdings, kind, object, size };
	trial->holdings = holding;
	return object;
}

static void release(struct trial *trial, const struct holding *holding)
{
	HsaPointerInfo info;

	switch (holding->kind) {
	case MODEL:
		free(holding->object);
		break;
	case PAGES:
		munmap(holding->object, holding->size);
		break;
	case ALLOCATION:
		trial_accept(trial, hsaKmtFreeMemory(holding->object, holding->size),
			     "free memory");
		/* Another thread may have been given the address already. */
		if (!hsaKmtQueryPointerInfo(holding->object, &info) && info.UserData == trial)
			trial_stop(trial, FAILED, "still has memory that was freed");
		break;
	case REGISTRATION:
		trial_accept(trial, hsaKmtDeregisterMemory(holding->object), "deregister memory");
		break;
	case MAPPING:
		trial_accept(trial, hsaKmtUnmapMemoryToGPU(holding->object), "unmap memory");
		break;
	case EVENT:
		trial_accept(trial, hsaKmtDestroyEvent(holding->object), "destroy an event");
		break;
	}
}

static bool close_queue(struct trial *trial, struct trial_queue *queue)
{
	const HSA_QUEUEID id = queue->resource.QueueId;

	queue->resource.QueueId = 0;
	return !id || trial_accept(trial, hsaKmtDestroyQueue(id), "destroy a queue");
}

struct verdict trial_end(struct trial *trial)
{
	/* A queue that will not stop may still use the memory. */
	const bool idle =
		close_queue(trial, &trial->copier) && close_queue(trial, &trial->computer);

	while (trial->holdings) {
		struct holding *holding = trial->holdings;

		if (idle || holding->kind == MODEL)
			release(trial, holding);
		trial->holdings = holding->next;
		free(holding);
	}
	return trial->verdict;
}

static struct area new_area(struct trial *trial, void *memory, uint64_t size, bool visible)
{
	return (struct area){ memory, (uintptr_t)memory, size,
			      hold(trial, MODEL, allocate(size, 1), 0), visible };
}

struct area area_part(struct area whole, uint64_t offset, uint64_t size)
{
	return (struct area){ (void *)((uintptr_t)whole.memory + offset), whole.address + offset,
			      size, (char *)whole.expected + offset, whole.visible };
}

static struct area map(struct trial *trial, struct area area)
{
	HSAuint32 node = trial->gpu->id;
	HSAuint64 alternate = 0;

	if (TRY(trial,
		hsaKmtMapMemoryToGPUNodes(area.memory, area.size, &alternate, (HsaMemMapFlags){ 0 },
					  1, &node),
		"map memory"))
		hold(trial, MAPPING, area.memory, 0);
	if (alternate)
		area.address = alternate;
	return area;
}

struct area trial_allocate_aligned(struct trial *trial, uint32_t node, uint64_t size,
				   uint64_t alignment, HsaMemFlags flags)
{
	const bool vram = node_is_gpu(&trial->system->nodes[node]) && flags.ui32.NonPaged &&
			  !flags.ui32.GTTAccess;
	void *memory = NULL;

	if (TRY(trial,
		alignment ? hsaKmtAllocMemoryAlign(node, size, alignment, flags, &memory)
			  : hsaKmtAllocMemory(node, size, flags, &memory),
		vram ? "allocate VRAM" : "allocate system memory"))
		hsaKmtSetMemoryUserData(hold(trial, ALLOCATION, memory, size), trial);
	return map(trial,
		   new_area(trial, memory, size, flags.ui32.HostAccess && !flags.ui32.Scratch));
}

struct area trial_allocate(struct trial *trial, uint32_t node, uint64_t size, HsaMemFlags flags)
{
	return trial_allocate_aligned(trial, node, size, 0, flags);
}

struct area trial_stage(struct trial *trial, uint64_t size)
{
	const uint64_t page = page_bytes();
	const uint64_t rounded = (size + page - 1) / page * page;

	return area_part(trial_allocate(trial, trial->gpu->id, rounded, STAGING_MEMORY), 0, size);
}

struct area trial_pages(struct trial *trial, uint64_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages != MAP_FAILED)
		return new_area(trial, hold(trial, PAGES, pages, size), size, true);
	trial_stop(trial, FAILED, "cannot get ordinary memory: %s", strerror(errno));
	return new_area(trial, NULL, size, true);
}

struct area trial_register(struct trial *trial, struct area pages, HsaMemFlags flags)
{
	if (TRY(trial,
		flags.ui32.CoarseGrain
			? hsaKmtRegisterMemory(pages.memory, pages.size)
			: hsaKmtRegisterMemoryWithFlags(pages.memory, pages.size, flags),
		"register memory"))
		hold(trial, REGISTRATION, pages.memory, 0);
	return map(trial, pages);
}

struct area trial_take_import(struct trial *trial, void *memory, uint64_t size)
{
	if (trial_goes_on(trial))
		hold(trial, REGISTRATION, memory, 0);
	return map(trial, new_area(trial, memory, size, false));
}

/* No two words of a pattern are equal, nor two patterns at any one place. */
void trial_expect(struct trial *trial, struct area area, uint32_t seed)
{
	uint32_t *words = area.expected;

	for (uint32_t i = 0; trial_goes_on(trial) && i < area.size / sizeof(*words); i++)
		words[i] = (i + 1) * 0x9e3779b1 + seed * 0x85ebca6b;
}

void trial_write(struct trial *trial, struct area area)
{
	trial_expect(trial, area, trial->seed++);
	if (trial_goes_on(trial))
		memcpy(area.memory, area.expected, area.size);
}

void trial_read(struct trial *trial, struct area area, const char *after)
{
	const uint8_t *actual = area.memory, *expected = area.expected;
	uint64_t first = 0, wrong = 0;

	if (!trial_goes_on(trial) || !memcmp(actual, expected, area.size))
		return;
	for (uint64_t i = 0; i < area.size; i++)
		if (actual[i] != expected[i] && !wrong++)
			first = i;
	trial_stop(trial, FAILED,
		   "gave wrong data after %s: %" PRIu64 " of %" PRIu64
		   " bytes differ, and byte %" PRIu64 " is 0x%02x, not 0x%02x",
		   after, wrong, area.size, first, actual[first], expected[first]);
}

HsaEvent *trial_event(struct trial *trial, HSA_EVENTTYPE type, bool manual, bool set)
{
	HsaEventDescriptor descriptor = { .EventType = type, .NodeId = trial->gpu->id };
	HsaEvent *event = NULL;

	if (TRY(trial, hsaKmtCreateEvent(&descriptor, manual, set, &event), "create an event"))
		hold(trial, EVENT, event, 0);
	return event;
}

void trial_open_queue(struct trial *trial, struct trial_queue *queue, HSA_QUEUE_TYPE type)
{
	if (!trial->done) {
		trial->done = trial_event(trial, HSA_EVENTTYPE_SIGNAL, false, false);
		trial->fault = trial_event(trial, HSA_EVENTTYPE_MEMORY, false, false);
	}
	(void)TRY(trial,
		  hsaKmtCreateQueue(trial->gpu->id, type, 100, HSA_QUEUE_PRIORITY_NORMAL,
				    queue->ring.memory, queue->ring.size, NULL, &queue->resource),
		  type == HSA_QUEUE_SDMA ? "create a queue for copies"
					 : "create a queue for kernels");
}

void trial_wait(struct trial *trial, const char *work)
{
	HsaEvent *events[] = { trial->done, trial->fault };
	HSAKMT_STATUS status;
	uint64_t fault;

	if (!trial_goes_on(trial))
		return;
	status = hsaKmtWaitOnMultipleEvents(events, ARRAY_SIZE(events), false, TRIAL_TIMEOUT_MS);
	fault = trial->fault->EventData.EventData.MemoryAccessFault.VirtualAddress;
	if (status)
		trial_stop(trial, STUCK, "cannot finish %s and signal it: %s (status %d)", work,
			   status_text(status), status);
	else if (fault)
		trial_stop(trial, STUCK, "faulted at %#" PRIx64 " during %s", fault, work);
}
