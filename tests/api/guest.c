// SPDX-License-Identifier: MIT
/* The library shares the address space with its host: it takes little, and harms nothing. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/memory.h"

static char *map_at(void *address, size_t size)
{
	char *pages =
		mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ck_assert_ptr_eq(pages, address);
	return pages;
}

/* What the library has mapped since sim_trace_start(), less what it has unmapped. */
static uint64_t traced_address_bytes(void)
{
	uint64_t bytes = 0;
	size_t count;

	for (const struct sim_record *record = sim_trace_stop(&count); count--; record++) {
		if (record->call == SIM_MMAP && record->result >= 0)
			bytes += record->size;
		else if (record->call == SIM_MUNMAP)
			bytes -= record->size;
	}
	sim_trace_start();
	return bytes;
}

START_TEST(address_space_follows_use)
{
	const uint64_t size = 32 * MIB, count = 64;
	char *pages = user_pages(size + count * PAGE);
	uint64_t taken;

	setenv("HSA_USE_SVM", "0", 1);
	use_machine("gfx90a", "1.17");
	sim_set_bookkeeping_only();
	sim_trace_start();
	open_and_acquire();
	taken = traced_address_bytes();
	ck_assert_uint_le(taken, 8 * MIB);

	for (uint64_t i = 0; i < count; i++)
		assert_ok(hsaKmtRegisterMemory(pages + i * PAGE, size));
	taken += traced_address_bytes();
	ck_assert_uint_ge(taken, count * size);
	ck_assert_uint_le(taken, 2 * count * size);
	ck_assert(!is_inherited((void *)pointer_info(pages + size).GPUAddress));

	for (uint64_t i = count - 1; i; i--)
		assert_ok(hsaKmtDeregisterMemory(pages + i * PAGE));
	ck_assert_uint_le(taken + traced_address_bytes(), 257 * MIB);
	ck_assert_str_eq(cpu_access((char *)pointer_info(pages).GPUAddress + size - 1), "---p");

	/* What was given back is reserved again before it is used. */
	for (uint64_t i = 1; i < count; i++) {
		assert_ok(hsaKmtRegisterMemory(pages + i * PAGE, size));
		ck_assert(is_cpu_mapped((void *)pointer_info(pages + i * PAGE).GPUAddress));
	}
}
END_TEST

START_TEST(aliases_go_round_what_is_in_their_way)
{
	char *pages = user_pages(32 * MIB), *end, *alias;

	setenv("HSA_USE_SVM", "0", 1);
	start("gfx90a", "1.17");
	for (end = map_registered(pages, PAGE); is_cpu_mapped(end);)
		end += PAGE;
	*map_at(end, PAGE) = 1;

	alias = map_registered(pages + PAGE, 16 * MIB);
	ck_assert(end < alias || alias + 16 * MIB <= end);
	assert_ok(hsaKmtDeregisterMemory(pages + PAGE));
	ck_assert_int_eq(*end, 1);
}
END_TEST

START_TEST(extending_in_place_spoils_no_guess)
{
	HsaMemFlags fixed = FLAGS(.OnlyAddress = 1, .FixedAddress = 1);
	size_t usual;

	start("gfx90a", "1.17");
	usual = calls_for_a_buffer();
	for (int i = 0; i < 20; i++) {
		char *first = allocate(0, 16 * PAGE, FLAGS(.OnlyAddress = 1));
		void *extension = first + 16 * PAGE;

		assert_ok(hsaKmtAllocMemory(0, MIB, fixed, &extension));
		ck_assert_uint_eq(calls_for_a_buffer(), usual);
		assert_ok(hsaKmtFreeMemory(first, 16 * PAGE));
		ck_assert_uint_eq(calls_for_a_buffer(), usual);
		assert_ok(hsaKmtFreeMemory(extension, MIB));
	}
}
END_TEST

/* Takes the address that the library would guess next. */
static void *get_in_the_way(void)
{
	void *next = allocate(1, 16 * PAGE, VRAM);

	assert_ok(hsaKmtFreeMemory(next, 16 * PAGE));
	return map_at(next, PAGE);
}

