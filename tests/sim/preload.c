// SPDX-License-Identifier: MIT
/* What a program sees of the simulated machine through libc. */
#include <dirent.h>
#include <linux/mempolicy.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>

#include "tree.h"

#include "support/raw_driver.h"

#define TOPOLOGY "/sys/devices/virtual/kfd/kfd/topology"
#define RENDER	 "/dev/dri/renderD129"

static struct tree tree;

static void setup(void)
{
	tree.root = use_machine("gfx90a-x2", "1.17");
}

/* 0 or -errno, for opening and reading. */
static int try_read(int directory, const char *path)
{
	char byte;
	int fd = openat(directory, path, O_RDONLY);
	int err = fd < 0 ? -errno : OR_ERRNO(read(fd, &byte, 1));

	if (fd >= 0)
		close(fd);
	return err;
}

static int try_stdio(const char *path)
{
	FILE *stream = fopen(path, "r");
	int err = !stream || fgetc(stream) == EOF ? -errno : 0;

	if (stream)
		fclose(stream);
	return err;
}

static const char *const spellings[] = {
	"/sys/devices/virtual/kfd/kfd/topology/nodes/1/gpu_id",
	"/sys/class/kfd/kfd/topology/nodes/1/gpu_id",
	"//sys/./class/kfd/kfd/topology/nodes/0/../1//gpu_id",
};

START_TEST(every_spelling_of_a_path_meets_its_denial)
{
	const char *path = spellings[_i];

	assert_done(try_read(AT_FDCWD, path));
	sim_deny_read(TOPOLOGY "/nodes/1/", EIO);
	assert_error(try_read(AT_FDCWD, path), EIO);
	assert_error(try_stdio(path), EIO);
	assert_done(try_stdio(TOPOLOGY "/nodes/2/gpu_id"));

	sim_deny_open(TOPOLOGY "/nodes/1/gpu_id", EACCES);
	assert_error(try_read(AT_FDCWD, path), EACCES);
	assert_error(try_stdio(path), EACCES);
	assert_error(OR_ERRNO(access(path, R_OK)), EACCES);
	assert_done(access(path, F_OK));

	sim_deny_open(path, 0);
	sim_deny_read(TOPOLOGY "/nodes/1", 0);
	assert_done(try_stdio(path));
}
END_TEST

START_TEST(relative_paths_are_followed)
{
	DIR *nodes = opendir(TOPOLOGY "/nodes");
	int node;

	ck_assert_ptr_nonnull(nodes);
	node = dirfd(nodes);
	ck_assert_int_ge(node, 0);
	node = openat(node, "1", O_RDONLY | O_DIRECTORY);
	ck_assert_int_ge(node, 0);
	sim_deny_read(TOPOLOGY "/nodes/1/name", EIO);
	sim_trace_start();
	assert_error(try_read(node, "name"), EIO);
	sim_trace_stop(NULL);
	ck_assert_str_eq(sim_trace_find(SIM_OPEN, SIM_ANY, 1)->path, TOPOLOGY "/nodes/1/name");
	assert_done(try_read(node, "gpu_id"));
	closedir(nodes);
}
END_TEST

START_TEST(the_machines_place_stays_hidden)
{
	char resolved[PATH_MAX];

	ck_assert_str_eq(realpath("/sys/class/kfd/kfd/topology", resolved), TOPOLOGY);
}
END_TEST

START_TEST(device_files_are_character_devices)
{
	struct stat by_name, by_descriptor;
	int fd = open(RENDER, O_RDWR | O_TRUNC);

	ck_assert_int_ge(fd, 0);
	fd = dup(fd);
	ck_assert_int_ge(fd, 0);
	assert_done(stat(RENDER, &by_name));
	assert_done(fstat(fd, &by_descriptor));
	ck_assert(S_ISCHR(by_name.st_mode) && S_ISCHR(by_descriptor.st_mode));
	ck_assert_uint_eq(by_name.st_rdev, makedev(226, 129));
	ck_assert_uint_eq(by_descriptor.st_rdev, by_name.st_rdev);
	ck_assert_uint_eq(sim_live_objects().descriptors, 2);

	ck_assert_int_eq(write(fd, "x", 1), -1);
	assert_done(stat(PATH("%s" RENDER, tree.root), &by_name));
	ck_assert_int_gt(by_name.st_size, 0);

	ck_assert_int_eq(dup2(STDERR_FILENO, fd), fd);
	ck_assert_uint_eq(sim_live_objects().descriptors, 1);
}
END_TEST

