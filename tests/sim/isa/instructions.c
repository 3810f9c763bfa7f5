// SPDX-License-Identifier: MIT
/*
 * Instructions that compilers do not make from plain C, or not with these operands. The expected
 * values are worked out from the ISA manual's descriptions.
 */
#include "rig.h"

#define SCALAR(code) code "; v_mov_b32 v1, s8"
#define SCC(code)    SCALAR(code "; s_cselect_b32 s8, 1, 0")
#define V2(value)    "v_mov_b32 v2, " #value ";"
#define V3(value)    "v_mov_b32 v3, " #value ";"
#define V4(value)    "v_mov_b32 v4, " #value ";"
#define MODE(first, count, value) \
	"s_setreg_imm32_b32 hwreg(HW_REG_MODE, " #first ", " #count "), " #value ";"

static const struct {
	const char *code;
	uint32_t expected;
} uniform[] = {
	{ SCC("s_add_i32 s8, 0x7fffffff, 1"), 1 },
	{ SCC("s_sub_i32 s8, 0, 1"), 0 },
	{ SCC("s_sub_u32 s8, 0, 1"), 1 },
	{ SCC("s_lshl_b32 s8, 2, 31"), 0 },
	{ SCC("s_lshl4_add_u32 s8, 0x10000000, 0"), 1 },
	{ SCC("s_mov_b32 s9, -1; s_cmpk_lt_u32 s9, 0xffff"), 0 },
	{ SCC("s_mov_b32 s9, -1; s_cmpk_eq_i32 s9, 0xffff"), 1 },
	{ SCALAR("s_absdiff_i32 s8, -3, 4"), 7 },
	{ SCALAR("s_mov_b32 s9, 0x40000; s_bfe_i32 s8, 0x78, s9"), -8 },
	{ SCALAR("s_bfm_b32 s8, 4, 8"), 0xf00 },
	{ SCALAR("s_wqm_b32 s8, 0x1080"), 0xf0f0 },
	{ SCALAR("s_flbit_i32 s8, -2"), 31 },
	{ SCALAR("s_ff0_i32_b32 s8, -1"), -1 },
	{ SCALAR("s_bitreplicate_b64_b32 s[8:9], 5"), 0x33 },
	{ SCALAR("s_mov_b64 s[8:9], 0x80000000; s_mov_b32 s8, s9"), 0 },
	{ SCALAR("s_mov_b64 s[8:9], 1.0; s_mov_b32 s8, s9"), 0x3ff00000 },
	{ SCALAR("s_mov_b32 s12, 9; s_mov_b32 m0, 2; s_movrels_b32 s8, s10"), 9 },
	{ SCALAR("s_mov_b32 m0, 3; s_movreld_b32 s5, 9"), 9 },
	{ SCALAR("s_call_b64 s[10:11], 1; s_branch 2; s_mov_b32 s8, 5; s_setpc_b64 s[10:11]"), 5 },
	{ SCALAR("s_getreg_b32 s8, hwreg(HW_REG_SH_MEM_BASES)"), 0x00010002 },
	{ SCALAR("s_mov_b64 s[8:9], src_private_base; s_mov_b32 s8, s9"), 0x00020000 },
	{ SCALAR("s_getreg_b32 s8, hwreg(HW_REG_MODE, 4, 6)"), 0x3f },
	{ SCALAR("s_memrealtime s[8:9]"), 0x55667788 },
	{ SCALAR("s_sendmsg sendmsg(MSG_GET_DOORBELL); s_mov_b32 s8, exec_lo; s_mov_b64 exec, -1"),
	  37 },

	/* Masks have zeros for inactive lanes. */
	{ SCALAR("s_mov_b64 exec, 6; v_cmp_t_u32 s[8:9], 0, 0; s_mov_b64 exec, -1"), 6 },
	{ SCALAR("s_mov_b64 exec, 6; v_add_co_u32 v2, s[8:9], -1, 1; s_mov_b64 exec, -1"), 6 },
	{ SCALAR("v_cmpx_gt_u32 vcc, 3, v0; s_mov_b32 s8, exec_lo; s_mov_b64 exec, -1"), 7 },
	{ SCALAR("s_mov_b64 exec, 0x30; v_readfirstlane_b32 s8, v0; s_mov_b64 exec, -1"), 4 },
	{ SCALAR("s_mov_b64 exec, 0; v_readlane_b32 s8, v0, 45; s_mov_b64 exec, -1"), 45 },

	{ V2(0x04030201) V3(0x88776655) V4(0x0d0c0b04) "v_perm_b32 v1, v3, v2, v4", 0xff00ff55 },
	{ V2(0x04030201) V3(0x88776655) "v_alignbyte_b32 v1, v3, v2, 1", 0x55040302 },
	{ V2(0x01ff0510) V3(0x02000120) "v_sad_u8 v1, v2, v3, 3", 1 + 255 + 4 + 16 + 3 },
	{ V2(0x01ff0502) V3(0x02020103) "v_dot4_i32_i8 v1, v2, v3, 1", 2 - 2 + 5 + 6 + 1 },
	/* The same with the sum's op_sel_hi clear, as rocBLAS has it */
	{ V2(0x01ff0502) V3(0x02020103) ".long 0xd3a80001, 0x1a060702", 2 - 2 + 5 + 6 + 1 },
	{ V2(0x40003c00) V3(0x44004200) "v_dot2_f32_f16 v1, v2, v3, 1.0", 0x41400000 },
	{ V2(0x0123ff80) "v_sat_pk_u8_i16 v1, v2", 0xff00 },
	{ V2(0x12345) "v_cvt_pk_i16_i32 v1, v2, -2", 0xfffe7fff },
	{ "v_mad_i64_i32 v[2:3], s[8:9], -2, 3, 1; v_mov_b32 v1, s8", -1 },
	{ "v_accvgpr_write_b32 a1, 7; v_accvgpr_mov_b32 a2, a1; v_accvgpr_read_b32 v1, a2", 7 },
	{ V2(5) "v_swap_b32 v1, v2; v_sub_u32 v1, v2, v1", NO_VALUE - 5 },
	{ V4(8) "s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v1, v2; s_set_gpr_idx_off", 8 },

	/* Parts of registers */
	{ "v_add_u16 v1, 1, v1", 0xbef0 },
	{ V2(0x00030002) "v_mad_u16 v1, v2, v2, 1 op_sel:[1,0,0,1]", 0x0007beef },
	{ V2(0x00008000) "v_mov_b32_sdwa v1, sext(v2) src0_sel:BYTE_1", 0xffffff80 },
	{ V2(0x80) "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT", 0xff800000 },
	{ V2(0x80) "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", 0xdead80ef },
	{ V2(0x7fff0001) "v_pk_add_i16 v1, v2, 1 op_sel_hi:[1,0] clamp", 0x7fff0002 },

	/* Floating-point modes and edges */
	{ V2(1) "v_add_f32 v1, v2, v2", 2 },
	{ MODE(4, 2, 0) V2(1) "v_add_f32 v1, v2, v2", 0 },
	{ MODE(4, 2, 1) V2(0x80800000) "v_mul_f32 v1, 0.5, v2", 0x80000000 },
	{ V2(1) "v_mad_f32 v1, v2, 1.0, 0", 0 },
	{ MODE(0, 2, 1) V2(0x30000000) "v_add_f32 v1, 1.0, v2", 0x3f800001 },
	{ MODE(0, 2, 2) V2(0x30000000) "v_sub_f32 v1, v2, 1.0", 0xbf800000 },
	{ MODE(0, 2, 3) V2(0x30000000) "v_sub_f32 v1, v2, 1.0", 0xbf7fffff },
	{ MODE(2, 2, 3) V2(1e9) "v_cvt_f16_f32 v1, v2", 0x7bff },
	{ MODE(2, 2, 3) V2(0xffff) "v_cvt_f16_u16 v1, v2", 0x7bff },
	{ MODE(0, 2, 2) "v_floor_f32 v1, 0.5", 0 },
	{ V2(65520.0) "v_cvt_f16_f32 v1, v2", 0x7c00 },
	{ V2(0x3f803fff) "v_cvt_pkrtz_f16_f32 v1, v2, -2.0", 0xc0003c01 },
	{ "v_add_f32 v1, 1.0, 1.0 mul:4", 0x40000000 },
	{ MODE(4, 6, 0) "v_add_f32 v1, 1.0, 1.0 mul:4", 0x41000000 },
	{ V2(0x7fc00000) "v_add_f32 v1, v2, 1.0 clamp", 0 },
	{ V2(0x7fc00000) "v_max_f32 v1, -1.0, v2", 0xbf800000 },
	{ V2(0x7f800001) "v_min_f32 v1, -1.0, v2", 0x7fc00001 },
	{ V2(0x80000000) "v_min_f32 v1, 0, v2", 0x80000000 },
	{ V2(0x7fc00000) "v_cvt_i32_f32 v1, v2", 0 },
	{ V2(3e9) "v_cvt_i32_f32 v1, v2", 0x7fffffff },
	{ "v_cvt_u32_f32 v1, -4.0", 0 },
	{ V2(-1e-20) "v_fract_f32 v1, v2", 0x3f7fffff },
	{ "v_sin_f32 v1, 0.5", 0 },
	{ "v_cos_f32 v1, 0.5", 0xbf800000 },
	{ "v_exp_f32 v1, -1.0; v_log_f32 v1, v1", 0xbf800000 },
	{ "v_rsq_f32 v1, 4.0", 0x3f000000 },
	{ V2(0x7f800000) "v_mul_legacy_f32 v1, 0, v2", 0 },

	/* Memory */
	{ V2(0) V3(0xff)
		  V4(0x0100) "ds_write_b32 v2, v1; ds_mskor_b32 v2, v3, v4; ds_read_b32 v1, v2",
	  0xdeadbf00 },
	{ V2(0) V3(-2.0) V4(
		  -1.0) "ds_min_f32 v2, v3; ds_max_f32 v2, v4; ds_add_f32 v2, v4; ds_read_b32 v1, v2",
	  0xc2820000 },
	{ V2(0) V3(
		  0x3ff00000) "global_atomic_add_f64 v2, v[2:3], s[6:7]; global_load_dword v1, v2, s[6:7] offset:4",
	  0x40500000 },
	{ V2(0) V4(
		  1) "v_mov_b32 v5, 2; ds_write2_b64 v2, v[2:3], v[4:5] offset1:1; ds_read_b128 v[4:7], v2; v_lshl_or_b32 v1, v7, 4, v6",
	  0x21 },
	{ SCALAR("s_store_dwordx2 s[6:7], s[6:7], 0; s_mov_b64 s[12:13], s[6:7]; s_mov_b64 s[14:15], 4; s_buffer_load_dwordx2 s[8:9], s[12:15], 0; s_sub_u32 s8, s8, s6; s_or_b32 s8, s8, s9"),
	  0 },
	{ V2(0) V3(0x11223344) "global_store_dword v2, v3, s[6:7] offset:-2;"
			       "global_load_dword v1, v2, s[6:7] offset:-1",
	  0x00112233 },
	{ V2(0) V3(
		  0x80) "global_store_byte v2, v3, s[6:7]; global_load_sbyte_d16_hi v1, v2, s[6:7]",
	  0xff80beef },
	{ V2(0) V3(9) "global_atomic_inc v2, v3, s[6:7]; global_load_dword v1, v2, s[6:7]",
	  64 % 10 },
	{ V2(0) V3(9) "global_atomic_dec v2, v3, s[6:7]; global_load_dword v1, v2, s[6:7]", 6 },
	{ V2(0) V3(
		  -5) "global_atomic_smin v2, v3, s[6:7]; global_atomic_umin v2, v1, s[6:7]; global_load_dword v1, v2, s[6:7]",
	  NO_VALUE },
	{ V2(0) V3(0.5) "global_atomic_add_f32 v2, v3, s[6:7]; global_load_dword v1, v2, s[6:7]",
	  0x42000000 },
	{ V2(0) V3(
		  0x3c004000) "global_atomic_pk_add_f16 v2, v3, s[6:7]; global_load_dword v1, v2, s[6:7]",
	  0x54005800 },
	{ V3(0) V4(
		  0) "v_add_u32 v2, 5, v0; global_atomic_cmpswap v4, v[2:3], s[6:7]; global_load_dword v1, v4, s[6:7]",
	  5 },
	{ V3(0) "v_add_u32 v2, 5, v0; ds_cmpst_b32 v3, v3, v2; ds_read_b32 v1, v3", 5 },
	{ V2(0) V3(-1) "ds_write_b32 v2, v3 offset:4092; ds_read_b32 v1, v2 offset:4092", -1 },
	{ V2(0) V3(-1) "ds_write_b32 v2, v3 offset:4096; ds_read_b32 v1, v2 offset:4096", 0 },
	{ V2(0) V3(
		  7) "ds_write2st64_b32 v2, v1, v3 offset0:1 offset1:2; ds_read2_b32 v[2:3], v2 offset0:64 offset1:128; v_sub_u32 v1, v2, v3",
	  NO_VALUE - 7 },
	{ V2(8) V3(0x10000) V4(3) "flat_store_dword v[2:3], v4; ds_read_b32 v1, v2", 3 },
	{ SCALAR("s_mov_b32 s9, 4; s_atomic_add s9, s[6:7], 0; s_mov_b32 s8, 1; s_atomic_swap s8, s[6:7], 0 glc"),
	  4 },
	{ SCALAR("s_store_dword s7, s[6:7], 12; s_mov_b32 m0, 8; s_load_dword s8, s[6:7], m0 offset:4"),
	  RIG_ADDRESS >> 32 },
};

