// SPDX-License-Identifier: MIT
/* How the simulator dispatches ioctls and keeps a process. The real driver runs the first cases. */
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/raw_driver.h"

#define NO_SUCH_GPU 4242

static void open_without_gpu(void)
{
	raw_open("cpu", "1.17");
}

static int get_version(unsigned long request, uint32_t words[4])
{
	memset(words, 0xff, 4 * sizeof(*words));
	return raw_ioctl(raw.kfd, request, words);
}

START_TEST(only_the_number_selects_an_ioctl)
{
	uint32_t words[4];

	assert_done(get_version(_IOC(_IOC_NONE, 'x', 1, 8), words));
	ck_assert_uint_eq(words[0], 1);
	ck_assert_uint_ge(words[1], 11);
}
END_TEST

START_TEST(the_encoded_size_decides_how_much_is_copied)
{
	uint32_t words[4];

	assert_done(get_version(_IOC(_IOC_READ, 'K', 1, 4), words));
	ck_assert_uint_eq(words[0], 1);
	ck_assert_uint_eq(words[1], UINT32_MAX);

	assert_done(get_version(_IOC(_IOC_READ, 'K', 1, 12), words));
	ck_assert_uint_eq(words[2], 0);
	ck_assert_uint_eq(words[3], UINT32_MAX);
}
END_TEST

static const unsigned int unknown_numbers[] = { 0x00, 0x40, 0x80, 0x81, 0x84, 0x85, 0xff };

START_TEST(unknown_ioctls_are_refused)
{
	uint64_t args[8] = { 0 };

	assert_error(raw_ioctl(raw.kfd, _IOWR('K', unknown_numbers[_i], uint64_t[8]), args),
		     ENOTTY);
}
END_TEST

START_TEST(bad_pointers_fault)
{
	char *pages = user_pages(2 * PAGE);

	mprotect(pages + PAGE, PAGE, PROT_NONE);
	assert_error(KFD(GET_VERSION, NULL), EFAULT);
	assert_error(KFD(FREE_MEMORY_OF_GPU, pages + PAGE - 4), EFAULT);
	assert_error(
		KFD_WITH(MAP_MEMORY_TO_GPU, map_memory_to_gpu, 0, (uintptr_t)pages + PAGE, 1, 0),
		EFAULT);

	/* Only an ioctl with results needs to write. */
	mprotect(pages, PAGE, PROT_READ);
	assert_error(KFD(GET_VERSION, pages), EFAULT);
	assert_error(KFD(FREE_MEMORY_OF_GPU, pages), EINVAL);
}
END_TEST

static const unsigned long need_a_gpu[] = {
	AMDKFD_IOC_ACQUIRE_VM,
	AMDKFD_IOC_SET_MEMORY_POLICY,
	AMDKFD_IOC_SET_TRAP_HANDLER,
	AMDKFD_IOC_SET_SCRATCH_BACKING_VA,
	AMDKFD_IOC_AVAILABLE_MEMORY,
	AMDKFD_IOC_ALLOC_MEMORY_OF_GPU,
	AMDKFD_IOC_FREE_MEMORY_OF_GPU,
	AMDKFD_IOC_MAP_MEMORY_TO_GPU,
	AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU,
	AMDKFD_IOC_GET_DMABUF_INFO,
	AMDKFD_IOC_IMPORT_DMABUF,
};

START_TEST(an_unknown_gpu_is_invalid)
{
	uint64_t args[8] = { 0 };

	assert_error(raw_ioctl(raw.kfd, need_a_gpu[_i], args), EINVAL);
}
END_TEST

START_TEST(apertures_are_limited_by_the_number_of_nodes)
{
	struct kfd_process_device_apertures list[1];
	struct kfd_ioctl_get_process_apertures_new_args args = { (uintptr_t)list, 1, 0 };

	assert_done(KFD(GET_PROCESS_APERTURES_NEW, &args));
	ck_assert_uint_eq(args.num_of_nodes, 0);
	args.num_of_nodes = 100;
	assert_error(KFD(GET_PROCESS_APERTURES_NEW, &args), EINVAL);
}
END_TEST

