// SPDX-License-Identifier: MIT
/* What the property queries say of sound machines. */
#include <amdgpu_drm.h>
#include <pthread.h>
#include <string.h>

#include "support/edit.h"

#define GENERATION MACHINE_TOPOLOGY "/generation_id"

START_TEST(system_properties_come_from_the_driver)
{
	HsaSystemProperties system;

	edit_machine("gfx90a-x2", "1.17");
	/* Real platforms have names of up to eight bytes here, of which four fit. */
	write_file(MACHINE_TOPOLOGY "/system_properties",
		   "platform_oem 4294967297\nplatform_id 2\nplatform_rev 3\n");
	assert_ok(hsaKmtOpenKFD());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_mem_eq(&system, (&(HsaSystemProperties){ 3, 1, 2, 3 }), sizeof(system));
}
END_TEST

START_TEST(gpu_properties_come_from_sysfs_and_libdrm)
{
	HsaNodeProperties gpu;

	start("gfx1100", "1.17");
	gpu = node_properties(1);
	ck_assert_uint_eq(gpu.NumCPUCores, 0);
	ck_assert_uint_eq(gpu.NumFComputeCores, 192);
	ck_assert_uint_eq(gpu.NumShaderBanks, 6);
	ck_assert_uint_eq(gpu.NumArrays, 2);
	ck_assert_uint_eq(gpu.WaveFrontSize, 32);
	ck_assert_uint_eq(gpu.EngineId.ui32.uCode, 2280 % 1024);
	ck_assert_uint_eq(gpu.uCodeEngineVersions.uCodeSDMA, 21);
	ck_assert_uint_eq(gpu.OverrideEngineId.Value, 0);
	ck_assert_uint_eq(gpu.VendorId, 0x1002);
	ck_assert_uint_eq(gpu.DeviceId, 0x744c);
	ck_assert_int_eq(gpu.DrmRenderMinor, 128);
	ck_assert_uint_eq(gpu.UniqueID, 0xc47d19e2a6035b10);
	ck_assert_uint_eq(gpu.SGPRSizePerCU, 16 * KIB);
	ck_assert_uint_eq(gpu.FamilyID, 145);
	ck_assert_uint_eq(gpu.Integrated, 0);
}
END_TEST

START_TEST(an_old_driver_means_one_xcc)
{
	start("gfx90a", "1.11");
	ck_assert_uint_eq(node_properties(0).NumXcc, 0);
	ck_assert_uint_eq(node_properties(1).NumXcc, 1);
}
END_TEST

START_TEST(unknown_properties_and_any_order_are_accepted)
{
	edit_machine("gfx90a", "1.17");
	set_property(NODE(1, "properties"), "from_the_future", "-1,two");
	set_property(NODE(1, "properties"), "simd_count", NULL);
	set_property(NODE(1, "properties"), "simd_count", " 32\r");
	write_file(MACHINE_TOPOLOGY "/nodes/notes.txt", "");
	ck_assert_uint_eq(open_and_acquire(), 2);
	ck_assert_uint_eq(node_properties(1).NumFComputeCores, 32);
}
END_TEST

START_TEST(hsa_use_svm_hides_the_capability)
{
	start("gfx90a", "1.17");
	ck_assert(node_properties(1).Capability.ui32.SVMAPISupported);
	assert_ok(hsaKmtCloseKFD());

	setenv("HSA_USE_SVM", "0", 1);
	open_and_acquire();
	ck_assert(!node_properties(1).Capability.ui32.SVMAPISupported);
}
END_TEST

