// SPDX-License-Identifier: MIT
/* What gfx11 has that the random expressions do not reach. */
#include <string.h>

#include "isa/core/narrow_float.h"
#include "rig.h"

#define AT_LANE	     "v_lshlrev_b32 v2, 2, v0;"
#define SET(a, b, c) "v_mov_b32 v2, " #a "; v_mov_b32 v3, " #b "; v_mov_b32 v4, " #c ";"
#define THREE	     " v1, v2, v3, v4"

/* A buffer at the spare data, where each dword holds its index. Then lane 5 loads from it. */
#define BUFFER(word1, records, bounds)                                                        \
	AT_LANE "global_store_b32 v2, v0, s[6:7]; s_mov_b32 s8, s6; s_or_b32 s9, s7, " #word1 \
		"; s_mov_b32 s10, " #records "; s_mov_b32 s11, 0x14000 | " #bounds " << 28;"
#define BY_OFFSET "buffer_load_b32 v1, v2, s[8:11], 0 offen"
#define BY_INDEX  "buffer_load_b32 v1, v0, s[8:11], 0 idxen offset:4"

static const struct {
	unsigned int lanes;
	uint32_t result; /* in lane 5 */
	const char *code;
} fragments[] = {
	/* Registers that gfx9 numbers otherwise, or has no use for */
	{ 32, 7, "s_mov_b32 m0, 7; s_mov_b64 null, -1; v_add_nc_u32 v1, null, m0" },
	{ 32, 5,
	  "scratch_store_b32 off, v0, off; s_mov_b64 s[102:103], 0; scratch_load_b32 v1, off, off" },
	{ 32, 9, "s_mov_b32 vcc_hi, 9; v_cmp_eq_u32 vcc_lo, 5, v0; v_mov_b32 v1, vcc_hi" },
	{ 32, 3, "s_mov_b32 vcc_lo, 3; v_cmpx_eq_u32 5, v0; v_mov_b32 v1, vcc_lo" },
	{ 64, NO_VALUE, "v_cmpx_ne_u32 5, v0; v_mov_b32 v1, 0" },
	{ 32, 0x20,
	  "s_mov_b32 s8, 0xffffffdf; s_and_not0_saveexec_b32 s9, s8; v_mov_b32 v1, exec_lo" },
	{ 32, 0x12345, "v_add3_u32 v1, 0x12340, v0, 0" },
	{ 32, 0x00020001, "s_pack_hl_b32_b16 s8, 0x10009, 2; v_mov_b32 v1, s8" },

	/* Both operations of a pair read before either writes, in any floating-point mode. */
	{ 32, 0x21,
	  SET(1, 2,
	      0) "v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2; v_lshl_or_b32 v1, v2, 4, v3" },
	{ 32, 0x40000000,
	  SET(1, 2.0,
	      0) "s_denorm_mode 0; v_dual_mul_f32 v2, 1.0, v2 :: v_dual_add_f32 v1, v2, v3; v_add_nc_u32 v1, v1, v2" },
	{ 32, 0x40e00000,
	  SET(1.0, 2.0,
	      0) "v_dual_fmaak_f32 v4, v2, v2, 0x40400000 :: v_dual_fmamk_f32 v1, v3, 0x40400000, v3; v_sub_f32 v1, v1, v2" },
	{ 32, 2,
	  SET(1, 2,
	      0) "s_mov_b32 vcc_lo, 32; v_dual_mov_b32 v4, 0 :: v_dual_cndmask_b32 v1, v2, v3" },

	/* Halves. LLVM 19 cannot assemble the first, which is v_add_f16 v1.h, v2.h, v3.l. */
	{ 32, 0x4200beef, SET(0x3c000000, 0x4000, 0) ".long 0x65020782" },
	{ 64, 0xdead4200, SET(0x3c00, 0x4000, 0) "v_add_f16 v1, v2, v3" },
	{ 32, 0x0005beef, SET(0x20000, 3, 0) "v_add_nc_u16 v1, v2, v3 op_sel:[1,0,1]" },
	{ 32, 0xdead0002, SET(0x70001, 0x70002, 0) "v_cndmask_b16 v1, v2, v3, exec_lo" },
	{ 32, 0xdeadfffd, SET(6, 3, 0) "v_and_b16 v1, v2, v3; v_not_b16 v1, v1" },
	{ 32, 0xffff8000, SET(0x18000, 0, 0) "v_cvt_i32_i16 v1, v2" },
	{ 32, 0x42004880,
	  SET(0x3c004000, 0x3c004400, 0) "v_mov_b32 v1, 0x40003c00; v_pk_fmac_f16 v1, v2, v3" },

	/* New arithmetic */
	{ 32, 3, SET(1, 5, 3) "v_maxmin_u32" THREE },
	{ 32, -2, SET(-4, 5, -2) "v_minmax_i32" THREE },
	{ 32, 0x40000000, SET(1.0, 4.0, 2.0) "v_maxmin_f32" THREE },
	{ 32, 0xdead4000, SET(0x3c00, 0x4400, 0x4000) "v_minmax_f16" THREE },
	{ 32, 0x3f800000, SET(0, 0x7f800000, 1.0) "v_fma_dx9_zero_f32" THREE },
	{ 32, 0x7ffffffe, SET(-2.0, 0x4f000000, 0) "v_cvt_pk_i16_f32 v1, v2, v3" },
	{ 32, 0xffff0000, SET(-2.0, 0x4f000000, 0) "v_cvt_pk_u16_f32 v1, v2, v3" },
	{ 32, 255 * 254 + 1, SET(0xff, 0xfe, 1) "v_dot4_i32_iu8" THREE },
	{ 32, -254 + 1, SET(0xff, 0xfe, 1) "v_dot4_i32_iu8" THREE " neg_lo:[1,0,0]" },
	{ 32, -510 + 1, SET(0xff, 0xfe, 1) "v_dot4_i32_iu8" THREE " neg_lo:[0,1,0]" },
	{ 32, 3, SET(0xf, 0xe, 1) "v_dot8_i32_iu4" THREE " neg_lo:[1,1,0]" },
	{ 32, 0xdead4a00, SET(0x40003c00, 0x44004200, 0x3c00) "v_dot2_f16_f16" THREE },
	{ 32, 0x41400000, SET(0x40003f80, 0x40804040, 1.0) "v_dot2_f32_bf16" THREE },
	{ 32, 0xdead4140, SET(0x40003f80, 0x40804040, 0x3f80) "v_dot2_bf16_bf16" THREE },
	{ 32, 0x3f800001, SET(1.0, 1, 0) "s_round_mode 1; v_add_f32 v1, v2, v3" },

	/* Scalar floats need no active lane. */
	{ 32, 0x41100000,
	  "s_mov_b32 exec_lo, 0; s_mov_b32 s8, 1.0; s_fmac_f32 s8, 2.0, 4.0; s_mov_b32 exec_lo, -1; v_mov_b32 v1, s8" },
	{ 64, 0x40000000, "s_cvt_hi_f32_f16 s8, 0x40003c00; v_mov_b32 v1, s8" },
	{ 64, 1,
	  "s_cmp_lt_f32 2.0, 1.0; s_addc_u32 s8, 0, 0; s_cmp_nge_f16 1.0, 2.0; s_addc_u32 s8, s8, s8; v_mov_b32 v1, s8" },

	/* Across lanes */
	{ 32, 6, "v_mov_b32 v1, v0 row_xmask:3" },
	{ 32, 9, "v_mov_b32 v1, v0 row_share:9" },
	{ 32, 2, "v_mov_b32 v1, v0 dpp8:[7,6,5,4,3,2,1,0]" },
	{ 32, 0, "s_mov_b32 exec_lo, 32; v_mov_b32 v1, v0 dpp8:[7,6,5,4,3,2,1,0]" },
	{ 32, NO_VALUE, "s_mov_b32 exec_lo, 32; v_mov_b32 v1, v0 row_shr:1" },
	{ 32, 4, "s_mov_b32 exec_lo, 32; v_mov_b32 v1, v0 row_shr:1 fi:1" },
	{ 64, 16, "v_add3_u32_e64_dpp v1, v0, v0, v0 row_shl:1" },
	{ 32, 12, "v_permlane16_b32 v1, v0, 0xc00000, 0" },
	{ 32, 28, "v_permlanex16_b32 v1, v0, 0xc00000, 0" },
	{ 32, NO_VALUE, "s_mov_b32 exec_lo, 32; v_permlanex16_b32 v1, v0, 0, 0" },
	{ 32, 0, "s_mov_b32 exec_lo, 32; v_permlanex16_b32 v1, v0, 0, 0 op_sel:[0,1]" },
	{ 32, 16, "s_mov_b32 exec_lo, 32; v_permlanex16_b32 v1, v0, 0, 0 op_sel:[1,0]" },
	{ 64, 37, "v_permlane64_b32 v1, v0" },
	{ 32, NO_VALUE, "v_permlane64_b32 v1, v0" },
	{ 64, 8, "v_mov_b32 v2, 4 * 40; ds_bpermute_b32 v1, v2, v0" },
	{ 32, 3, SET(1, 2, 3) "s_mov_b32 m0, 2; v_movrels_b32 v1, v2" },
	{ 32, 7, "s_mov_b32 m0, 1; v_movreld_b32 v0, 7" },

	/* Memory */
	{ 32, 9,
	  AT_LANE
	  "v_mov_b32 v3, 9; ds_store_b32 v2, v0; ds_cmpstore_b32 v2, v3, v0; ds_load_b32 v1, v2" },
	{ 32, 0,
	  AT_LANE
	  "v_mov_b32 v3, 9; global_store_b32 v2, v0, s[6:7]; global_atomic_csub_u32 v1, v2, v3, s[6:7] glc; global_load_b32 v1, v2, s[6:7]" },
	{ 32, 0xc0000000,
	  AT_LANE
	  "v_mov_b32 v3, -2.0; global_store_b32 v2, v0, s[6:7]; global_atomic_min_f32 v2, v3, s[6:7]; global_load_b32 v1, v2, s[6:7]" },
	{ 32, 5,
	  "scratch_store_b32 off, v0, off offset:8; s_mov_b64 s[8:9], src_private_base; v_mov_b32 v2, 8; v_mov_b32 v3, s9; flat_load_b32 v1, v[2:3]" },
	{ 32, 5, BUFFER(0, 24, 3) BY_OFFSET },
	{ 32, 0, BUFFER(0, 23, 3) BY_OFFSET },
	{ 32, 5, BUFFER(0, 1, 2) BY_OFFSET },
	{ 32, 0, BUFFER(0, 0, 2) BY_OFFSET },
	{ 32, 6, BUFFER(0x40000, 6, 1) BY_INDEX },
	{ 32, 0, BUFFER(0x40000, 5, 1) BY_INDEX },
	{ 32, 0, BUFFER(0x40000, 6, 0) BY_INDEX },
	{ 32, 11, BUFFER(0x80000, 6, 0) BY_INDEX },
	{ 32, 13, BUFFER(0x40080000, 6, 3) BY_INDEX },

	/* Messages */
	{ 32, 37, "s_sendmsg_rtn_b32 s8, sendmsg(MSG_RTN_GET_DOORBELL); v_mov_b32 v1, s8" },
	{ 32, 0x11223344,
	  "s_sendmsg_rtn_b64 s[8:9], sendmsg(MSG_RTN_GET_REALTIME); v_mov_b32 v1, s9" },
};

