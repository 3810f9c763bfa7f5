// SPDX-License-Identifier: MIT
/* Kernels on the whole simulator, whose threads run them while the program calls the driver. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/shm.h>

#include "support/raw_queue.h"
#include "toolchain.h"

#define GROUPS 32

/* Each group keeps writing to a page of its own. */
#define ENDLESS                                             \
	"v_lshlrev_b32 v0, 12, s2; v_mov_b32 v2, 1; again:" \
	"global_store_dword v0, v2, s[0:1]; s_branch again"

/* Each work-item adds one to the first word, and takes one from a word for its lane, 1000 times. */
#define COUNTING                                                                              \
	"v_mov_b32 v1, 1; v_mov_b32 v2, 0; v_lshlrev_b32 v0, 2, v0;"                          \
	"again: global_atomic_add v2, v1, s[0:1]; global_atomic_sub v0, v1, s[0:1] offset:4;" \
	"s_add_u32 s8, s8, 1; s_cmp_lt_u32 s8, 1000; s_cbranch_scc1 again; s_endpgm"

static void set_up(void)
{
	raw_start("gfx90a", "1.17");
}

static struct raw_queue launch(const char *source, void *data)
{
	struct raw_queue queue = raw_queue_create(KFD_IOC_QUEUE_TYPE_COMPUTE);
	void *code = raw_shared(PAGE, MEMORY(EXECUTABLE));
	const uint32_t two_user_sgprs_and_group_id = 2 << 1 | 1 << 7;

	assemble(ISA_GFX90A, 64, source, code, PAGE);
	raw_submit(&queue, PM4(0x76, 5), 0x207, 64, 1, 1);
	raw_submit(&queue, PM4(0x76, 4), 0x20c, ADDRESS((uintptr_t)code >> 8));
	raw_submit(&queue, PM4(0x76, 3), 0x213, two_user_sgprs_and_group_id);
	raw_submit(&queue, PM4(0x76, 4), 0x240, ADDRESS(data));
	raw_submit(&queue, PM4(0x15, 5), GROUPS, 1, 1, 5);
	return queue;
}

static void await_all_groups(_Atomic uint32_t *data)
{
	for (int group = 0; group < GROUPS; group++)
		await(data[group * PAGE / 4]);
}

static void require_silence(_Atomic uint32_t *data)
{
	memset(data, 0, GROUPS * PAGE);
	usleep(20000);
	for (int group = 0; group < GROUPS; group++)
		ck_assert_uint_eq(data[group * PAGE / 4], 0);
}

static void require_counts(const struct raw_queue *queue, _Atomic uint32_t *data)
{
	ck_assert_uint_eq(raw_read_pointer(queue), queue->written);
	ck_assert_uint_eq(data[0], 1000 * GROUPS * 64);
	for (int lane = 0; lane < 64; lane++)
		ck_assert_int_eq((int32_t)data[1 + lane], -1000 * GROUPS);
}

static size_t threads(void)
{
	glob_t tasks;
	size_t count;

	ck_assert_int_eq(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
	count = tasks.gl_pathc;
	globfree(&tasks);
	return count;
}

START_TEST(atomics_are_atomic_across_threads)
{
	_Atomic uint32_t *data = raw_writable(PAGE);
	size_t before = threads();
	struct raw_queue queue = launch(COUNTING, data);

	await(raw_read_pointer(&queue) == queue.written);
	require_counts(&queue, data);
	ck_assert_uint_gt(threads(), before + 1);
}
END_TEST

START_TEST(a_kernel_gets_past_an_endless_one_and_a_busy_program)
{
	_Atomic uint32_t *endless = raw_writable(GROUPS * PAGE), *data = raw_writable(PAGE);
	struct raw_queue queue;

	launch(ENDLESS, endless);
	await_all_groups(endless);
	for (queue = launch(COUNTING, data); raw_read_pointer(&queue) != queue.written;)
		munmap(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), PAGE);
	require_counts(&queue, data);
}
END_TEST

START_TEST(a_queue_that_is_stopped_writes_no_more)
{
	_Atomic uint32_t *data = raw_writable(GROUPS * PAGE);
	struct raw_queue queue = launch(ENDLESS, data);
	struct kfd_ioctl_update_queue_args update = {
		.ring_base_address = queue.args.ring_base_address,
		.ring_size = queue.args.ring_size,
		.queue_id = queue.args.queue_id,
	};

	await_all_groups(data);
	assert_done(KFD(UPDATE_QUEUE, &update));
	require_silence(data);
	update.queue_percentage = 100;
	assert_done(KFD(UPDATE_QUEUE, &update));
	await_all_groups(data);
	assert_done(KFD_WITH(DESTROY_QUEUE, destroy_queue, .queue_id = queue.args.queue_id));
	require_silence(data);
}
END_TEST