static const struct chip {
	const char *device_id;
	const char *target_version;
	unsigned int major, minor, stepping, vgpr_kib;
	const char *name;
} chips[] = {
	{ "4868", NULL, 7, 0, 0, 256, "Spectre" },
	{ "26544", NULL, 7, 0, 1, 256, "Hawaii" },
	{ "28639", "0", 8, 0, 3, 256, "Polaris10" },
	{ "29580", NULL, 9, 0, 8, 512, "Arcturus" },
	{ "5761", NULL, 10, 3, 5, 256, "YELLOW_CARP" },
	/* Through gfx10, the PCI id beats the driver. */
	{ "5686", "90002", 9, 0, 12, 256, "Renoir" },
	{ "29695", "100300", 10, 3, 2, 256, "DIMGREY_CAVEFISH" },
	{ "29695", "110002", 11, 0, 2, 256, "GFX0b0002" },
	{ "4660", "90402", 9, 4, 2, 512, "GFX090402" },
	{ "4660", "90500", 9, 5, 0, 512, "GFX090500" },
	{ "4660", "100306", 10, 3, 6, 256, "GFX0a0306" },
	{ "4660", "110001", 11, 0, 1, 384, "GFX0b0001" },
	{ "4660", "110500", 11, 5, 0, 256, "GFX0b0500" },
	{ "4660", "110501", 11, 5, 1, 384, "GFX0b0501" },
	{ "4660", "120001", 12, 0, 1, 384, "GFX0c0001" },
	{ "4660", "140710", 14, 7, 10, 256, "GFX0e070a" },
};

START_TEST(chips_are_identified)
{
	const struct chip *chip = &chips[_i];
	HsaNodeProperties gpu;

	edit_machine("gfx90a", "1.17");
	set_property(NODE(1, "properties"), "device_id", chip->device_id);
	set_property(NODE(1, "properties"), "gfx_target_version", chip->target_version);
	open_and_acquire();

	gpu = node_properties(1);
	ck_assert_uint_eq(gpu.EngineId.ui32.Major, chip->major);
	ck_assert_uint_eq(gpu.EngineId.ui32.Minor, chip->minor);
	ck_assert_uint_eq(gpu.EngineId.ui32.Stepping, chip->stepping);
	ck_assert_uint_eq(gpu.VGPRSizePerCU, chip->vgpr_kib * KIB);
	ck_assert_str_eq((char *)gpu.AMDName, chip->name);
}
END_TEST

START_TEST(the_name_comes_from_amdgpu_ids)
{
	start("gfx90a", "1.17");
	ck_assert_str_eq(node_name(1), "AMD Instinct MI210");
}
END_TEST

START_TEST(a_gpu_without_a_name_goes_by_its_target)
{
	struct tree tree = { .root = use_machine("gfx90a", "1.17") };

	tree_write(&tree, "dev/dri/renderD128", "device_id 4660\nfamily %d\n", AMDGPU_FAMILY_AI);
	open_and_acquire();
	ck_assert_str_eq(node_name(1), "AMD Radeon Graphics (gfx90a)");
}
END_TEST

START_TEST(a_gpu_that_libdrm_refuses_still_works)
{
	edit_machine("gfx90a", "1.17");
	set_property(NODE(1, "properties"), "family_id", "77");
	sim_fail(SIM_DRM_IOCTL, DRM_IOCTL_AMDGPU_INFO, SIM_ALWAYS, EINVAL);
	ck_assert_uint_eq(open_and_acquire(), 2);
	ck_assert_str_eq(node_name(1), "AMD Radeon Graphics (gfx90a)");
	ck_assert_uint_eq(node_properties(1).FamilyID, 77);
	allocate(1, PAGE, FLAGS(.NonPaged = 1));
}
END_TEST

START_TEST(a_node_that_is_both_has_the_cpus_name)
{
	HsaNodeProperties apu;

	ck_assert_uint_eq(start("carrizo", "1.11"), 1);
	apu = node_properties(0);
	ck_assert_str_eq(node_name(0), "Simulated 2-Core Processor");
	ck_assert_str_eq((char *)apu.AMDName, "Carrizo");
	ck_assert_uint_eq(apu.Integrated, 1);
	ck_assert_uint_eq(apu.FamilyID, AMDGPU_FAMILY_CZ);
}
END_TEST

#define SYSTEM	HSA_HEAPTYPE_SYSTEM
#define PUBLIC	HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC
#define PRIVATE HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE
#define LDS	HSA_HEAPTYPE_GPU_LDS
#define SCRATCH HSA_HEAPTYPE_GPU_SCRATCH
#define SVM	HSA_HEAPTYPE_DEVICE_SVM
#define MMIO	HSA_HEAPTYPE_MMIO_REMAP