START_TEST(an_instruction_gives_its_result)
{
	rig.wave32 = fragments[_i].lanes == 32;
	rig_run_fragment(ISA_GFX1151, fragments[_i].code);
	ck_assert_msg(rig.memory.data[5] == fragments[_i].result, "%s gives %#x",
		      fragments[_i].code, rig.memory.data[5]);
}
END_TEST

START_TEST(so_it_does_in_both_of_two_waves)
{
	char code[1024];

	snprintf(
		code, sizeof(code),
		"v_mov_b32 v60, v0; v_and_b32 v0, 31, v0; %s; s_mov_b32 exec_lo, -1; v_mov_b32 v0, v60",
		fragments[_i].code);
	rig.wave32 = rig.twins = fragments[_i].lanes == 32;
	rig_run_fragment(ISA_GFX1151, rig.twins ? code : fragments[_i].code);
	ck_assert_msg(rig.memory.data[rig.twins ? 37 : 5] == fragments[_i].result &&
			      rig.memory.data[5] == fragments[_i].result,
		      "%s", fragments[_i].code);
}
END_TEST

/* s8 is 0 in the first wave and 32 in the second. */
#define WHICH_WAVE "v_readfirstlane_b32 s8, v0;"

static const struct {
	uint32_t results[2]; /* in lane 5 of each */
	const char *code;
} twins[] = {
	{ { 5, 69 }, "v_add_nc_u32 v1, s8, v0" },
	{ { 5, 5 }, "v_mbcnt_lo_u32_b32 v1, -1, 0" },
	{ { 32, 0 }, "v_cmp_eq_u32 s9, 5, v0; v_mov_b32 v1, s9" },
	{ { 7, NO_VALUE }, "v_cmpx_gt_u32 32, v0; v_mov_b32 v1, 7" },
	{ { 1, 2 },
	  "v_cmp_lt_u32 vcc_lo, 31, v0; v_dual_mov_b32 v2, s8 :: v_dual_mov_b32 v3, 2; v_cndmask_b32 v1, 1, v3" },
	{ { 0, 1 }, "v_add_co_u32 v2, s9, -32, v0; v_add_co_ci_u32 v1, s9, 0, 0, s9" },
	{ { 0, 1 },
	  "v_cmp_lt_u32 vcc_lo, 31, v0; v_div_fmas_f32 v2, 0.5, 2.0, 0; v_cmp_neq_f32 vcc_lo, 1.0, v2; v_cndmask_b32 v1, 0, 1, vcc_lo" },
	/* Only the second flushes denormals. */
	{ { 1, 0 },
	  "s_cmp_eq_u32 s8, 0; s_cbranch_scc1 on; s_denorm_mode 0; on: v_mov_b32 v2, 1; v_mul_f32 v1, 1.0, v2" },
	{ { 3, 99 },
	  "v_mov_b32 v1, 0; again: v_add_nc_u32 v1, 3, v1; s_sub_u32 s8, s8, 1; s_cbranch_scc0 again" },
	/* One waits for the other, which is at a higher address. */
	{ { 9, 9 },
	  "v_mov_b32 v2, 0; v_mov_b32 v1, 9; s_cmp_eq_u32 s8, 0; s_cbranch_scc1 tell; wait: global_load_b32 v1, v2, s[6:7]; v_cmp_eq_u32 vcc_lo, 0, v1; s_cbranch_vccnz wait; tell: global_store_b32 v2, v1, s[6:7]" },
	{ { 9, 9 },
	  "v_mov_b32 v2, 0; v_mov_b32 v1, 9; s_cmp_eq_u32 s8, 32; s_cbranch_scc1 tell; wait: global_load_b32 v1, v2, s[6:7]; v_cmp_eq_u32 vcc_lo, 0, v1; s_cbranch_vccnz wait; tell: global_store_b32 v2, v1, s[6:7]" },
};

