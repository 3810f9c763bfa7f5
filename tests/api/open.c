// SPDX-License-Identifier: MIT
/* Opening, closing and forking. */
#include <amdgpu.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/memory.h"

#define assert_not_open(call) assert_status(call, KERNEL_IO_CHANNEL_NOT_OPENED)

static HsaVersionInfo version;
static HsaSystemProperties properties;

START_TEST(opens_are_counted)
{
	use_machine("cpu", "1.17");
	assert_not_open(hsaKmtGetVersion(&version));
	assert_not_open(hsaKmtCloseKFD());
	assert_ok(hsaKmtReleaseSystemProperties());

	assert_ok(hsaKmtOpenKFD());
	assert_status(hsaKmtOpenKFD(), KERNEL_ALREADY_OPENED);
	assert_ok(hsaKmtCloseKFD());
	assert_ok(hsaKmtGetVersion(&version));
	ck_assert_uint_eq(version.KernelInterfaceMajorVersion, 1);
	ck_assert_uint_ge(version.KernelInterfaceMinorVersion, 11);
	assert_ok(hsaKmtCloseKFD());
	assert_not_open(hsaKmtGetVersion(&version));
	assert_not_open(hsaKmtCloseKFD());
}
END_TEST

START_TEST(memory_needs_no_acquire)
{
	use_machine(_i ? "gfx90a" : "cpu", "1.17");
	assert_ok(hsaKmtOpenKFD());
	ck_assert(!is_known(&version));
	ck_assert(is_known(allocate(0, PAGE, PINNED)));
}
END_TEST

static void *parents_memory;

static void start_afresh(void)
{
	assert_not_open(hsaKmtGetVersion(&version));
	assert_not_open(hsaKmtFreeMemory(parents_memory, PAGE));
	open_and_acquire();
	ck_assert(!is_known(parents_memory));
	assert_ok(hsaKmtMapMemoryToGPU(allocate(0, PAGE, PINNED), PAGE, NULL));
}

static void tidy_up_then_start_afresh(void)
{
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtCloseKFD());
	start_afresh();
	parents_memory = allocate(0, PAGE, PINNED);
	run_in_child(start_afresh);
}

START_TEST(child_starts_afresh)
{
	setenv("HSA_RESERVE_SVM", _i == 2 ? "1" : "0", 1);
	start(_i ? "gfx90a" : "cpu", "1.17");
	parents_memory = allocate(0, PAGE, PINNED);
	run_in_child(start_afresh);
	run_in_child(tidy_up_then_start_afresh);
	assert_ok(hsaKmtFreeMemory(parents_memory, PAGE));
}
END_TEST

START_TEST(raw_clone_is_noticed)
{
	HsaClockCounters counters;
	pid_t child;
	int status;

	start("cpu", "1.17");
	child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
	if (!child) {
		if (_i) {
			assert_status(hsaKmtGetClockCounters(0, &counters), ERROR);
			assert_not_open(hsaKmtGetVersion(&version));
		}
		open_and_acquire();
		assert_ok(hsaKmtGetClockCounters(0, &counters));
		_exit(0);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}
END_TEST

static void reuse_the_parents_addresses(void)
{
	char *page = mmap(parents_memory, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	ck_assert_ptr_eq(page, parents_memory);
	*page = 1;
	assert_ok(hsaKmtReleaseSystemProperties());
	open_and_acquire();
	allocate(0, PAGE, PAGED);
	assert_ok(hsaKmtReleaseSystemProperties());
	ck_assert_int_eq(*page, 1);
}

START_TEST(child_keeps_what_it_maps_over_the_mmio_page)
{
	struct sim_buffer mmio;

	setenv("HSA_RESERVE_SVM", _i ? "1" : "0", 1);
	start("gfx90a", "1.17");
	ck_assert_uint_eq(sim_list_buffers(&mmio, 1), 1);
	parents_memory = (void *)mmio.address;
	run_in_child(reuse_the_parents_addresses);
}
END_TEST

START_TEST(close_keeps_memory_and_descriptors)
{
	size_t descriptors;
	void *memory;

	start("gfx90a", "1.17");
	memory = allocate(1, PAGE, VRAM);
	descriptors = sim_live_objects().descriptors;
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtCloseKFD());
	ck_assert_uint_eq(sim_live_objects().descriptors, descriptors);

	open_and_acquire();
	ck_assert_uint_eq(sim_live_objects().descriptors, descriptors);
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
}
END_TEST

START_TEST(reopening_leaves_svm_off_where_unsupported)
{
	void *pages = user_pages(PAGE);

	start("fiji", "1.17");
	assert_ok(hsaKmtCloseKFD());
	assert_ok(hsaKmtOpenKFD());
	assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	ck_assert(is_known(pages));
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, AMDKFD_IOC_SVM), 0);
}
END_TEST

