// SPDX-License-Identifier: MIT
/* What a program built with each ROCm release's headers finds in its structures. */
#include <dlfcn.h>
#include <string.h>

#include "support/edit.h"
#include "support/memory.h"
#include "support/old_client.h"

#define UNTOUCHED 0xaaaaaaaa

/* Sizes and offsets in bytes, from those releases' headers. 0 marks a field that one lacks. */
static const struct layout {
	unsigned int release;
	uint32_t node_size, banks, waves, engine, override, vendor, xccs, gpu_id, family;
	uint32_t link_size, link_engines, link_flags;
	uint32_t shader_banks; /* the value, with 6 engines of 2 arrays */
} layouts[] = {
	{ 55, 356, 8, 32, 68, 0, 72, 0, 344, 348, 48, 0, 44, 12 },
	{ 62, 356, 8, 32, 68, 0, 72, 344, 348, 352, 48, 0, 44, 6 },
	{ 63, 360, 8, 32, 68, 72, 76, 348, 352, 356, 52, 44, 48, 6 },
	{ 64, 364, 12, 36, 72, 76, 80, 352, 356, 360, 52, 44, 48, 6 },
	{ 70, 368, 12, 40, 76, 80, 84, 356, 360, 364, 52, 44, 48, 6 },
};

static const struct {
	const char *module;
	unsigned int release;
	bool executes, has_alias, locks_pools;
} clients[] = {
	{ "rocr-5.2", 55, true, true, true },
	{ "rocr-6.1", 62, true, false, true },
	{ "rocr-6.2", 62, true, false, false },
	{ "rocr-6.3", 63, true, false, false },
	{ "rocr-6.4", 64, false, false, false },
	{ "rocr-7.0", 70, false, false, false },
	{ "tool-7.2", 70, false, false, false },
#if HSAKMT_1_LAYOUT <= 63
	{ "tool-6.3", 63, true, false, false },
#endif
	{ "tool", HSAKMT_1_LAYOUT, HSAKMT_1_LAYOUT <= 63, HSAKMT_1_LAYOUT == 55,
	  HSAKMT_1_LAYOUT <= 62 },
};

static const struct old_client *client;
static uint32_t words[128];

#define at(offset) words[(offset) / 4]

static const struct layout *load(unsigned int index)
{
	const struct layout *layout = layouts;
	HsaSystemProperties system;

	client = load_old_client(clients[index].module);
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	memset(words, 0xaa, sizeof(words));
	while (layout->release != clients[index].release)
		layout++;
	return layout;
}

START_TEST(node_fields_are_where_that_release_has_them)
{
	const struct layout *layout;
	HsaNodeProperties now;

	use_machine("gfx1100", "1.17");
	layout = load(_i);
	assert_ok(hsaKmtGetNodeProperties(1, &now));
	assert_ok(client->get_node(1, words));

	ck_assert_uint_eq(at(4), 192);
	ck_assert_mem_eq(&at(layout->banks), &now.NumMemoryBanks, 24);
	ck_assert_uint_eq(at(layout->waves), 16);
	ck_assert_uint_eq(at(layout->waves + 16), layout->shader_banks);
	ck_assert_uint_eq(at(layout->engine), now.EngineId.Value);
	ck_assert_mem_eq(&at(layout->vendor), &now.VendorId, 272);
	ck_assert_uint_eq(at(layout->gpu_id), now.KFDGpuID);
	ck_assert_uint_eq(at(layout->family), 145);
	if (layout->xccs)
		ck_assert_uint_eq(at(layout->xccs), 1);
	else
		ck_assert_uint_eq(at(layout->node_size - 4), 0);
	ck_assert_uint_eq(at(layout->node_size), UNTOUCHED);
}
END_TEST

START_TEST(an_override_reaches_every_release)
{
	const struct layout *layout;
	HSA_ENGINE_ID engine;

	use_machine("gfx90a", "1.17");
	setenv("HSA_OVERRIDE_GFX_VERSION", "9.0.8", 1);
	layout = load(_i);
	assert_ok(client->get_node(1, words));

	engine.Value = at(layout->engine);
	ck_assert_uint_eq(engine.ui32.uCode, 92);
	ck_assert_uint_eq(engine.ui32.Stepping, layout->override ? 10 : 8);
	engine.Value = at(layout->override ? layout->override : layout->engine);
	ck_assert_uint_eq(engine.ui32.Major, 9);
	ck_assert_uint_eq(engine.ui32.Stepping, 8);
}
END_TEST