START_TEST(two_waves_keep_their_own_scalars_modes_and_paths)
{
	char code[1024];

	snprintf(code, sizeof(code), WHICH_WAVE "%s", twins[_i].code);
	rig.wave32 = rig.twins = true;
	rig_run_fragment(ISA_GFX1100, code);
	ck_assert_uint_eq(rig.memory.data[5], twins[_i].results[0]);
	ck_assert_uint_eq(rig.memory.data[37], twins[_i].results[1]);
}
END_TEST

static const struct {
	enum isa_target target;
	bool wave32;
	const char *code;
	const char *message;
} refused[] = {
	{ ISA_GFX1100, true, ".long 0xa0080100", "SOP2 opcode 64" }, /* s_add_f32 */
	{ ISA_GFX1100, false, ".long 0xca100103, 0x02020102", "v_dual_mov_b32" },
	{ ISA_GFX1100, true, "s_code_end", "s_code_end" },
	{ ISA_GFX1100, true, "s_mov_b32 s9, 3 << 30; buffer_load_b32 v1, off, s[8:11], 0",
	  "buffer_load_b32" },
};

START_TEST(what_cannot_run_is_named)
{
	rig.wave32 = refused[_i].wave32;
	rig_init(refused[_i].target);
	rig_assemble(refused[_i].code);
	ck_assert_int_eq(rig_start(), ISA_RUNNING);
	ck_assert_int_eq(rig_continue(), ISA_ILLEGAL);
	ck_assert_msg(strstr(rig.report.message, refused[_i].message), "%s", rig.report.message);
}
END_TEST

