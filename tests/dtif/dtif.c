// SPDX-License-Identifier: MIT
/* libdtif.so, used as ROCr 7 uses it. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/work.h"

static HSAKMT_STATUS (*dtif_open)(void), (*dtif_close)(void);
static void *library;

static void load(void)
{
	void *(*create)(const char *);

	use_machine("gfx90a-x2", "1.17");
	library = dlopen(LIBRARY, RTLD_LAZY);
	ck_assert_msg(library, "%s", dlerror());
	create = dlsym(library, "DtifCreate");
	dtif_open = dlsym(library, "hsaKmtOpenKFD");
	dtif_close = dlsym(library, "hsaKmtCloseKFD");
	ck_assert_ptr_nonnull(create("HSA"));
}

static size_t event_count(void)
{
	return sim_list_events(NULL, 0);
}

START_TEST(it_leads_to_the_library_and_to_libdrm)
{
	load();
	ck_assert_ptr_eq(dlsym(library, "hsaKmtAllocMemory"), hsaKmtAllocMemory);
	ck_assert_ptr_eq(dlsym(library, "hsaKmtQueueRingDoorbell"), hsaKmtQueueRingDoorbell);
	ck_assert_ptr_nonnull(dlsym(library, "DtifDestroy"));
	ck_assert_ptr_nonnull(dlsym(library, "amdgpu_bo_va_op"));
	ck_assert_ptr_nonnull(dlsym(library, "drmCommandWriteRead"));
}
END_TEST

START_TEST(rocr_can_start_again_and_beside_another_client)
{
	size_t idle;

	load();
	open_and_acquire();
	idle = event_count();
	for (int round = 0; round < 3; round++) {
		assert_ok(dtif_open());
		assert_ok(dtif_open());
		assert_ok(dtif_close());
		ck_assert_uint_eq(event_count(), idle + 3);
		assert_ok(dtif_close());
		ck_assert_uint_eq(event_count(), idle);
	}
	assert_ok(hsaKmtCloseKFD());
	assert_status(hsaKmtCloseKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
}
END_TEST

START_TEST(a_failed_open_leaves_the_library_closed)
{
	load();
	sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_EVENT, _i, ENOMEM);
	ck_assert_int_ne(dtif_open(), HSAKMT_STATUS_SUCCESS);
	assert_status(hsaKmtCloseKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	assert_ok(dtif_open());
	assert_ok(dtif_close());
}
END_TEST

static void close_parents(void)
{
	assert_ok(dtif_close());
}

START_TEST(a_child_does_not_wait_for_its_parents_thread)
{
	load();
	assert_ok(dtif_open());
	run_in_child(close_parents);
	assert_ok(dtif_close());
}
END_TEST

static void raise_fault(void)
{
	sim_raise_memory_fault(&(struct kfd_hsa_memory_exception_data){
		.gpu_id = gpu_id(1), .va = 0x12345000, .failure.ReadOnly = 1 });
}

static void raise_reset(void)
{
	sim_raise_reset(gpu_id(0), KFD_HW_EXCEPTION_GPU_HANG);
}

static const struct {
	void (*raise)(void);
	const char *message;
} disasters[] = {
	{ raise_fault,
	  "Memory access fault by GPU node-2 on address 0x12345000: a write to read-only" },
	{ raise_reset, "HW Exception by GPU node-1: it was reset after a hang" },
};

START_TEST(a_gpu_disaster_ends_the_program)
{
	HsaSystemProperties system;
	int status;
	pid_t child;

	load();
	capture_stderr();
	child = fork();
	if (!child) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		assert_ok(dtif_open());
		assert_ok(hsaKmtAcquireSystemProperties(&system));
		disasters[_i].raise();
		sleep(20);
		_exit(0);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), disasters[_i].message));
	ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("dtif");
	TCase *tcase = add_case(suite, "dtif");

	tcase_add_test(tcase, it_leads_to_the_library_and_to_libdrm);
	tcase_add_test(tcase, rocr_can_start_again_and_beside_another_client);
	tcase_add_loop_test(tcase, a_failed_open_leaves_the_library_closed, 1, 4);
	tcase_add_test(tcase, a_child_does_not_wait_for_its_parents_thread);
	add_table_test(tcase, a_gpu_disaster_ends_the_program, disasters);
	return suite;
}
