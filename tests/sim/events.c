// SPDX-License-Identifier: MIT
/* The event ioctls, without the library. The same cases hold the simulator to the real driver. */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "control_queue.h"
#include "support/raw_driver.h"

#define SLOTLESS  0x40000000U
#define FOREVER	  UINT32_MAX
#define TIMED_OUT KFD_IOC_WAIT_RESULT_TIMEOUT

static void setup(void)
{
	raw_open("cpu", "1.17");
}

/* The id, or -errno. */
static int create(uint32_t type, bool auto_reset)
{
	struct kfd_ioctl_create_event_args args = { .event_type = type, .auto_reset = auto_reset };
	int err = KFD(CREATE_EVENT, &args);

	return err ? err : (int)args.event_id;
}

static int on_event(unsigned long request, uint32_t id)
{
	return raw_ioctl(raw.kfd, request, &(struct kfd_ioctl_set_event_args){ .event_id = id });
}

/* The wait's result, or -errno. */
static int wait_for(struct kfd_event_data *events, uint32_t count, bool all, uint32_t timeout)
{
	struct kfd_ioctl_wait_events_args args = { (uintptr_t)events, count, all, timeout, 0 };
	int err = KFD(WAIT_EVENTS, &args);

	ck_assert_int_eq(args.wait_result == KFD_IOC_WAIT_RESULT_FAIL, err != 0);
	return err ? err : (int)args.wait_result;
}

static bool is_set(uint32_t id)
{
	return !wait_for(&(struct kfd_event_data){ .event_id = id }, 1, true, 0);
}

static uint64_t *map_slots(size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, raw.kfd, (off_t)(2ULL << 62));
}

START_TEST(ids_are_the_lowest_free)
{
	ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), 1);
	ck_assert_int_eq(create(KFD_IOC_EVENT_DEBUG_EVENT, false), 2);
	ck_assert_int_eq(create(KFD_IOC_EVENT_MEMORY, false), SLOTLESS);
	ck_assert_int_eq(create(99, false), SLOTLESS + 1);
	ck_assert_int_eq(on_event(AMDKFD_IOC_DESTROY_EVENT, 1), 0);
	ck_assert_int_eq(on_event(AMDKFD_IOC_DESTROY_EVENT, 1), -EINVAL);
	ck_assert_int_eq(on_event(AMDKFD_IOC_DESTROY_EVENT, 0), -EINVAL);
	ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), 1);
	ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), 3);

	ck_assert_int_eq(on_event(AMDKFD_IOC_SET_EVENT, 2), -EINVAL);
	ck_assert_int_eq(on_event(AMDKFD_IOC_RESET_EVENT, SLOTLESS), -EINVAL);
}
END_TEST

START_TEST(mapping_the_page_makes_room)
{
	uint64_t *slots;

	ck_assert_ptr_eq(map_slots(32 * KIB), MAP_FAILED);
	for (int id = 1; id < 256; id++)
		ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), id);
	ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), -ENOSPC);

	ck_assert_ptr_eq(map_slots(128 * KIB), MAP_FAILED);
	slots = map_slots(32 * KIB);
	ck_assert_ptr_ne(slots, MAP_FAILED);
	for (int id = 256; id < 4096; id++)
		if (create(KFD_IOC_EVENT_SIGNAL, false) != id)
			ck_abort_msg("no event %d", id);
	ck_assert_int_eq(create(KFD_IOC_EVENT_SIGNAL, false), -ENOSPC);
	ck_assert_int_eq(on_event(AMDKFD_IOC_SET_EVENT, 4095), 0);
	ck_assert_uint_eq(slots[4095], UINT64_MAX);
}
END_TEST

START_TEST(a_wait_consumes_all_that_it_lists)
{
	struct kfd_event_data events[3] = { { .event_id = create(KFD_IOC_EVENT_SIGNAL, true) },
					    { .event_id = create(KFD_IOC_EVENT_SIGNAL, false) },
					    { .event_id = create(KFD_IOC_EVENT_SIGNAL, true) } };

	on_event(AMDKFD_IOC_SET_EVENT, 1);
	on_event(AMDKFD_IOC_SET_EVENT, 2);
	ck_assert_int_eq(wait_for(events, 3, true, 1), TIMED_OUT);
	ck_assert(!is_set(1) && is_set(2));

	on_event(AMDKFD_IOC_SET_EVENT, 3);
	ck_assert_int_eq(wait_for(events, 3, false, 0), 0);
	ck_assert(!is_set(3));

	ck_assert_int_eq(wait_for(NULL, 0, false, FOREVER), 0);
	ck_assert_int_eq(wait_for(NULL, 1, false, 0), -EFAULT);
	ck_assert_int_eq(wait_for(&(struct kfd_event_data){ .event_id = 9 }, 1, true, 0), -EINVAL);
}
END_TEST

