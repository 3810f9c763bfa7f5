// SPDX-License-Identifier: MIT
/* What passes between events and GPUs: the event page, interrupts, faults and resets. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/work.h"

#define EVENT_PAGE_SIZE (32 * KIB)
#define MAX_EVENTS	16384

static uint64_t page_offered(unsigned int nth)
{
	const struct sim_record *record = sim_trace_find(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, nth);
	struct kfd_ioctl_create_event_args args;

	ck_assert_ptr_nonnull(record);
	memcpy(&args, record->in, sizeof(args));
	return args.event_page_offset;
}

static HSAKMT_STATUS try_event(bool signalled)
{
	HsaEventDescriptor descriptor = { 0 };
	HsaEvent *event;

	return hsaKmtCreateEvent(&descriptor, false, signalled, &event);
}

START_TEST(every_gpu_can_signal_through_the_page)
{
	struct sim_buffer page;
	HsaEvent *event;
	size_t count;

	start("gfx90a-x2", "1.17");
	sim_trace_start();
	create_event(HSA_EVENTTYPE_MEMORY, true);
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	sim_trace_stop(&count);

	ck_assert(sim_find_buffer(event->EventData.HWData2, &page));
	ck_assert_uint_eq(page.size, EVENT_PAGE_SIZE);
	ck_assert(page.flags & KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	ck_assert(page.flags & KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED);
	ck_assert_uint_eq(page_offered(1), page.handle);
	ck_assert_uint_eq(page_offered(2), 0);

	for (unsigned int gpu = 0; gpu < 2; gpu++) {
		uint64_t id = event->EventId;

		assert_status(hsaKmtWaitOnEvent(event, 0), WAIT_TIMEOUT);
		ck_assert(sim_gpu_write(gpu_id(gpu), event->EventData.HWData2, &id, sizeof(id)));
		sim_raise_interrupt(event->EventData.HWData3);
		assert_ok(hsaKmtWaitOnEvent(event, 0));
	}
}
END_TEST

START_TEST(an_apu_maps_the_drivers_page)
{
	HsaEvent *event;

	start("raven", "1.11");
	create_event(HSA_EVENTTYPE_MEMORY, true);
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	ck_assert_uint_eq(sim_event_page_handle(), 0);

	*(uint64_t *)event->EventData.HWData2 = event->EventId;
	sim_raise_interrupt(event->EventId);
	assert_ok(hsaKmtWaitOnEvent(event, 0));
}
END_TEST

START_TEST(an_old_driver_has_a_smaller_page)
{
	const struct sim_record *mapping;
	HsaEvent *event;
	size_t count;

	start("raven", "1.11");
	create_event(HSA_EVENTTYPE_MEMORY, true);
	sim_fail(SIM_MMAP, SIM_ANY, 1, EINVAL);
	sim_trace_start();
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	sim_trace_stop(&count);

	mapping = sim_trace_find(SIM_MMAP, SIM_ANY, 2);
	ck_assert_ptr_nonnull(mapping);
	ck_assert_uint_eq(mapping->size, PAGE);
	ck_assert_uint_eq(*(uint64_t *)event->EventData.HWData2, UINT64_MAX);
}
END_TEST

START_TEST(the_page_is_offered_until_the_driver_has_it)
{
	start("gfx90a", "1.17");
	sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, 1, ENOMEM);
	assert_status(try_event(false), ERROR);
	assert_ok(try_event(false));
	ck_assert_uint_ne(sim_event_page_handle(), 0);
}
END_TEST

/* The second refusal is what a driver says that took the page and then ran out of memory. */
START_TEST(a_failed_create_may_have_left_the_page_with_the_driver)
{
	size_t count;

	start("gfx90a", "1.17");
	sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, 1, ENOMEM);
	assert_status(try_event(false), ERROR);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, 1, EINVAL);
	sim_trace_start();
	assert_ok(try_event(false));
	sim_trace_stop(&count);
	ck_assert_uint_ne(page_offered(1), 0);
	ck_assert_uint_eq(page_offered(2), 0);
}
END_TEST

/* Its mailboxes would be ones that the driver never looks at. */
START_TEST(no_event_is_made_on_another_librarys_page)
{
	start("gfx90a", "1.17");
	for (int i = 0; i < 2; i++) {
		sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, 1, EINVAL);
		assert_status(try_event(false), ERROR);
	}
	ck_assert_uint_eq(sim_live_objects().events, 0);
}
END_TEST