START_TEST(every_lane_gets_the_same_value)
{
	rig_run_fragment(ISA_GFX90A, uniform[_i].code);
	for (int lane = 0; lane < 64; lane++)
		ck_assert_msg(rig.memory.data[lane] == uniform[_i].expected, "%s: %#x",
			      uniform[_i].code, rig.memory.data[lane]);
}
END_TEST

#define NONE	 ((int)NO_VALUE)
#define DPP(how) "v_mov_b32_dpp v1, v0 " how
#define BUFFER(stride, records)                                                          \
	"s_mov_b32 s8, s6; s_or_b32 s9, s7, " #stride " << 16; s_mov_b32 s10, " #records \
	"; s_mov_b32 s11, 4 << 15;"
#define SCRATCH "s_add_u32 flat_scratch_lo, s0, 0x1000; s_mov_b32 flat_scratch_hi, s1;"

static const int sampled_lanes[] = { 0, 1, 6, 15, 16, 31, 32, 63 };

static const struct {
	const char *code;
	int expected[ARRAY_SIZE(sampled_lanes)];
} varying[] = {
	{ DPP("quad_perm:[3,0,1,2]"), { 3, 0, 5, 14, 19, 30, 35, 62 } },
	{ DPP("row_shl:2"), { 2, 3, 8, NONE, 18, NONE, 34, NONE } },
	{ DPP("row_shr:2 bound_ctrl:1"), { 0, 0, 4, 13, 0, 29, 0, 61 } },
	{ DPP("row_ror:1"), { 15, 0, 5, 14, 31, 30, 47, 62 } },
	{ DPP("wave_shl:1"), { 1, 2, 7, 16, 17, 32, 33, NONE } },
	{ DPP("wave_rol:1"), { 1, 2, 7, 16, 17, 32, 33, 0 } },
	{ DPP("wave_shr:1"), { NONE, 0, 5, 14, 15, 30, 31, 62 } },
	{ DPP("wave_ror:1"), { 63, 0, 5, 14, 15, 30, 31, 62 } },
	{ DPP("row_mirror bank_mask:0x3"), { 15, 14, 9, NONE, 31, NONE, 47, NONE } },
	{ DPP("row_half_mirror"), { 7, 6, 1, 8, 23, 24, 39, 56 } },
	{ DPP("row_bcast:15 row_mask:0xa"), { NONE, NONE, NONE, NONE, 15, 15, NONE, 47 } },
	{ DPP("row_bcast:31 row_mask:0xc"), { NONE, NONE, NONE, NONE, NONE, NONE, 31, 31 } },
	{ DPP("row_newbcast:3"), { 3, 3, 3, 3, 19, 19, 35, 51 } },
	{ "s_bitset0_b32 exec_lo, 5;" DPP("row_shr:1"), { NONE, 0, NONE, 14, NONE, 30, NONE, 62 } },
	{ "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,16)", { 16, 17, 22, 31, 0, 15, 48, 47 } },
	{ "ds_swizzle_b32 v1, v0 offset:swizzle(BROADCAST,8,2)", { 2, 2, 2, 10, 18, 26, 34, 58 } },
	{ "ds_swizzle_b32 v1, v0 offset:swizzle(QUAD_PERM,1,0,3,2)",
	  { 1, 0, 7, 14, 17, 30, 33, 62 } },
	{ "v_lshlrev_b32 v2, 2, v0; ds_bpermute_b32 v1, v2, v0 offset:8",
	  { 2, 3, 8, 17, 18, 33, 34, 1 } },
	{ "v_lshlrev_b32 v2, 2, v0; ds_permute_b32 v1, v2, v0 offset:8",
	  { 62, 63, 4, 13, 14, 29, 30, 61 } },
	{ "s_mov_b64 exec, 0; v_writelane_b32 v1, 9, 6",
	  { NONE, NONE, 9, NONE, NONE, NONE, NONE, NONE } },
	{ V2(0x55555555) "v_mbcnt_lo_u32_b32 v1, v2, 0; v_mbcnt_hi_u32_b32 v1, -1, v1",
	  { 0, 1, 3, 8, 8, 16, 16, 47 } },
	{ V2(0) V3(2) "ds_add_rtn_u32 v1, v2, v3", { 0, 2, 12, 30, 32, 62, 64, 126 } },
	{ BUFFER(0,
		 64) "v_lshlrev_b32 v2, 2, v0; buffer_store_dword v0, v2, s[8:11], 0 offen; global_load_dword v1, v2, s[6:7]",
	  { 0, 1, 6, 15, 0, 0, 0, 0 } },
	{ BUFFER(8,
		 32) "v_lshlrev_b32 v2, 3, v0; global_store_dword v2, v0, s[6:7] offset:4; buffer_load_dword v1, v0, s[8:11], 4 idxen",
	  { 0, 1, 6, 15, 16, 31, 0, 0 } },
	{ SCRATCH V2(
		  4) "v_add_u32 v5, 100, v0; scratch_store_dwordx2 v2, v[4:5], off; v_lshlrev_b32 v2, 2, v0; global_load_dword v1, v2, s[6:7] offset:512",
	  { 100, 101, 106, 115, 116, 131, 132, 163 } },
	{ SCRATCH V2(9) V3(
		  0x20000) "flat_store_byte v[2:3], v0; s_mov_b32 s8, 8; scratch_load_ubyte v1, off, s8 offset:1",
	  { 0, 1, 6, 15, 16, 31, 32, 63 } },
};