static const struct heaps {
	const char *machine, *driver;
	uint32_t node, advertised, used;
	HSA_HEAPTYPE types[5];
} heaps[] = {
	{ "gfx90a", "1.17", 0, 1, 1, { SYSTEM } },
	{ "gfx90a", "1.17", 1, 5, 5, { PUBLIC, LDS, SCRATCH, SVM, MMIO } },
	{ "fiji", "1.17", 1, 4, 4, { PRIVATE, LDS, SCRATCH, SVM } },
	{ "kaveri", "1.11", 0, 4, 4, { SYSTEM, LDS, PRIVATE, SCRATCH } },
	{ "carrizo", "1.11", 0, 4, 3, { SYSTEM, LDS, SCRATCH } },
	/* A node of its own makes the same APU a discrete GPU, though it is still integrated. */
	{ "carrizo", "1.17", 1, 4, 4, { PUBLIC, LDS, SCRATCH, SVM } },
};

START_TEST(heaps_follow_the_banks)
{
	const struct heaps *row = &heaps[_i];
	HsaMemoryProperties banks[8], unused;

	edit_machine(row->machine, row->driver);
	set_property(NODE(0, "properties"), "local_mem_size", "1048576");
	open_and_acquire();
	ck_assert_uint_eq(node_properties(row->node).NumMemoryBanks, row->advertised);

	memset(&unused, 0, sizeof(unused));
	memset(banks, 0xff, sizeof(banks));
	assert_ok(hsaKmtGetNodeMemoryProperties(row->node, ARRAY_SIZE(banks), banks));
	for (uint32_t i = 0; i < row->used; i++) {
		ck_assert_uint_eq(banks[i].HeapType, row->types[i]);
		ck_assert_uint_ne(banks[i].SizeInBytes, 0);
	}
	for (uint32_t i = row->used; i < ARRAY_SIZE(banks); i++)
		ck_assert_mem_eq(&banks[i], &unused, sizeof(unused));
}
END_TEST

START_TEST(heaps_have_the_drivers_addresses)
{
	HsaMemoryProperties banks[5];

	start("gfx90a", "1.17");
	assert_ok(hsaKmtGetNodeMemoryProperties(1, ARRAY_SIZE(banks), banks));
	ck_assert_uint_eq(banks[0].SizeInBytes, 2 * GIB);
	ck_assert_uint_eq(banks[0].Width, 4096);
	ck_assert_uint_eq(banks[0].MemoryClockMax, 1600);
	ck_assert_uint_eq(banks[1].VirtualBaseAddress, 1UL << 48);
	ck_assert_uint_eq(banks[1].SizeInBytes, 64 * KIB);
	ck_assert_uint_eq(banks[2].VirtualBaseAddress, 2UL << 48);
	ck_assert_uint_eq(banks[2].SizeInBytes, 4 * GIB);
	ck_assert_uint_eq(banks[3].VirtualBaseAddress + banks[3].SizeInBytes, 1UL << 47);
	ck_assert(is_cpu_mapped((void *)banks[4].VirtualBaseAddress));
	ck_assert_uint_eq(banks[4].SizeInBytes, PAGE);
}
END_TEST

START_TEST(gpu_caches_come_from_the_driver)
{
	HsaCacheProperties cache, expected = { 7, 2, 512, 128, 3, 16, 5, { 9 }, { 0, 1, 1 } };
	char text[2048] = "processor_id_low 7\nlevel 2\nsize 512\ncache_line_size 128\n"
			  "cache_lines_per_tag 3\nassociation 16\nlatency 5\ntype 9\n"
			  "sibling_map 0,1,1";
	char *end = text + strlen(text);

	/* The driver can list more siblings than the structure has room for. */
	for (int i = 3; i < 2 * HSA_CPU_SIBLINGS; i++)
		end += sprintf(end, ",%d", i >= HSA_CPU_SIBLINGS - 1);
	expected.SiblingMap[HSA_CPU_SIBLINGS - 1] = 1;

	edit_machine("gfx90a", "1.17");
	write_file(NODE(1, "caches/0/properties"), text);
	open_and_acquire();
	ck_assert_uint_eq(node_properties(1).NumCaches, 17);
	assert_ok(hsaKmtGetNodeCacheProperties(1, 0, 1, &cache));
	ck_assert_mem_eq(&cache, &expected, sizeof(cache));
}
END_TEST