START_TEST(a_driver_without_svm_forbids_it)
{
	assert_error(KFD_WITH(SVM, svm, .size = PAGE), EPERM);
	assert_error(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, -1), EPERM);
}
END_TEST

static int map_kfd(uint64_t kind, uint32_t gpu, size_t size)
{
	return OR_ERRNO(
		mmap(NULL, size, PROT_READ, MAP_SHARED, raw.kfd, kind << 62 | (uint64_t)gpu << 46));
}

START_TEST(a_missing_gpu_cannot_be_mapped)
{
	assert_error(map_kfd(0, NO_SUCH_GPU, PAGE), ENODEV);
	assert_error(map_kfd(1, NO_SUCH_GPU, PAGE), ENODEV);
	assert_error(map_kfd(3, NO_SUCH_GPU, 2 * PAGE), ENODEV);
}
END_TEST

static bool child_starts_afresh(void)
{
	uint32_t words[4];
	int inherited = raw.kfd;

	if (get_version(AMDKFD_IOC_GET_VERSION, words) != -EBADF ||
	    map_kfd(3, NO_SUCH_GPU, PAGE) != -EINVAL)
		return false;
	raw.kfd = open("/dev/kfd", O_RDWR);
	return !get_version(AMDKFD_IOC_GET_VERSION, words) &&
	       raw_ioctl(inherited, AMDKFD_IOC_GET_VERSION, words) == -EBADF;
}

START_TEST(a_child_cannot_use_its_parents_descriptor)
{
	pid_t child = _i ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
	uint32_t words[4];
	int status;

	if (!child)
		syscall(SYS_exit_group, !child_starts_afresh());
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
	assert_done(get_version(AMDKFD_IOC_GET_VERSION, words));
}
END_TEST

static const struct {
	const char *driver;
	uint32_t minor;
	int export_error;
	int ipc_error;
} versions[] = {
	{ "1.11", 11, ENOTTY, ENOTTY },
	{ "1.17", 17, EINVAL, ENOTTY },
	{ "dkms", 18, EINVAL, EINVAL },
};

START_TEST(each_driver_has_its_own_ioctls)
{
	uint32_t words[4];

	raw_start("gfx90a", versions[_i].driver);
	assert_done(get_version(AMDKFD_IOC_GET_VERSION, words));
	ck_assert_uint_eq(words[1], versions[_i].minor);
	assert_error(KFD_WITH(EXPORT_DMABUF, export_dmabuf, 0), versions[_i].export_error);
	assert_error(KFD_WITH(IPC_EXPORT_HANDLE, ipc_export_handle, 0), versions[_i].ipc_error);
}
END_TEST

START_TEST(what_is_not_modelled_is_named)
{
	uint64_t args[8] = { 0 };

	raw_start("gfx90a", "1.17");
	capture_stderr();
	assert_error(KFD(CRIU_OP, args), ENOSYS);
	assert_error(raw_ioctl(raw.render_nodes[0], DRM_IOCTL_SYNCOBJ_RESET, args), EINVAL);
	ck_assert_str_eq(captured_stderr(),
			 "hsakmt-sim: ioctl 0x22 of /dev/kfd is not modelled\n"
			 "hsakmt-sim: ioctl 0xc4 of the render node is not modelled\n");
}
END_TEST

static const struct {
	const char *machine;
	const char *driver;
	uint64_t lds, scratch, base, limit;
} apertures[] = {
	{ "gfx90a", "1.17", 1UL << 48, 2UL << 48, 0x10000, (1UL << 47) - 1 },
	{ "gfx90a", "1.11", 1UL << 48, 2UL << 48, 0x4000, (1UL << 47) - 1 },
	{ "fiji", "1.17", 1UL << 61, (1UL << 61) + 4 * GIB, 0x10000, 64 * GIB - 1 },
	{ "kaveri", "1.11", 1UL << 61, (1UL << 61) + 4 * GIB, 0x2001000000000000,
	  0x2001000000000000 + 64 * GIB - 1 },
};

