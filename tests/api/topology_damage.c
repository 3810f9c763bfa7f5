// SPDX-License-Identifier: MIT
/* GPUs that are hidden, denied or described by nonsense. The machine has two; the first suffers. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/edit.h"

#define TOPOLOGY   "/" MACHINE_TOPOLOGY
#define FIRST_GPU  "/dev/dri/renderD128"
#define SECOND_GPU "/dev/dri/renderD129"
#define PROPERTIES NODE(1, "properties")
#define BANK	   NODE(1, "mem_banks/0/properties")
#define CACHE	   NODE(1, "caches/16/properties")
#define LINK	   NODE(1, "io_links/1/properties")

/* Returns what opening printed. */
static const char *assert_second_gpu_works_alone(void)
{
	HsaIoLinkProperties link;
	const char *messages;
	void *vram;

	ck_assert_uint_eq(open_and_listen(&messages), 2);
	ck_assert_int_eq(node_properties(1).DrmRenderMinor, 129);
	for (uint32_t node = 0; node < 2; node++) {
		ck_assert_uint_eq(node_properties(node).NumIOLinks, 1);
		assert_ok(hsaKmtGetNodeIoLinkProperties(node, 1, &link));
		ck_assert_uint_eq(link.NodeFrom, node);
		ck_assert_uint_eq(link.NodeTo, !node);
	}

	vram = allocate(1, PAGE, FLAGS(.NonPaged = 1));
	assert_ok(hsaKmtMapMemoryToGPU(vram, PAGE, NULL));
	ck_assert(sim_gpu_write(gpu_id(0), (uintptr_t)vram, "ok", 2));
	return messages;
}

START_TEST(a_device_cgroup_hides_a_gpu_silently)
{
	use_machine("gfx90a-x2", "1.17");
	sim_hide_gpu(128);
	ck_assert_str_eq(assert_second_gpu_works_alone(), "");
}
END_TEST

static const struct refusal {
	int error;
	const char *message; /* NULL where it is normal */
} refusals[] = {
	{ ENOENT, NULL },
	{ EPERM, NULL },
	{ EACCES, FIRST_GPU ": Permission denied. To mend it: " },
	{ ENODEV, FIRST_GPU ": No such device" },
};

START_TEST(a_refused_render_node_costs_one_gpu)
{
	const char *messages;

	use_machine("gfx90a-x2", "1.17");
	sim_deny_open(FIRST_GPU, refusals[_i].error);
	messages = assert_second_gpu_works_alone();
	if (refusals[_i].message)
		assert_one_line(messages, refusals[_i].message);
	else
		ck_assert_str_eq(messages, "");
}
END_TEST

START_TEST(a_container_may_hide_every_gpu)
{
	const char *messages;

	use_machine("gfx90a-x2", "1.17");
	sim_hide_gpu(128);
	sim_deny_open(SECOND_GPU, ENOENT);
	ck_assert_uint_eq(open_and_listen(&messages), 1);
	ck_assert_uint_eq(node_properties(0).NumIOLinks, 0);
	ck_assert_str_eq(messages, "");
}
END_TEST

START_TEST(open_fails_while_every_gpu_is_denied)
{
	use_machine("gfx90a-x2", "1.17");
	sim_deny_open(FIRST_GPU, EACCES);
	sim_deny_open(SECOND_GPU, _i ? EACCES : ENOENT);
	capture_stderr();
	assert_status(hsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), FIRST_GPU ": Permission denied"));

	sim_deny_open(FIRST_GPU, 0);
	sim_deny_open(SECOND_GPU, 0);
	ck_assert_uint_eq(open_and_acquire(), 3);
}
END_TEST

static const struct nonsense {
	const char *file, *property, *value;
} nonsense[] = {
	{ PROPERTIES, "simd_count", "0" },
	{ PROPERTIES, "simd_count", "-32" },
	{ PROPERTIES, "simd_count", "4294967295" },
	{ PROPERTIES, "simd_count", NULL },
	{ PROPERTIES, "simd_per_cu", "0" },
	{ PROPERTIES, "simd_per_cu", "33" },
	{ PROPERTIES, "array_count", "0" },
	{ PROPERTIES, "simd_arrays_per_engine", "0" },
	{ PROPERTIES, "num_xcc", "9" },
	{ PROPERTIES, "lds_size_in_kb", "4294967295" },
	{ PROPERTIES, "mem_banks_count", "257" },
	{ PROPERTIES, "caches_count", "4294967295" },
	{ PROPERTIES, "io_links_count", "4294967295" },
	{ PROPERTIES, "p2p_links_count", "4294967294" },
	{ PROPERTIES, "drm_render_minor", "0" },
	{ PROPERTIES, "drm_render_minor", "4294967295" },
	{ PROPERTIES, "capability", "4294967296" },
	{ PROPERTIES, "hive_id", "18446744073709551616" },
	{ PROPERTIES, "device_id", "0x740f" },
	{ PROPERTIES, "domain", "" },
	{ BANK, "size_in_bytes", "2 GiB" },
	{ CACHE, "sibling_map", "1,2,3" },
	{ LINK, "node_from", "2" },
	{ LINK, "node_to", NULL },
};