START_TEST(links_have_that_releases_stride)
{
	const struct layout *layout;
	uint32_t second;

	use_machine("gfx90a-x2", "1.17");
	layout = load(_i);
	second = layout->link_size;
	assert_ok(client->get_links(1, 2, words));

	ck_assert_uint_eq(at(0), HSA_IOLINKTYPE_PCIEXPRESS);
	ck_assert_uint_eq(at(second), HSA_IOLINK_TYPE_XGMI);
	ck_assert_uint_eq(at(second + 16), 2);
	ck_assert_uint_eq(at(second + layout->link_flags), 1);
	if (layout->link_engines)
		ck_assert_uint_eq(at(second + layout->link_engines), 0x1c);
	ck_assert_uint_eq(at(2 * layout->link_size), UNTOUCHED);
}
END_TEST

START_TEST(mistakes_write_nothing)
{
	use_machine("gfx90a", "1.17");
	load(_i);
	assert_status(client->get_node(1, NULL), INVALID_PARAMETER);
	assert_status(client->get_node(2, words), INVALID_NODE_UNIT);
	assert_status(client->get_links(1, 1, NULL), INVALID_PARAMETER);
	assert_status(client->get_links(1, 2, words), INVALID_PARAMETER);
	ck_assert_uint_eq(at(0), UNTOUCHED);
}
END_TEST

START_TEST(clients_get_the_habits_of_their_own_thunk)
{
	char *pages = user_pages(PAGE), *pool;

	use_machine("gfx90a", "1.17");
	load(_i);
	pool = allocate(0, PAGE, PAGED);

	ck_assert_int_eq(!!(driver_buffer(pool).flags & DRIVER_FLAG(EXECUTABLE)),
			 clients[_i].executes);
	ck_assert_int_eq(!hsaKmtRegisterMemory(pool, PAGE), clients[_i].locks_pools);
	assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	ck_assert_int_eq(!hsaKmtQueryPointerInfo(pages, &(HsaPointerInfo){ 0 }),
			 clients[_i].has_alias);
}
END_TEST

START_TEST(clients_of_one_process_each_get_their_own)
{
	const struct old_client *old, *new;

	start("gfx90a", "1.17");
	old = load_old_client("rocr-6.1");
	new = load_old_client("rocr-7.0");
	for (int round = 0; round < 2; round++) {
		memset(words, 0xaa, sizeof(words));
		assert_ok(old->get_node(1, words));
		ck_assert_uint_eq(at(348), gpu_id(0));
		ck_assert_uint_eq(at(356), UNTOUCHED);
		assert_ok(new->get_node(1, words));
		ck_assert_uint_eq(at(360), gpu_id(0));
	}
}
END_TEST

START_TEST(a_query_alone_changes_no_habit)
{
	__typeof__(client->get_node) query =
		dlvsym(RTLD_DEFAULT, "hsaKmtGetNodeProperties", "HSAKMT_1");

	start("gfx90a", "1.17");
	assert_ok(query(1, words));
	ck_assert(!(driver_buffer(allocate(0, PAGE, PAGED)).flags & DRIVER_FLAG(EXECUTABLE)));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("layouts");
	TCase *tcase = add_case(suite, "layouts");

	add_table_test(tcase, node_fields_are_where_that_release_has_them, clients);
	add_table_test(tcase, an_override_reaches_every_release, clients);
	add_table_test(tcase, links_have_that_releases_stride, clients);
	add_table_test(tcase, mistakes_write_nothing, clients);
	add_table_test(tcase, clients_get_the_habits_of_their_own_thunk, clients);
	tcase_add_test(tcase, clients_of_one_process_each_get_their_own);
	tcase_add_test(tcase, a_query_alone_changes_no_habit);
	return suite;
}
