// SPDX-License-Identifier: MIT
/* HSA_OVERRIDE_GFX_VERSION, as people really set it. */
#include "support/edit.h"

#define OVERRIDE "HSA_OVERRIDE_GFX_VERSION"

static const char *version(HSA_ENGINE_ID id)
{
	static char text[16];

	snprintf(text, sizeof(text), "%u.%u.%u", id.ui32.Major, id.ui32.Minor, id.ui32.Stepping);
	return text;
}

#define assert_override(node, expected) \
	ck_assert_str_eq(version(node_properties(node).OverrideEngineId), expected)

/* Node 1 is a gfx1032, which is what people override, and node 2 a gfx90a. */
static void use_mixed_machine(void)
{
	edit_machine("gfx90a-pcie-x2", "1.17");
	set_property(NODE(1, "properties"), "device_id", "29695");
	set_property(NODE(1, "properties"), "gfx_target_version", "100302");
}

static const struct spelling {
	const char *text, *meaning;
} spellings[] = {
	{ "10.3.0", "10.3.0" },	  { "gfx1030", "10.3.0" },  { "GFX1030", "10.3.0" },
	{ "1030", "10.3.0" },	  { "10.3", "10.3.0" },	    { " 10.3.0", "10.3.0" },
	{ "10.3.0\r", "10.3.0" }, { "'10.3.0'", "10.3.0" }, { "gfx10.3.0", "10.3.0" },
	{ "9.0.10", "9.0.10" },	  { "9.0.a", "9.0.10" },    { "gfx90C", "9.0.12" },
	{ "", "0.0.0" },	  { " \r", "0.0.0" },	    { "0.0.0", "0.0.0" },
};

START_TEST(spellings_mean_the_same)
{
	const char *messages;

	use_machine("gfx90a", "1.17");
	setenv(OVERRIDE "_1", spellings[_i].text, 1);
	open_and_listen(&messages);
	assert_override(1, spellings[_i].meaning);
	ck_assert_str_eq(version(node_properties(1).EngineId), "9.0.10");
	ck_assert_str_eq(messages, "");
}
END_TEST

static const struct mistake {
	const char *variable, *text;
} mistakes[] = {
	{ OVERRIDE, "navi21" },
	{ OVERRIDE, "10" },
	{ OVERRIDE, "103" },
	{ OVERRIDE, "100300" },
	{ OVERRIDE, "10.3." },
	{ OVERRIDE, "10.3.0.0" },
	{ OVERRIDE, "10,3,0" },
	{ OVERRIDE, "-10.3.0" },
	{ OVERRIDE, "64.0.0" },
	{ OVERRIDE, "10.256.0" },
	{ OVERRIDE, "gfx9999" },
	{ OVERRIDE, "gfx10g0" },
	{ OVERRIDE, "10.3.0\n\033[2J" },
	{ OVERRIDE, "10.3.18446744073709551616" },
	{ OVERRIDE, "10.3.0000000000000000000000000000000000000000000000000000000000000000000" },
	{ OVERRIDE "_1", "gfx" },
};

START_TEST(an_unreadable_value_fails_until_it_is_mended)
{
	const struct mistake *mistake = &mistakes[_i];
	HsaSystemProperties system;

	use_machine("gfx90a", "1.17");
	setenv(mistake->variable, mistake->text, 1);
	capture_stderr();
	assert_ok(hsaKmtOpenKFD());
	assert_status(hsaKmtAcquireSystemProperties(&system), ERROR);
	assert_status(hsaKmtAcquireSystemProperties(&system), ERROR);
	assert_one_line(captured_stderr(), PATH("%s=", mistake->variable));

	setenv(mistake->variable, "9.0.8", 1);
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	assert_override(1, "9.0.8");
}
END_TEST

START_TEST(the_global_form_spares_another_major_version)
{
	const char *messages;

	use_mixed_machine();
	setenv(OVERRIDE, "10.3.0", 1);
	open_and_listen(&messages);
	assert_override(0, "0.0.0");
	assert_override(1, "10.3.0");
	assert_override(2, "0.0.0");
	assert_one_line(messages, OVERRIDE "=10.3.0 is not applied to node 2");
}
END_TEST

START_TEST(one_line_covers_all_spared_gpus)
{
	const char *messages;

	use_mixed_machine();
	setenv(OVERRIDE, "gfx1100", 1);
	open_and_listen(&messages);
	assert_one_line(messages, "node 1, 2");
}
END_TEST

