// SPDX-License-Identifier: MIT
/* What gfx942 has beyond gfx90a, matrices aside. */
#include <string.h>

#include "rig.h"

#define AT_SPARE "v_lshlrev_b32 v2, 2, v0;"

static const struct {
	uint32_t result; /* in lane 5 */
	const char *code;
} fragments[] = {
	{ 0x30, "v_mov_b32 v2, 0; v_mov_b32 v3, 5; v_mov_b64 v[4:5], v[2:3];"
		"v_lshl_add_u64 v[2:3], v[4:5], 3, v[4:5]; v_add_u32 v1, 3, v3" },
	{ 0x40e00000, "v_mov_b32 v2, 1.0; v_fmamk_f32 v1, 2.0, 0x40400000, v2" },
	{ 0x40a00000, "v_mov_b32 v2, 1.0; v_fmaak_f32 v1, 2.0, v2, 0x40400000" },

	/* 8-bit floats: the largest, the smallest, and the NaN */
	{ 0x43700000, "v_mov_b32 v2, 0x7f00; v_cvt_f32_fp8_sdwa v1, v2 src0_sel:BYTE_1" },
	{ 0xb7000000, "v_cvt_f32_bf8 v1, 0x81" },
	{ 0x3a800000, "v_cvt_pk_f32_fp8 v[2:3], 0x0180; v_cmp_u_f32 vcc, v2, v2;"
		      "v_cndmask_b32 v1, 0, v3, vcc" },
	/* 1.0625 and -1.1875 lie halfway, and 1000 is too large. */
	{ 0xdeadc240, "v_mov_b32 v2, 0x3f880000; v_mov_b32 v3, 0xbf980000;"
		      "v_cvt_pk_fp8_f32 v1, v2, v3" },
	{ 0x0080beef, "v_mov_b32 v2, 0x447a0000; v_mov_b32 v3, 0x80000000;"
		      "v_cvt_pk_fp8_f32 v1, v2, v3 op_sel:[0,0,1]" },
	{ 0xdead407f, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1; v_mov_b32 v2, 0x447a0000;"
		      "v_cvt_pk_fp8_f32 v1, v2, 1.0" },
	{ 0xde40beef, "v_mov_b32 v2, 0x3f900000; v_mov_b32 v3, 0x7fffffff;"
		      "v_cvt_sr_bf8_f32 v1, v2, v3 op_sel:[0,0,0,1]" },
	{ 0xdeadbe41, "v_mov_b32 v2, 0x3f900000; v_mov_b32 v3, 0x80000000;"
		      "v_cvt_sr_bf8_f32 v1, v2, v3" },

	{ 0x40804000, AT_SPARE "v_mov_b32 v3, 0x40003f80; global_store_dword v2, v3, s[6:7];"
			       "global_atomic_pk_add_bf16 v2, v3, s[6:7];"
			       "global_load_dword v1, v2, s[6:7]" },
	{ 0x44004000,
	  AT_SPARE "v_mov_b32 v3, 0x40003c00; ds_write_b32 v2, v3; ds_pk_add_f16 v2, v3;"
		   "ds_pk_add_rtn_bf16 v1, v2, v3" },
	{ 5, AT_SPARE "global_store_dword v2, v0, s[6:7]; s_mov_b32 m0, 256;"
		      "global_load_lds_dword v2, s[6:7]; ds_read_b32 v1, v2 offset:256" },

	/* Scratch needs no setting up, and takes both offsets, either or none. */
	{ 5, "v_mov_b32 v2, 8; s_mov_b32 s8, 4; scratch_store_dword v2, v0, s8 offset:4;"
	     "scratch_load_dword v1, off, off offset:16" },
	{ 5, "s_mov_b32 s8, 12; scratch_store_dword off, v0, s8; v_mov_b32 v2, 12;"
	     "scratch_load_dword v1, v2, off" },
};

START_TEST(an_instruction_gives_its_result)
{
	rig_run_fragment(ISA_GFX942, fragments[_i].code);
	ck_assert_msg(rig.memory.data[5] == fragments[_i].result, "%s gives %#x",
		      fragments[_i].code, rig.memory.data[5]);
}
END_TEST

START_TEST(groups_are_dealt_to_the_xccs_in_turn)
{
	rig_init(ISA_GFX942);
	rig.env.xccs = 3;
	rig_assemble("s_getreg_b32 s8, hwreg(HW_REG_XCC_ID); s_lshl_b32 s2, s2, 2;"
		     "s_store_dword s8, s[0:1], s2; s_endpgm");
	rig_set_grid(7 * 64, 64);
	rig_run();
	for (unsigned int group = 0; group < 7; group++)
		ck_assert_uint_eq(rig.memory.data[group], group % 3);
}
END_TEST

START_TEST(preloaded_arguments_replace_the_prologue)
{
	const uint16_t two_from_the_third = 2 | 3 << 7;

	rig_init(ISA_GFX942);
	rig_assemble("s_endpgm; .p2align 8; s_store_dwordx2 s[2:3], s[0:1], 0; s_endpgm");
	rig.memory.descriptor[52] += 2 << 1; /* that many more user registers */
	memcpy(&rig.memory.descriptor[58], &two_from_the_third, sizeof(two_from_the_third));
	rig.memory.data[3] = 33;
	rig.memory.data[4] = 44;
	rig_run();
	ck_assert_uint_eq(rig.memory.data[0], 33);
	ck_assert_uint_eq(rig.memory.data[1], 44);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("gfx942");
	TCase *tcase = add_case(suite, "gfx942");

	add_table_test(tcase, an_instruction_gives_its_result, fragments);
	tcase_add_test(tcase, groups_are_dealt_to_the_xccs_in_turn);
	tcase_add_test(tcase, preloaded_arguments_replace_the_prologue);
	return suite;
}
