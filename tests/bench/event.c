// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sys/ioctl.h>

#include "bench/bench.h"
#include "hsakmt/linux/kfd_ioctl.h"

#define MANY_EVENTS 4000

static HsaEvent *events[MANY_EVENTS], *last;
static uint64_t ages[MANY_EVENTS];
static uint32_t event_count;

static HsaEvent *new_event(void)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_SIGNAL };
	HsaEvent *event;

	MUST(KMT(CreateEvent)(&descriptor, true, false, &event));
	return event;
}

/* Only the last is set, and it stays so. */
static void make_events(unsigned long count)
{
	while (event_count < count)
		events[event_count++] = last = new_event();
	MUST(KMT(SetEvent)(last));
}

static void destroy_events(void)
{
	while (event_count)
		MUST(KMT(DestroyEvent)(events[--event_count]));
}

#define WITH_EVENTS(count) .prepare = make_events, .finish = destroy_events, .parameter = (count)

static void cycle_event(void)
{
	MUST(KMT(DestroyEvent)(new_event()));
}

static int kfd;

static void cycle_event_bare(void)
{
	struct kfd_ioctl_create_event_args create = { .event_type = KFD_IOC_EVENT_SIGNAL };
	struct kfd_ioctl_destroy_event_args destroy = { 0 };

	bench_expect(!ioctl(kfd, AMDKFD_IOC_CREATE_EVENT, &create), "a bare creation");
	destroy.event_id = create.event_id;
	bench_expect(!ioctl(kfd, AMDKFD_IOC_DESTROY_EVENT, &destroy), "a bare destruction");
}

static void cycle_events(unsigned long unused)
{
	bench_open();
	make_events(1);
	bench_repeat(cycle_event);
}

static void cycle_events_bare(unsigned long unused)
{
	bench_open();
	make_events(1);
	kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	bench_repeat(cycle_event_bare);
}

static void wait_on_any(void)
{
	MUST(KMT(WaitOnMultipleEvents)(events, event_count, false, HSA_EVENTTIMEOUT_INFINITE));
}

static void count_wait_allocations(unsigned long count)
{
	long before;

	bench_open();
	make_events(count);
	before = bench_heap_allocations();
	wait_on_any();
	bench_report((double)(bench_heap_allocations() - before));
}

BENCH_ROWS({ "Create and destroy an event", .step = cycle_event, .parallel = true },
	   { "Create and destroy an event, against the bare calls", .machine = "gfx90a",
	     .run = cycle_events, .bare = cycle_events_bare, .parallel = true },
	   { "Create and destroy an event; 4,000 live", .step = cycle_event,
	     WITH_EVENTS(MANY_EVENTS) },
	   { "Wait on 8 events", .step = wait_on_any, WITH_EVENTS(8), .parallel = true },
	   { "Wait on 64 events", .step = wait_on_any, WITH_EVENTS(64) },
	   { "Wait on 4,000 events", .step = wait_on_any, WITH_EVENTS(MANY_EVENTS) },
	   { "Heap use of a wait on 64 events", .machine = "gfx90a", .run = count_wait_allocations,
	     .parameter = 64, .unit = "blocks" })

STEP("Set and reset an event", WITH_EVENTS(1), .parallel = true)
{
	MUST(KMT(SetEvent)(last));
	MUST(KMT(ResetEvent)(last));
}

STEP("Query an event", WITH_EVENTS(1), .parallel = true)
{
	MUST(KMT(QueryEventState)(last));
}

STEP("Wait on an event", WITH_EVENTS(1), .parallel = true)
{
	MUST(KMT(WaitOnEvent)(last, HSA_EVENTTIMEOUT_INFINITE));
}

STEP("Wait on an event, with its age", WITH_EVENTS(1), .parallel = true)
{
	MUST(KMT(WaitOnEvent_Ext)(last, HSA_EVENTTIMEOUT_INFINITE, &(uint64_t){ 1 }));
}

STEP("Wait on 64 events, with their ages", WITH_EVENTS(64))
{
	MUST(KMT(WaitOnMultipleEvents_Ext)(events, event_count, false, HSA_EVENTTIMEOUT_INFINITE,
					   ages));
}