START_TEST(the_form_for_one_node_wins_unless_empty)
{
	const char *messages;

	use_mixed_machine();
	setenv(OVERRIDE, "10.3.0", 1);
	setenv(OVERRIDE "_1", "", 1);
	setenv(OVERRIDE "_2", "11.0.0", 1);
	setenv(OVERRIDE "_BACKUP", "another program's", 1);
	setenv(OVERRIDE "S", "likewise", 1);
	open_and_listen(&messages);
	assert_override(1, "10.3.0");
	assert_override(2, "11.0.0");
	ck_assert_uint_eq(node_properties(2).VGPRSizePerCU, 512 * KIB);
	ck_assert_str_eq(messages, "");
}
END_TEST

static const char *const no_gpus[] = { "0", "3", "4000000000" };

START_TEST(an_override_for_no_gpu_is_reported)
{
	const char *messages;

	use_mixed_machine();
	setenv(PATH(OVERRIDE "_%s", no_gpus[_i]), "10.3.0", 1);
	ck_assert_uint_eq(open_and_listen(&messages), 3);
	for (uint32_t node = 0; node < 3; node++)
		assert_override(node, "0.0.0");
	assert_one_line(messages, PATH("node %s is no GPU (GPU nodes: 1, 2)", no_gpus[_i]));
}
END_TEST

START_TEST(a_machine_without_gpus_says_nothing)
{
	const char *messages;

	use_machine("cpu", "1.17");
	setenv(OVERRIDE, "10.3.0", 1);
	setenv(OVERRIDE "_1", "10.3.0", 1);
	open_and_listen(&messages);
	ck_assert_str_eq(messages, "");
}
END_TEST

START_TEST(numbers_are_those_of_the_visible_nodes)
{
	use_mixed_machine();
	sim_deny_open("/dev/dri/renderD128", ENOENT);
	setenv(OVERRIDE "_1", "9.0.8", 1);
	ck_assert_uint_eq(open_and_acquire(), 2);
	ck_assert_int_eq(node_properties(1).DrmRenderMinor, 129);
	assert_override(1, "9.0.8");
}
END_TEST

static void use_unknown_gpu(const char *target_version)
{
	edit_machine("gfx90a-x2", "1.17");
	set_property(NODE(1, "properties"), "device_id", "4660");
	set_property(NODE(1, "properties"), "gfx_target_version", target_version);
}

static const char *const no_versions[] = { NULL, "0", "9999", "640000" };

START_TEST(an_unknown_gpu_is_left_out)
{
	const char *messages;

	use_unknown_gpu(no_versions[_i]);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	assert_one_line(messages, "no gfx version for device 0x1234");
	ck_assert_int_eq(node_properties(1).DrmRenderMinor, 129);
	allocate(1, PAGE, FLAGS(.NonPaged = 1));
}
END_TEST

START_TEST(an_unknown_gpu_takes_its_override)
{
	const char *messages;

	use_unknown_gpu(NULL);
	setenv(_i ? OVERRIDE "_1" : OVERRIDE, "gfx908", 1);
	ck_assert_uint_eq(open_and_listen(&messages), 3);
	ck_assert_str_eq(version(node_properties(1).EngineId), "9.0.8");
	assert_override(1, "9.0.8");
	ck_assert_str_eq(messages, "");
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("topology_override");
	TCase *tcase = add_case(suite, "overrides");

	add_table_test(tcase, spellings_mean_the_same, spellings);
	add_table_test(tcase, an_unreadable_value_fails_until_it_is_mended, mistakes);
	tcase_add_test(tcase, the_global_form_spares_another_major_version);
	tcase_add_test(tcase, one_line_covers_all_spared_gpus);
	tcase_add_test(tcase, the_form_for_one_node_wins_unless_empty);
	add_table_test(tcase, an_override_for_no_gpu_is_reported, no_gpus);
	tcase_add_test(tcase, a_machine_without_gpus_says_nothing);
	tcase_add_test(tcase, numbers_are_those_of_the_visible_nodes);
	add_table_test(tcase, an_unknown_gpu_is_left_out, no_versions);
	tcase_add_loop_test(tcase, an_unknown_gpu_takes_its_override, 0, 2);
	return suite;
}