START_TEST(each_lane_gets_its_own_value)
{
	rig_run_fragment(ISA_GFX90A, varying[_i].code);
	for (size_t i = 0; i < ARRAY_SIZE(sampled_lanes); i++) {
		int value = rig.memory.data[sampled_lanes[i]];

		ck_assert_msg(value == varying[_i].expected[i], "%s: lane %d has %d",
			      varying[_i].code, sampled_lanes[i], value);
	}
}
END_TEST

/* The buffer has 12 bytes, and memory holds 1 to 4 there. */
static const struct {
	uint32_t offset;
	uint32_t loaded[4];
	uint32_t stored[4];
} buffer_ends[] = {
	{ 0, { 1, 2, 3, 0 }, { 5, 6, 7, 4 } },
	{ 8, { 3, 0, 0, 0 }, { 1, 2, 5, 4 } },
	{ 12, { 0, 0, 0, 0 }, { 1, 2, 3, 4 } },
	{ -4, { 0, 0, 0, 0 }, { 1, 2, 3, 4 } },
};

START_TEST(each_dword_of_a_buffer_access_is_checked_alone)
{
	char code[512];

	snprintf(code, sizeof(code),
		 BUFFER(0, 12) "v_mov_b32 v4, %#x; v_mov_b32 v3, v4; v_mov_b32 v2, 0;"
			       ".irp i, 8, 9, 10, 11; v_mov_b32 v\\i, \\i - 3; .endr;"
			       "buffer_load_dwordx4 v[4:7], v4, s[8:11], 0 offen;"
			       "buffer_store_dwordx4 v[8:11], v3, s[8:11], 0 offen;"
			       "global_store_dwordx4 v2, v[4:7], s[6:7] offset:16",
		 buffer_ends[_i].offset);
	for (int i = 0; i < 4; i++)
		rig.memory.data[SPARE_DATA + i] = i + 1;
	rig_run_fragment(ISA_GFX90A, code);
	ck_assert_mem_eq(&rig.memory.data[SPARE_DATA], buffer_ends[_i].stored, 16);
	ck_assert_mem_eq(&rig.memory.data[SPARE_DATA + 4], buffer_ends[_i].loaded, 16);
}
END_TEST

