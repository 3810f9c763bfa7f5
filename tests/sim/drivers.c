// SPDX-License-Identifier: MIT
/* Where the simulated drivers differ, and what they notice that a real kernel would suffer from. */
#include <amdgpu_drm.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <xf86drm.h>

#include "control_debug.h"
#include "machine.h"
#include "support/raw_queue.h"
#include "tree.h"

static const struct {
	const char *name;
	bool is_7_2;
} drivers[] = { { "1.17", false }, { "1.23", true } };

START_TEST(the_newest_driver_needs_a_visible_gpu)
{
	use_machine("gfx90a", drivers[_i].name);
	sim_hide_gpu(128);
	assert_error(OR_ERRNO(open("/dev/kfd", O_RDWR)), drivers[_i].is_7_2 ? EINVAL : 0);
}
END_TEST

START_TEST(a_metadata_ring_shares_the_mapping_of_an_aql_ring)
{
	const int refusal = drivers[_i].is_7_2 ? EINVAL : 0;

	raw_start("gfx90a", drivers[_i].name);

	struct kfd_ioctl_create_queue_args args = raw_queue_request(KFD_IOC_QUEUE_TYPE_COMPUTE_AQL);

	args.metadata_ring_size = 3 * RING_SIZE;
	assert_error(KFD(CREATE_QUEUE, &args), refusal);
	args.metadata_ring_size = 4 * RING_SIZE;
	assert_error(KFD(CREATE_QUEUE, &args), refusal);
	args.ring_base_address = (uintptr_t)raw_writable(5 * RING_SIZE);
	assert_error(KFD(CREATE_QUEUE, &args), EINVAL - refusal);

	args.metadata_ring_size = 0;
	args.ring_size = 1024;
	assert_error(KFD(CREATE_QUEUE, &args), refusal);
}
END_TEST

START_TEST(a_wait_has_a_limit)
{
	static struct kfd_event_data events[KFD_SIGNAL_EVENT_LIMIT + 1];

	raw_start("gfx90a", drivers[_i].name);
	assert_error(KFD_WITH(WAIT_EVENTS, wait_events, .events_ptr = (uintptr_t)events,
			      .num_events = ARRAY_SIZE(events)),
		     drivers[_i].is_7_2 ? ENOMEM : EINVAL);
}
END_TEST

START_TEST(a_profiler_locks_counters_once)
{
	raw_start("gfx90a", "1.23");

	struct kfd_ioctl_profiler_args args = { .op = KFD_IOC_PROFILER_VERSION };

	assert_done(KFD(PROFILER, &args));
	ck_assert_uint_eq(args.version, 1);
	args = (struct kfd_ioctl_profiler_args){ .pmc = { raw.gpu_ids[0], .lock = 1 } };
	assert_done(KFD(PROFILER, &args));
	assert_error(KFD(PROFILER, &args), EALREADY);
	args.pmc.lock = 0;
	assert_done(KFD(PROFILER, &args));
	assert_error(KFD(PROFILER, &args), EINVAL);
}
END_TEST

START_TEST(mes_cannot_pin_a_userptr)
{
	raw_start("gfx1100", drivers[_i].name);

	struct kfd_ioctl_create_queue_args args = raw_queue_request(KFD_IOC_QUEUE_TYPE_COMPUTE);

	args.write_pointer_address = (uintptr_t)user_pages(PAGE);
	assert_done(
		raw_map(raw_alloc(0, args.write_pointer_address, PAGE, MEMORY(USERPTR)).handle, 0));
	assert_error(KFD(CREATE_QUEUE, &args), EPERM);
}
END_TEST

START_TEST(userptrs_can_be_refused)
{
	raw_start("gfx90a", "1.23");
	sim_refuse_userptrs();
	assert_error(raw_try_alloc(0, (uintptr_t)user_pages(PAGE), PAGE, MEMORY(USERPTR)),
		     EOPNOTSUPP);
	assert_done(raw_try_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT)));
}
END_TEST

