// SPDX-License-Identifier: MIT
/* CPU names, caches and NUMA numbers, on hosts and in containers that show them oddly. */
#include <string.h>

#include "support/edit.h"

#define CPUINFO			"proc/cpuinfo"
#define CACHE(cpu, index, file) MACHINE_CPUS "/cpu" #cpu "/cache/index" #index "/" file
#define X86_CPU(number, apic_id)                                            \
	"processor\t: " #number                                             \
	"\ncpu family\t: 25\nmodel name\t: Some x86\napicid\t\t: " #apic_id \
	"\ninitial apicid\t: 99\n\n"

/* Lists a node's caches as "LEVEL TYPE FIRST:SIBLINGS", as in "1d0:0,1 ". */
static const char *caches_of(uint32_t node)
{
	static HsaCacheProperties caches[16];
	static char text[512];
	uint32_t count = node_properties(node).NumCaches;
	char *end = text;

	ck_assert_uint_le(count, ARRAY_SIZE(caches));
	assert_ok(hsaKmtGetNodeCacheProperties(node, 0, count, caches));
	*end = '\0';
	for (const HsaCacheProperties *cache = caches; cache < caches + count; cache++) {
		ck_assert(cache->CacheType.ui32.CPU);
		end += sprintf(end, "%u%c%u:", cache->CacheLevel,
			       "?diu"[cache->CacheType.Value & 3], cache -> ProcessorIdLow);
		for (int id = 0; id < HSA_CPU_SIBLINGS; id++)
			if (cache->SiblingMap[id])
				end += sprintf(end, "%d,", id);
		end[-1] = ' ';
	}
	return text;
}

/* On "gfx90a", CPUs 0 and 2 share a core and have APIC ids 0 and 1. CPUs 1 and 3 have the other. */
#define ALL_CACHES "1d0:0,1 1i0:0,1 2u0:0,1 3u0:0,1,2,3 1d2:2,3 1i2:2,3 2u2:2,3 "

START_TEST(a_shared_cache_is_listed_once)
{
	HsaCacheProperties cache;

	start("gfx90a", "1.17");
	ck_assert_str_eq(caches_of(0), ALL_CACHES);
	assert_ok(hsaKmtGetNodeCacheProperties(0, 0, 1, &cache));
	ck_assert_uint_eq(cache.CacheSize, 32 * KIB);
	ck_assert_uint_eq(cache.CacheLineSize, 64);
	ck_assert_uint_eq(cache.CacheAssociativity, 8);
	ck_assert_uint_eq(cache.CacheLinesPerTag, 1);
}
END_TEST

static const struct size {
	const char *text;
	uint32_t bytes;
} sizes[] = {
	{ "512\n", 512 }, { "3M\n", 3 * MIB }, { "1G\n", GIB },
	{ "", 0 },	  { "much\n", 0 },     { "4G\n", UINT32_MAX },
};

START_TEST(sizes_are_in_bytes)
{
	HsaCacheProperties cache;

	edit_machine("gfx90a", "1.17");
	write_file(CACHE(0, 0, "size"), sizes[_i].text);
	open_and_acquire();
	assert_ok(hsaKmtGetNodeCacheProperties(0, 0, 1, &cache));
	ck_assert_uint_eq(cache.CacheSize, sizes[_i].bytes);
}
END_TEST

