// SPDX-License-Identifier: MIT
/* A pointer query that comes again is answered from memory, which must never be out of date. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "support/memory.h"
#include "support/random.h"

#define SIZE (4 * PAGE)

static char *buffer;

static HsaPointerInfo ask_twice(const void *address)
{
	HsaPointerInfo first = pointer_info(address), again = pointer_info(address);

	ck_assert_mem_eq(&first, &again, sizeof(first));
	return again;
}

static void start_with_buffer(const char *machine)
{
	setenv("HSA_USE_SVM", "0", 1);
	start(machine, NULL);
	buffer = allocate(0, SIZE, PAGED);
	ask_twice(buffer);
}

static void set_up(void)
{
	start_with_buffer("gfx90a-x2");
}

START_TEST(answers_follow_each_change)
{
	/* The second set is scattered, and so has an array of its own. */
	static const unsigned int sets[] = { 0x06, 0x51, 0x80 };

	start_with_buffer("mi300x-x8");
	for (size_t i = 0; i < sizeof(sets) / sizeof(*sets); i++) {
		assert_ok(map_to_gpus(buffer, SIZE, sets[i]));
		ck_assert_uint_eq(ask_twice(buffer + 1).NMappedNodes, __builtin_popcount(sets[i]));
		ck_assert_uint_eq(mapped_gpus(buffer), sets[i]);
	}
	assert_ok(hsaKmtUnmapMemoryToGPU(buffer));
	ck_assert_uint_eq(ask_twice(buffer).NMappedNodes, 0);

	assert_ok(hsaKmtSetMemoryUserData(buffer, &buffer));
	ck_assert_ptr_eq(ask_twice(buffer).UserData, &buffer);

	assert_ok(hsaKmtFreeMemory(buffer, SIZE));
	ck_assert(!is_known(buffer));
}
END_TEST

START_TEST(answer_ends_with_its_buffer)
{
	char *page = allocate(gpu_node(1), PAGE, VRAM);
	HsaPointerInfo info = ask_twice(page + PAGE - 1);

	ck_assert_ptr_eq(info.CPUAddress, page);
	ck_assert_uint_eq(info.Node, gpu_node(1));
	/* Some of these share its entry. */
	for (int distance = -200; distance <= 200; distance++)
		if (distance && is_known(page + distance * (long)PAGE))
			ck_assert_uint_ne(pointer_info(page + distance * (long)PAGE).GPUAddress,
					  (uintptr_t)page);
}
END_TEST

START_TEST(registration_takes_over_what_it_covers)
{
	/* It begins a page lower. With _i set, it only later grows into the buffer. */
	char *pages = user_pages(2 * PAGE), *own = pages + PAGE;
	HsaMemFlags flags = FLAGS(.HostAccess = 1, .FixedAddress = 1);

	ck_assert_int_eq(munmap(own, PAGE), 0);
	assert_ok(hsaKmtAllocMemory(0, PAGE, flags, (void **)&own));
	if (_i)
		assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	ck_assert_int_eq(ask_twice(own).Type, HSA_POINTER_ALLOCATED);

	assert_ok(hsaKmtRegisterMemory(pages, PAGE + 8));
	ck_assert_int_eq(ask_twice(own + 8).Type, HSA_POINTER_ALLOCATED);
	ck_assert_int_eq(ask_twice(own + 7).Type, HSA_POINTER_REGISTERED_USER);

	for (int i = 0; i <= _i; i++)
		assert_ok(hsaKmtDeregisterMemory(pages));
	ck_assert_int_eq(ask_twice(own + 7).Type, HSA_POINTER_ALLOCATED);
}
END_TEST

START_TEST(registration_takes_over_the_end_of_a_buffer)
{
	char *pages = user_pages(SIZE + PAGE), *own = pages, *last = pages + SIZE - 8;
	HsaMemFlags flags = FLAGS(.HostAccess = 1, .FixedAddress = 1);

	assert_ok(hsaKmtRegisterMemory(last, PAGE));
	ck_assert_int_eq(munmap(own, SIZE), 0);
	assert_ok(hsaKmtAllocMemory(0, SIZE, flags, (void **)&own));
	ck_assert_int_eq(ask_twice(last - 1).Type, HSA_POINTER_ALLOCATED);
	ck_assert_int_eq(ask_twice(last).Type, HSA_POINTER_REGISTERED_USER);
}
END_TEST