START_TEST(harm_to_the_kernel_is_counted)
{
	uintptr_t pages = (uintptr_t)user_pages(PAGE);

	raw_open("gfx90a-x2", "1.17");
	assert_done(KFD_WITH(ACQUIRE_VM, acquire_vm, raw.render_nodes[0], raw.gpu_ids[0]));
	assert_done(KFD_WITH(SVM, svm, .start_addr = pages, .size = PAGE));
	ck_assert_uint_eq(sim_harm_count(SIM_OOPS_UNACQUIRED_GPU), 0);
	assert_done(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, 1));
	capture_stderr();
	assert_done(KFD_WITH(SVM, svm, .start_addr = pages, .size = PAGE));
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "no ACQUIRE_VM"));
	ck_assert_uint_eq(sim_harm_count(SIM_OOPS_UNACQUIRED_GPU), 1);

	assert_error(raw_try_alloc(0, pages, PAGE, MEMORY(USERPTR)), EADDRINUSE);
	ck_assert_uint_eq(sim_harm_count(SIM_LOGGED_ADDRESS_IN_USE), 1);
}
END_TEST

static int count_blocks(uint32_t type)
{
	uint32_t count;
	struct drm_amdgpu_info info = { (uintptr_t)&count, sizeof(count), AMDGPU_INFO_HW_IP_COUNT,
					.query_hw_ip.type = type };
	int err = raw_ioctl(raw.render_nodes[0], DRM_IOCTL_AMDGPU_INFO, &info);

	return err ? err : (int)count;
}

START_TEST(the_render_node_lists_its_blocks)
{
	raw_open("gfx900", "1.17");
	capture_stderr();
	ck_assert_int_eq(count_blocks(AMDGPU_HW_IP_GFX), 1);
	ck_assert_int_eq(count_blocks(AMDGPU_HW_IP_DMA), 2);
	assert_error(count_blocks(AMDGPU_HW_IP_VCN_DEC), EINVAL);
	for (unsigned int command = 0x1a; command <= 0x1c; command++)
		assert_error(
			raw_ioctl(raw.render_nodes[0], DRM_IO(DRM_COMMAND_BASE + command), NULL),
			EINVAL);
	ck_assert_str_eq(captured_stderr(), "");
}
END_TEST

START_TEST(an_address_change_marks_a_timeline)
{
	union drm_amdgpu_gem_create create = { .in = { PAGE, .domains = AMDGPU_GEM_DOMAIN_GTT } };
	struct {
		uint32_t handle, pad, operation, flags;
		uint64_t address, offset, size, point;
		uint32_t timeline, input_count;
		uint64_t inputs;
	} map = { .operation = AMDGPU_VA_OP_MAP, .address = GPU_ADDRESS, .size = PAGE, .point = 5 };
	uint64_t later = 6;

	raw_open("gfx90a", drivers[_i].name);

	int node = raw.render_nodes[0];

	assert_done(raw_ioctl(node, DRM_IOCTL_AMDGPU_GEM_CREATE, &create));
	map.handle = create.out.handle;
	assert_done(drmSyncobjCreate(node, 0, &map.timeline));
	assert_done(drmCommandWriteRead(node, DRM_AMDGPU_GEM_VA, &map, sizeof(map)));
	assert_error(drmSyncobjTimelineWait(node, &map.timeline, &map.point, 1, INT64_MAX, 0, NULL),
		     drivers[_i].is_7_2 ? 0 : EINVAL);
	assert_error(drmSyncobjTimelineWait(node, &map.timeline, &later, 1, 0,
					    DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT, NULL),
		     ETIME);
	assert_done(drmSyncobjDestroy(node, map.timeline));
	assert_error(drmSyncobjTimelineWait(node, &map.timeline, &later, 1, 0, 0, NULL), ENOENT);
}
END_TEST

START_TEST(libdrm_finds_the_pci_identity)
{
	drmDevicePtr device;

	raw_open("gfx90a", "1.23");
	assert_done(drmGetDevice2(raw.render_nodes[0], DRM_DEVICE_GET_PCI_REVISION, &device));
	ck_assert_uint_eq(device->deviceinfo.pci->device_id, 0x740f);
	ck_assert_uint_eq(device->deviceinfo.pci->revision_id, 2);
	drmFreeDevice(&device);
}
END_TEST