START_TEST(a_processor_takes_a_group_on_four_simds_and_a_unit_on_two)
{
	const bool processor_mode = _i;

	rig.wave32 = true;
	rig_init(ISA_GFX1100);
	rig.env.cu_mask = 3 << 14; /* the second processor of the last array of the last engine */
	rig_assemble("s_getreg_b32 s8, hwreg(HW_REG_HW_ID1); v_mov_b32 v1, s8;"
		     "v_lshlrev_b32 v0, 2, v0; global_store_b32 v0, v1, s[0:1]; s_endpgm");
	rig.memory.descriptor[51] |= processor_mode << 5;
	rig_set_grid(128, 128);
	rig_run();
	for (unsigned int wave = 0; wave < 4; wave++)
		ck_assert_uint_eq(rig.memory.data[32 * wave] >> 8,
				  (processor_mode ? wave : wave % 2 * 2) | 1 << 2 | 1 << 8 |
					  1 << 10);
}
END_TEST

START_TEST(scratch_is_counted_by_engine_and_wave_size)
{
	const unsigned int lanes = _i ? 32 : 64;

	rig.wave32 = _i;
	rig_init(ISA_GFX1100);
	rig_assemble("s_endpgm");
	rig.memory.queue.tmpring_size = 3 << 12 | 2; /* 768 bytes for each of four waves */
	rig.memory.packet.private_bytes = 768 / lanes;
	rig_set_grid(4 * lanes, 4 * lanes);
	rig_run();
	rig_set_grid(5 * lanes, 5 * lanes);
	ck_assert_int_eq(rig_start(), ISA_NEEDS_SCRATCH);
	rig_set_grid(lanes, lanes);
	rig.memory.packet.private_bytes++;
	ck_assert_int_eq(rig_start(), ISA_NEEDS_SCRATCH);
	ck_assert_uint_eq(rig.report.lanes, lanes);
}
END_TEST