START_TEST(apertures_follow_the_generation)
{
	struct kfd_ioctl_get_process_apertures_args args;
	const struct kfd_process_device_apertures *gpu = args.process_apertures;

	raw_open(apertures[_i].machine, apertures[_i].driver);
	assert_done(KFD(GET_PROCESS_APERTURES, &args));
	ck_assert_uint_eq(args.num_of_nodes, 1);
	ck_assert_uint_eq(gpu->lds_base, apertures[_i].lds);
	ck_assert_uint_eq(gpu->scratch_base, apertures[_i].scratch);
	ck_assert_uint_eq(gpu->gpuvm_base, apertures[_i].base);
	ck_assert_uint_eq(gpu->gpuvm_limit, apertures[_i].limit);
}
END_TEST

static int acquire(int fd, unsigned int gpu)
{
	return KFD_WITH(ACQUIRE_VM, acquire_vm, fd, raw.gpu_ids[gpu]);
}

START_TEST(nothing_works_before_the_address_space_is_acquired)
{
	raw_open("gfx90a", "1.17");

	uint32_t gpu = raw.gpu_ids[0];

	assert_error(raw_try_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT)), ENODEV);
	assert_error(raw_map((uint64_t)gpu << 32, 0), ENODEV);
	assert_error(KFD_WITH(IMPORT_DMABUF, import_dmabuf, .gpu_id = gpu), ENODEV);
	assert_error(KFD_WITH(SET_SCRATCH_BACKING_VA, set_scratch_backing_va, .gpu_id = gpu),
		     ENODEV);
	assert_error(KFD_WITH(SET_MEMORY_POLICY, set_memory_policy, .gpu_id = gpu), ESRCH);
	assert_error(KFD_WITH(SET_TRAP_HANDLER, set_trap_handler, .gpu_id = gpu), ESRCH);
}
END_TEST

START_TEST(one_open_file_is_bound_for_life)
{
	raw_open("gfx90a-x2", "1.17");

	int node = raw.render_nodes[0];

	assert_error(acquire(-1, 0), EINVAL);
	assert_error(acquire(raw.kfd, 0), EINVAL);
	assert_done(acquire(node, 0));
	assert_done(acquire(node, 0));
	assert_done(acquire(dup(node), 0));
	assert_done(acquire(fcntl(node, F_DUPFD_CLOEXEC, 100), 0));
	assert_error(acquire(node, 1), EINVAL);

	raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT));

	close(raw.kfd);
	close(node);
	raw_open(NULL, NULL);
	assert_error(acquire(raw.render_nodes[0], 0), EBUSY);
	assert_done(raw_free(buffer.handle));
}
END_TEST

static void acquire_in_child(void)
{
	int inherited = raw.render_nodes[0];

	raw_open(NULL, NULL);
	ck_assert_uint_eq(sim_live_objects().buffers, 0);
	assert_error(acquire(inherited, 0), EINVAL);
	assert_done(acquire(raw.render_nodes[0], 0));

	raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT));
	uint32_t *view = raw_view(&buffer);

	ck_assert_uint_eq(*view, 0);
	*view = 2;
}

START_TEST(a_child_has_its_own_address_space_and_pages)
{
	raw_start("gfx90a", "1.17");

	raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT));
	uint32_t *view = raw_view(&buffer);

	*view = 1;
	run_in_child(acquire_in_child);
	ck_assert_uint_eq(*view, 1);
	buffer = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT));
	ck_assert_uint_eq(*(uint32_t *)raw_view(&buffer), 0);
}
END_TEST

static int set_policy(uint64_t base, uint64_t size, uint32_t policy)
{
	return KFD_WITH(SET_MEMORY_POLICY, set_memory_policy, base, size, raw.gpu_ids[0], policy, 0,
			0);
}

START_TEST(old_gpus_check_the_alternate_aperture)
{
	struct sim_gpu_state state;

	raw_start(_i ? "gfx90a" : "fiji", "1.17");
	assert_error(set_policy(0, 0, 2), EINVAL);
	assert_error(set_policy(PAGE, MIB, 0), _i ? 0 : EINVAL);
	assert_error(set_policy(MIB, PAGE, 0), _i ? 0 : EINVAL);
	assert_done(set_policy(PAGE, 0, 0));
	assert_done(set_policy(MIB, 64 * KIB, 1));
	ck_assert(sim_gpu_state(0, &state));
	ck_assert_uint_eq(state.alternate_size, 64 * KIB);
	ck_assert_uint_eq(state.default_policy, 1);
}
END_TEST

