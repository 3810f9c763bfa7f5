// SPDX-License-Identifier: MIT
/* Events, waits and queues. */
#include <pthread.h>
#include <unistd.h>

#include "support.h"

#define FOREVER HSA_EVENTTIMEOUT_INFINITE

static HSAKMT_STATUS poll_event(HsaEvent *event)
{
	return vhsaKmtWaitOnEvent(event, 0);
}

START_TEST(events_reset_as_the_drivers_do)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_SIGNAL };
	HsaEvent *events[2];

	start_guest("gfx90a");
	assert_ok(vhsaKmtCreateEvent(&descriptor, false, true, &events[0]));
	events[1] = guest_event(HSA_EVENTTYPE_SIGNAL, true);
	assert_status(vhsaKmtWaitOnMultipleEvents(events, 2, true, 5), WAIT_TIMEOUT);
	assert_ok(vhsaKmtWaitOnMultipleEvents(events, 2, false, 5));
	assert_status(poll_event(events[0]), WAIT_TIMEOUT);

	assert_ok(vhsaKmtSetEvent(events[0]));
	assert_ok(vhsaKmtSetEvent(events[1]));
	assert_ok(vhsaKmtWaitOnMultipleEvents(events, 2, true, FOREVER));
	assert_status(poll_event(events[0]), WAIT_TIMEOUT);
	assert_ok(poll_event(events[1]));
	assert_ok(vhsaKmtResetEvent(events[1]));
	assert_status(poll_event(events[1]), WAIT_TIMEOUT);
}
END_TEST

START_TEST(age_shows_a_signal_that_another_wait_took)
{
	uint64_t age = 1;
	HsaEvent *event;

	start_guest("gfx90a");
	event = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	assert_status(vhsaKmtWaitOnEvent_Ext(event, 0, &age), WAIT_TIMEOUT);
	assert_ok(vhsaKmtSetEvent(event));
	assert_ok(poll_event(event));
	assert_ok(vhsaKmtWaitOnEvent_Ext(event, 0, &age));
	ck_assert_uint_eq(age, 2);
	assert_status(vhsaKmtWaitOnMultipleEvents_Ext(&event, 1, false, 0, &age), WAIT_TIMEOUT);
}
END_TEST

START_TEST(gpu_ends_a_wait_through_the_mailbox)
{
	HsaEvent *event, *other;
	struct engine engine;

	start_guest("gfx90a-x2");
	other = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	event = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	engine = engine_create(GPU + _i);
	for (int round = 0; round < 3; round++) {
		assert_status(poll_event(event), WAIT_TIMEOUT);
		engine_store(&engine, event->EventData.HWData2, event->EventId);
		assert_ok(vhsaKmtWaitOnEvent(event, FOREVER));
	}
	assert_status(poll_event(other), WAIT_TIMEOUT);

	engine_store(&engine, event->EventData.HWData2, event->EventId);
	engine_finish(&engine);
	assert_ok(vhsaKmtResetEvent(event));
	assert_status(poll_event(event), WAIT_TIMEOUT);
}
END_TEST

static void *wait_forever(void *event)
{
	return (void *)(uintptr_t)vhsaKmtWaitOnEvent_Ext(event, FOREVER, &(uint64_t){ 1 });
}

static HSAKMT_STATUS join(pthread_t thread)
{
	void *status;

	pthread_join(thread, &status);
	return (uintptr_t)status;
}

START_TEST(other_threads_end_waits)
{
	pthread_t waiters[2];
	HsaEvent *event;

	start_guest("gfx90a");
	event = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	for (size_t i = 0; i < 2; i++)
		pthread_create(&waiters[i], NULL, wait_forever, event);
	usleep(20000);
	assert_ok(vhsaKmtSetEvent(event));
	assert_ok(join(waiters[0]));
	assert_ok(join(waiters[1]));

	event = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	pthread_create(&waiters[0], NULL, wait_forever, event);
	usleep(20000);
	assert_ok(vhsaKmtDestroyEvent(event));
	ck_assert_int_ne(join(waiters[0]), HSAKMT_STATUS_SUCCESS);
}
END_TEST

START_TEST(bad_events_get_a_status)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_MAXID };
	HsaEvent *events[2], made_up = { 0 };
	struct holdings before;

	start_guest("gfx90a");
	events[0] = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	before = holdings();
	events[1] = guest_event(HSA_EVENTTYPE_MEMORY, false);
	assert_status(vhsaKmtWaitOnMultipleEvents(events, 2, false, FOREVER), NOT_SUPPORTED);
	assert_status(vhsaKmtSetEvent(events[1]), ERROR);
	assert_ok(vhsaKmtDestroyEvent(events[1]));
	assert_holdings(before);

	assert_status(vhsaKmtDestroyEvent(events[1]), INVALID_HANDLE);
	assert_status(vhsaKmtDestroyEvent(NULL), INVALID_HANDLE);
	assert_status(vhsaKmtSetEvent(&made_up), INVALID_HANDLE);
	assert_status(poll_event(events[1]), INVALID_HANDLE);
	assert_status(vhsaKmtWaitOnMultipleEvents(NULL, 1, true, 0), INVALID_HANDLE);
	assert_status(vhsaKmtCreateEvent(&descriptor, false, false, events), INVALID_PARAMETER);
	assert_status(vhsaKmtCreateEvent(NULL, false, false, events), INVALID_PARAMETER);
}
END_TEST