START_TEST(the_trap_handler_learns_that_a_wave_has_started)
{
	rig_init(ISA_GFX1151);
	rig_assemble("s_endpgm");
	assemble(
		ISA_GFX1151, 64,
		"s_getreg_b32 m0, hwreg(HW_REG_TRAPSTS); s_sendmsg sendmsg(MSG_INTERRUPT); s_rfe_b64 ttmp[0:1]",
		rig.memory.trap_handler, sizeof(rig.memory.trap_handler));
	rig.env.trap_handler = gpu_address(trap_handler);
	rig.env.debug.traps = ISA_TRAP_ON_WAVE_START;
	rig_run();
	ck_assert_uint_eq(rig.payload, 1 << 17);
}
END_TEST

enum kind {
	SINGLE,
	HALF,
	BFLOAT,
	SIGNED_INTEGER,
	UNSIGNED_INTEGER,
};

static const struct product {
	const char *name;
	const char *modifiers;
	unsigned int bits;
	enum kind a, b, sum;
	unsigned int sum_shift;
	int sign; /* of A x B */
} products[] = {
	{ "f32_16x16x16_f16", "", 16, HALF, HALF, SINGLE, 0, 1 },
	{ "f32_16x16x16_f16", "neg_lo:[1,0,0] neg_hi:[1,0,0]", 16, HALF, HALF, SINGLE, 0, -1 },
	{ "f32_16x16x16_bf16", "", 16, BFLOAT, BFLOAT, SINGLE, 0, 1 },
	{ "f16_16x16x16_f16", "", 16, HALF, HALF, HALF, 0, 1 },
	{ "bf16_16x16x16_bf16", "op_sel:[0,0,1]", 16, BFLOAT, BFLOAT, BFLOAT, 16, 1 },
	{ "i32_16x16x16_iu8", "neg_lo:[1,0,0]", 8, SIGNED_INTEGER, UNSIGNED_INTEGER, SIGNED_INTEGER,
	  0, 1 },
	{ "i32_16x16x16_iu4", "neg_lo:[0,1,0] clamp", 4, UNSIGNED_INTEGER, SIGNED_INTEGER,
	  SIGNED_INTEGER, 0, 1 },
};

/* Small whole numbers, whose sums every format holds exactly. An unsigned one has its top bit. */
static int random_element(enum kind kind, unsigned int bits, uint64_t *random)
{
	int value = (int)(next_random(random) % 7) - 3;

	return kind == UNSIGNED_INTEGER ? (1 << bits) - 4 + value : value;
}

static uint32_t encoded(enum kind kind, int value)
{
	return kind == SINGLE	? float_bits(value)
	       : kind == HALF	? half_bits(value)
	       : kind == BFLOAT ? bfloat_bits(value)
				: (uint32_t)value;
}

/* Each lane has 24 dwords, which become v8 to v31: eight each for A, B and C. */
static uint32_t *lane_data(unsigned int lane)
{
	return &rig.memory.data[24 * lane];
}