#define AT_SPARE "v_mov_b32 v2, 0; v_mov_b32 v3, 0x11223344; global_store_dword v2, v3, s[6:7];"

/* Where an access meets the edge of what its addresses allow. SPARE_DATA holds 0x11223344. */
static const struct {
	const char *code;
	uint32_t expected;
} edges[] = {
	/* Only part of a dword is in range; a short that is all in range. */
	{ BUFFER(0, 3) "buffer_load_dword v1, off, s[8:11], 0", 0 },
	{ BUFFER(0, 3) "buffer_load_ushort v1, off, s[8:11], 0 offset:1", 0x2233 },
	/* The scalar offset counts in the check. */
	{ BUFFER(0, 4) "buffer_load_ubyte v1, off, s[8:11], 3", 0x11 },
	{ BUFFER(0, 3) "buffer_load_ubyte v1, off, s[8:11], 3", 0 },
	{ BUFFER(0, 1) "buffer_load_ubyte v1, off, s[8:11], 3", 0 },
	/* An atomic is checked as a whole, and then does nothing and returns zero. */
	{ BUFFER(0, 4) V4(1) "v_mov_b32 v5, 1; buffer_atomic_swap_x2 v[4:5], off, s[8:11], 0 glc;"
			     "buffer_load_dword v1, off, s[8:11], 0; v_add3_u32 v1, v1, v4, v5",
	  0x11223344 },
	/* A descriptor without a data format is unbound. */
	{ BUFFER(0, 4) "s_mov_b32 s11, 0; buffer_load_dword v1, off, s[8:11], 0", 0 },
	/* Scalar loads drop the low bits of the base and of the offset, and not of their sum. */
	{ SCALAR("s_add_u32 s6, s6, 2; s_mov_b32 s9, 2; s_load_dword s8, s[6:7], s9"), 0x11223344 },
	/* A flat offset does not carry an address out of its aperture. */
	{ V4(-4) "v_mov_b32 v5, 0x10000; ds_write_b32 v2, v3; flat_load_dword v1, v[4:5] offset:4",
	  0x11223344 },
	{ "ds_write2_b32 v2, v3, v1 offset0:1 offset1:1; ds_read_b32 v1, v2 offset:4", 0x11223344 },
	/* Loads into the LDS, the second of them out of range. */
	{ "s_mov_b32 m0, 16; global_load_dword v2, s[6:7] lds; v_lshlrev_b32 v2, 2, v0; ds_read_b32 v1, v2 offset:16",
	  0x11223344 },
	{ BUFFER(0,
		 4) "v_lshlrev_b32 v2, 2, v0; ds_write_b32 v2, v3 offset:8; s_mov_b32 m0, 4;"
		    "buffer_load_dword off, s[8:11], 0 offset:4 lds; ds_read_b32 v1, v2 offset:8",
	  0 },
	/* gfx90a's single-precision atomics know denormals only in the LDS. */
	{ V4(1) "global_atomic_add_f32 v2, v4, s[6:7] offset:4; global_load_dword v1, v2, s[6:7] offset:4",
	  0 },
	{ V4(1) "ds_add_f32 v2, v4; ds_read_b32 v1, v2", 64 },
};