/* A runtime may unmap a part of the addresses that it has reserved. */
START_TEST(buffer_takes_over_a_hole_in_a_reservation)
{
	char *range = allocate(gpu_node(0), SIZE, FLAGS(.NonPaged = 1, .OnlyAddress = 1));
	char *hole = range + PAGE;

	ck_assert_int_eq(ask_twice(hole).Type, HSA_POINTER_RESERVED_ADDR);
	ck_assert_int_eq(munmap(hole, PAGE), 0);
	assert_ok(hsaKmtAllocMemory(0, PAGE, FLAGS(.HostAccess = 1, .FixedAddress = 1),
				    (void **)&hole));
	ck_assert_int_eq(ask_twice(hole - 1).Type, HSA_POINTER_RESERVED_ADDR);
	ck_assert_int_eq(ask_twice(hole).Type, HSA_POINTER_ALLOCATED);
}
END_TEST

/* Freed addresses come back with other bounds, so what was learned of them misleads. */
START_TEST(every_address_finds_its_buffer_as_buffers_come_and_go)
{
	static struct {
		char *start;
		uint32_t size;
	} live[200];
	uint64_t random = 1;

	for (int round = 0; round < 3000; round++) {
		size_t i = random_below(&random, ARRAY_SIZE(live));

		if (live[i].start) {
			assert_ok(hsaKmtFreeMemory(live[i].start, live[i].size));
			verify(!is_known(live[i].start + random_below(&random, live[i].size)));
		}
		live[i].size = (1 + random_below(&random, 2 << round % 9)) * PAGE;
		live[i].start = allocate(gpu_node(0), live[i].size, VRAM);

		for (int asked = 0; asked < 20; asked++) {
			HsaPointerInfo info;

			i = random_below(&random, ARRAY_SIZE(live));
			if (!live[i].start)
				continue;
			info = pointer_info(live[i].start + random_below(&random, live[i].size));
			verify(info.GPUAddress == (uintptr_t)live[i].start);
			verify(info.SizeInBytes == live[i].size);
			verify(!is_known(live[i].start + live[i].size));
		}
	}
}
END_TEST

START_TEST(answers_stay_apart_as_buffers_grow_in_number)
{
	static char *buffers[600];

	for (size_t count = 1; count <= sizeof(buffers) / sizeof(*buffers); count++) {
		buffers[count - 1] = allocate(gpu_node(0), count * PAGE, VRAM);
		for (size_t i = count - 1; i < count; i -= 37)
			verify(ask_twice(buffers[i]).SizeInBytes == (i + 1) * PAGE);
	}
	for (size_t i = 0; i < sizeof(buffers) / sizeof(*buffers); i++) {
		assert_ok(hsaKmtFreeMemory(buffers[i], (i + 1) * PAGE));
		verify(!is_known(buffers[i]));
	}
}
END_TEST

#define ROUNDS 20000

static atomic_uintptr_t rounds_done;

/* Returns the number of answers that were older than a finished change, or a mixture of two. */
static void *keep_asking(void *unused)
{
	uintptr_t wrong = 0, least;

	while ((least = rounds_done) < ROUNDS) {
		HsaPointerInfo info;

		wrong += hsaKmtQueryPointerInfo(buffer, &info) ||
			 (uintptr_t)info.UserData < least ||
			 !info.NMappedNodes != !info.MappedNodes;
	}
	return (void *)wrong;
}

START_TEST(answers_are_whole_and_fresh_among_threads)
{
	pthread_t askers[2];
	void *wrong;

	for (int i = 0; i < 2; i++)
		ck_assert_int_eq(pthread_create(&askers[i], NULL, keep_asking, NULL), 0);
	for (uintptr_t round = 1; round <= ROUNDS; round++) {
		bool mapped = round % 2;

		verify(!(mapped ? map_to_gpus(buffer, SIZE, 1) : hsaKmtUnmapMemoryToGPU(buffer)));
		verify(pointer_info(buffer).NMappedNodes == mapped);
		verify(!hsaKmtSetMemoryUserData(buffer, (void *)round));
		rounds_done = round;
	}
	for (int i = 0; i < 2; i++) {
		pthread_join(askers[i], &wrong);
		ck_assert_ptr_null(wrong);
	}
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("query");
	TCase *tcase = add_case(suite, "query");

	tcase_add_checked_fixture(tcase, set_up, NULL);
	tcase_add_test(tcase, answer_ends_with_its_buffer);
	tcase_add_loop_test(tcase, registration_takes_over_what_it_covers, 0, 2);
	tcase_add_test(tcase, registration_takes_over_the_end_of_a_buffer);
	tcase_add_test(tcase, buffer_takes_over_a_hole_in_a_reservation);
	tcase_add_test(tcase, every_address_finds_its_buffer_as_buffers_come_and_go);
	tcase_add_test(tcase, answers_stay_apart_as_buffers_grow_in_number);
	tcase_add_test(tcase, answers_are_whole_and_fresh_among_threads);
	tcase_add_test(add_case(suite, "eight GPUs"), answers_follow_each_change);
	return suite;
}
