// SPDX-License-Identifier: MIT
/* Save-area sizes, against those that real kernels report or demand. */
#include "queue/cwsr.h"

#include "topology/gfx.h"
#include "util/util.h"

#include "support/suite.h"

static const struct shape {
	uint32_t gfx, xccs, cus, engines, lds_kib;
	uint32_t context_size, stack_size;
} known[] = {
	{ GFX(9, 4, 2), 8, 304, 32, 64, 23203840, 12288 },
	{ GFX(9, 5, 0), 8, 256, 32, 160, 22687744, 12288 },
	{ GFX(11, 5, 1), 1, 40, 2, 64, 19185664, 16384 },
	{ GFX(12, 0, 0), 1, 32, 2, 64, 15351808, 16384 },
	{ GFX(12, 0, 1), 1, 64, 4, 64, 30699520, 28672 },
};

static struct node gpu;
static struct cwsr_layout layouts[CWSR_MAX_LAYOUTS];

static void describe(struct shape shape)
{
	page_size = 4 * KIB;
	gpu.traits = *traits_of(shape.gfx);
	gpu.props = (HsaNodeProperties){
		.NumXcc = shape.xccs,
		.NumFComputeCores = shape.cus * 4,
		.NumSIMDPerCU = 4,
		.NumShaderBanks = shape.engines,
		.LDSSizeInKB = shape.lds_kib,
	};
}

START_TEST(matches_real_kernels)
{
	describe(known[_i]);
	ck_assert_int_ge(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].context_size, known[_i].context_size);
	ck_assert_uint_eq(layouts[0].stack_size, known[_i].stack_size);
	ck_assert_uint_eq(layouts[0].xccs, known[_i].xccs);
}
END_TEST

START_TEST(gfx1151_has_a_second_size)
{
	describe(known[2]);
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 2);
	ck_assert_uint_eq(layouts[1].context_size, 13942784);
	ck_assert_uint_eq(layouts[1].stack_size, 16384);
}
END_TEST

START_TEST(sysfs_beats_the_formula)
{
	describe(known[_i]);
	gpu.props.CwsrSize = 64 * MIB;
	gpu.props.CtlStackSize = 40960;
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].context_size, 64 * MIB);
	ck_assert_uint_eq(layouts[0].stack_size, 40960);
}
END_TEST

START_TEST(the_engines_of_one_xcc_limit_the_waves)
{
	describe((struct shape){ GFX(9, 4, 2), 2, 128, 4, 64, 0, 0 });
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].debug_size, 2 * 512 * 32);
}
END_TEST

START_TEST(gfx10_has_a_small_stack_and_ignores_its_lds)
{
	describe((struct shape){ GFX(10, 3, 0), 1, 80, 4, 128, 0, 0 });
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].stack_size, 0x7000);
	ck_assert_uint_eq(layouts[0].context_size, 0x7000 + 80 * (256 + 64 + 20) * KIB);
}
END_TEST

/* The size of one compute unit's registers and LDS, and its waves, as Linux 7.2 counts them. */
static const struct {
	uint32_t gfx, kib_per_cu, waves_per_cu;
} recent[] = {
	{ GFX(11, 0, 1), 384 + 16 + 4 + 64, 32 },   { GFX(11, 0, 2), 256 + 16 + 4 + 64, 32 },
	{ GFX(11, 5, 0), 256 + 16 + 4 + 64, 32 },   { GFX(11, 5, 4), 256 + 16 + 4 + 64, 32 },
	{ GFX(11, 7, 1), 256 + 16 + 4 + 64, 32 },   { GFX(12, 5, 0), 512 + 32 + 32 + 320, 64 },
	{ GFX(12, 5, 1), 512 + 32 + 32 + 320, 64 },
};

START_TEST(recent_gpus_have_the_drivers_figures)
{
	describe((struct shape){ recent[_i].gfx, 1, 32, 2, 320, 0, 0 });
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].context_size - layouts[0].stack_size,
			  32 * KIB * recent[_i].kib_per_cu);
	ck_assert_uint_eq(layouts[0].stack_size,
			  align_up(32 * 12 * recent[_i].waves_per_cu + 48, 4 * KIB));
	ck_assert_uint_eq(layouts[0].debug_size, 32 * 32 * recent[_i].waves_per_cu);
}
END_TEST

START_TEST(sizes_are_rounded_to_the_hosts_pages)
{
	describe(known[0]);
	page_size = 64 * KIB;
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), 1);
	ck_assert_uint_eq(layouts[0].stack_size, 64 * KIB);
	ck_assert_uint_eq(layouts[0].context_size, (1 + 354) * 64 * KIB);
}
END_TEST

static const struct shape absurd[] = {
	{ GFX(9, 0, 10), 1, 1U << 29, 8, 64, 0, 0 },
	{ GFX(9, 5, 0), 1, 32, 4, UINT32_MAX, 0, 0 },
	{ GFX(9, 4, 2), UINT32_MAX, 304, 32, 64, 0, 0 },
	{ GFX(9, 4, 2), 8, 304, 32, 64, 1U << 30, 12288 },
	{ GFX(9, 4, 2), 8, 304, 32, 64, 4096, 12288 },
	{ GFX(9, 4, 2), 8, 304, 32, 64, 8, 8 },
	{ GFX(9, 4, 2), 8, 304, 32, 64, 23203841, 12288 },
};

START_TEST(refuses_absurd_properties)
{
	describe(absurd[_i]);
	gpu.props.CwsrSize = absurd[_i].context_size;
	gpu.props.CtlStackSize = absurd[_i].stack_size;
	ck_assert_int_eq(cwsr_layouts(&gpu, layouts), -ERANGE);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("cwsr");
	TCase *sizes = add_case(suite, "sizes");

	add_table_test(sizes, matches_real_kernels, known);
	tcase_add_test(sizes, gfx1151_has_a_second_size);
	add_table_test(sizes, sysfs_beats_the_formula, known);
	tcase_add_test(sizes, the_engines_of_one_xcc_limit_the_waves);
	tcase_add_test(sizes, gfx10_has_a_small_stack_and_ignores_its_lds);
	add_table_test(sizes, recent_gpus_have_the_drivers_figures, recent);
	tcase_add_test(sizes, sizes_are_rounded_to_the_hosts_pages);
	add_table_test(sizes, refuses_absurd_properties, absurd);
	return suite;
}
