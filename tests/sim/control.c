// SPDX-License-Identifier: MIT
/* The simulator's steering, on which the other suites' failures and races rest. */
#include <pthread.h>
#include <time.h>

#include "support/raw_driver.h"

#define ALLOC AMDKFD_IOC_ALLOC_MEMORY_OF_GPU
#define MAP   AMDKFD_IOC_MAP_MEMORY_TO_GPU

static void setup(void)
{
	raw_start("gfx90a-x2", "1.17");
}

static int alloc(void)
{
	return raw_try_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT));
}

START_TEST(the_nth_matching_call_fails_without_effect)
{
	sim_fail(SIM_IOCTL, ALLOC, 2, ENOSPC);
	assert_done(KFD_WITH(GET_VERSION, get_version, 0));
	assert_done(alloc());
	assert_error(alloc(), ENOSPC);
	assert_done(alloc());
	ck_assert_uint_eq(sim_live_objects().buffers, 2);
	ck_assert_uint_eq(sim_failures_fired(), 1);
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, ALLOC), 3);
	sim_reset_calls();
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
}
END_TEST

static int make_call(enum sim_call kind, void *page, int fd)
{
	char byte;

	switch (kind) {
	case SIM_IOCTL:
		return alloc();
	case SIM_DRM_IOCTL:
		return raw_ioctl(raw.render_nodes[0], DRM_IOCTL_VERSION, page);
	case SIM_MMAP:
		return OR_ERRNO(mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	case SIM_MUNMAP:
		return OR_ERRNO(munmap(page, PAGE));
	case SIM_MPROTECT:
		return OR_ERRNO(mprotect(page, PAGE, PROT_READ));
	case SIM_MADVISE:
		return OR_ERRNO(madvise(page, PAGE, MADV_DONTFORK));
	case SIM_OPEN:
		return OR_ERRNO(open("/proc/cpuinfo", O_RDONLY));
	case SIM_READ:
		return OR_ERRNO(read(fd, &byte, 1));
	case SIM_DUP:
		return OR_ERRNO(dup(fd));
	default:
		return OR_ERRNO(memfd_create("test", 0));
	}
}

static const enum sim_call kinds[] = { SIM_IOCTL,    SIM_DRM_IOCTL, SIM_MMAP, SIM_MUNMAP,
				       SIM_MPROTECT, SIM_MADVISE,   SIM_OPEN, SIM_READ,
				       SIM_DUP,	     SIM_MEMFD };

START_TEST(each_kind_of_call_can_fail)
{
	void *page = user_pages(PAGE);
	int fd = open("/proc/cpuinfo", O_RDONLY);

	ck_assert_int_ge(fd, 0);
	sim_fail(kinds[_i], SIM_ANY, SIM_ALWAYS, ENOSPC);

	int first = make_call(kinds[_i], page, fd), second = make_call(kinds[_i], page, fd);

	sim_clear_failures();
	assert_error(first, ENOSPC);
	assert_error(second, ENOSPC);
	assert_done(make_call(kinds[_i], page, fd));
}
END_TEST

START_TEST(interruptions_come_in_a_row_before_each_call)
{
	sim_interrupt(ALLOC, 2);
	for (int call = 0; call < 6; call++)
		assert_error(alloc(), call % 3 < 2 ? EINTR : 0);
}
END_TEST

START_TEST(a_map_can_fail_after_any_number_of_devices)
{
	struct kfd_ioctl_map_memory_to_gpu_args args = {
		raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT)).handle, (uintptr_t)raw.gpu_ids, 2, 0
	};

	sim_fail_after_devices(MAP, _i, EIO);
	assert_error(KFD(MAP_MEMORY_TO_GPU, &args), EIO);
	ck_assert_uint_eq(args.n_success, _i);
	ck_assert_uint_eq(sim_live_objects().gpu_mappings, _i);
	assert_done(KFD(MAP_MEMORY_TO_GPU, &args));
}
END_TEST

static void *alloc_in_thread(void *unused)
{
	return (void *)(intptr_t)alloc();
}

static void expect_no_steering(void)
{
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
	raw_start(NULL, NULL);
	assert_done(raw_free(raw_alloc(0, 0, PAGE, MEMORY(GTT)).handle));
}

START_TEST(others_go_on_while_a_thread_is_parked)
{
	pthread_t thread;
	void *result;

	(_i ? sim_park_after : sim_park)(SIM_IOCTL, ALLOC);
	pthread_create(&thread, NULL, alloc_in_thread, NULL);
	sim_wait_parked();
	ck_assert_uint_eq(sim_live_objects().buffers, _i);
	assert_done(alloc());
	sim_fail(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU, SIM_ALWAYS, EIO);
	run_in_child(expect_no_steering);
	sim_resume();
	pthread_join(thread, &result);
	ck_assert_ptr_null(result);
	ck_assert_uint_eq(sim_live_objects().buffers, 2);
}
END_TEST

