// SPDX-License-Identifier: MIT
/* The devices that the library opens, and what libdrm and forked children make of them. */
#include <amdgpu.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include "support/edit.h"

#define FILES	       12
#define GC_11_5_FAMILY 150

static void assert_gpus_work(unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		void *vram = allocate(gpu_node(i), PAGE, FLAGS(.NonPaged = 1, .HostAccess = 1));
		char text[3];

		assert_ok(hsaKmtMapMemoryToGPU(vram, PAGE, NULL));
		memcpy(vram, "ok", sizeof(text));
		ck_assert(sim_gpu_read(gpu_id(i), (uintptr_t)vram, text, sizeof(text)));
		ck_assert_str_eq(text, "ok");
		ck_assert_uint_ne(node_properties(gpu_node(i)).FamilyID, 0);
		ck_assert_uint_ne(node_properties(gpu_node(i)).WallClockKHz, 0);
	}
}

static bool libdrm_can_keep_devices_apart(void)
{
	return dlsym(RTLD_DEFAULT, "amdgpu_device_initialize2");
}

/* Files that take the numbers of the inherited descriptors. NULL leaves those closed. */
static const char *const replacements[] = { "/dev/null", "/dev/kfd", "/dev/dri/renderD129", NULL };
static const char *replacement;

static void replace_descriptors_then_open(void)
{
	int library_fds[FILES], count = 0;

	/* Check and the simulator have descriptors too, so those of devices are picked out. */
	for (int fd = 3; fd < 64; fd++) {
		struct stat file;

		if (!fstat(fd, &file) && S_ISCHR(file.st_mode) && count < FILES)
			library_fds[count++] = fd;
	}
	ck_assert_int_ge(count, 3);

	for (int i = 0; i < count; i++) {
		int fd = replacement ? open(replacement, O_RDWR) : -1;

		close(library_fds[i]);
		if (!replacement)
			continue;
		/* The lack of FD_CLOEXEC tells it from any that the library opens in its place. */
		ck_assert_int_eq(dup2(fd, library_fds[i]), library_fds[i]);
		close(fd);
	}

	ck_assert_uint_eq(open_and_acquire(), 3);
	assert_gpus_work(2);
	for (int i = 0; replacement && i < count; i++)
		ck_assert_int_eq(fcntl(library_fds[i], F_GETFD), 0);
	if (!replacement || libdrm_can_keep_devices_apart())
		assert_ok(hsaKmtGetAMDGPUDeviceHandle(2, &(HsaAMDGPUDeviceHandle){ NULL }));
}

START_TEST(a_child_keeps_the_files_that_it_opened)
{
	replacement = replacements[_i];
	start("gfx90a-x2", "1.17");
	run_in_child(replace_descriptors_then_open);
}
END_TEST

static size_t parents_descriptors;

static void open_without_more_descriptors(void)
{
	open_and_acquire();
	ck_assert_uint_eq(sim_live_objects().descriptors, parents_descriptors);
}

START_TEST(a_child_closes_those_that_it_inherited)
{
	use_machine("gfx90a-x2", "1.17");
	/* Then the render nodes are not libdrm's to close. */
	if (_i)
		sim_fail(SIM_DRM_IOCTL, SIM_ANY, SIM_ALWAYS, ENODEV);
	open_and_acquire();
	parents_descriptors = sim_live_objects().descriptors;
	run_in_child(open_without_more_descriptors);
}
END_TEST

static void mask_card(unsigned int render_minor)
{
	glob_t cards;

	ck_assert_int_eq(glob(host_path(PATH("sys/dev/char/226:%u/device/drm/card*", render_minor)),
			      0, NULL, &cards),
			 0);
	machine_remove(cards.gl_pathv[0]);
	globfree(&cards);
}

enum masking {
	FIRST_MASKED = 1,
	SECOND_MASKED = 2,
	SECOND_OPENED_EARLIER = 4,
};

START_TEST(gpus_work_though_their_cards_are_masked)
{
	HsaAMDGPUDeviceHandle handles[2] = { NULL, NULL };
	amdgpu_device_handle earlier;
	const char *messages;
	uint32_t major, minor;

	edit_machine("gfx90a-x2", "1.17");
	if (_i & FIRST_MASKED)
		mask_card(128);
	if (_i & SECOND_MASKED)
		mask_card(129);
	if (_i & SECOND_OPENED_EARLIER)
		ck_assert(!amdgpu_device_initialize(open("/dev/dri/renderD129", O_RDWR), &major,
						    &minor, &earlier));

	ck_assert_uint_eq(open_and_listen(&messages), 3);
	ck_assert_str_eq(messages, "");
	assert_gpus_work(2);
	hsaKmtGetAMDGPUDeviceHandle(1, &handles[0]);
	hsaKmtGetAMDGPUDeviceHandle(2, &handles[1]);
	ck_assert_ptr_ne(handles[0], handles[1]);
	if (libdrm_can_keep_devices_apart())
		ck_assert(handles[0] && handles[1]);
}
END_TEST

START_TEST(a_gpu_that_libdrm_refuses_is_still_described)
{
	HsaNodeProperties gpu;

	use_machine("gfx1151", "1.17");
	sim_fail(SIM_DRM_IOCTL, DRM_IOCTL_VERSION, SIM_ALWAYS, ENODEV);
	open_and_acquire();
	gpu = node_properties(1);
	ck_assert_uint_eq(gpu.Integrated, 1);
	ck_assert_uint_eq(gpu.FamilyID, GC_11_5_FAMILY);
	ck_assert_uint_ne(gpu.WallClockKHz, 0);
}
END_TEST

static const char *const devices[] = { "/dev/kfd", "/dev/dri/renderD128", "/dev/dri/renderD129" };
static const char *device;
static unsigned int *opens_before;

static void count_opens_before(void)
{
	size_t count;

	sim_trace_start();
	open_and_acquire();
	sim_trace_stop(&count);
	while (strcmp(sim_trace_find(SIM_OPEN, SIM_ANY, *opens_before + 1)->path, device) != 0)
		++*opens_before;
}

START_TEST(an_interrupted_open_of_a_device_is_retried)
{
	use_machine("gfx90a-x2", "1.17");
	opens_before = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	device = devices[_i];
	run_in_child(count_opens_before);

	sim_fail(SIM_OPEN, SIM_ANY, *opens_before + 1, EINTR);
	ck_assert_uint_eq(open_and_acquire(), 3);
	ck_assert_uint_eq(sim_failures_fired(), 1);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("descriptors");
	TCase *tcase = add_case(suite, "descriptors");

	add_table_test(tcase, a_child_keeps_the_files_that_it_opened, replacements);
	tcase_add_loop_test(tcase, a_child_closes_those_that_it_inherited, 0, 2);
	tcase_add_loop_test(tcase, gpus_work_though_their_cards_are_masked, 1, 8);
	tcase_add_test(tcase, a_gpu_that_libdrm_refuses_is_still_described);
	add_table_test(tcase, an_interrupted_open_of_a_device_is_retried, devices);
	return suite;
}
