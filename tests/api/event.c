// SPDX-License-Identifier: MIT
/* Events as their users see them. These tests also run on a real driver without a GPU. */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "support/work.h"

#define IDLE_MAILBOX	  UINT64_MAX
#define MAX_SIGNAL_EVENTS 4095

static const struct {
	const char *machine, *driver;
} hosts[] = {
	{ "cpu", "1.11" },
	{ "cpu", "1.17" },
	{ "gfx90a", "1.17" },
};

static void start_host(int index)
{
	start(hosts[index].machine, hosts[index].driver);
}

static uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool poll_event(HsaEvent *event)
{
	HSAKMT_STATUS status = hsaKmtWaitOnEvent(event, 0);

	if (status != HSAKMT_STATUS_WAIT_TIMEOUT)
		assert_ok(status);
	return !status;
}

START_TEST(describes_a_new_event)
{
	HsaEventDescriptor descriptor = { .SyncVar = { .SyncVar.UserData = &descriptor,
						       .SyncVarSize = 8 } };
	HsaEvent *first, *second;

	start_host(_i);
	assert_ok(hsaKmtCreateEvent(&descriptor, false, false, &first));
	second = create_event(HSA_EVENTTYPE_SIGNAL, false);

	ck_assert_uint_eq(first->EventId, 1);
	ck_assert_uint_eq(first->EventData.EventType, HSA_EVENTTYPE_SIGNAL);
	ck_assert_ptr_eq(first->EventData.EventData.SyncVar.SyncVar.UserData, &descriptor);
	ck_assert_uint_eq(first->EventData.EventData.SyncVar.SyncVarSize, 8);
	ck_assert_uint_eq(second->EventData.HWData1, 2);
	ck_assert_uint_eq(second->EventData.HWData3, 2);
	ck_assert_uint_eq(second->EventData.HWData2, first->EventData.HWData2 + 8);
	ck_assert_uint_eq(*(uint64_t *)second->EventData.HWData2, IDLE_MAILBOX);
	assert_ok(hsaKmtQueryEventState(first));
}
END_TEST

START_TEST(only_signal_events_can_be_set)
{
	start_host(_i);
	for (HSA_EVENTTYPE type = HSA_EVENTTYPE_NODECHANGE; type < HSA_EVENTTYPE_MAXID; type++) {
		HsaEventDescriptor descriptor = { .EventType = type };
		HsaEvent *event;

		assert_ok(hsaKmtCreateEvent(&descriptor, true, true, &event));
		ck_assert_int_eq(event->EventData.HWData2 != 0, type == HSA_EVENTTYPE_DEBUG_EVENT);
		assert_status(hsaKmtSetEvent(event), ERROR);
		assert_status(hsaKmtResetEvent(event), ERROR);
		ck_assert(!poll_event(event));
		assert_ok(hsaKmtDestroyEvent(event));
	}
}
END_TEST

START_TEST(a_wait_resets_only_automatic_events)
{
	HsaEventDescriptor descriptor = { 0 };
	HsaEvent *automatic, *manual;

	start_host(_i);
	assert_ok(hsaKmtCreateEvent(&descriptor, false, true, &automatic));
	ck_assert(poll_event(automatic));
	ck_assert(!poll_event(automatic));

	manual = create_event(HSA_EVENTTYPE_SIGNAL, true);
	ck_assert(!poll_event(manual));
	assert_ok(hsaKmtSetEvent(manual));
	ck_assert(poll_event(manual));
	ck_assert(poll_event(manual));
	assert_ok(hsaKmtResetEvent(manual));
	ck_assert(!poll_event(manual));
}
END_TEST

START_TEST(waits_for_any_or_all)
{
	static const uint32_t counts[] = { 2, 64, 65, 300 };
	HsaEvent *events[300];

	start_host(_i);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		events[i] = create_event(HSA_EVENTTYPE_SIGNAL, true);
	assert_ok(hsaKmtWaitOnMultipleEvents(events, 0, true, 0));

	for (size_t c = 0; c < ARRAY_SIZE(counts); c++) {
		uint32_t count = counts[c];

		assert_status(hsaKmtWaitOnMultipleEvents(events, count, false, 0), WAIT_TIMEOUT);
		assert_ok(hsaKmtSetEvent(events[count - 1]));
		assert_ok(hsaKmtWaitOnMultipleEvents(events, count, false, 0));
		assert_status(hsaKmtWaitOnMultipleEvents(events, count, true, 0), WAIT_TIMEOUT);
		for (uint32_t i = 0; i < count; i++)
			assert_ok(hsaKmtSetEvent(events[i]));
		assert_ok(hsaKmtWaitOnMultipleEvents(events, count, true, 0));
		for (uint32_t i = 0; i < count; i++)
			assert_ok(hsaKmtResetEvent(events[i]));
	}
}
END_TEST

START_TEST(an_age_reveals_a_signal_that_another_wait_took)
{
	uint64_t ages[] = { 1, 1, 77 };
	HsaVersionInfo version;
	HsaEvent *events[3];

	start_host(_i);
	events[0] = create_event(HSA_EVENTTYPE_SIGNAL, false);
	events[1] = create_event(HSA_EVENTTYPE_SIGNAL, false);
	events[2] = create_event(HSA_EVENTTYPE_MEMORY, false);
	assert_ok(hsaKmtSetEvent(events[1]));
	ck_assert(poll_event(events[1]));

	assert_ok(hsaKmtGetVersion(&version));
	if (version.KernelInterfaceMinorVersion >= 14) {
		assert_ok(hsaKmtWaitOnMultipleEvents_Ext(events, 3, false, 0, ages));
		ck_assert_uint_eq(ages[1], 2);
	}
	assert_status(hsaKmtWaitOnMultipleEvents_Ext(events, 3, false, 0, ages), WAIT_TIMEOUT);
	assert_status(hsaKmtWaitOnEvent_Ext(events[0], 0, &ages[0]), WAIT_TIMEOUT);
	ck_assert_uint_eq(ages[0], 1);
	ck_assert_uint_eq(ages[2], 77);
}
END_TEST