START_TEST(libdrm_device_is_shared)
{
	const struct kfd_ioctl_acquire_vm_args *args;
	amdgpu_device_handle earlier;
	HsaAMDGPUDeviceHandle ours;
	uint32_t major, minor;
	size_t count;

	use_machine("gfx90a", "1.17");
	ck_assert_int_eq(amdgpu_device_initialize(open("/dev/dri/renderD128", O_RDWR), &major,
						  &minor, &earlier),
			 0);
	sim_trace_start();
	open_and_acquire();
	sim_trace_stop(&count);

	args = (const void *)sim_trace_find(SIM_IOCTL, AMDKFD_IOC_ACQUIRE_VM, 1)->in;
	ck_assert_int_eq(args->drm_fd, amdgpu_device_get_fd(earlier));
	assert_ok(hsaKmtGetAMDGPUDeviceHandle(1, &ours));
	ck_assert_ptr_eq(ours, earlier);
}
END_TEST

static const struct {
	int error;
	const char *level, *message;
} denials[] = {
	{ EACCES, "", "hsakmt: cannot open /dev/kfd: Permission denied. To mend it: " },
	{ EPERM, "", "hsakmt: cannot open /dev/kfd: Operation not permitted. To mend it: " },
	{ EIO, "", "hsakmt: cannot open /dev/kfd: " },
	{ EACCES, "0", NULL },
	{ ENOENT, "", NULL },
	{ ENOENT, "6", "hsakmt: there is no /dev/kfd" },
};

START_TEST(denial_is_explained_once_and_can_be_mended)
{
	const char *said, *expected = denials[_i].message;

	setenv("HSAKMT_DEBUG_LEVEL", denials[_i].level, 1);
	use_machine("gfx90a", "1.17");
	sim_deny_open("/dev/kfd", denials[_i].error);
	capture_stderr();
	assert_not_open(hsaKmtOpenKFD());
	assert_not_open(hsaKmtOpenKFD());
	said = captured_stderr();
	if (expected) {
		ck_assert_msg(!strncmp(said, expected, strlen(expected)), "%s", said);
		ck_assert_str_eq(strchr(said, '\n'), "\n");
	} else {
		ck_assert_str_eq(said, "");
	}

	sim_deny_open("/dev/kfd", 0);
	open_and_acquire();
}
END_TEST

START_TEST(endless_eagain_does_not_hang)
{
	void *memory;

	start("gfx90a", "1.17");
	sim_fail(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, SIM_ALWAYS, EAGAIN);
	assert_status(hsaKmtAllocMemory(0, PAGE, PAGED, &memory), ERROR);
}
END_TEST

START_TEST(level_seven_traces_calls)
{
	void *memory;

	setenv("HSAKMT_DEBUG_LEVEL", _i ? " Debug\r" : "7", 1);
	capture_stderr();
	start("gfx90a", "1.17");
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "hsakmt: hsaKmtOpenKFD = SUCCESS\n"));
	capture_stderr();
	assert_ok(hsaKmtAllocMemory(1, PAGE, VRAM, &memory));
	assert_status(hsaKmtAcquireSystemProperties(NULL), INVALID_PARAMETER);
	assert_ok(hsaKmtAcquireSystemProperties(&properties));
	ck_assert_str_eq(captured_stderr(),
			 "hsakmt: ioctl ALLOC_MEMORY_OF_GPU = 0\n"
			 "hsakmt: hsaKmtAllocMemory = SUCCESS\n"
			 "hsakmt: hsaKmtAcquireSystemProperties = INVALID_PARAMETER\n"
			 "hsakmt: hsaKmtAcquireSystemProperties = SUCCESS\n");
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("open");
	TCase *driver = add_case(suite, "no GPU"), *tcase = add_case(suite, "GPU");

	tcase_set_tags(driver, "driver");
	tcase_add_test(driver, opens_are_counted);
	tcase_add_loop_test(driver, memory_needs_no_acquire, 0, 1);
	tcase_add_loop_test(driver, child_starts_afresh, 0, 1);
	tcase_add_loop_test(driver, raw_clone_is_noticed, 0, 2);

	tcase_add_loop_test(tcase, memory_needs_no_acquire, 1, 2);
	tcase_add_loop_test(tcase, child_starts_afresh, 1, 3);
	tcase_add_loop_test(tcase, child_keeps_what_it_maps_over_the_mmio_page, 0, 2);
	tcase_add_test(tcase, close_keeps_memory_and_descriptors);
	tcase_add_test(tcase, reopening_leaves_svm_off_where_unsupported);
	tcase_add_test(tcase, libdrm_device_is_shared);
	add_table_test(tcase, denial_is_explained_once_and_can_be_mended, denials);
	tcase_add_test(tcase, endless_eagain_does_not_hang);
	tcase_add_loop_test(tcase, level_seven_traces_calls, 0, 2);
	return suite;
}