START_TEST(an_access_at_an_edge)
{
	char code[1024];

	snprintf(code, sizeof(code), AT_SPARE "%s", edges[_i].code);
	rig_run_fragment(ISA_GFX90A, code);
	for (int lane = 0; lane < 64; lane++)
		ck_assert_msg(rig.memory.data[lane] == edges[_i].expected, "%s: %#x",
			      edges[_i].code, rig.memory.data[lane]);
}
END_TEST

START_TEST(with_ecc_a_load_of_half_a_register_clears_the_other)
{
	rig.sram_ecc = true;
	rig_run_fragment(ISA_GFX90A, AT_SPARE "global_load_short_d16_hi v1, v2, s[6:7]");
	ck_assert_uint_eq(rig.memory.data[0], 0x33440000);
}
END_TEST

START_TEST(one_number_can_mean_two_opcodes)
{
	rig_run_fragment(ISA_GFX900, V2(4.0) "v_mul_legacy_f32 v1, 0.5, v2");
	ck_assert_uint_eq(rig.memory.data[0], 0x40000000);
	rig_run_fragment(ISA_GFX90A,
			 V2(0) V3(0x40000000) "v_fmac_f64 v[2:3], 1.0, v[2:3]; v_mov_b32 v1, v3");
	ck_assert_uint_eq(rig.memory.data[0], 0x40100000);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("instructions");
	TCase *tcase = add_case(suite, "values");

	add_table_test(tcase, every_lane_gets_the_same_value, uniform);
	add_table_test(tcase, each_lane_gets_its_own_value, varying);
	add_table_test(tcase, each_dword_of_a_buffer_access_is_checked_alone, buffer_ends);
	add_table_test(tcase, an_access_at_an_edge, edges);
	tcase_add_test(tcase, with_ecc_a_load_of_half_a_register_clears_the_other);
	tcase_add_test(tcase, one_number_can_mean_two_opcodes);
	return suite;
}
