// SPDX-License-Identifier: MIT
/* The simulated engines: the packets that kfdtest and ROCr's tests do not reach, and failures. */
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "support/raw_queue.h"

#define PM4_QUEUE  KFD_IOC_QUEUE_TYPE_COMPUTE
#define SDMA_QUEUE KFD_IOC_QUEUE_TYPE_SDMA
#define AQL_QUEUE  KFD_IOC_QUEUE_TYPE_COMPUTE_AQL

#define PM4_WRITE(pointer, value)  PM4(0x37, 5), 5 << 8, ADDRESS(pointer), value
#define SDMA_FENCE(pointer, value) 5, ADDRESS(pointer), value

struct signal {
	int64_t kind;
	_Atomic int64_t value;
	int64_t unused[6];
};

static _Atomic uint32_t *memory;

static void open_machine(const char *machine)
{
	raw_start(machine, "1.17");
	memory = raw_writable(4 * MIB);
}

static void setup(void)
{
	open_machine("gfx90a");
}

/* Returns once every other queue has had its turn at what was submitted before. */
static void let_others_run(void)
{
	struct raw_queue queue = raw_queue_create(SDMA_QUEUE);

	for (int round = 1; round <= 3; round++) {
		raw_submit(&queue, 0);
		await(raw_read_pointer(&queue) == round * 4UL);
	}
}

START_TEST(packets_may_straddle_the_end_of_the_ring)
{
	struct raw_queue queue = raw_queue_create(PM4_QUEUE);

	for (uint32_t i = 1; i <= 300; i++) {
		raw_submit(&queue, PM4_WRITE(memory + i, i));
		if (i % 100 == 0)
			await(raw_read_pointer(&queue) == i * 5 % (RING_SIZE / 4));
	}
	for (uint32_t i = 0; i <= 300; i++)
		ck_assert_uint_eq(memory[i], i);
}
END_TEST

/* With memory holding 5, whether each comparison lets 4, 5 and 6 through. */
static const char *const comparisons[] = { "yyy", "nny", "nyy", "nyn", "yny", "yyn", "ynn" };

START_TEST(a_poll_blocks_only_its_own_queue)
{
	memory[0] = 0x105;
	for (uint32_t i = 0; i < 3; i++) {
		struct raw_queue queue = raw_queue_create(PM4_QUEUE);

		raw_submit(&queue, PM4(0x3c, 7), 1 << 4 | _i, ADDRESS(memory), 4 + i, 0xff, 0,
			   PM4_WRITE(memory + 1 + i, 1));
	}
	let_others_run();
	for (uint32_t i = 0; i < 3; i++)
		ck_assert_int_eq(memory[1 + i], comparisons[_i][i] == 'y');
}
END_TEST

/* As ROCr drains a buffer of PC samples. */
START_TEST(pm4_swaps_and_copies)
{
	static const uint32_t expected[] = { 21, 22, 11, 12, 21, 22, 11, 0 };
	struct raw_queue queue = raw_queue_create(PM4_QUEUE);

	memory[0] = 11;
	memory[1] = 12;
	raw_submit(&queue, PM4(0x1e, 9), 39, ADDRESS(memory), 21, 22, 0, 0, 0);
	raw_submit(&queue, PM4(0x40, 6), 6 | 2 << 8 | 1 << 16, 0, 0, ADDRESS(memory + 2));
	raw_submit(&queue, PM4(0x23, 2), 2 << 24 | 5, PM4_WRITE(memory, 99));
	raw_submit(&queue, PM4(0x23, 2), 1 << 24 | 7, PM4(0x50, 7), 3 << 20 | 3 << 29,
		   ADDRESS(memory), ADDRESS(memory + 4), 12);
	await(raw_read_pointer(&queue) == queue.written);
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		ck_assert_uint_eq(memory[i], expected[i]);
}
END_TEST

START_TEST(sdma_fills_exactly)
{
	struct raw_queue queue = raw_queue_create(SDMA_QUEUE);
	const uint8_t *bytes = (void *)memory;

	raw_submit(&queue, 11, ADDRESS(bytes + 1), 0x1234, 2);
	raw_submit(&queue, 11 | 2U << 30, ADDRESS(memory + 2), 0x01020304, 3 * MIB - 4);
	await(raw_read_pointer(&queue) == queue.written * 4);
	ck_assert_mem_eq(bytes, "\0\x34\x34\x34\0\0\0\0", 8);
	for (size_t i = 0; i <= 3 * MIB / 4; i++)
		if (memory[2 + i] != (i < 3 * MIB / 4 ? 0x01020304 : 0))
			ck_abort_msg("dword %zu is wrong", i);
}
END_TEST