static void make_factor(int matrix[16][16], unsigned int first, enum kind kind, unsigned int bits,
			uint64_t *random)
{
	for (unsigned int line = 0; line < 16; line++) {
		for (unsigned int k = 0; k < 16; k++) {
			matrix[line][k] = random_element(kind, bits, random);
			for (unsigned int lane = line; lane < 64; lane += 16)
				lane_data(lane)[first + k * bits / 32] |=
					bit_field(encoded(kind, matrix[line][k]), 0, bits)
					<< k * bits % 32;
		}
	}
}

static void run_product(const struct product *product, unsigned int lanes)
{
	const unsigned int last_sum = 24 + 256 / lanes - 1, more = product->bits / 2 - 1;
	char source[512];

	snprintf(source, sizeof(source),
		 "v_mul_u32_u24 v0, 96, v0; .irp n, 0, 4, 8, 12, 16, 20;"
		 "global_load_b128 v[8+\\n:11+\\n], v0, s[0:1] offset:4*\\n; .endr;"
		 "v_wmma_%s v[24:%u], v[8:%u], v[16:%u], v[24:%u] %s;"
		 "global_store_b128 v0, v[24:27], s[0:1] offset:64;"
		 "global_store_b128 v0, v[28:31], s[0:1] offset:80; s_endpgm",
		 product->name, last_sum, 8 + more, 16 + more, last_sum, product->modifiers);
	rig.wave32 = lanes == 32;
	rig_init(ISA_GFX1100);
	rig_assemble(source);
	rig_set_grid(64, 64);
	if (rig.wave32)
		memcpy(lane_data(32), lane_data(0), 32 * 24 * sizeof(uint32_t));
	rig_run();
	if (rig.wave32)
		ck_assert_mem_eq(lane_data(32), lane_data(0), 32 * 24 * sizeof(uint32_t));
}

START_TEST(matrices_are_multiplied)
{
	const struct product *product = &products[_i / 2];
	const unsigned int lanes = _i % 2 ? 64 : 32, groups = lanes / 16;
	int a[16][16], b[16][16];
	uint64_t random = _i;

	make_factor(a, 0, product->a, product->bits, &random);
	make_factor(b, 8, product->b, product->bits, &random);
	for (int at = 0; at < 256; at++)
		lane_data(at % lanes)[16 + at / lanes] = encoded(product->sum, at % 9)
							 << product->sum_shift;
	run_product(product, lanes);
	for (unsigned int row = 0; row < 16; row++) {
		for (unsigned int column = 0; column < 16; column++) {
			int sum = (16 * row + column) % 9;

			for (int k = 0; k < 16; k++)
				sum += product->sign * a[row][k] * b[column][k];
			ck_assert_uint_eq(lane_data(row % groups * 16 + column)[16 + row / groups],
					  encoded(product->sum, sum) << product->sum_shift);
		}
	}
}
END_TEST

START_TEST(an_integer_product_saturates_if_asked)
{
	const struct product product = { "i32_16x16x16_iu8", _i ? "clamp" : "", .bits = 8 };

	lane_data(0)[0] = lane_data(0)[8] = 2;
	lane_data(0)[16] = INT32_MAX - 1;
	run_product(&product, 32);
	ck_assert_uint_eq(lane_data(0)[16], _i ? INT32_MAX : INT32_MAX + 3U);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("gfx11");
	TCase *tcase = add_case(suite, "gfx11");

	add_table_test(tcase, an_instruction_gives_its_result, fragments);
	add_table_test(tcase, so_it_does_in_both_of_two_waves, fragments);
	add_table_test(tcase, two_waves_keep_their_own_scalars_modes_and_paths, twins);
	add_table_test(tcase, what_cannot_run_is_named, refused);
	tcase_add_loop_test(tcase, a_processor_takes_a_group_on_four_simds_and_a_unit_on_two, 0, 2);
	tcase_add_loop_test(tcase, scratch_is_counted_by_engine_and_wave_size, 0, 2);
	tcase_add_test(tcase, the_trap_handler_learns_that_a_wave_has_started);
	tcase_add_loop_test(tcase, matrices_are_multiplied, 0, 2 * ARRAY_SIZE(products));
	tcase_add_loop_test(tcase, an_integer_product_saturates_if_asked, 0, 2);
	return suite;
}