START_TEST(queries_write_no_more_than_was_asked)
{
	unsigned char room[2 * sizeof(HsaCacheProperties)];

	start("gfx90a-x2", "1.17");
	memset(room, 0xaa, sizeof(room));
	assert_ok(hsaKmtGetNodeMemoryProperties(1, 0, (void *)room));
	assert_ok(hsaKmtGetNodeCacheProperties(1, 0, 0, (void *)room));
	assert_ok(hsaKmtGetNodeIoLinkProperties(1, 0, (void *)room));
	assert_status(hsaKmtGetNodeMemoryProperties(1, UINT32_MAX, (void *)room),
		      INVALID_PARAMETER);
	assert_status(hsaKmtGetNodeCacheProperties(1, 0, 18, (void *)room), INVALID_PARAMETER);
	assert_status(hsaKmtGetNodeIoLinkProperties(1, 3, (void *)room), INVALID_PARAMETER);
	ck_assert_uint_eq(room[0], 0xaa);

	assert_ok(hsaKmtGetNodeIoLinkProperties(1, 1, (void *)room));
	ck_assert_uint_eq(room[sizeof(HsaIoLinkProperties)], 0xaa);
	assert_ok(hsaKmtGetNodeMemoryProperties(1, 2, (void *)room));
	ck_assert_uint_eq(room[2 * sizeof(HsaMemoryProperties)], 0xaa);
	assert_ok(hsaKmtGetNodeCacheProperties(1, 0, 1, (void *)room));
	ck_assert_uint_eq(room[sizeof(HsaCacheProperties)], 0xaa);
}
END_TEST

START_TEST(queries_need_an_acquired_node)
{
	HsaSystemProperties system;
	HsaNodeProperties props;

	use_machine("gfx90a", "1.17");
	assert_status(hsaKmtAcquireSystemProperties(&system), KERNEL_IO_CHANNEL_NOT_OPENED);
	assert_status(hsaKmtGetNodeProperties(0, &props), KERNEL_IO_CHANNEL_NOT_OPENED);
	assert_ok(hsaKmtOpenKFD());
	assert_status(hsaKmtGetNodeProperties(0, &props), INVALID_NODE_UNIT);
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_status(hsaKmtAcquireSystemProperties(NULL), INVALID_PARAMETER);

	assert_ok(hsaKmtAcquireSystemProperties(&system));
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	assert_status(hsaKmtGetNodeProperties(2, &props), INVALID_NODE_UNIT);
	assert_status(hsaKmtGetNodeProperties(0, NULL), INVALID_PARAMETER);
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_status(hsaKmtGetNodeProperties(0, &props), INVALID_NODE_UNIT);
}
END_TEST

/* The sequence is ROCr's. */
START_TEST(no_file_is_read_twice)
{
	const struct sim_record *calls;
	HsaSystemProperties system;
	size_t count, files = 0;

	edit_machine("gfx90a-x2", "1.17");
	sim_trace_start();
	open_and_acquire();
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	calls = sim_trace_stop(&count);

	for (const struct sim_record *call = calls; call < calls + count; call++) {
		if (call->call != SIM_OPEN || !strstr(call->path, "/sys/devices/") ||
		    strstr(call->path, "generation_id"))
			continue;
		files++;
		for (const struct sim_record *earlier = calls; earlier < call; earlier++)
			if (earlier->call == SIM_OPEN && !strcmp(earlier->path, call->path))
				ck_abort_msg("%s was opened twice", call->path);
	}
	ck_assert_uint_gt(files, 2 * 17);
}
END_TEST

START_TEST(acquire_notices_a_new_generation)
{
	HsaSystemProperties system;

	edit_machine("gfx90a-x2", "1.17");
	open_and_acquire();
	remove_file(NODE(2, ""));
	write_file(GENERATION, "99\n");

	/* What was acquired holds until it is released. */
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_uint_eq(system.NumNodes, 3);
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_uint_eq(system.NumNodes, 2);
	ck_assert_uint_eq(node_properties(1).NumIOLinks, 1);
	allocate(1, PAGE, FLAGS(.NonPaged = 1));
}
END_TEST

static const struct {
	const char *file, *property;
} changes[] = {
	{ NODE(1, "properties"), "max_engine_clk_fcompute" },
	{ NODE(1, "mem_banks/0/properties"), "mem_clk_max" },
	{ NODE(1, "caches/0/properties"), "size" },
	{ NODE(1, "io_links/0/properties"), "max_bandwidth" },
	{ NODE(1, "properties"), "of_no_interest" },
};