/* Copies 3 x 100 x 2 dwords from (1, 2, 0) in slices of 8 x 128, and packs them. */
START_TEST(sdma_copies_a_window)
{
	const unsigned int pitch_shift = _i ? 16 : 13;
	_Atomic uint32_t *packed;
	struct raw_queue queue;

	open_machine(_i ? "gfx1201" : "gfx90a");
	queue = raw_queue_create(SDMA_QUEUE);
	packed = raw_writable(PAGE);
	for (uint32_t i = 0; i < 2048; i++)
		memory[i] = i;
	raw_submit(&queue, 1 | 4 << 8 | 2 << 29, ADDRESS(memory), 1 | 2 << 16, 7 << pitch_shift,
		   1023, ADDRESS(packed), 0, 2 << pitch_shift, 299, 2 | 99 << 16, 1);
	await(raw_read_pointer(&queue));
	for (uint32_t i = 0; i < 600; i++)
		ck_assert_uint_eq(packed[i], 1 + i % 3 + (2 + i / 3 % 100) * 8 + i / 300 * 1024);
	ck_assert_uint_eq(packed[600], 0);
}
END_TEST

START_TEST(aql_barriers_wait)
{
	struct signal *first = (void *)memory, *second = first + 1, *done = first + 2;
	struct raw_queue all = raw_queue_create(AQL_QUEUE), any = raw_queue_create(AQL_QUEUE),
			 value = raw_queue_create(AQL_QUEUE);

	first->value = second->value = 0x13;
	done[0].value = done[1].value = done[2].value = 1;
	raw_submit(&all, 3, 0, ADDRESS(first), 0, 0, ADDRESS(second), [14] = ADDRESS(done));
	raw_submit(&any, 5, 0, ADDRESS(first), 0, 0, ADDRESS(second), [14] = ADDRESS(done + 1));
	raw_submit(&value, 2 << 16, 0, ADDRESS(second), 3, 0, 0xf, 0, 2, [14] = ADDRESS(done + 2));
	let_others_run();
	ck_assert(done[0].value && done[1].value && done[2].value);

	first->value = 0;
	second->value = 0x12;
	await(!done[1].value && !done[2].value);
	let_others_run();
	ck_assert(done[0].value && !raw_read_pointer(&all));

	second->value = 0;
	await(!done[0].value);
	ck_assert_uint_eq(raw_read_pointer(&all), 1);
	ck_assert_uint_eq(*(uint8_t *)all.args.ring_base_address, 1);
}
END_TEST

START_TEST(aql_waits_for_a_header)
{
	struct raw_queue queue = raw_queue_create(AQL_QUEUE);

	raw_submit(&queue, 1);
	raw_submit(&queue, 3);
	let_others_run();
	ck_assert_uint_eq(raw_read_pointer(&queue), 0);
	*(_Atomic uint32_t *)queue.args.ring_base_address = 3;
	await(raw_read_pointer(&queue) == 2);
}
END_TEST

START_TEST(a_bad_access_is_a_fault_that_stops_the_gpus_queues)
{
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	struct raw_queue queue = raw_queue_create(SDMA_QUEUE),
			 bystander = raw_queue_create(PM4_QUEUE);
	char *target = _i ? raw_shared(PAGE, 0) : (char *)memory + 4 * MIB;
	struct kfd_hsa_memory_exception_data fault;
	struct sim_queue state;

	capture_stderr();
	raw_submit(&queue, SDMA_FENCE(target + 8, 1), SDMA_FENCE(memory, 1));
	fault = raw_wait(event).memory_exception_data;
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "memory fault writing 0x"));
	ck_assert_uint_eq(fault.va, (uintptr_t)target);
	ck_assert_uint_eq(fault.gpu_id, raw.gpu_ids[0]);
	ck_assert(fault.failure.NotPresent == !_i && fault.failure.ReadOnly == !!_i);
	ck_assert(sim_find_queue(bystander.args.queue_id, &state) && !state.active);
	ck_assert_uint_eq(memory[0], 0);
}
END_TEST

START_TEST(a_copy_faults_on_a_bad_page_among_good_ones)
{
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	struct raw_queue queue = raw_queue_create(SDMA_QUEUE);
	char *pages = user_pages(16 * PAGE), *bad = pages + 9 * PAGE;
	raw_buffer buffer =
		raw_alloc(0, (uintptr_t)pages, 16 * PAGE, MEMORY(USERPTR) | MEMORY(WRITABLE));
	struct kfd_hsa_memory_exception_data fault;

	assert_done(raw_map(buffer.handle, 0));
	assert_done(mprotect(bad, PAGE, _i ? PROT_READ : PROT_NONE));
	capture_stderr();
	raw_submit(&queue, 1, 16 * PAGE - 1, 0, ADDRESS(memory), ADDRESS(pages));
	fault = raw_wait(event).memory_exception_data;
	ck_assert_uint_eq(fault.va, (uintptr_t)bad);
	ck_assert(fault.failure.NotPresent == !_i && fault.failure.ReadOnly == !!_i);
}
END_TEST