static const struct listing {
	const char *cpuinfo, *name, *caches;
} listings[] = {
	/* CPU 1 is offline. */
	{ X86_CPU(0, 0) X86_CPU(2, 1) X86_CPU(3, 3), "Some x86",
	  "1d0:0,1 1i0:0,1 2u0:0,1 3u0:0,1,3 1d3:3 1i3:3 2u3:3 " },
	/* A container shows two, and the node's first is not among them. */
	{ X86_CPU(1, 2) X86_CPU(3, 3), "Some x86", "1d2:2,3 1i2:2,3 2u2:2,3 3u2:2,3 " },
	/* Ids from 256 have no place among the siblings. */
	{ X86_CPU(0, 0) X86_CPU(2, 256), "Some x86", "1d0:0 1i0:0 2u0:0 3u0:0 " },
	{ X86_CPU(0, 0) X86_CPU(8191, 1) X86_CPU(8192, 2) X86_CPU(x, 3), "Some x86",
	  "1d0:0 1i0:0 2u0:0 3u0:0 " },
	{ "Processor : 0\r\nModel Name : Edited\r\n", "Edited", "1d0:0 1i0:0 2u0:0 3u0:0 " },
	{ "processor\t: 0\nBogoMIPS\t: 50.00\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n\n"
	  "processor\t: 2\nBogoMIPS\t: 50.00\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n",
	  "Arm CPU, implementer 0x41, part 0xd0c", "1d0:0,2 1i0:0,2 2u0:0,2 3u0:0,2 " },
	{ "processor\t: 0\ncpu\t\t: POWER9, altivec supported\nclock\t\t: 2300.000000MHz\n\n"
	  "timebase\t: 512000000\nmodel\t\t: 8335-GTH\n",
	  "POWER9", "1d0:0 1i0:0 2u0:0 3u0:0 " },
	{ "processor : 0\nmodel name : "
	  "0123456789012345678901234567890123456789012345678901234567890123456789",
	  "012345678901234567890123456789012345678901234567890123456789012",
	  "1d0:0 1i0:0 2u0:0 3u0:0 " },
	{ "model name : of no processor\nprocessor\n", "", "" },
	{ "", "", "" },
};

START_TEST(cpuinfo_decides_which_cpus_count)
{
	const char *messages;

	edit_machine("gfx90a", "1.17");
	write_file(CPUINFO, listings[_i].cpuinfo);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	ck_assert_str_eq(messages, "");
	ck_assert_str_eq(node_name(0), listings[_i].name);
	ck_assert_int_eq(strcmp((char *)node_properties(0).AMDName, listings[_i].name), 0);
	ck_assert_str_eq(caches_of(0), listings[_i].caches);
}
END_TEST

static const struct absence {
	const char *path, *caches;
} absences[] = {
	{ CPUINFO, "" },
	{ MACHINE_CPUS, "" },
	{ MACHINE_NUMA, ALL_CACHES },
	{ MACHINE_NUMA "/node0/cpulist", ALL_CACHES },
	{ CACHE(0, 0, "physical_line_partition"), ALL_CACHES },
	{ MACHINE_CPUS "/cpu3/cache", ALL_CACHES },
	{ MACHINE_CPUS "/cpu1/cache", "1d0:0,1 1i0:0,1 2u0:0,1 3u0:0,1,2,3 " },
};

START_TEST(missing_files_cost_only_what_they_held)
{
	const char *messages;

	edit_machine("gfx90a", "1.17");
	remove_file(absences[_i].path);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	ck_assert_str_eq(messages, "");
	ck_assert_str_eq(caches_of(0), absences[_i].caches);
}
END_TEST

static const char *const bad_lists[] = { "", "2-0\n", "2,0\n", "0-99999999999\n", "0,\n", "all\n" };

START_TEST(a_cache_with_unreadable_sharers_is_private)
{
	edit_machine("gfx90a", "1.17");
	write_file(CPUINFO, X86_CPU(0, 0) X86_CPU(2, 1));
	write_file(CACHE(0, 0, "shared_cpu_list"), bad_lists[_i]);
	open_and_acquire();
	ck_assert_str_eq(caches_of(0), "1d0:0 1i0:0,1 2u0:0,1 3u0:0,1 1d1:1 ");
}
END_TEST

/* The first core has no L2, so its L3 has the index of the second core's L2. */
START_TEST(cores_may_differ_in_design)
{
	edit_machine("gfx90a", "1.17");
	write_file(CPUINFO, X86_CPU(0, 0) X86_CPU(1, 2));
	remove_file(CACHE(0, 3, ""));
	write_file(CACHE(0, 2, "level"), "3\n");
	write_file(CACHE(0, 2, "shared_cpu_list"), "0-3\n");
	open_and_acquire();
	ck_assert_str_eq(caches_of(0), "1d0:0 1i0:0 3u0:0,2 1d2:2 1i2:2 2u2:2 ");
}
END_TEST