START_TEST(an_age_that_differs_ends_a_wait)
{
	struct kfd_ioctl_get_version_args version;
	struct kfd_event_data event;

	raw_open("cpu", _i ? "1.17" : "1.11");
	ck_assert_int_eq(KFD(GET_VERSION, &version), 0);
	event = (struct kfd_event_data){ .signal_event_data.last_event_age = 1,
					 .event_id = create(KFD_IOC_EVENT_SIGNAL, true) };
	ck_assert_int_eq(wait_for(&event, 1, true, 0), TIMED_OUT);
	on_event(AMDKFD_IOC_SET_EVENT, 1);
	ck_assert(is_set(1));

	ck_assert_int_eq(wait_for(&event, 1, true, 0), version.minor_version >= 14 ? 0 : TIMED_OUT);
	ck_assert_uint_eq(event.signal_event_data.last_event_age,
			  version.minor_version >= 14 ? 2 : 1);
}
END_TEST

static void ignore(int number)
{
}

START_TEST(an_interrupted_wait_gives_back_time_and_events)
{
	struct kfd_event_data events[2] = { { .event_id = create(KFD_IOC_EVENT_SIGNAL, true) },
					    { .event_id = create(KFD_IOC_EVENT_SIGNAL, true) } };
	struct kfd_ioctl_wait_events_args args = { (uintptr_t)events, 2, true, 100000, 0 };
	const struct itimerval often = { { 0, 30000 }, { 0, 30000 } };

	on_event(AMDKFD_IOC_SET_EVENT, 1);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = ignore }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	ck_assert_int_eq(KFD(WAIT_EVENTS, &args), -EINTR);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);

	ck_assert(args.timeout > 0 && args.timeout <= 100000);
	ck_assert(is_set(1));
}
END_TEST

static void *wait_for_first(void *result)
{
	*(int *)result = wait_for(&(struct kfd_event_data){ .event_id = 1 }, 1, true, FOREVER);
	return NULL;
}

START_TEST(all_waiters_learn_of_a_set_or_a_destroy)
{
	struct sim_event event = { 0 };
	pthread_t threads[2];
	int results[2];

	create(KFD_IOC_EVENT_SIGNAL, true);
	for (int i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, wait_for_first, &results[i]);
	while (sim_find_event(1, &event) && event.waiters < 2)
		usleep(100);
	on_event(_i ? AMDKFD_IOC_DESTROY_EVENT : AMDKFD_IOC_SET_EVENT, 1);
	for (int i = 0; i < 2; i++) {
		pthread_join(threads[i], NULL);
		ck_assert_int_eq(results[i], _i ? -EIO : 0);
	}
	ck_assert(_i || !is_set(1));
}
END_TEST

START_TEST(an_interrupt_sets_events_whose_slots_were_written)
{
	uint64_t *slots;

	for (int i = 0; i < 3; i++)
		create(KFD_IOC_EVENT_SIGNAL, true);
	slots = map_slots(32 * KIB);
	slots[1] = slots[2] = 0;
	sim_raise_interrupt(2);
	ck_assert(!is_set(1) && is_set(2));
	ck_assert_uint_eq(slots[2], UINT64_MAX);

	sim_raise_interrupt(3);
	ck_assert(is_set(1) && !is_set(2) && !is_set(3));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("simulated events");
	TCase *driver = add_case(suite, "as the driver");
	TCase *versions = add_case(suite, "versions");
	TCase *steered = add_case(suite, "steered");

	tcase_set_tags(driver, "driver");
	tcase_add_checked_fixture(driver, setup, NULL);
	tcase_add_test(driver, ids_are_the_lowest_free);
	tcase_add_test(driver, mapping_the_page_makes_room);
	tcase_add_test(driver, a_wait_consumes_all_that_it_lists);
	tcase_add_test(driver, an_interrupted_wait_gives_back_time_and_events);

	tcase_set_tags(versions, "driver");
	tcase_add_loop_test(versions, an_age_that_differs_ends_a_wait, 0, 2);

	tcase_add_checked_fixture(steered, setup, NULL);
	tcase_add_loop_test(steered, all_waiters_learn_of_a_set_or_a_destroy, 0, 2);
	tcase_add_test(steered, an_interrupt_sets_events_whose_slots_were_written);
	return suite;
}
