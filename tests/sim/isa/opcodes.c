// SPDX-License-Identifier: MIT
/*
 * One sum for each opcode that the random expressions do not reach, with operands on which it
 * differs from its neighbours in the tables.
 */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "rig.h"

__attribute__((format(printf, 2, 3))) static void run(enum isa_target target, const char *format,
						      ...)
{
	char code[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(code, sizeof(code), format, args);
	va_end(args);
	rig_run_fragment(target, code);
}

static uint64_t spare_quadword(unsigned int index)
{
	uint64_t value;

	memcpy(&value, &rig.memory.data[SPARE_DATA + 2 * index], sizeof(value));
	return value;
}

#define A 0x80000001000000f0 /* in s[10:11] */
#define B 0x0000000300120034 /* in s[12:13], and in EXEC */

/* The result is s[8:9], which starts as zero, and SCC, which starts set. */
static const struct {
	const char *code;
	uint64_t result;
	bool scc;
} scalar_sums[] = {
	{ "s_max_i32 s8, s11, s13", 3, false },
	{ "s_orn2_b64 s[8:9], s[10:11], s[12:13]", A | ~B, true },
	{ "s_nand_b32 s8, s10, s12", 0xffffffcf, true },
	{ "s_nand_b64 s[8:9], s[10:11], s[12:13]", ~(A &B), true },
	{ "s_nor_b32 s8, s10, -1", 0, false },
	{ "s_nor_b64 s[8:9], s[10:11], s[12:13]", ~(A | B), true },
	{ "s_xnor_b64 s[8:9], s[10:11], s[12:13]", ~(A ^ B), true },
	{ "s_not_b64 s[8:9], s[10:11]", ~A, true },
	{ "s_ashr_i64 s[8:9], s[10:11], s12", 0xfffffffffffff800, true },
	{ "s_bfm_b64 s[8:9], 3, 40", 7ULL << 40, true },
	{ "s_bfe_u64 s[8:9], s[10:11], 0x1d0004", 0x1000000f, true },
	{ "s_bfe_i64 s[8:9], s[10:11], 0x1d0004", 0xfffffffff000000f, true },
	{ "s_lshl1_add_u32 s8, s11, 1", 3, true },
	{ "s_lshl2_add_u32 s8, s13, 1", 13, false },
	{ "s_lshl3_add_u32 s8, s13, 1", 25, false },
	{ "s_pack_lh_b32_b16 s8, s10, s12", 0x001200f0, true },
	{ "s_pack_hh_b32_b16 s8, s11, s12", 0x00128000, true },
	{ "s_cmovk_i32 s8, 0x8000", 0xffff8000, true },
	{ "s_cmov_b32 s8, s11", A >> 32, true },
	{ "s_cmp_eq_i32 0, 1; s_cmov_b64 s[8:9], s[10:11]", 0, false },
	{ "s_wqm_b64 s[8:9], s[10:11]", 0xf000000f000000f0, true },
	{ "s_brev_b64 s[8:9], s[10:11]", 0x0f00000080000001, true },
	{ "s_bcnt0_i32_b32 s8, s10", 28, true },
	{ "s_bcnt0_i32_b64 s8, s[10:11]", 58, true },
	{ "s_bcnt1_i32_b64 s8, s[10:11]", 6, true },
	{ "s_ff0_i32_b64 s8, 7", 3, true },
	{ "s_ff1_i32_b64 s8, s[10:11]", 4, true },
	{ "s_flbit_i32_i64 s8, s[12:13]", 30, true },
	{ "s_bitset1_b32 s8, 33; s_bitset1_b64 s[8:9], 34", 0x400000002, true },
	{ "s_mov_b64 s[8:9], -1; s_bitset0_b64 s[8:9], 63", INT64_MAX, true },
	{ "s_mov_b32 m0, 2; s_movrels_b64 s[8:9], s[10:11]", B, true },
	{ "s_mov_b32 m0, 2; s_movreld_b64 s[6:7], s[10:11]", A, true },
	{ "s_bitcmp0_b32 s10, 36", 0, false },
	{ "s_bitcmp1_b32 s10, 35", 0, false },
	{ "s_bitcmp0_b64 s[10:11], 32", 0, false },
	{ "s_bitcmp1_b64 s[10:11], 36", 0, false },
#define SAVE_EXEC(name) "s_" #name "_saveexec_b64 vcc, s[10:11]; s_mov_b64 s[8:9], exec"
	{ SAVE_EXEC(xor), A ^ B, true },
	{ SAVE_EXEC(orn2), A | ~B, true },
	{ SAVE_EXEC(nand), ~(A &B), true },
	{ SAVE_EXEC(nor), ~(A | B), true },
	{ SAVE_EXEC(xnor), ~(A ^ B), true },
	{ SAVE_EXEC(andn1), ~A &B, true },
	{ SAVE_EXEC(orn1), ~A | B, true },
};

START_TEST(scalar_opcode)
{
	run(ISA_GFX900,
	    "s_mov_b32 s10, %#x; s_mov_b32 s11, %#x; s_mov_b32 s12, %#x; s_mov_b32 s13, %#x;"
	    "s_mov_b64 exec, s[12:13]; s_cmp_eq_u32 0, 0; %s;"
	    "s_cselect_b64 s[10:11], 1, 0; s_store_dwordx4 s[8:11], s[6:7], 0",
	    (uint32_t)A, (uint32_t)(A >> 32), (uint32_t)B, (uint32_t)(B >> 32),
	    scalar_sums[_i].code);
	ck_assert_msg(spare_quadword(0) == scalar_sums[_i].result &&
			      spare_quadword(1) == scalar_sums[_i].scc,
		      "%s: %#" PRIx64 ", SCC %" PRIu64, scalar_sums[_i].code, spare_quadword(0),
		      spare_quadword(1));
}
END_TEST

/* Whether each holds for a value below, equal to and above the other, as bits 0 to 2. */
static const struct {
	const char *name;
	unsigned int holds;
} relations[] = { { "eq", 2 }, { "lg", 5 }, { "gt", 4 }, { "ge", 6 }, { "lt", 1 }, { "le", 3 } };

START_TEST(scalar_comparison)
{
	for (int i = 0; i < 4; i++) {
		const char *below = i < 2 ? "-1" : "4", *above = i < 2 ? "6" : "-1";
		const char *prefix = i & 1 ? "s_cmpk" : "s_cmp", *type = i < 2 ? "i32" : "u32";

		run(ISA_GFX900,
		    ".irp value, %s, 5, %s; s_mov_b32 s9, \\value; %s_%s_%s s9, 5; s_addc_u32 s8, s8, s8; .endr;"
		    "v_mov_b32 v1, s8",
		    above, below, prefix, relations[_i].name, type);
		ck_assert_uint_eq(rig.memory.data[0], relations[_i].holds);
	}
}
END_TEST

#define ONE   " v1, v2"
#define TWO   " v1, v2, v3"
#define THREE " v1, v2, v3, v4"

/* The operands go in v2 to v4, and the third also in v1. Halves are given as their bits. */
static const struct {
	enum isa_target target;
	uint32_t result;
	const char *code;
	const char *operands;
} vector_sums[] = {
	{ ISA_GFX900, 0xc0080000, "v_cvt_f64_i32 v[2:3], v2; v_mov_b32 v1, v3", "-3" },
	{ ISA_GFX900, 0x40000000, "v_sqrt_f64 v[2:3], v[2:3]; v_mov_b32 v1, v3", "0, 0x40100000" },
	{ ISA_GFX900, 0x3fe80000, "v_fract_f64 v[2:3], v[2:3]; v_mov_b32 v1, v3", "0, 0xbff40000" },
	{ ISA_GFX900, 0x3fe45f30, "v_trig_preop_f64 v[2:3], 1.0, 0; v_mov_b32 v1, v3", "0" },
	{ ISA_GFX900, -2, "v_cvt_rpi_i32_f32" ONE, "-2.5" },
	{ ISA_GFX900, -3, "v_cvt_flr_i32_f32" ONE, "-2.25" },
	{ ISA_GFX900, 0xbf000000, "v_cvt_off_f32_i4" ONE, "8" },
	{ ISA_GFX900, 0x3f800000, "v_cvt_f32_ubyte1" ONE, "0x04020108" },
	{ ISA_GFX900, 0x40000000, "v_cvt_f32_ubyte2" ONE, "0x04020108" },
	{ ISA_GFX900, 0x40800000, "v_cvt_f32_ubyte3" ONE, "0x04020108" },
	{ ISA_GFX900, 0x8000, "v_cvt_u16_f16" ONE, "0x7800" },
	{ ISA_GFX900, 0x7fff, "v_cvt_i16_f16" ONE, "0x7800" },
	{ ISA_GFX900, 0x40000000, "v_subrev_f32" TWO, "1.0, 3.0" },
	{ ISA_GFX900, 0x3f800000, "v_min3_f32" THREE, "2.0, 4.0, 1.0" },
	{ ISA_GFX900, 0x40000000, "v_med3_f32" THREE, "2.0, 4.0, 1.0" },
	{ ISA_GFX900, 0x3f800000, "v_mad_legacy_f32" THREE, "0, 0x7f800000, 1.0" },
	{ ISA_GFX900, 0x41100000, "v_madak_f32" TWO ", 1.0", "2.0, 4.0" },
	{ ISA_GFX90A, 0x41400000,
	  "v_pk_fma_f32 v[2:3], v[2:3], v[2:3], v[2:3] op_sel_hi:[1,0,1]; v_mov_b32 v1, v3",
	  "2.0, 4.0" },
	{ ISA_GFX900, 0x3400, "v_rcp_f16" ONE, "0x4400" },
	{ ISA_GFX900, 0x3800, "v_rsq_f16" ONE, "0x4400" },
	{ ISA_GFX900, 0x4200, "v_log_f16" ONE, "0x4800" },
	{ ISA_GFX900, 0x4800, "v_exp_f16" ONE, "0x4200" },
	{ ISA_GFX900, 0x3a00, "v_frexp_mant_f16" ONE, "0x4200" },
	{ ISA_GFX900, 0xffe9, "v_frexp_exp_i16_f16" ONE, "1" },
	{ ISA_GFX900, 0x3a00, "v_fract_f16" ONE, "0xbd00" },
	{ ISA_GFX900, 0x3c00, "v_sin_f16" ONE, "0x3400" },
	{ ISA_GFX900, 0x39a8, "v_cos_f16" ONE, "0x3000" },
	{ ISA_GFX900, 0x4000, "v_subrev_f16" TWO, "0x3c00, 0x4200" },
	{ ISA_GFX900, 0x3400, "v_ldexp_f16" TWO, "0x3c00, 0xfffe" },
	{ ISA_GFX900, 0x3c00, "v_min3_f16" THREE, "0x4000, 0x4400, 0x3c00" },
	{ ISA_GFX900, 0x4000, "v_med3_f16" THREE, "0x4000, 0x4400, 0x3c00" },
	{ ISA_GFX900, 0x00074880, "v_mad_f16" THREE, "0x4000, 0x4400, 0x00073c00" },
	{ ISA_GFX900, 0x4880, "v_mad_legacy_f16" THREE, "0x4000, 0x4400, 0x00073c00" },
	{ ISA_GFX900, 0x4880, "v_fma_legacy_f16" THREE, "0x4000, 0x4400, 0x00073c00" },
	{ ISA_GFX900, 0x4880, "v_mac_f16" TWO, "0x4000, 0x4400, 0x3c00" },
	{ ISA_GFX900, 0x4600, "v_madmk_f16 v1, v2, 0x3c00, v3", "0x4000, 0x4400" },
	{ ISA_GFX900, 0x4880, "v_madak_f16" TWO ", 0x3c00", "0x4000, 0x4400" },
	{ ISA_GFX900, 0xfc00, "v_div_fixup_f16" THREE, "0x4000, 0, 0xbc00" },
	{ ISA_GFX900, 0xc000, "v_div_fixup_legacy_f16" THREE, "0x4000, 0x3800, 0xbc00" },
	{ ISA_GFX900, 0x42004880, "v_pk_fma_f16" THREE, "0x3c004000, 0x3c004400, 0x40003c00" },
	{ ISA_GFX900, 0x41100000, "v_mad_mix_f32" THREE " op_sel:[1,0,0] op_sel_hi:[1,1,0]",
	  "0x40000000, 0x4400, 1.0" },
	{ ISA_GFX900, 0x3f804880, "v_mad_mixlo_f16" THREE, "2.0, 4.0, 1.0" },
	{ ISA_GFX900, 0x48800000, "v_mad_mixhi_f16" THREE, "2.0, 4.0, 1.0" },
	{ ISA_GFX90A, 0xc7000000, "v_fma_mixhi_f16 v1, -|v2|, v3, v4", "-2.0, 4.0, 1.0" },
	{ ISA_GFX90A, 0x41400000, "v_dot2c_f32_f16" TWO, "0x40003c00, 0x44004200, 1.0" },
	{ ISA_GFX900, -64, "v_mul_hi_i32_i24" TWO, "0x800000, 0x8000" },
	{ ISA_GFX900, 64, "v_mul_hi_u32_u24" TWO, "0x1800000, 0x8000" },
	{ ISA_GFX900, -1, "v_min3_i32" THREE, "2, 4, -1" },
	{ ISA_GFX900, 0x00040001, "v_sad_hi_u8" THREE, "0x0102, 0x0300, 1" },
	{ ISA_GFX900, 0x1ff, "v_sad_u16" THREE, "0x0102, 0x0300, 1" },
	{ ISA_GFX900, 0x70, "v_bfm_b32" TWO, "3, 4" },
	{ ISA_GFX900, 0x0004ffff, "v_cvt_pk_u16_u32" TWO, "-3, 4" },
	{ ISA_GFX900, 0x80000000, "v_sub_i32" TWO " clamp", "-2, 0x7fffffff" },
	{ ISA_GFX900, 0x1ffff, "v_mad_u32_u16" THREE, "-1, 2, 1" },
	{ ISA_GFX900, -1, "v_mad_i32_i16" THREE, "0xffff, 2, 1" },
	{ ISA_GFX900, 0xffff, "v_min3_i16" THREE, "2, 4, 0xffff" },
	{ ISA_GFX900, 2, "v_min3_u16" THREE, "2, 4, 0xffff" },
	{ ISA_GFX900, 0x00078000, "v_mad_i16" THREE " clamp", "-200, 200, 0x70001" },
	{ ISA_GFX900, 0xfffb, "v_mad_legacy_i16" THREE, "-2, 3, 0x70001" },
	{ ISA_GFX900, 0x8000, "v_sub_i16" TWO " clamp", "-2, 0x7fff" },
	{ ISA_GFX900, 0x7ffffffb, "v_pk_mad_i16" THREE " clamp", "0x4000fffe, 0x00020003, 1" },
	{ ISA_GFX90A, 5, "v_dot2_i32_i16" THREE, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 5, "v_dot2c_i32_i16" TWO, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 0x20005, "v_dot2_u32_u16" THREE, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 5, "v_dot4c_i32_i8" TWO, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 517, "v_dot4_u32_u8" THREE, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 5, "v_dot8_i32_i4" THREE, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 5, "v_dot8c_i32_i4" TWO, "0x0002ffff, 0x00030002, 1" },
	{ ISA_GFX90A, 37, "v_dot8_u32_u4" THREE, "0x0002ffff, 0x00030002, 1" },
};

START_TEST(vector_opcode)
{
	run(vector_sums[_i].target,
	    ".macro set a, b=0, c=0; v_mov_b32 v2, \\a; v_mov_b32 v3, \\b; v_mov_b32 v4, \\c; .endm;"
	    "set %s; v_mov_b32 v1, v4; %s",
	    vector_sums[_i].operands, vector_sums[_i].code);
	ck_assert_msg(rig.memory.data[0] == vector_sums[_i].result, "%s: %#x", vector_sums[_i].code,
		      rig.memory.data[0]);
}
END_TEST

/* Memory holds -6, and the operand is 3. */
static const struct {
	const char *name;
	const char *lds_name;
	const char *lds_type;
	int64_t result;
} atomics[] = {
	{ "swap", "wrxchg", "b", 3 }, { "add", "add", "u", -3 }, { "sub", "sub", "u", -9 },
	{ "smin", "min", "i", -6 },   { "umin", "min", "u", 3 }, { "smax", "max", "i", 3 },
	{ "umax", "max", "u", -6 },   { "and", "and", "b", 2 },	 { "or", "or", "b", -5 },
	{ "xor", "xor", "b", -7 },    { "inc", "inc", "u", 0 },	 { "dec", "dec", "u", 3 },
};

#define ONE_LANE \
	"s_mov_b64 exec, 1; v_mov_b32 v8, 0; v_pk_mov_b32 v[2:3], -6, -1; v_pk_mov_b32 v[4:5], 3, 0;"
#define IN_MEMORY ONE_LANE "global_store_dwordx2 v8, v[2:3], s[6:7];"
#define SAVE_OLD  ";global_store_dwordx2 v8, v[4:5], s[6:7] offset:8"

static void require_update(int64_t result, bool is_wide)
{
	const uint64_t high = 0xffffffff00000000;

	ck_assert_uint_eq(spare_quadword(0), is_wide ? (uint64_t)result : result | high);
	ck_assert_uint_eq(spare_quadword(1), is_wide ? (uint64_t)-6 : (uint32_t)-6);
}

START_TEST(atomic_opcode)
{
	bool is_wide = _i & 1;
	const char *suffix = is_wide ? "_x2" : "", *data = is_wide ? "[4:5]" : "4";
	size_t row = _i / 2;

	run(ISA_GFX90A, IN_MEMORY "global_atomic_%s%s v%s, v8, v%s, s[6:7] glc" SAVE_OLD,
	    atomics[row].name, suffix, data, data);
	require_update(atomics[row].result, is_wide);

	run(ISA_GFX90A,
	    IN_MEMORY
	    "s_mov_b64 s[4:5], 3; s_atomic_%s%s s%s, s[6:7], 0 glc; s_store_dwordx2 s[4:5], s[6:7], 8",
	    atomics[row].name, suffix, data);
	require_update(atomics[row].result, is_wide);

	run(ISA_GFX90A,
	    ONE_LANE "ds_write_b64 v8, v[2:3]; ds_%s_rtn_%s%d v%s, v8, v%s;"
		     "ds_read_b64 v[2:3], v8; global_store_dwordx2 v8, v[2:3], s[6:7]" SAVE_OLD,
	    atomics[row].lds_name, atomics[row].lds_type, 32 << is_wide, data, data);
	require_update(atomics[row].result, is_wide);
}
END_TEST

/* Each loads from a dword that holds 0x1234a5f0, or stores it over NO_VALUE. */
static const struct {
	const char *name;
	const char *lds_name;
	uint32_t result;
} narrow[] = {
	{ "load_ubyte", "read_u8", 0xf0 },
	{ "load_sbyte", "read_i8", 0xfffffff0 },
	{ "load_ushort", "read_u16", 0xa5f0 },
	{ "load_sshort", "read_i16", 0xffffa5f0 },
	{ "load_ubyte_d16", "read_u8_d16", 0xdead00f0 },
	{ "load_ubyte_d16_hi", "read_u8_d16_hi", 0x00f0beef },
	{ "load_sbyte_d16", "read_i8_d16", 0xdeadfff0 },
	{ "load_sbyte_d16_hi", "read_i8_d16_hi", 0xfff0beef },
	{ "load_short_d16", "read_u16_d16", 0xdeada5f0 },
	{ "load_short_d16_hi", "read_u16_d16_hi", 0xa5f0beef },
	{ "store_byte", "write_b8", 0xdeadbef0 },
	{ "store_byte_d16_hi", "write_b8_d16_hi", 0xdeadbe34 },
	{ "store_short", "write_b16", 0xdeada5f0 },
	{ "store_short_d16_hi", "write_b16_d16_hi", 0xdead1234 },
};

#define NARROW "v_mov_b32 v8, 0; v_mov_b32 v2, 0x1234a5f0;"

START_TEST(narrow_access)
{
	bool loads = narrow[_i].name[0] == 'l';

	run(ISA_GFX900,
	    loads ? NARROW "global_store_dword v8, v2, s[6:7]; global_%s v1, v8, s[6:7]"
		  : NARROW
		    "global_store_dword v8, v1, s[6:7]; global_%s v8, v2, s[6:7]; global_load_dword v1, v8, s[6:7]",
	    narrow[_i].name);
	ck_assert_uint_eq(rig.memory.data[0], narrow[_i].result);
	run(ISA_GFX900,
	    loads ? NARROW "ds_write_b32 v8, v2; ds_%s v1, v8"
		  : NARROW "ds_write_b32 v8, v1; ds_%s v8, v2; ds_read_b32 v1, v8",
	    narrow[_i].lds_name);
	ck_assert_uint_eq(rig.memory.data[0], narrow[_i].result);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("opcodes");
	TCase *tcase = add_case(suite, "sums");

	add_table_test(tcase, scalar_opcode, scalar_sums);
	add_table_test(tcase, scalar_comparison, relations);
	add_table_test(tcase, vector_opcode, vector_sums);
	tcase_add_loop_test(tcase, atomic_opcode, 0, 2 * ARRAY_SIZE(atomics));
	add_table_test(tcase, narrow_access, narrow);
	return suite;
}
