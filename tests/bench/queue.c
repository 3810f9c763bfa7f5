// SPDX-License-Identifier: MIT
#include "bench/bench.h"

#define PAGE	    4096UL
#define MANY_EVENTS 64

static void *gpu_page(uint32_t gpu)
{
	HsaMemFlags pinned = { .ui32 = { .NonPaged = 1, .HostAccess = 1, .GTTAccess = 1 } };
	void *page;

	MUST(KMT(AllocMemory)(gpu, PAGE, pinned, &page));
	MUST(KMT(MapMemoryToGPU)(page, PAGE, NULL));
	return page;
}

static void cycle_queues(unsigned long type)
{
	unsigned long repeats = bench_repeats(2000);
	uint32_t gpu = bench_open();
	uint64_t *pointers = gpu_page(gpu);
	void *ring = gpu_page(gpu);

	/* The first round maps the doorbells, and is not timed. */
	for (unsigned long i = 0; i <= repeats; i++) {
		HsaQueueResource queue = { .Queue_write_ptr_aql = &pointers[0],
					   .Queue_read_ptr_aql = &pointers[1] };

		MUST(KMT(CreateQueue)(gpu, type, 100, 0, ring, PAGE, NULL, &queue));
		MUST(KMT(DestroyQueue)(queue.QueueId));
		if (!i)
			bench_start();
	}
	bench_stop(repeats);
}

static HsaEvent *events[MANY_EVENTS];

static HsaEvent *new_event(void)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_SIGNAL };
	HsaEvent *event;

	MUST(KMT(CreateEvent)(&descriptor, false, false, &event));
	return event;
}

static void open_with_events(void)
{
	bench_open();
	for (size_t i = 0; i < MANY_EVENTS; i++)
		events[i] = new_event();
}

static void cycle_events(unsigned long unused)
{
	unsigned long repeats = bench_repeats(100000);

	open_with_events();
	bench_start();
	for (unsigned long i = 0; i < repeats; i++)
		MUST(KMT(DestroyEvent)(new_event()));
	bench_stop(repeats);
}

static void set_and_wait_once(unsigned long count)
{
	MUST(KMT(SetEvent)(events[count - 1]));
	MUST(KMT(WaitOnMultipleEvents)(events, count, false, HSA_EVENTTIMEOUT_INFINITE));
}

static void set_and_wait(unsigned long count)
{
	unsigned long repeats = bench_repeats(count > 1 ? 20000 : 100000);

	open_with_events();
	bench_start();
	for (unsigned long i = 0; i < repeats; i++)
		set_and_wait_once(count);
	bench_stop(repeats);
}

static void count_wait_allocations(unsigned long count)
{
	long before;

	open_with_events();
	before = bench_heap_allocations();
	set_and_wait_once(count);
	bench_report(bench_heap_allocations() - before);
}

/* clang-format off */
BENCH_ROWS(
	{ "Create and destroy an AQL queue", "gfx90a", NULL, cycle_queues, HSA_QUEUE_COMPUTE_AQL, NULL },
	{ "Create and destroy an SDMA queue", "gfx90a", NULL, cycle_queues, HSA_QUEUE_SDMA, NULL },
	{ "Create and destroy an event", "gfx90a", NULL, cycle_events, 0, NULL },
	{ "Set an event, wait on it", "gfx90a", NULL, set_and_wait, 1, NULL },
	{ "Set an event, wait on 64", "gfx90a", NULL, set_and_wait, MANY_EVENTS, NULL },
	{ "Heap use of a wait on 64 events", "gfx90a", NULL, count_wait_allocations, MANY_EVENTS, "blocks" })
/* clang-format on */