START_TEST(wrong_guesses_cost_only_for_a_while)
{
	size_t usual, slow_buffers = 0;
	void *obstacles[16];

	start("gfx90a", "1.17");
	usual = calls_for_a_buffer();
	for (size_t i = 0; i < ARRAY_SIZE(obstacles); i++) {
		ck_assert_uint_eq(calls_for_a_buffer(), usual);
		obstacles[i] = get_in_the_way();
		ck_assert_uint_gt(calls_for_a_buffer(), usual);
	}

	/* The kernel has a turn at choosing, and then guessing starts over. */
	munmap(obstacles[0], PAGE);
	while (calls_for_a_buffer() > usual)
		ck_assert_uint_lt(++slow_buffers, 1024);
	ck_assert_uint_gt(slow_buffers, 0);
}
END_TEST

/* ThreadSanitizer and AddressSanitizer keep low addresses to themselves. */
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
START_TEST(program_at_low_addresses_costs_an_old_gpu_little)
{
#ifdef __powerpc64__
	const int share = 8; /* it loads even a position-independent program at 4 GiB */
#else
	const int share = 16;
#endif
	HsaMemoryProperties svm;

	map_at((void *)(4 * MIB), PAGE);
	start("fiji", "1.17");
	svm = gpu_heap(HSA_HEAPTYPE_DEVICE_SVM);
	ck_assert_uint_le(svm.VirtualBaseAddress,
			  (svm.VirtualBaseAddress + svm.SizeInBytes) / share);
}
END_TEST
#endif

static char *parents_buffer, *parents_alias;

static void open_beside_own_page(void)
{
	char *page = map_at(parents_buffer, PAGE);

	*page = 1;
	open_and_acquire();
	*(char *)allocate(0, PAGE, PAGED) = 2;
	ck_assert_str_eq(cpu_access(page), "rw-p");
	ck_assert_int_eq(*page, 1);

	/* An alias leaves no hole, so its addresses were given back. */
	ck_assert(!is_cpu_mapped(parents_alias) ||
		  (uintptr_t)parents_alias >= gpu_heap(HSA_HEAPTYPE_DEVICE_SVM).VirtualBaseAddress);
}

START_TEST(child_without_fork_handlers_keeps_its_pages)
{
	pid_t child;
	int status;

	setenv("HSA_RESERVE_SVM", "1", 1);
	setenv("HSA_USE_SVM", "0", 1);
	start(_i ? "fiji" : "gfx90a", "1.17");
	parents_buffer = allocate(_i, PAGE, _i ? VRAM : PAGED);
	parents_alias = map_registered(user_pages(PAGE), PAGE);

	child = _Fork();
	if (!child) {
		open_beside_own_page();
		_exit(0);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}
END_TEST

START_TEST(hole_in_the_reservation_is_not_used_again)
{
	char *memory;

	setenv("HSA_RESERVE_SVM", "1", 1);
	start("gfx90a", "1.17");
	memory = allocate(0, PAGE, PAGED);
	sim_fail(SIM_MMAP, SIM_ANY, SIM_ALWAYS, ENOMEM);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	sim_clear_failures();

	*map_at(memory, PAGE) = 1;
	ck_assert_ptr_ne(allocate(0, PAGE, PAGED), memory);
	ck_assert_int_eq(*memory, 1);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("guest");
	TCase *tcase = add_case(suite, "guest");

	tcase_add_test(tcase, address_space_follows_use);
	tcase_add_test(tcase, aliases_go_round_what_is_in_their_way);
	tcase_add_test(tcase, extending_in_place_spoils_no_guess);
	tcase_add_test(tcase, wrong_guesses_cost_only_for_a_while);
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
	tcase_add_test(tcase, program_at_low_addresses_costs_an_old_gpu_little);
#endif
	tcase_add_loop_test(tcase, child_without_fork_handlers_keeps_its_pages, 0, 2);
	tcase_add_test(tcase, hole_in_the_reservation_is_not_used_again);
	return suite;
}