START_TEST(a_new_generation_is_read_once_whatever_has_changed)
{
	HsaSystemProperties system;
	HsaMemoryProperties bank;
	HsaCacheProperties cache;
	HsaIoLinkProperties link;

	edit_machine("gfx90a", "1.17");
	open_and_acquire();
	set_property(changes[_i].file, changes[_i].property, "77");
	write_file(GENERATION, "99\n");
	for (int i = 0; i < 2; i++) {
		assert_ok(hsaKmtReleaseSystemProperties());
		sim_reset_calls();
		assert_ok(hsaKmtAcquireSystemProperties(&system));
	}
	ck_assert_uint_eq(sim_calls(SIM_OPEN, SIM_ANY), 1);

	assert_ok(hsaKmtGetNodeMemoryProperties(1, 1, &bank));
	assert_ok(hsaKmtGetNodeCacheProperties(1, 0, 1, &cache));
	assert_ok(hsaKmtGetNodeIoLinkProperties(1, 1, &link));
	ck_assert_int_eq(node_properties(1).MaxEngineClockMhzFCompute == 77, _i == 0);
	ck_assert_int_eq(bank.MemoryClockMax == 77, _i == 1);
	ck_assert_int_eq(cache.CacheSize == 77, _i == 2);
	ck_assert_int_eq(link.MaximumBandwidth == 77, _i == 3);
}
END_TEST

static void *open_in_thread(void *status)
{
	*(HSAKMT_STATUS *)status = hsaKmtOpenKFD();
	return NULL;
}

/* The second run also catches the driver with the tree half built. */
START_TEST(a_change_during_the_reading_starts_it_again)
{
	HsaSystemProperties system;
	HSAKMT_STATUS status;
	pthread_t thread;

	edit_machine("gfx90a-x2", "1.17");
	capture_stderr();
	/* That is libdrm asking about node 1, whose properties have been read. */
	sim_park(SIM_DRM_IOCTL, SIM_ANY);
	ck_assert_int_eq(pthread_create(&thread, NULL, open_in_thread, &status), 0);
	sim_wait_parked();
	set_property(NODE(1, "properties"), "max_engine_clk_fcompute", "1234");
	if (_i)
		remove_file(NODE(2, ""));
	write_file(GENERATION, "99\n");
	sim_resume();
	pthread_join(thread, NULL);

	assert_ok(status);
	ck_assert_str_eq(captured_stderr(), "");
	write_file(NODE(1, "properties"), "too late");
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_uint_eq(system.NumNodes, 3 - _i);
	ck_assert_uint_eq(node_properties(1).MaxEngineClockMhzFCompute, 1234);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("topology");
	TCase *tcase = add_case(suite, "nodes");

	tcase_add_test(tcase, system_properties_come_from_the_driver);
	tcase_add_test(tcase, gpu_properties_come_from_sysfs_and_libdrm);
	tcase_add_test(tcase, an_old_driver_means_one_xcc);
	tcase_add_test(tcase, unknown_properties_and_any_order_are_accepted);
	tcase_add_test(tcase, hsa_use_svm_hides_the_capability);
	add_table_test(tcase, chips_are_identified, chips);
	tcase_add_test(tcase, the_name_comes_from_amdgpu_ids);
	tcase_add_test(tcase, a_gpu_without_a_name_goes_by_its_target);
	tcase_add_test(tcase, a_gpu_that_libdrm_refuses_still_works);
	tcase_add_test(tcase, a_node_that_is_both_has_the_cpus_name);

	tcase = add_case(suite, "queries");
	add_table_test(tcase, heaps_follow_the_banks, heaps);
	tcase_add_test(tcase, heaps_have_the_drivers_addresses);
	tcase_add_test(tcase, gpu_caches_come_from_the_driver);
	tcase_add_test(tcase, queries_write_no_more_than_was_asked);
	tcase_add_test(tcase, queries_need_an_acquired_node);

	tcase = add_case(suite, "generations");
	tcase_add_test(tcase, no_file_is_read_twice);
	tcase_add_test(tcase, acquire_notices_a_new_generation);
	add_table_test(tcase, a_new_generation_is_read_once_whatever_has_changed, changes);
	tcase_add_loop_test(tcase, a_change_during_the_reading_starts_it_again, 0, 2);
	return suite;
}