START_TEST(a_refused_destroy_can_be_retried)
{
	HsaEvent *event;

	start("gfx90a", "1.17");
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_DESTROY_EVENT, 1, ENOMEM);
	assert_status(hsaKmtDestroyEvent(event), ERROR);
	assert_ok(hsaKmtDestroyEvent(event));
	ck_assert_uint_eq(sim_live_objects().events, 0);
}
END_TEST

START_TEST(the_owner_may_write_over_an_event)
{
	HsaEvent *event;

	start("gfx90a", "1.17");
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	memset(event, 0xa5, sizeof(*event));
	assert_ok(hsaKmtSetEvent(event));
	assert_ok(hsaKmtWaitOnEvent(event, 0));
	assert_ok(hsaKmtDestroyEvent(event));
}
END_TEST

START_TEST(the_number_of_events_is_limited)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_NODECHANGE };
	HsaEvent *event = NULL, *extra;
	int made = 0;

	start("cpu", "1.17");
	while (made <= MAX_EVENTS && !hsaKmtCreateEvent(&descriptor, false, false, &extra)) {
		event = extra;
		made++;
	}
	ck_assert_int_eq(made, MAX_EVENTS);
	assert_ok(hsaKmtDestroyEvent(event));
	assert_ok(hsaKmtCreateEvent(&descriptor, false, false, &event));
}
END_TEST

static void *wait_in_vain(void *event)
{
	assert_status(hsaKmtWaitOnEvent(event, HSA_EVENTTIMEOUT_INFINITE), ERROR);
	return NULL;
}

START_TEST(destroying_an_event_ends_its_waits)
{
	struct sim_event state;
	pthread_t waiter;
	HsaEvent *event;

	start("gfx90a", "1.17");
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	ck_assert(!pthread_create(&waiter, NULL, wait_in_vain, event));
	while (sim_find_event(event->EventId, &state) && !state.waiters)
		usleep(1000);
	assert_ok(hsaKmtDestroyEvent(event));
	pthread_join(waiter, NULL);
}
END_TEST

static const struct {
	struct kfd_hsa_memory_exception_data fault;
	HsaAccessAttributeFailure failure;
	const char *words;
} faults[] = {
	{ { .failure.NotPresent = 1 }, { .NotPresent = 1 }, "at 0x1234000: nothing is mapped" },
	{ { .failure.ReadOnly = 1 }, { .ReadOnly = 1 }, "a write to read-only memory" },
	{ { .failure.NoExecute = 1 }, { .NoExecute = 1 }, "an instruction fetch" },
	{ { .failure.imprecise = 1 }, { .Imprecise = 1 }, "near 0x1234000" },
	{ { .ErrorType = 1 }, { .ErrorType = 1, .ECC = 1 }, "corrupt" },
	{ { .ErrorType = 2 }, { .ErrorType = 2, .ECC = 1 }, "corrupt" },
	{ { .ErrorType = 3 }, { .ErrorType = 3 }, "no cause" },
};

/* Returns what a wait logs about @fault. */
static const char *suffer(struct kfd_hsa_memory_exception_data fault, HsaEvent *event)
{
	HSAKMT_STATUS status;
	const char *log;

	sim_raise_memory_fault(&fault);
	capture_stderr();
	status = hsaKmtWaitOnEvent(event, 0);
	log = captured_stderr();
	assert_ok(status);
	return log;
}

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text)

START_TEST(a_wait_describes_a_fault)
{
	struct kfd_hsa_memory_exception_data fault = faults[_i].fault;
	HsaMemoryAccessFault details;
	const char *log;
	HsaEvent *event;

	setenv("HSAKMT_DEBUG_LEVEL", "3", 1);
	start("gfx90a-x2", "1.17");
	event = create_event(HSA_EVENTTYPE_MEMORY, true);
	fault.va = 0x1234000;
	fault.gpu_id = gpu_id(1);
	log = suffer(fault, event);

	details = event->EventData.EventData.MemoryAccessFault;
	ck_assert_uint_eq(details.NodeId, gpu_node(1));
	ck_assert_uint_eq(details.VirtualAddress, 0x1234000);
	ck_assert_uint_eq(details.Flags, HSA_EVENTID_MEMORY_FATAL_PROCESS);
	ck_assert_mem_eq(&details.Failure, &faults[_i].failure, sizeof(details.Failure));
	assert_contains(log, "node 2 had a memory fault");
	assert_contains(log, faults[_i].words);
}
END_TEST