static void *set_soon(void *event)
{
	usleep(10000);
	assert_ok(hsaKmtSetEvent(event));
	return NULL;
}

START_TEST(another_thread_ends_a_wait)
{
	pthread_t setter;
	HsaEvent *event;

	start_host(_i);
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	ck_assert(!pthread_create(&setter, NULL, set_soon, event));
	assert_ok(hsaKmtWaitOnEvent(event, HSA_EVENTTIMEOUT_INFINITE));
	pthread_join(setter, NULL);
}
END_TEST

static volatile sig_atomic_t alarms;

static void count_alarm(int signal)
{
	alarms++;
}

START_TEST(signals_neither_end_a_wait_nor_restart_its_clock)
{
	struct itimerval often = { { 0, 20000 }, { 0, 20000 } };
	struct sigaction action = { .sa_handler = count_alarm };
	HsaEvent *event;
	uint64_t began;

	start_host(_i);
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	ck_assert(!sigaction(SIGALRM, &action, NULL) && !setitimer(ITIMER_REAL, &often, NULL));

	began = now_ms();
	assert_status(hsaKmtWaitOnEvent(event, 100), WAIT_TIMEOUT);
	/* The driver rounds the remaining time down to a tick at each signal. */
	ck_assert_uint_ge(now_ms() - began, 50);
	ck_assert_int_gt(alarms, 0);
}
END_TEST

START_TEST(runs_out_of_signal_events_and_recovers)
{
	HsaEventDescriptor descriptor = { 0 };
	HsaEvent *last = NULL, *extra;

	start_host(_i);
	for (int i = 0; i < MAX_SIGNAL_EVENTS; i++)
		last = create_event(HSA_EVENTTYPE_SIGNAL, false);
	ck_assert_uint_eq(*(uint64_t *)last->EventData.HWData2, IDLE_MAILBOX);

	extra = last;
	assert_status(hsaKmtCreateEvent(&descriptor, false, false, &extra), ERROR);
	ck_assert_ptr_null(extra);
	assert_ok(hsaKmtDestroyEvent(last));
	assert_ok(hsaKmtCreateEvent(&descriptor, false, false, &extra));
}
END_TEST

START_TEST(a_stale_handle_spares_the_event_that_took_its_id)
{
	HsaEvent *stale, *heir;

	start_host(_i);
	stale = create_event(HSA_EVENTTYPE_SIGNAL, true);
	assert_ok(hsaKmtDestroyEvent(stale));
	heir = create_event(HSA_EVENTTYPE_SIGNAL, true);
	ck_assert_uint_eq(heir->EventId, 1);

	assert_status(hsaKmtSetEvent(stale), INVALID_HANDLE);
	assert_status(hsaKmtDestroyEvent(stale), INVALID_HANDLE);
	ck_assert(!poll_event(heir));
}
END_TEST

START_TEST(events_survive_close_and_release)
{
	HsaEvent *before, *after;

	start_host(_i);
	before = create_event(HSA_EVENTTYPE_SIGNAL, true);
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtCloseKFD());
	open_and_acquire();

	after = create_event(HSA_EVENTTYPE_SIGNAL, true);
	ck_assert_uint_eq(after->EventData.HWData2, before->EventData.HWData2 + 8);
	assert_ok(hsaKmtSetEvent(before));
	ck_assert(poll_event(before));
}
END_TEST

static HsaEvent *parents_event;

static void use_events_in_child(void)
{
	HsaEvent *own;

	assert_status(hsaKmtSetEvent(parents_event), KERNEL_IO_CHANNEL_NOT_OPENED);
	open_and_acquire();
	own = create_event(HSA_EVENTTYPE_SIGNAL, true);
	ck_assert_uint_eq(own->EventId, parents_event->EventId);
	ck_assert_uint_eq(*(uint64_t *)own->EventData.HWData2, IDLE_MAILBOX);

	assert_status(hsaKmtDestroyEvent(parents_event), INVALID_HANDLE);
	assert_ok(hsaKmtSetEvent(own));
	ck_assert(poll_event(own));
}

START_TEST(a_child_has_events_of_its_own)
{
	start_host(_i);
	parents_event = create_event(HSA_EVENTTYPE_SIGNAL, true);
	run_in_child(use_events_in_child);
	ck_assert(!poll_event(parents_event));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("event");
	TCase *driver = add_case(suite, "driver");

	tcase_set_tags(driver, "driver");
	add_table_test(driver, describes_a_new_event, hosts);
	add_table_test(driver, only_signal_events_can_be_set, hosts);
	add_table_test(driver, a_wait_resets_only_automatic_events, hosts);
	add_table_test(driver, waits_for_any_or_all, hosts);
	add_table_test(driver, an_age_reveals_a_signal_that_another_wait_took, hosts);
	add_table_test(driver, another_thread_ends_a_wait, hosts);
	add_table_test(driver, signals_neither_end_a_wait_nor_restart_its_clock, hosts);
	add_table_test(driver, runs_out_of_signal_events_and_recovers, hosts);
	add_table_test(driver, a_stale_handle_spares_the_event_that_took_its_id, hosts);
	add_table_test(driver, events_survive_close_and_release, hosts);
	add_table_test(driver, a_child_has_events_of_its_own, hosts);
	return suite;
}