START_TEST(an_indirect_buffer_needs_the_right_to_execute)
{
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	struct raw_queue queue = raw_queue_create(_i ? AQL_QUEUE : PM4_QUEUE);
	uint32_t *buffers[] = { raw_shared(PAGE, MEMORY(EXECUTABLE)), raw_writable(PAGE) };
	struct kfd_hsa_memory_exception_data fault;

	capture_stderr();
	for (int i = 0; i < 2; i++) {
		const uint32_t write[] = { PM4_WRITE(memory + i, 1) };

		memcpy(buffers[i], write, sizeof(write));
		if (_i)
			raw_submit(&queue, 1 << 16, PM4(0x3f, 4), ADDRESS(buffers[i]),
				   ARRAY_SIZE(write));
		else
			raw_submit(&queue, PM4(0x3f, 4), ADDRESS(buffers[i]), ARRAY_SIZE(write));
	}
	fault = raw_wait(event).memory_exception_data;
	ck_assert(fault.failure.NoExecute && fault.va == (uintptr_t)buffers[1]);
	ck_assert(memory[0] == 1 && memory[1] == 0);
}
END_TEST

static const struct refusal {
	const char *machine;
	uint32_t type;
	uint32_t words[8];
	const char *message;
} refusals[] = {
	{ "gfx90a", PM4_QUEUE, { PM4(0xee, 2) }, "unknown PM4 packet: type 3, opcode 0xee" },
	{ "gfx90a", PM4_QUEUE, { 0 }, "unknown PM4 packet: type 0" },
	{ "gfx90a", PM4_QUEUE, { PM4(0x16, 4) }, "PM4 DISPATCH_INDIRECT is not modelled" },
	{ "gfx90a", PM4_QUEUE, { PM4(0x37, 5) }, "WRITE_DATA to a register" },
	{ "gfx90a", PM4_QUEUE, { PM4(0x49, 3) }, "RELEASE_MEM has only 3 dwords" },
	{ "gfx90a", PM4_QUEUE, { PM4(0x76, 4), 0x27f }, "SET_SH_REG outside" },
	{ "gfx1201", PM4_QUEUE, { PM4(0x15, 5) }, "gfx1201 shaders are not modelled" },
	{ "gfx90a", SDMA_QUEUE, { 1 | 1 << 8 }, "SDMA COPY with opcode 1 and sub-opcode 1" },
	{ "gfx90a", SDMA_QUEUE, { 200 }, "SDMA packet with opcode 200" },
	{ "gfx90a", AQL_QUEUE, { 4 }, "AGENT_DISPATCH" },
	{ "gfx90a", AQL_QUEUE, { 9 << 16 }, "vendor packet: format 9" },
};

START_TEST(what_is_not_modelled_fails_the_queue_by_name)
{
	const struct refusal *refusal = &refusals[_i];
	struct raw_queue queue;
	uint32_t event;

	open_machine(refusal->machine);
	event = raw_event(KFD_IOC_EVENT_HW_EXCEPTION);
	queue = raw_queue_create(refusal->type);
	capture_stderr();
	raw_submit_words(&queue, refusal->words, ARRAY_SIZE(refusal->words));
	ck_assert_uint_eq(raw_wait(event).hw_exception_data.gpu_id, raw.gpu_ids[0]);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), refusal->message));
	ck_assert_uint_eq(raw_read_pointer(&queue), 0);
	let_others_run();
}
END_TEST

/* Each wake-up costs some microseconds. A busy machine only makes them fewer. */
START_TEST(an_idle_engine_seldom_wakes)
{
	struct rusage before, after;
	struct timespec start, end;
	long milliseconds;

	let_others_run();
	usleep(50000);
	clock_gettime(CLOCK_MONOTONIC, &start);
	getrusage(RUSAGE_SELF, &before);
	usleep(100000);
	getrusage(RUSAGE_SELF, &after);
	clock_gettime(CLOCK_MONOTONIC, &end);
	milliseconds = (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000;
	ck_assert_int_gt(after.ru_nvcsw - before.ru_nvcsw, 1);
	ck_assert_int_lt(after.ru_nvcsw - before.ru_nvcsw, milliseconds);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("simulated engines");
	TCase *gfx90a = add_case(suite, "gfx90a");
	TCase *others = add_case(suite, "other machines");

	tcase_add_checked_fixture(gfx90a, setup, NULL);
	tcase_add_test(gfx90a, packets_may_straddle_the_end_of_the_ring);
	add_table_test(gfx90a, a_poll_blocks_only_its_own_queue, comparisons);
	tcase_add_test(gfx90a, pm4_swaps_and_copies);
	tcase_add_test(gfx90a, sdma_fills_exactly);
	tcase_add_test(gfx90a, aql_barriers_wait);
	tcase_add_test(gfx90a, aql_waits_for_a_header);
	tcase_add_loop_test(gfx90a, a_bad_access_is_a_fault_that_stops_the_gpus_queues, 0, 2);
	tcase_add_loop_test(gfx90a, a_copy_faults_on_a_bad_page_among_good_ones, 0, 2);
	tcase_add_loop_test(gfx90a, an_indirect_buffer_needs_the_right_to_execute, 0, 2);
	tcase_add_test(gfx90a, an_idle_engine_seldom_wakes);

	tcase_add_loop_test(others, sdma_copies_a_window, 0, 2);
	add_table_test(others, what_is_not_modelled_fails_the_queue_by_name, refusals);
	return suite;
}