/* The bytes copied, or -errno. */
static int64_t transfer(struct kfd_ais_in_args request)
{
	struct kfd_ioctl_ais_args args = { .in = request };
	int err = KFD(AIS_OP, &args);

	return err ? err : (int64_t)args.out.size_copied;
}

START_TEST(amds_driver_moves_files_to_vram_and_back)
{
	int fd = memfd_create("data", 0);
	char text[8] = "";

	raw_start("gfx90a", "dkms");

	raw_buffer vram = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(VRAM) | MEMORY(PUBLIC));
	struct kfd_ais_in_args request = { vram.handle, 16, 2, 100, KFD_IOC_AIS_READ, fd };

	ck_assert_int_eq(write(fd, "abcdef", 6), 6);
	ck_assert_int_eq(transfer(request), 4);
	ck_assert_str_eq((char *)raw_view(&vram) + 16, "cdef");
	request = (struct kfd_ais_in_args){ vram.handle, 17, 0, 2, KFD_IOC_AIS_WRITE, fd };
	ck_assert_int_eq(transfer(request), 2);
	ck_assert_int_eq(pread(fd, text, sizeof(text), 0), 6);
	ck_assert_str_eq(text, "decdef");

	request.size = PAGE;
	assert_error(transfer(request), EINVAL);
	request.size = 1;
	request.fd = -1;
	assert_error(transfer(request), EBADF);
}
END_TEST

START_TEST(amds_driver_delays_sigbus)
{
	uint32_t option[] = { 0, 250 };

	raw_start("gfx90a", "dkms");
	assert_done(drmCommandWriteRead(raw.render_nodes[0], 0x1a, option, sizeof(option)));
	ck_assert_uint_eq(sim_sigbus_delay(raw.gpu_ids[0]), 250);
}
END_TEST

START_TEST(amds_driver_names_buffers_on_a_fabric)
{
	struct tree tree = { .root = use_machine("gfx90a", "dkms") };
	union drm_amdgpu_gem_create create = { .in = { PAGE, .domains = AMDGPU_GEM_DOMAIN_GTT } };
	uint32_t handle, export[6] = { 0 }, import[6] = { 1 };

	raw_open(NULL, NULL);

	int node = raw.render_nodes[0];

	assert_done(raw_ioctl(node, DRM_IOCTL_AMDGPU_GEM_CREATE, &create));
	export[2] = create.out.handle;
	assert_error(drmCommandWriteRead(node, 0x1b, export, sizeof(export)), EINVAL);
	tree_mkdir(&tree, "sys/class/drm/renderD128/device/ualink");
	assert_error(drmCommandWriteRead(node, 0x1b, import, sizeof(import)), EINVAL);
	assert_done(drmCommandWriteRead(node, 0x1b, export, sizeof(export)));
	memcpy(import + 2, export, 16);
	assert_done(drmCommandWriteRead(node, 0x1b, import, sizeof(import)));
	assert_done(drmPrimeFDToHandle(node, import[0], &handle));
	ck_assert_uint_eq(handle, create.out.handle);
}
END_TEST

START_TEST(gfx1250_has_wider_apertures_and_more_waves)
{
	struct kfd_ioctl_get_process_apertures_args args;
	HsaNodeProperties props;
	struct sim_queue_sizes sizes;

	start("gfx1250", "1.23");
	assert_ok(hsaKmtGetNodeProperties(gpu_node(0), &props));
	raw_open(NULL, NULL);
	assert_done(KFD(GET_PROCESS_APERTURES, &args));
	ck_assert_uint_eq(args.process_apertures->gpuvm_limit, (1ULL << 56) - 1);
	ck_assert_uint_eq(args.process_apertures->scratch_limit, (1ULL << 60) + (1ULL << 57) - 1);
	ck_assert(sim_queue_sizes(raw.gpu_ids[0], &sizes));
	ck_assert_uint_eq(sizes.debug_area * props.NumXcc,
			  props.NumFComputeCores / props.NumSIMDPerCU * 64 * 32);
}
END_TEST