START_TEST(a_nonsensical_value_is_named)
{
	const struct nonsense *row = &nonsense[_i];

	edit_machine("gfx90a-x2", "1.17");
	set_property(row->file, row->property, row->value);
	assert_one_line(assert_second_gpu_works_alone(), PATH("%s: %s", row->file, row->property));
}
END_TEST

enum harm {
	MISSING,
	EMPTY,
	CUT,
	OVERSIZED,
	BINARY,
	DIRECTORY,
	FIFO,
	UNREADABLE,
	HARMS
};

static void harm(const char *file, enum harm how)
{
	char *text = read_file(file);

	remove_file(file);
	if (how == EMPTY || how == CUT) {
		write_file(file, text);
		ck_assert_int_eq(truncate(host_path(file), how == CUT ? strlen(text) / 20 : 0), 0);
	} else if (how == OVERSIZED) {
		write_file(file, text);
		ck_assert_int_eq(truncate(host_path(file), MIB), 0);
	} else if (how == BINARY) {
		write_file(file, "\177ELF\377\376%s%n\033[2J");
	} else if (how == DIRECTORY) {
		ck_assert_int_eq(mkdir(host_path(file), 0700), 0);
	} else if (how == FIFO) {
		ck_assert_int_eq(mkfifo(host_path(file), 0600), 0);
	} else if (how == UNREADABLE) {
		write_file(file, text);
		sim_deny_read(PATH("/%s", file), EIO);
	}
	free(text);
}

static const char *const gpu_files[] = { NODE(1, "gpu_id"), PROPERTIES, BANK, CACHE, LINK };

START_TEST(a_damaged_file_is_named)
{
	const char *file = gpu_files[_i / HARMS];

	edit_machine("gfx90a-x2", "1.17");
	harm(file, _i % HARMS);
	assert_one_line(assert_second_gpu_works_alone(), file);
}
END_TEST

START_TEST(a_gpu_that_the_driver_does_not_know_is_left_out)
{
	edit_machine("gfx90a-x2", "1.17");
	write_file(NODE(1, "gpu_id"), "1\n");
	assert_one_line(assert_second_gpu_works_alone(), "no GPU 1");
}
END_TEST

START_TEST(node_numbers_may_have_gaps)
{
	edit_machine("gfx90a-x2", "1.17");
	remove_file(NODE(1, ""));
	ck_assert_str_eq(assert_second_gpu_works_alone(), "");
}
END_TEST

START_TEST(a_node_that_is_no_directory_is_left_out)
{
	edit_machine("gfx90a-x2", "1.17");
	remove_file(NODE(1, ""));
	write_file(MACHINE_TOPOLOGY "/nodes/1", "");
	assert_one_line(assert_second_gpu_works_alone(), "nodes/1/: Not a directory");
}
END_TEST

START_TEST(a_twin_of_an_earlier_gpu_is_left_out)
{
	const char *messages;
	char *id;

	edit_machine("gfx90a-x2", "1.17");
	id = read_file(NODE(1, "gpu_id"));
	if (_i)
		write_file(NODE(2, "gpu_id"), id);
	else
		set_property(NODE(2, "properties"), "drm_render_minor", "128");
	free(id);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	assert_one_line(messages, _i ? "2/gpu_id" : "2/properties: drm_render_minor");
}
END_TEST

START_TEST(a_cpu_node_outlives_a_damaged_link)
{
	const char *messages;

	edit_machine("gfx90a-x2", "1.17");
	harm(NODE(0, "io_links/0/properties"), CUT);
	ck_assert_uint_eq(open_and_listen(&messages), 3);
	ck_assert_uint_eq(node_properties(0).NumIOLinks, 1);
	assert_one_line(messages, "the link is left out");
}
END_TEST