START_TEST(a_missing_file_never_falls_back_to_the_hosts)
{
	assert_done(unlink(PATH("%s/proc/cpuinfo", tree.root)));
	assert_error(try_stdio("/proc/cpuinfo"), ENOENT);
}
END_TEST

START_TEST(a_cgroup_hides_a_gpu_everywhere)
{
	if (_i) {
		tree_write(&tree, "denials", "# a capture's\r\n\r\n  HIDE\t129 \r\n");
		sim_use(tree.root, " DKMS\r");
	} else {
		sim_hide_gpu(129);
	}
	assert_error(OR_ERRNO(open(RENDER, O_RDWR)), EPERM);
	assert_error(try_stdio(TOPOLOGY "/nodes/2/gpu_id"), EPERM);
	assert_error(try_stdio(TOPOLOGY "/nodes/2/io_links/0/properties"), EPERM);
	assert_done(try_stdio(TOPOLOGY "/nodes/1/gpu_id"));
	raw_open(NULL, NULL);
	ck_assert_uint_eq(raw.gpu_count, 1);
}
END_TEST

START_TEST(a_gpu_without_a_render_node_keeps_its_apertures)
{
	tree_write(&tree, "denials", "open %d " RENDER "\n", ENOENT);
	sim_use(tree.root, "1.17");
	assert_error(OR_ERRNO(stat(RENDER, &(struct stat){ 0 })), ENOENT);
	raw_open(NULL, NULL);
	ck_assert_uint_eq(raw.gpu_count, 2);
}
END_TEST

START_TEST(a_denial_can_refuse_mappings)
{
	tree_write(&tree, "denials", "mmap %d /dev/kfd\n", EACCES);
	sim_use(tree.root, "1.17");
	raw_open(NULL, NULL);
	assert_error(OR_ERRNO(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, raw.kfd, 0)), EACCES);
}
END_TEST

START_TEST(a_bad_denial_ends_the_program)
{
	tree_write(&tree, "denials", "close 1\n");
	capture_stderr();
	sim_use(tree.root, "1.17");
}
END_TEST

START_TEST(cpus_are_the_machines)
{
	tree_write(&tree, "sys/devices/system/cpu/online", "0,2-3,70-71\n");
	tree_write(&tree, "sys/devices/system/cpu/possible", "0-99\n");
	ck_assert_int_eq(get_nprocs(), 5);
	ck_assert_int_eq(sysconf(_SC_NPROCESSORS_ONLN), 5);
	ck_assert_int_eq(get_nprocs_conf(), 100);
}
END_TEST

static int bind_page(void *page, int mode, unsigned long mask, unsigned long bits)
{
	return OR_ERRNO(syscall(SYS_mbind, page, PAGE, mode, &mask, bits, 0));
}

START_TEST(memory_binds_to_the_machines_nodes)
{
	char *page = user_pages(PAGE);

	tree_write(&tree, "sys/devices/system/node/online", "0,8\n");
	assert_done(bind_page(page, MPOL_BIND, 1 << 8, 10));
	assert_error(bind_page(page, MPOL_BIND, 1 << 8, 9), EINVAL);
	assert_error(bind_page(page, MPOL_PREFERRED, 1 << 1, 10), EINVAL);
	assert_error(bind_page(page, MPOL_DEFAULT, 1, 10), EINVAL);
	assert_error(bind_page(page + 1, MPOL_BIND, 1, 10), EINVAL);
	munmap(page, PAGE);
	assert_error(bind_page(page, MPOL_BIND, 1, 10), EFAULT);
}
END_TEST

static const size_t page_sizes[] = { 16 * KIB, 64 * KIB };