static HSAKMT_STATUS create_aql(void *ring, uint64_t *pointers, HsaEvent *event,
				HsaQueueResource *queue)
{
	queue->Queue_write_ptr_aql = pointers;
	queue->Queue_read_ptr_aql = pointers + 1;
	return vhsaKmtCreateQueue(GPU, HSA_QUEUE_COMPUTE_AQL, 100, HSA_QUEUE_PRIORITY_NORMAL, ring,
				  PAGE, event, queue);
}

START_TEST(aql_queue_reports_errors)
{
	HsaQueueResource queue = { 0 };
	uint64_t *pointers;
	uint16_t *ring;

	start_guest("gfx90a");
	assert_ok(vhsaKmtRuntimeEnable(NULL, false));
	ring = guest_memory(0, PAGE, HOST_MEMORY);
	pointers = guest_memory(0, PAGE, HOST_MEMORY);
	queue.ErrorReason = (HSAint64 *)guest_memory(0, 2 * PAGE, HOST_MEMORY) + PAGE / 8;
	assert_ok(
		create_aql(ring, pointers + 100, guest_event(HSA_EVENTTYPE_SIGNAL, false), &queue));

	*ring = 0x7f;
	__atomic_store_n(queue.Queue_write_ptr_aql, 1, __ATOMIC_RELEASE);
	__atomic_store_n(queue.Queue_DoorBell_aql, 0, __ATOMIC_RELEASE);
	while (!*queue.ErrorReason)
		usleep(100);
}
END_TEST

/* Newer drivers want a buffer of its own for each. */
START_TEST(ring_and_pointers_may_lie_deep_in_a_buffer)
{
	HsaQueueResource queue = { 0 };
	char *buffer;

	enter_guest(use_machine("gfx90a", "1.11"), NULL);
	assert_ok(vhsaKmtOpenKFD());
	buffer = guest_memory(0, 3 * PAGE, HOST_MEMORY);
	assert_ok(create_aql(buffer + PAGE, (void *)(buffer + 2 * PAGE), NULL, &queue));
}
END_TEST

START_TEST(queue_outlives_its_freed_ring)
{
	struct holdings before;
	struct engine engine;

	start_guest("gfx90a");
	engine_create(GPU);
	before = holdings();
	engine = engine_create(GPU);
	assert_ok(vhsaKmtFreeMemory(engine.ring, 0));
	ck_assert_uint_eq(holdings().host_driver.queues, 2);
	assert_ok(vhsaKmtDestroyQueue(engine.queue.QueueId));
	assert_status(vhsaKmtDestroyQueue(engine.queue.QueueId), INVALID_PARAMETER);
	ck_assert_uint_eq(holdings().host_driver.queues, 1);
	ck_assert_uint_eq(holdings().host_objects, before.host_objects);
	ck_assert(!is_cpu_mapped(engine.queue.Queue_write_ptr));
}
END_TEST

START_TEST(bad_queues_get_a_status)
{
	HsaQueueResource queue = { 0 };
	struct holdings before;
	HsaEvent made_up;
	uint64_t *memory;

	start_guest("gfx90a");
	memory = guest_memory(0, PAGE, HOST_MEMORY);
	before = holdings();
	assert_status(create_aql(user_pages(PAGE), memory, NULL, &queue), INVALID_PARAMETER);
	assert_status(create_aql(memory + 8, memory, NULL, &queue), INVALID_PARAMETER);
	assert_status(create_aql(memory, memory + PAGE / 8 - 1, NULL, &queue), INVALID_PARAMETER);
	assert_status(create_aql(memory, memory, &made_up, &queue), INVALID_HANDLE);
	assert_status(vhsaKmtCreateQueue(GPU, HSA_QUEUE_SDMA, 100, 0, memory, PAGE, NULL, NULL),
		      INVALID_PARAMETER);
	assert_status(vhsaKmtCreateQueue(GPU, HSA_QUEUE_SDMA, 100, 4, memory, PAGE, NULL, &queue),
		      INVALID_PARAMETER);
	assert_status(vhsaKmtCreateQueue(GPU, 99, 100, 0, memory, PAGE, NULL, &queue),
		      INVALID_PARAMETER);
	assert_status(vhsaKmtCreateQueue(0, HSA_QUEUE_SDMA, 100, 0, memory, PAGE, NULL, &queue),
		      INVALID_NODE_UNIT);
	assert_status(vhsaKmtCreateQueue(~0U, HSA_QUEUE_SDMA, 100, 0, memory, PAGE, NULL, &queue),
		      INVALID_NODE_UNIT);
	assert_status(vhsaKmtDestroyQueue(0), INVALID_PARAMETER);
	assert_status(vhsaKmtDestroyQueue(-1), INVALID_PARAMETER);
	assert_holdings(before);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio work");
	TCase *tcase = add_case(suite, "events");

	tcase_add_test(tcase, events_reset_as_the_drivers_do);
	tcase_add_test(tcase, age_shows_a_signal_that_another_wait_took);
	tcase_add_loop_test(tcase, gpu_ends_a_wait_through_the_mailbox, 0, 2);
	tcase_add_test(tcase, other_threads_end_waits);
	tcase_add_test(tcase, bad_events_get_a_status);

	tcase = add_case(suite, "queues");
	tcase_add_test(tcase, aql_queue_reports_errors);
	tcase_add_test(tcase, ring_and_pointers_may_lie_deep_in_a_buffer);
	tcase_add_test(tcase, queue_outlives_its_freed_ring);
	tcase_add_test(tcase, bad_queues_get_a_status);
	return suite;
}