static void require_fault(uint32_t event, uint64_t address)
{
	ck_assert_uint_lt(raw_wait(event).memory_exception_data.va - address, GROUPS * PAGE);
}

START_TEST(a_buffer_that_is_freed_under_a_kernel_is_a_fault)
{
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	raw_buffer buffer =
		raw_alloc(0, GPU_ADDRESS, GROUPS * PAGE, MEMORY(GTT) | MEMORY(WRITABLE));
	_Atomic uint32_t *view = raw_view(&buffer);

	capture_stderr();
	assert_done(raw_map(buffer.handle, 0));
	launch(ENDLESS, (void *)GPU_ADDRESS);
	await_all_groups(view);
	assert_done(raw_unmap(buffer.handle, 0));
	require_silence(view);
	munmap(view, GROUPS * PAGE);
	assert_done(raw_free(buffer.handle));
	require_fault(event, GPU_ADDRESS);
}
END_TEST

START_TEST(so_are_pages_that_the_program_takes_away)
{
	const int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
	const size_t size = GROUPS * PAGE;
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	char *pages = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, anonymous, -1, 0);

	capture_stderr();
	assert_done(raw_map(
		raw_alloc(0, (uintptr_t)pages, size, MEMORY(USERPTR) | MEMORY(WRITABLE)).handle,
		0));
	launch(ENDLESS, pages);
	await_all_groups((void *)pages);
	if (_i == 0)
		assert_done(munmap(pages, size));
	else if (_i == 1)
		assert_done(mprotect(pages, size, PROT_READ));
	else if (_i == 2)
		assert_done(OR_ERRNO(mmap(pages, size, PROT_NONE, anonymous | MAP_FIXED, -1, 0)));
	else
		assert_done(OR_ERRNO(
			mremap(pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, pages + size)));
	require_fault(event, (uintptr_t)pages);
}
END_TEST

#ifndef __SANITIZE_THREAD__
static void fail_the_test(int signal)
{
	_exit(1);
}

/* As when free() unmaps them. One way raises SIGSEGV and the other SIGBUS. */
START_TEST(so_are_pages_that_go_unseen)
{
	const size_t size = GROUPS * PAGE;
	uint32_t event = raw_event(KFD_IOC_EVENT_MEMORY);
	int segment = shmget(IPC_PRIVATE, size, 0600), file = memfd_create("pages", 0);
	char *pages;

	assert_done(ftruncate(file, size));
	pages = _i % 2 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
		       : shmat(segment, NULL, 0);
	assert_done(shmctl(segment, IPC_RMID, NULL));
	capture_stderr();

	raw_buffer buffer = { .va_addr = GPU_ADDRESS,
			      .size = size,
			      .mmap_offset = (uintptr_t)pages,
			      .gpu_id = raw.gpu_ids[0],
			      .flags = MEMORY(USERPTR) | MEMORY(WRITABLE) };

	assert_done(KFD(ALLOC_MEMORY_OF_GPU, &buffer));
	assert_done(raw_map(buffer.handle, 0));
	launch(ENDLESS, (void *)GPU_ADDRESS);
	await_all_groups((void *)pages);
	if (_i / 2) {
		signal(SIGSEGV, fail_the_test);
		signal(SIGBUS, fail_the_test);
		memset(pages, 0, size);
		usleep(20000);
		await_all_groups((void *)pages);
	}
	assert_done(_i % 2 ? ftruncate(file, 0) : shmdt(pages));
	require_fault(event, GPU_ADDRESS);
}
END_TEST
#endif

Suite *test_suite(void)
{
	Suite *suite = suite_create("threads");
	TCase *tcase = add_case(suite, "gfx90a");

	tcase_add_checked_fixture(tcase, set_up, NULL);
	tcase_add_test(tcase, atomics_are_atomic_across_threads);
	tcase_add_test(tcase, a_kernel_gets_past_an_endless_one_and_a_busy_program);
	tcase_add_test(tcase, a_queue_that_is_stopped_writes_no_more);
	tcase_add_test(tcase, a_buffer_that_is_freed_under_a_kernel_is_a_fault);
	tcase_add_loop_test(tcase, so_are_pages_that_the_program_takes_away, 0, 4);
#ifndef __SANITIZE_THREAD__
	tcase_add_loop_test(tcase, so_are_pages_that_go_unseen, 0, 4);
#endif
	return suite;
}