START_TEST(the_platforms_names_are_optional)
{
	edit_machine("gfx90a-x2", "1.17");
	harm(MACHINE_TOPOLOGY "/system_properties", _i);
	ck_assert_uint_eq(open_and_acquire(), 3);
}
END_TEST

static const char *const vital_files[] = {
	MACHINE_TOPOLOGY "/generation_id",
	NODE(0, "gpu_id"),
	NODE(0, "properties"),
	NODE(0, "mem_banks/0/properties"),
};

START_TEST(open_fails_until_a_vital_file_is_mended)
{
	const char *file = vital_files[_i / 2];
	char *text;

	edit_machine("gfx90a-x2", "1.17");
	text = read_file(file);
	harm(file, _i % 2 ? BINARY : MISSING);
	capture_stderr();
	assert_status(hsaKmtOpenKFD(), ERROR);
	assert_one_line(captured_stderr(), file);

	write_file(file, text);
	free(text);
	ck_assert_uint_eq(open_and_acquire(), 3);
}
END_TEST

static const struct ruin {
	const char *removed, *added, *message;
} ruins[] = {
	{ MACHINE_TOPOLOGY, NULL, "topology/: No such file" },
	{ MACHINE_TOPOLOGY "/nodes", NULL, "nodes: No such file" },
	{ MACHINE_TOPOLOGY "/nodes", MACHINE_TOPOLOGY "/nodes/README", "nodes: No data" },
	{ NODE(2, ""), NODE(1152, "gpu_id"), "nodes: there are more than 1152" },
};

START_TEST(open_fails_without_a_list_of_nodes)
{
	edit_machine("gfx90a-x2", "1.17");
	remove_file(ruins[_i].removed);
	if (ruins[_i].added)
		write_file(ruins[_i].added, "");
	capture_stderr();
	assert_status(hsaKmtOpenKFD(), ERROR);
	assert_one_line(captured_stderr(), ruins[_i].message);
}
END_TEST

static const char *const needs_descriptor[] = {
	"/" PROPERTIES,
	"/" CACHE,
	"/" NODE(0, "io_links/0/properties"),
	TOPOLOGY "/system_properties",
	FIRST_GPU,
	"/proc/cpuinfo",
	"/" MACHINE_NUMA "/node0/cpulist",
	"/" MACHINE_CPUS "/cpu1/cache",
	"/" MACHINE_CPUS "/cpu1/cache/index0/size",
};

/* A machine that silently lacked a GPU or a cache would stay so for the life of the process. */
START_TEST(a_shortage_is_no_damage)
{
	edit_machine("gfx90a-x2", "1.17");
	sim_deny_open(needs_descriptor[_i], EMFILE);
	assert_status(hsaKmtOpenKFD(), ERROR);
	sim_deny_open(needs_descriptor[_i], 0);
	ck_assert_uint_eq(open_and_acquire(), 3);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("topology_damage");
	TCase *tcase = add_case(suite, "access");

	tcase_add_test(tcase, a_device_cgroup_hides_a_gpu_silently);
	add_table_test(tcase, a_refused_render_node_costs_one_gpu, refusals);
	tcase_add_test(tcase, a_container_may_hide_every_gpu);
	tcase_add_loop_test(tcase, open_fails_while_every_gpu_is_denied, 0, 2);
	add_table_test(tcase, a_shortage_is_no_damage, needs_descriptor);

	tcase = add_case(suite, "damage");
	add_table_test(tcase, a_nonsensical_value_is_named, nonsense);
	tcase_add_loop_test(tcase, a_damaged_file_is_named, 0, ARRAY_SIZE(gpu_files) * HARMS);
	tcase_add_test(tcase, a_gpu_that_the_driver_does_not_know_is_left_out);
	tcase_add_test(tcase, node_numbers_may_have_gaps);
	tcase_add_test(tcase, a_node_that_is_no_directory_is_left_out);
	tcase_add_loop_test(tcase, a_twin_of_an_earlier_gpu_is_left_out, 0, 2);
	tcase_add_test(tcase, a_cpu_node_outlives_a_damaged_link);
	tcase_add_loop_test(tcase, the_platforms_names_are_optional, MISSING, OVERSIZED + 1);
	tcase_add_loop_test(tcase, open_fails_until_a_vital_file_is_mended, 0,
			    2 * ARRAY_SIZE(vital_files));
	add_table_test(tcase, open_fails_without_a_list_of_nodes, ruins);
	return suite;
}