START_TEST(a_delay_holds_the_call_back)
{
	struct timespec start, end;

	sim_delay(ALLOC, 20000);
	clock_gettime(CLOCK_MONOTONIC, &start);
	assert_done(alloc());
	clock_gettime(CLOCK_MONOTONIC, &end);
	ck_assert_int_ge((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec,
			 20000000);
}
END_TEST

START_TEST(a_trace_shows_arguments_and_results)
{
	sim_trace_start();

	raw_buffer buffer = raw_alloc(1, GPU_ADDRESS, PAGE, MEMORY(GTT));
	void *view = raw_view(&buffer);

	raw_map(buffer.handle, 1);
	raw_map(0, 0);
	sim_trace_stop(NULL);
	raw_map(buffer.handle, 0);

	const struct sim_record *record = sim_trace_find(SIM_IOCTL, ALLOC, 1);

	ck_assert_uint_eq(record->in[2], 0);
	ck_assert_uint_eq(record->out[2], buffer.handle);
	ck_assert_uint_eq(sim_trace_find(SIM_IOCTL, MAP, 1)->gpu_ids[0], raw.gpu_ids[1]);
	assert_error(sim_trace_find(SIM_IOCTL, MAP, 2)->result, EINVAL);
	ck_assert_ptr_null(sim_trace_find(SIM_IOCTL, MAP, 3));
	record = sim_trace_find(SIM_MMAP, SIM_ANY, 1);
	ck_assert_int_eq(record->fd, raw.render_nodes[1]);
	ck_assert_int_eq(record->result, (intptr_t)view);
}
END_TEST

START_TEST(buffers_can_be_inspected)
{
	struct sim_buffer found;

	assert_done(raw_map(raw_alloc(1, GPU_ADDRESS, 100, MEMORY(VRAM)).handle, 0));
	ck_assert(!sim_find_buffer(GPU_ADDRESS + 100, &found));
	ck_assert(sim_find_buffer(GPU_ADDRESS + 99, &found));
	ck_assert_uint_eq(found.gpu_id, raw.gpu_ids[1]);
	ck_assert_uint_eq(found.mapped_count, 1);
	ck_assert_uint_eq(found.mapped_gpu_ids[0], raw.gpu_ids[0]);
	ck_assert_uint_eq(sim_list_buffers(NULL, 0), 1);
	ck_assert_uint_eq(sim_live_objects().vram_bytes, PAGE);
}
END_TEST

START_TEST(bookkeeping_keeps_the_refusals)
{
	sim_set_bookkeeping_only();

	uint64_t handle = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(USERPTR)).handle;

	assert_done(raw_map(handle, 0));
	assert_error(raw_map(raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT)).handle, 0), EINVAL);
	assert_error(raw_free(handle), EBUSY);
}
END_TEST

static void *churn(void *address)
{
	intptr_t failures = 0;

	for (int round = 0; round < 500; round++) {
		raw_buffer buffer = { (uintptr_t)address, PAGE, 0, 0, raw.gpu_ids[0], MEMORY(GTT) };

		failures += KFD(ALLOC_MEMORY_OF_GPU, &buffer) || raw_map(buffer.handle, 1) ||
			    raw_peek(1, buffer.va_addr) || raw_unmap(buffer.handle, 1) ||
			    raw_free(buffer.handle);
	}
	return (void *)failures;
}

START_TEST(threads_and_forks_mix)
{
	struct sim_objects before = sim_live_objects();
	pthread_t threads[4];
	void *failures;

	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_create(&threads[i], NULL, churn, (void *)(GPU_ADDRESS + i * PAGE));
	for (int i = 0; i < 5; i++)
		run_in_child(expect_no_steering);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		pthread_join(threads[i], &failures);
		ck_assert_ptr_null(failures);
	}
	assert_no_leak(before);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_control");
	TCase *tcase = add_case(suite, "steering");

	tcase_add_checked_fixture(tcase, setup, NULL);
	tcase_add_test(tcase, the_nth_matching_call_fails_without_effect);
	add_table_test(tcase, each_kind_of_call_can_fail, kinds);
	tcase_add_test(tcase, interruptions_come_in_a_row_before_each_call);
	tcase_add_loop_test(tcase, a_map_can_fail_after_any_number_of_devices, 0, 3);
	tcase_add_loop_test(tcase, others_go_on_while_a_thread_is_parked, 0, 2);
	tcase_add_test(tcase, a_delay_holds_the_call_back);
	tcase_add_test(tcase, a_trace_shows_arguments_and_results);
	tcase_add_test(tcase, buffers_can_be_inspected);
	tcase_add_test(tcase, bookkeeping_keeps_the_refusals);
	tcase_add_test(tcase, threads_and_forks_mix);
	return suite;
}