START_TEST(an_apu_may_use_the_gtt_that_it_shows)
{
	struct tree tree = { .root = use_machine("gfx1151", drivers[_i].name) };

	tree_write(&tree, MACHINE_TOPOLOGY "/nodes/0/mem_banks/0/properties", "size_in_bytes %lu\n",
		   125 * GIB);
	tree_write(&tree, MACHINE_TOPOLOGY "/nodes/1/mem_banks/0/properties",
		   "heap_type 1\nsize_in_bytes %lu\n", 110 * GIB);
	raw_start(NULL, NULL);
	assert_done(raw_try_alloc(0, GPU_ADDRESS, 72 * GIB, MEMORY(VRAM)));
	assert_error(raw_try_alloc(0, 0, 39 * GIB, MEMORY(GTT)), ENOMEM);
	assert_done(raw_try_alloc(0, 0, 38 * GIB, MEMORY(GTT)));
}
END_TEST

START_TEST(only_the_newest_driver_gives_an_apu_all_that_it_shows)
{
	struct tree tree = { .root = use_machine("gfx1151", drivers[_i].name) };

	tree_write(&tree, MACHINE_TOPOLOGY "/nodes/1/mem_banks/0/properties",
		   "heap_type 1\nsize_in_bytes %lu\n", 4 * GIB);
	raw_start(NULL, NULL);
	assert_error(raw_try_alloc(0, GPU_ADDRESS, 4 * GIB, MEMORY(VRAM)),
		     drivers[_i].is_7_2 ? 0 : ENOMEM);
}
END_TEST

static void assert_policy(int mode, uint64_t nodes)
{
	uint64_t found_nodes;
	int found_mode;

	assert_done(syscall(SYS_get_mempolicy, &found_mode, &found_nodes, 64, 0, 0));
	ck_assert_int_eq(found_mode, mode);
	ck_assert_uint_eq(found_nodes, nodes);
}

static void *drop_inherited_policy(void *unused)
{
	assert_policy(MPOL_BIND, 2);
	assert_done(syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0));
	assert_policy(MPOL_DEFAULT, 0);
	return NULL;
}

START_TEST(each_thread_has_a_numa_policy)
{
	pthread_t thread;

	use_machine("cpu", "1.17");
	assert_policy(MPOL_DEFAULT, 0);
	assert_error(OR_ERRNO(syscall(SYS_set_mempolicy, MPOL_BIND, &(uint64_t){ 4 }, 64)), EINVAL);
	assert_done(syscall(SYS_set_mempolicy, MPOL_BIND, &(uint64_t){ 2 }, 64));
	assert_done(pthread_create(&thread, NULL, drop_inherited_policy, NULL));
	assert_done(pthread_join(thread, NULL));
	assert_policy(MPOL_BIND, 2);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("simulated drivers");
	TCase *tcase = add_case(suite, "versions");

	add_table_test(tcase, the_newest_driver_needs_a_visible_gpu, drivers);
	add_table_test(tcase, a_metadata_ring_shares_the_mapping_of_an_aql_ring, drivers);
	add_table_test(tcase, a_wait_has_a_limit, drivers);
	add_table_test(tcase, mes_cannot_pin_a_userptr, drivers);
	add_table_test(tcase, an_address_change_marks_a_timeline, drivers);
	tcase_add_test(tcase, libdrm_finds_the_pci_identity);
	tcase_add_test(tcase, amds_driver_moves_files_to_vram_and_back);
	tcase_add_test(tcase, amds_driver_delays_sigbus);
	tcase_add_test(tcase, amds_driver_names_buffers_on_a_fabric);
	tcase_add_test(tcase, gfx1250_has_wider_apertures_and_more_waves);
	add_table_test(tcase, an_apu_may_use_the_gtt_that_it_shows, drivers);
	add_table_test(tcase, only_the_newest_driver_gives_an_apu_all_that_it_shows, drivers);
	tcase_add_test(tcase, a_profiler_locks_counters_once);
	tcase_add_test(tcase, userptrs_can_be_refused);
	tcase_add_test(tcase, harm_to_the_kernel_is_counted);
	tcase_add_test(tcase, the_render_node_lists_its_blocks);
	tcase_add_test(tcase, each_thread_has_a_numa_policy);
	return suite;
}
