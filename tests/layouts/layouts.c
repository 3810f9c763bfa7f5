// SPDX-License-Identifier: MIT
/* What a program linked to each ROCm release's library finds in its structures. */
#include <dlfcn.h>
#include <string.h>

#include "support/edit.h"

#define UNTOUCHED 0xaaaaaaaa

/* Sizes and offsets in bytes, from those releases' headers. 0 marks a field that one lacks. */
static const struct layout {
	const char *release;
	uint32_t node_size, banks, waves, engine, override, vendor, xccs, gpu_id, family;
	uint32_t link_size, link_engines, link_flags;
	uint32_t shader_banks; /* the value, with 6 engines of 2 arrays */
} layouts[] = {
	{ "5.5", 356, 8, 32, 68, 0, 72, 0, 344, 348, 48, 0, 44, 12 },
	{ "6.2", 356, 8, 32, 68, 0, 72, 344, 348, 352, 48, 0, 44, 6 },
	{ "6.3", 360, 8, 32, 68, 72, 76, 348, 352, 356, 52, 44, 48, 6 },
	{ "7.0", 368, 12, 40, 76, 80, 84, 356, 360, 364, 52, 44, 48, 6 },
};

static HSAKMT_STATUS (*get_old_node)(HSAuint32 node, void *props);
static HSAKMT_STATUS (*get_old_links)(HSAuint32 node, HSAuint32 count, void *links);
static __typeof__(hsaKmtGetNodeProperties) *get_node;

static uint32_t words[128];

#define at(offset) words[(offset) / 4]

static void load(const struct layout *layout)
{
	void *library = dlopen(PATH(LIBRARIES "/libhsakmt-%s.so", layout->release), RTLD_NOW);
	__typeof__(hsaKmtAcquireSystemProperties) *acquire;
	__typeof__(hsaKmtOpenKFD) *open_kfd;
	HsaSystemProperties system;

	ck_assert_msg(library, "%s", dlerror());
	open_kfd = dlsym(library, "hsaKmtOpenKFD");
	acquire = dlsym(library, "hsaKmtAcquireSystemProperties");
	get_node = dlsym(library, "hsaKmtGetNodeProperties");
	get_old_node = dlvsym(library, "hsaKmtGetNodeProperties", "HSAKMT_1");
	get_old_links = dlvsym(library, "hsaKmtGetNodeIoLinkProperties", "HSAKMT_1");

	assert_ok(open_kfd());
	assert_ok(acquire(&system));
	memset(words, 0xaa, sizeof(words));
}

START_TEST(node_fields_are_where_that_release_has_them)
{
	const struct layout *layout = &layouts[_i];
	HsaNodeProperties now;

	use_machine("gfx1100", "1.17");
	load(layout);
	assert_ok(get_node(1, &now));
	assert_ok(get_old_node(1, words));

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
	const struct layout *layout = &layouts[_i];
	HSA_ENGINE_ID engine;

	use_machine("gfx90a", "1.17");
	setenv("HSA_OVERRIDE_GFX_VERSION", "9.0.8", 1);
	load(layout);
	assert_ok(get_old_node(1, words));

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
	const struct layout *layout = &layouts[_i];
	uint32_t second = layout->link_size;

	use_machine("gfx90a-x2", "1.17");
	load(layout);
	assert_ok(get_old_links(1, 2, words));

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
	load(&layouts[_i]);
	assert_status(get_old_node(1, NULL), INVALID_PARAMETER);
	assert_status(get_old_node(2, words), INVALID_NODE_UNIT);
	assert_status(get_old_links(1, 1, NULL), INVALID_PARAMETER);
	assert_status(get_old_links(1, 2, words), INVALID_PARAMETER);
	ck_assert_uint_eq(at(0), UNTOUCHED);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("layouts");
	TCase *tcase = add_case(suite, "layouts");

	add_table_test(tcase, node_fields_are_where_that_release_has_them, layouts);
	add_table_test(tcase, an_override_reaches_every_release, layouts);
	add_table_test(tcase, links_have_that_releases_stride, layouts);
	add_table_test(tcase, mistakes_write_nothing, layouts);
	return suite;
}
