// SPDX-License-Identifier: MIT
/* The parser of properties files. Each value differs from all others, so a swap is noticed. */
#include "topology/props.h"

#include <stdio.h>
#include <string.h>

#include "support/suite.h"

static const char link_text[] = "type 11\nversion_major 1\nversion_minor 2\nnode_from 3\n"
				"node_to 4\nweight 5\nmin_latency 6\nmax_latency 7\n"
				"min_bandwidth 8\nmax_bandwidth 9\nof_the_future 1 2\n"
				"recommended_transfer_size 10\n"
				"recommended_sdma_engine_id_mask 12\nflags 13\n";

static void assert_is_the_link(const char *text)
{
	const HsaIoLinkProperties expected = {
		.IoLinkType = HSA_IOLINK_TYPE_XGMI,
		.VersionMajor = 1,
		.VersionMinor = 2,
		.NodeFrom = 3,
		.NodeTo = 4,
		.Weight = 5,
		.MinimumLatency = 6,
		.MaximumLatency = 7,
		.MinimumBandwidth = 8,
		.MaximumBandwidth = 9,
		.RecTransferSize = 10,
		.RecSdmaEngIdMask = 12,
		.Flags.LinkProperty = 13,
	};
	HsaIoLinkProperties link;

	ck_assert_pstr_eq(props_parse_link(text, &link), NULL);
	ck_assert(!memcmp(&link, &expected, sizeof(link)));
}

START_TEST(each_property_of_a_link_has_its_field)
{
	assert_is_the_link(link_text);
}
END_TEST

/* The fields are of several widths, and a value below 256 lies in the first byte of each. */
START_TEST(each_property_of_a_node_has_its_field)
{
	struct node_props node;
	const struct {
		const char *name;
		const void *field;
	} properties[] = {
		{ "cpu_cores_count", &node.hsa.NumCPUCores },
		{ "simd_count", &node.hsa.NumFComputeCores },
		{ "mem_banks_count", &node.banks },
		{ "caches_count", &node.caches },
		{ "io_links_count", &node.io_links },
		{ "p2p_links_count", &node.p2p_links },
		{ "cpu_core_id_base", &node.hsa.CComputeIdLo },
		{ "simd_id_base", &node.hsa.FComputeIdLo },
		{ "max_waves_per_simd", &node.hsa.MaxWavesPerSIMD },
		{ "lds_size_in_kb", &node.hsa.LDSSizeInKB },
		{ "gds_size_in_kb", &node.hsa.GDSSizeInKB },
		{ "num_gws", &node.hsa.NumGws },
		{ "wave_front_size", &node.hsa.WaveFrontSize },
		{ "array_count", &node.array_count },
		{ "simd_arrays_per_engine", &node.hsa.NumArrays },
		{ "cu_per_simd_array", &node.hsa.NumCUPerArray },
		{ "simd_per_cu", &node.hsa.NumSIMDPerCU },
		{ "max_slots_scratch_cu", &node.hsa.MaxSlotsScratchCU },
		{ "gfx_target_version", &node.gfx_target_version },
		{ "vendor_id", &node.hsa.VendorId },
		{ "device_id", &node.hsa.DeviceId },
		{ "location_id", &node.hsa.LocationId },
		{ "domain", &node.hsa.Domain },
		{ "drm_render_minor", &node.hsa.DrmRenderMinor },
		{ "hive_id", &node.hsa.HiveID },
		{ "num_sdma_engines", &node.hsa.NumSdmaEngines },
		{ "num_sdma_xgmi_engines", &node.hsa.NumSdmaXgmiEngines },
		{ "num_sdma_queues_per_engine", &node.hsa.NumSdmaQueuesPerEngine },
		{ "num_cp_queues", &node.hsa.NumCpQueues },
		{ "cwsr_size", &node.cwsr_size },
		{ "ctl_stack_size", &node.ctl_stack_size },
		{ "max_engine_clk_fcompute", &node.hsa.MaxEngineClockMhzFCompute },
		{ "local_mem_size", &node.hsa.LocalMemSize },
		{ "fw_version", &node.fw_version },
		{ "capability", &node.hsa.Capability },
		{ "capability2", &node.hsa.Capability2 },
		{ "debug_prop", &node.hsa.DebugProperties },
		{ "sdma_fw_version", &node.sdma_fw_version },
		{ "unique_id", &node.hsa.UniqueID },
		{ "num_xcc", &node.hsa.NumXcc },
		{ "family_id", &node.hsa.FamilyID },
		{ "max_engine_clk_ccompute", &node.hsa.MaxEngineClockMhzCCompute },
	};
	char text[2048];
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		used += snprintf(text + used, sizeof(text) - used, "%s %zu\n", properties[i].name,
				 i + 1);
	ck_assert_pstr_eq(props_parse_node(text, &node), NULL);
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++)
		ck_assert_msg(*(const uint8_t *)properties[i].field == i + 1, "%s",
			      properties[i].name);
}
END_TEST

START_TEST(each_property_of_a_bank_has_its_field)
{
	const HsaMemoryProperties expected = { .HeapType = HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC,
					       .SizeInBytes = 2,
					       .Flags.MemoryProperty = 3,
					       .Width = 4,
					       .MemoryClockMax = 5 };
	HsaMemoryProperties bank;

	ck_assert_pstr_eq(
		props_parse_bank("heap_type 1\nsize_in_bytes 2\nflags 3\nwidth 4\nmem_clk_max 5\n",
				 &bank),
		NULL);
	ck_assert(!memcmp(&bank, &expected, sizeof(bank)));
}
END_TEST

static const struct form {
	const char *start, *indent, *gap, *end;
} forms[] = {
	{ "", "    ", " ", "\n" },
	{ "", "\t", "\t", " \n" },
	{ "", "", " ", "\r\n" },
	{ "", "", " ", "\r" },
	{ "\r\n", "  ", "  ", " \r\n\r\n" },
	{ "\xef\xbb\xbf", "", " ", "\r\n" },
};

START_TEST(pasted_text_reads_as_clean_text)
{
	const struct form *form = &forms[_i];
	char text[1024], *end = stpcpy(stpcpy(text, form->start), form->indent);

	for (const char *c = link_text; *c; c++) {
		if (*c == '\n')
			end = stpcpy(stpcpy(end, form->end), form->indent);
		else
			end = stpcpy(end, *c == ' ' ? form->gap : (char[]){ *c, '\0' });
	}
	assert_is_the_link(text);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("props");
	TCase *tcase = add_case(suite, "props");

	tcase_add_test(tcase, each_property_of_a_link_has_its_field);
	tcase_add_test(tcase, each_property_of_a_node_has_its_field);
	tcase_add_test(tcase, each_property_of_a_bank_has_its_field);
	add_table_test(tcase, pasted_text_reads_as_clean_text, forms);
	return suite;
}