static const struct {
	const char *machine;
	int at_first;
	int error;
} xnack[] = {
	{ "gfx90a", 0, 0 },
	{ "gfx900", 0, EPERM },
	{ "gfx1100", 0, EPERM },
	{ "raven", 1, 0 },
};

START_TEST(xnack_needs_gpus_that_can_retry)
{
	struct kfd_ioctl_set_xnack_mode_args query = { -1 };

	raw_start(xnack[_i].machine, "1.17");
	assert_done(KFD(SET_XNACK_MODE, &query));
	ck_assert_int_eq(query.xnack_enabled, xnack[_i].at_first);
	assert_done(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, 0));
	assert_error(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, 1), xnack[_i].error);
}
END_TEST

START_TEST(doorbells_and_registers_have_exact_sizes)
{
	raw_start("gfx90a", "1.17");
	assert_error(map_kfd(3, raw.gpu_ids[0], PAGE), EINVAL);
	assert_done(map_kfd(3, raw.gpu_ids[0], 2 * PAGE));
	assert_error(map_kfd(0, raw.gpu_ids[0], 2 * PAGE), EINVAL);
	assert_done(map_kfd(0, raw.gpu_ids[0], PAGE));
	assert_error(map_kfd(1, raw.gpu_ids[0], PAGE), EINVAL);
}
END_TEST

static void *doorbells;

static void expect_no_doorbells(void)
{
	ck_assert(!is_cpu_mapped(doorbells));
}

START_TEST(doorbells_are_not_inherited)
{
	raw_start("gfx90a", "1.17");
	doorbells = mmap(NULL, 2 * PAGE, PROT_READ, MAP_SHARED, raw.kfd,
			 3UL << 62 | (uint64_t)raw.gpu_ids[0] << 46);
	ck_assert_uint_eq(*(uint64_t *)doorbells, UINT64_MAX);
	run_in_child(expect_no_doorbells);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_process");
	TCase *tcase = add_case(suite, "without a GPU");

	tcase_set_tags(tcase, "driver");
	tcase_add_checked_fixture(tcase, open_without_gpu, NULL);
	tcase_add_test(tcase, only_the_number_selects_an_ioctl);
	tcase_add_test(tcase, the_encoded_size_decides_how_much_is_copied);
	add_table_test(tcase, unknown_ioctls_are_refused, unknown_numbers);
	tcase_add_test(tcase, bad_pointers_fault);
	add_table_test(tcase, an_unknown_gpu_is_invalid, need_a_gpu);
	tcase_add_test(tcase, apertures_are_limited_by_the_number_of_nodes);
	tcase_add_test(tcase, a_driver_without_svm_forbids_it);
	tcase_add_test(tcase, a_missing_gpu_cannot_be_mapped);
	tcase_add_loop_test(tcase, a_child_cannot_use_its_parents_descriptor, 0, 2);

	tcase = add_case(suite, "with GPUs");
	add_table_test(tcase, each_driver_has_its_own_ioctls, versions);
	tcase_add_test(tcase, what_is_not_modelled_is_named);
	add_table_test(tcase, apertures_follow_the_generation, apertures);
	tcase_add_test(tcase, nothing_works_before_the_address_space_is_acquired);
	tcase_add_test(tcase, one_open_file_is_bound_for_life);
	tcase_add_test(tcase, a_child_has_its_own_address_space_and_pages);
	tcase_add_loop_test(tcase, old_gpus_check_the_alternate_aperture, 0, 2);
	add_table_test(tcase, xnack_needs_gpus_that_can_retry, xnack);
	tcase_add_test(tcase, doorbells_and_registers_have_exact_sizes);
	tcase_add_test(tcase, doorbells_are_not_inherited);
	return suite;
}