START_TEST(a_cache_may_span_nodes)
{
	edit_machine("cpu", "1.17");
	for (int cpu = 0; cpu < 4; cpu++)
		write_file(PATH(MACHINE_CPUS "/cpu%d/cache/index3/shared_cpu_list", cpu), "0-3\n");
	open_and_acquire();
	ck_assert_str_eq(caches_of(0), "1d0:0,1 1i0:0,1 2u0:0,1 3u0:0,1,2,3 ");
	ck_assert_str_eq(caches_of(1), "1d2:2,3 1i2:2,3 2u2:2,3 ");
}
END_TEST

/* The driver's node 0 has CPUs 0 and 2, and its node 2 has CPUs 1 and 3. */
static const struct numbering {
	const char *cpulists[9];
	const char *cpuinfo;
	unsigned int numa_nodes[2];
} numberings[] = {
	{ { "0,2\n", "1,3\n" }, NULL, { 0, 1 } },
	{ { [0] = "0,2\n", [8] = "1,3\n" }, NULL, { 0, 8 } },
	{ { "\n", "0,2\n", "\n", "1,3\n" }, NULL, { 1, 3 } },
	/* A NUMA node got its CPUs after the driver loaded. */
	{ { "4\n", "0,2\n", "1,3\n" }, NULL, { 1, 2 } },
	/* A container passes a CPU of the second node off as CPU 0. */
	{ { "0,2\n", "1,3\n" }, X86_CPU(0, 2), { 0, 1 } },
};

START_TEST(memory_binds_to_the_numa_node_of_the_cpus)
{
	const struct numbering *row = &numberings[_i];
	struct tree tree = { .root = use_machine("gfx90a", "1.17") };

	tree_write(&tree, NODE(2, "gpu_id"), "0\n");
	tree_write(&tree, NODE(2, "properties"), CPU_NODE_PROPERTIES(2));
	machine_remove(PATH("%s/" MACHINE_NUMA, tree.root));
	for (size_t i = 0; i < ARRAY_SIZE(row->cpulists); i++)
		if (row->cpulists[i])
			tree_write(&tree, PATH(MACHINE_NUMA "/node%zu/cpulist", i), "%s",
				   row->cpulists[i]);
	tree_write(&tree, MACHINE_NUMA "/online", "0-8\n");
	if (row->cpuinfo)
		tree_write(&tree, CPUINFO, "%s", row->cpuinfo);
	open_and_acquire();

	for (uint32_t node = 0; node < 2; node++) {
		const struct sim_record *bind;
		size_t count;

		sim_trace_start();
		allocate(2 * node, PAGE, FLAGS(.HostAccess = 1, .NoSubstitute = 1));
		sim_trace_stop(&count);
		bind = sim_trace_find(SIM_MBIND, SIM_ANY, 1);
		ck_assert_ptr_nonnull(bind);
		ck_assert_uint_eq(bind->nodes, 1U << row->numa_nodes[node]);
	}
	if (!row->cpuinfo)
		ck_assert_str_eq(caches_of(2), "1d2:2,3 1i2:2,3 2u2:2,3 ");
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("topology_cpus");
	TCase *tcase = add_case(suite, "cpus");

	tcase_add_test(tcase, a_shared_cache_is_listed_once);
	add_table_test(tcase, sizes_are_in_bytes, sizes);
	add_table_test(tcase, cpuinfo_decides_which_cpus_count, listings);
	add_table_test(tcase, missing_files_cost_only_what_they_held, absences);
	add_table_test(tcase, a_cache_with_unreadable_sharers_is_private, bad_lists);
	tcase_add_test(tcase, cores_may_differ_in_design);
	tcase_add_test(tcase, a_cache_may_span_nodes);
	add_table_test(tcase, memory_binds_to_the_numa_node_of_the_cpus, numberings);
	return suite;
}