START_TEST(the_log_names_the_buffers_around_a_fault)
{
	struct kfd_hsa_memory_exception_data fault = { .failure.NotPresent = 1 };
	char *buffer, name[96];
	const char *log;
	HsaEvent *event;

	setenv("HSAKMT_DEBUG_LEVEL", "3", 1);
	start("gfx90a", "1.17");
	event = create_event(HSA_EVENTTYPE_MEMORY, false);
	buffer = allocate(gpu_node(0), 3 * PAGE, FLAGS(.NonPaged = 1));
	snprintf(name, sizeof(name), "an allocation of 12288 bytes at %p", (void *)buffer);
	fault.gpu_id = gpu_id(0);

	fault.va = (uintptr_t)buffer + PAGE;
	log = suffer(fault, event);
	assert_contains(log, "it is inside an allocation");
	assert_contains(log, name);
	assert_contains(log, "mapped on 0 GPUs");

	fault.va = (uintptr_t)buffer + 3 * PAGE + 16;
	log = suffer(fault, event);
	assert_contains(log, "it is 16 bytes past the end of an allocation");
	assert_contains(log, name);

	fault.va = (uintptr_t)buffer - 8;
	log = suffer(fault, event);
	assert_contains(log, "it is 8 bytes before an allocation");
	assert_contains(log, name);

	fault.va = (uintptr_t)user_pages(PAGE);
	log = suffer(fault, event);
	assert_contains(log, "ordinary process memory that node 1 has no access to");
}
END_TEST

START_TEST(a_fault_is_left_to_the_runtime_to_print)
{
	start("gfx90a", "1.17");
	ck_assert_str_eq(suffer((struct kfd_hsa_memory_exception_data){ .gpu_id = gpu_id(0) },
				create_event(HSA_EVENTTYPE_MEMORY, true)),
			 "");
}
END_TEST

START_TEST(a_wait_describes_a_reset_and_spares_other_events)
{
	HsaEvent *events[3], untouched;
	HsaHwException details;

	start("gfx90a-x2", "1.17");
	events[0] = create_event(HSA_EVENTTYPE_SIGNAL, true);
	events[1] = create_event(HSA_EVENTTYPE_HW_EXCEPTION, true);
	events[2] = create_event(HSA_EVENTTYPE_MEMORY, true);
	untouched = *events[2];
	sim_raise_reset(gpu_id(1), KFD_HW_EXCEPTION_GPU_HANG);
	assert_ok(hsaKmtWaitOnMultipleEvents(events, 3, false, 0));

	details = events[1]->EventData.EventData.HwException;
	ck_assert_uint_eq(details.NodeId, gpu_node(1));
	ck_assert_uint_eq(details.ResetCause, HSA_EVENTID_HW_EXCEPTION_GPU_HANG);
	ck_assert_uint_eq(details.MemoryLost, 1);
	ck_assert_mem_eq(events[2], &untouched, sizeof(untouched));
}
END_TEST

START_TEST(a_fault_on_an_unknown_gpu_is_an_error)
{
	HsaEvent *event;

	start("gfx90a", "1.17");
	event = create_event(HSA_EVENTTYPE_MEMORY, true);
	sim_raise_memory_fault(&(struct kfd_hsa_memory_exception_data){ .gpu_id = gpu_id(0) + 1 });
	assert_status(hsaKmtWaitOnEvent(event, 0), INVALID_NODE_UNIT);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("event_gpu");
	TCase *page = add_case(suite, "page"), *handles = add_case(suite, "handles");
	TCase *trouble = add_case(suite, "faults");

	tcase_add_test(page, every_gpu_can_signal_through_the_page);
	tcase_add_test(page, an_apu_maps_the_drivers_page);
	tcase_add_test(page, an_old_driver_has_a_smaller_page);
	tcase_add_test(page, the_page_is_offered_until_the_driver_has_it);
	tcase_add_test(page, a_failed_create_may_have_left_the_page_with_the_driver);
	tcase_add_test(page, no_event_is_made_on_another_librarys_page);

	tcase_add_test(handles, a_refused_destroy_can_be_retried);
	tcase_add_test(handles, the_owner_may_write_over_an_event);
	tcase_add_test(handles, the_number_of_events_is_limited);
	tcase_add_test(handles, destroying_an_event_ends_its_waits);

	add_table_test(trouble, a_wait_describes_a_fault, faults);
	tcase_add_test(trouble, the_log_names_the_buffers_around_a_fault);
	tcase_add_test(trouble, a_fault_is_left_to_the_runtime_to_print);
	tcase_add_test(trouble, a_wait_describes_a_reset_and_spares_other_events);
	tcase_add_test(trouble, a_fault_on_an_unknown_gpu_is_an_error);
	return suite;
}