START_TEST(pages_can_be_larger)
{
	size_t size = page_sizes[_i];

	sim_set_page_size(size);
	ck_assert_int_eq(sysconf(_SC_PAGESIZE), size);
	for (int i = 0; i < 8; i++) {
		char *page = user_pages(1);

		ck_assert_uint_eq((uintptr_t)page % size, 0);
		page[size - 1] = 1;
		assert_error(OR_ERRNO(munmap(page + PAGE, PAGE)), EINVAL);
		assert_error(OR_ERRNO(mprotect(page + PAGE, PAGE, PROT_NONE)), EINVAL);
	}

	raw_start(NULL, NULL);
	assert_error(raw_try_alloc(0, 0, size, MEMORY(MMIO_REMAP)), ENOMEM);
	assert_done(raw_try_alloc(0, 0, size, MEMORY(DOORBELL)));
	assert_done(raw_try_alloc(0, 0, PAGE, MEMORY(GTT)));
	ck_assert_uint_eq(sim_live_objects().gtt_bytes, size);
}
END_TEST

static void close_each_from(int lowest)
{
	for (int fd = lowest; fd < 1024; fd++)
		close(fd);
}

static void (*const closers[])(int lowest) = {
	close_each_from,
#ifdef __GLIBC__
	closefrom,
#endif
};

START_TEST(closing_every_descriptor_spares_the_buffers)
{
	raw_start(NULL, NULL);

	raw_buffer buffer = raw_alloc(0, 0, PAGE, MEMORY(GTT));

	ck_assert_int_eq(dup2(raw.kfd, 500), 500);
	closers[_i](500);
	ck_assert_uint_eq(sim_live_objects().descriptors, 3);
	ck_assert_uint_eq(*(uint32_t *)raw_view(&buffer), 0);
}
END_TEST

#define PASSED_KFD    100
#define PASSED_RENDER 101

/* The other half of the next test. */
__attribute__((constructor(101))) static void check_passed_descriptors(void)
{
	uint64_t args[8] = { 0 };

	if (getenv("CHECK_PASSED_DESCRIPTORS"))
		_exit(raw_ioctl(PASSED_KFD, AMDKFD_IOC_GET_VERSION, args) != -EBADF ||
				      raw_ioctl(PASSED_RENDER, DRM_IOCTL_VERSION, args) ||
				      sysconf(_SC_PAGESIZE) != 64 * KIB
			      ? 2
			      : 0);
}

static void start_again(void)
{
	dup2(raw.kfd, PASSED_KFD);
	dup2(raw.render_nodes[0], PASSED_RENDER);
	setenv("CHECK_PASSED_DESCRIPTORS", "1", 1);
	setenv("HSAKMT_SIM_PAGE_SIZE", " 64 KiB\r", 1);
	execl("/proc/self/exe", "sim_preload", NULL);
	_exit(3);
}

START_TEST(the_machine_and_its_devices_survive_exec)
{
	raw_open(NULL, NULL);
	run_in_child(start_again);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_preload");
	TCase *tcase = add_case(suite, "libc");

	tcase_add_checked_fixture(tcase, setup, NULL);
	add_table_test(tcase, every_spelling_of_a_path_meets_its_denial, spellings);
	tcase_add_test(tcase, relative_paths_are_followed);
	tcase_add_test(tcase, the_machines_place_stays_hidden);
	tcase_add_test(tcase, device_files_are_character_devices);
	tcase_add_test(tcase, a_missing_file_never_falls_back_to_the_hosts);
	tcase_add_loop_test(tcase, a_cgroup_hides_a_gpu_everywhere, 0, 2);
	tcase_add_test(tcase, a_gpu_without_a_render_node_keeps_its_apertures);
	tcase_add_test(tcase, a_denial_can_refuse_mappings);
	tcase_add_exit_test(tcase, a_bad_denial_ends_the_program, 125);
	tcase_add_test(tcase, cpus_are_the_machines);
	tcase_add_test(tcase, memory_binds_to_the_machines_nodes);
	add_table_test(tcase, pages_can_be_larger, page_sizes);
	add_table_test(tcase, closing_every_descriptor_spares_the_buffers, closers);
	tcase_add_test(tcase, the_machine_and_its_devices_survive_exec);
	return suite;
}
