// SPDX-License-Identifier: MIT
/* gfx9's mnemonics, in the order of their opcodes. */
#include "isa/gfx9/gfx9.h"

#define GFX900 (1U << ISA_GFX900)
#define GFX90A (1U << ISA_GFX90A)
#define GFX942 (1U << ISA_GFX942)
#define CDNA   (GFX90A | GFX942)

/* clang-format off */
#define FOUR(p, s, a, b, c, d) p #a s p #b s p #c s p #d s
#define FLOAT_TESTS(p, s) \
	FOUR(p, s, f, lt, eq, le) FOUR(p, s, gt, lg, ge, o) \
	FOUR(p, s, u, nge, nlg, ngt) FOUR(p, s, nle, neq, nlt, tru)
#define ORDER_TESTS(p, s) FOUR(p, s, f, lt, eq, le) FOUR(p, s, gt, ne, ge, t)
#define INTEGER_TESTS(p, bits) ORDER_TESTS(p, "_i" bits) ORDER_TESTS(p, "_u" bits)
#define QUARTERS(p) FOUR(p, " ", bf8_bf8, bf8_fp8, fp8_bf8, fp8_fp8)
#define ATOMICS(p, s) \
	FOUR(p, s, swap, cmpswap, add, sub) FOUR(p, s, smin, umin, smax, umax) \
	FOUR(p, s, and, or, xor, inc) p "dec" s

const struct opcode_run gfx9_opcodes[] = {
	{ SOP2 + 0, ALL_TARGETS, "s_add_u32 s_sub_u32 s_add_i32 s_sub_i32 s_addc_u32 s_subb_u32 "
	  "s_min_i32 s_min_u32 s_max_i32 s_max_u32 s_cselect_b32 s_cselect_b64 s_and_b32 "
	  "s_and_b64 s_or_b32 s_or_b64 s_xor_b32 s_xor_b64 s_andn2_b32 s_andn2_b64 s_orn2_b32 "
	  "s_orn2_b64 s_nand_b32 s_nand_b64 s_nor_b32 s_nor_b64 s_xnor_b32 s_xnor_b64 "
	  "s_lshl_b32 s_lshl_b64 s_lshr_b32 s_lshr_b64 s_ashr_i32 s_ashr_i64 s_bfm_b32 "
	  "s_bfm_b64 s_mul_i32 s_bfe_u32 s_bfe_i32 s_bfe_u64 s_bfe_i64 s_cbranch_g_fork "
	  "s_absdiff_i32 s_rfe_restore_b64 s_mul_hi_u32 s_mul_hi_i32 s_lshl1_add_u32 "
	  "s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32 s_pack_ll_b32_b16 s_pack_lh_b32_b16 "
	  "s_pack_hh_b32_b16 " },

	{ SOPK + 0, ALL_TARGETS, "s_movk_i32 s_cmovk_i32 s_cmpk_eq_i32 s_cmpk_lg_i32 "
	  "s_cmpk_gt_i32 s_cmpk_ge_i32 s_cmpk_lt_i32 s_cmpk_le_i32 s_cmpk_eq_u32 s_cmpk_lg_u32 "
	  "s_cmpk_gt_u32 s_cmpk_ge_u32 s_cmpk_lt_u32 s_cmpk_le_u32 s_addk_i32 s_mulk_i32 "
	  "s_cbranch_i_fork s_getreg_b32 s_setreg_b32 " },
	{ SOPK + 20, ALL_TARGETS, "s_setreg_imm32_b32 s_call_b64 " },

	{ SOP1 + 0, ALL_TARGETS, "s_mov_b32 s_mov_b64 s_cmov_b32 s_cmov_b64 s_not_b32 s_not_b64 "
	  "s_wqm_b32 s_wqm_b64 s_brev_b32 s_brev_b64 s_bcnt0_i32_b32 s_bcnt0_i32_b64 "
	  "s_bcnt1_i32_b32 s_bcnt1_i32_b64 s_ff0_i32_b32 s_ff0_i32_b64 s_ff1_i32_b32 "
	  "s_ff1_i32_b64 s_flbit_i32_b32 s_flbit_i32_b64 s_flbit_i32 s_flbit_i32_i64 "
	  "s_sext_i32_i8 s_sext_i32_i16 s_bitset0_b32 s_bitset0_b64 s_bitset1_b32 s_bitset1_b64 "
	  "s_getpc_b64 s_setpc_b64 s_swappc_b64 s_rfe_b64 s_and_saveexec_b64 s_or_saveexec_b64 "
	  "s_xor_saveexec_b64 s_andn2_saveexec_b64 s_orn2_saveexec_b64 s_nand_saveexec_b64 "
	  "s_nor_saveexec_b64 s_xnor_saveexec_b64 s_quadmask_b32 s_quadmask_b64 s_movrels_b32 "
	  "s_movrels_b64 s_movreld_b32 s_movreld_b64 s_cbranch_join " },
	{ SOP1 + 48, ALL_TARGETS, "s_abs_i32 " },
	{ SOP1 + 50, ALL_TARGETS, "s_set_gpr_idx_idx s_andn1_saveexec_b64 s_orn1_saveexec_b64 "
	  "s_andn1_wrexec_b64 s_andn2_wrexec_b64 s_bitreplicate_b64_b32 " },

	{ SOPC + 0, ALL_TARGETS, "s_cmp_eq_i32 s_cmp_lg_i32 s_cmp_gt_i32 s_cmp_ge_i32 "
	  "s_cmp_lt_i32 s_cmp_le_i32 s_cmp_eq_u32 s_cmp_lg_u32 s_cmp_gt_u32 s_cmp_ge_u32 "
	  "s_cmp_lt_u32 s_cmp_le_u32 s_bitcmp0_b32 s_bitcmp1_b32 s_bitcmp0_b64 s_bitcmp1_b64 "
	  "s_setvskip s_set_gpr_idx_on s_cmp_eq_u64 s_cmp_lg_u64 " },

	{ SOPP + 0, ALL_TARGETS, "s_nop s_endpgm s_branch s_wakeup=s_nop s_cbranch_scc0 "
	  "s_cbranch_scc1 s_cbranch_vccz s_cbranch_vccnz s_cbranch_execz s_cbranch_execnz "
	  "s_barrier s_setkill s_waitcnt s_sethalt s_sleep s_setprio=s_nop s_sendmsg "
	  "s_sendmsghalt s_trap s_icache_inv s_incperflevel=s_nop s_decperflevel=s_nop "
	  "s_ttracedata=s_nop s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user "
	  "s_cbranch_cdbgsys_and_user s_endpgm_saved s_set_gpr_idx_off s_set_gpr_idx_mode "
	  "s_endpgm_ordered_ps_done " },

	{ SMEM + 0, ALL_TARGETS, "s_load_dword s_load_dwordx2 s_load_dwordx4 s_load_dwordx8 "
	  "s_load_dwordx16 s_scratch_load_dword s_scratch_load_dwordx2 s_scratch_load_dwordx4 "
	  "s_buffer_load_dword s_buffer_load_dwordx2 s_buffer_load_dwordx4 "
	  "s_buffer_load_dwordx8 s_buffer_load_dwordx16 " },
	{ SMEM + 16, ALL_TARGETS, "s_store_dword s_store_dwordx2 s_store_dwordx4 " },
	{ SMEM + 21, ALL_TARGETS, "s_scratch_store_dword s_scratch_store_dwordx2 "
	  "s_scratch_store_dwordx4 s_buffer_store_dword s_buffer_store_dwordx2 "
	  "s_buffer_store_dwordx4 " },
	{ SMEM + 32, ALL_TARGETS, "s_dcache_inv=flush_cache s_dcache_wb=flush_cache "
	  "s_dcache_inv_vol=flush_cache s_dcache_wb_vol=flush_cache s_memtime "
	  "s_memrealtime=s_memtime s_atc_probe s_atc_probe_buffer s_dcache_discard "
	  "s_dcache_discard_x2 " },
	{ SMEM + 64, ALL_TARGETS, ATOMICS("s_buffer_atomic_", " ") },
	{ SMEM + 96, ALL_TARGETS, ATOMICS("s_buffer_atomic_", "_x2 ") },
	{ SMEM + 128, ALL_TARGETS, ATOMICS("s_atomic_", " ") },
	{ SMEM + 160, ALL_TARGETS, ATOMICS("s_atomic_", "_x2 ") },

	{ DS + 0, ALL_TARGETS, "ds_add_u32 ds_sub_u32 ds_rsub_u32 ds_inc_u32 ds_dec_u32 "
	  "ds_min_i32 ds_max_i32 ds_min_u32 ds_max_u32 ds_and_b32 ds_or_b32 ds_xor_b32 "
	  "ds_mskor_b32 ds_write_b32 ds_write2_b32 ds_write2st64_b32 ds_cmpst_b32 ds_cmpst_f32 "
	  "ds_min_f32 ds_max_f32 ds_nop ds_add_f32 " },
	{ DS + 23, GFX942, "ds_pk_add_f16 ds_pk_add_bf16 " },
	{ DS + 29, ALL_TARGETS, "ds_write_addtid_b32 ds_write_b8 ds_write_b16 ds_add_rtn_u32 "
	  "ds_sub_rtn_u32 ds_rsub_rtn_u32 ds_inc_rtn_u32 ds_dec_rtn_u32 ds_min_rtn_i32 "
	  "ds_max_rtn_i32 ds_min_rtn_u32 ds_max_rtn_u32 ds_and_rtn_b32 ds_or_rtn_b32 "
	  "ds_xor_rtn_b32 ds_mskor_rtn_b32 ds_wrxchg_rtn_b32 ds_wrxchg2_rtn_b32 "
	  "ds_wrxchg2st64_rtn_b32 ds_cmpst_rtn_b32 ds_cmpst_rtn_f32 ds_min_rtn_f32 "
	  "ds_max_rtn_f32 ds_wrap_rtn_b32 ds_add_rtn_f32 ds_read_b32 ds_read2_b32 "
	  "ds_read2st64_b32 ds_read_i8 ds_read_u8 ds_read_i16 ds_read_u16 ds_swizzle_b32 "
	  "ds_permute_b32 ds_bpermute_b32 ds_add_u64 ds_sub_u64 ds_rsub_u64 ds_inc_u64 "
	  "ds_dec_u64 ds_min_i64 ds_max_i64 ds_min_u64 ds_max_u64 ds_and_b64 ds_or_b64 "
	  "ds_xor_b64 ds_mskor_b64 ds_write_b64 ds_write2_b64 ds_write2st64_b64 ds_cmpst_b64 "
	  "ds_cmpst_f64 ds_min_f64 ds_max_f64 ds_write_b8_d16_hi ds_write_b16_d16_hi "
	  "ds_read_u8_d16 ds_read_u8_d16_hi ds_read_i8_d16 ds_read_i8_d16_hi ds_read_u16_d16 "
	  "ds_read_u16_d16_hi " },
	{ DS + 92, CDNA, "ds_add_f64 " },
	{ DS + 96, ALL_TARGETS, "ds_add_rtn_u64 ds_sub_rtn_u64 ds_rsub_rtn_u64 ds_inc_rtn_u64 "
	  "ds_dec_rtn_u64 ds_min_rtn_i64 ds_max_rtn_i64 ds_min_rtn_u64 ds_max_rtn_u64 "
	  "ds_and_rtn_b64 ds_or_rtn_b64 ds_xor_rtn_b64 ds_mskor_rtn_b64 ds_wrxchg_rtn_b64 "
	  "ds_wrxchg2_rtn_b64 ds_wrxchg2st64_rtn_b64 ds_cmpst_rtn_b64 ds_cmpst_rtn_f64 "
	  "ds_min_rtn_f64 ds_max_rtn_f64 " },
	{ DS + 118, ALL_TARGETS, "ds_read_b64 ds_read2_b64 ds_read2st64_b64 " },
	{ DS + 124, CDNA, "ds_add_rtn_f64 " },
	{ DS + 126, ALL_TARGETS, "ds_condxchg32_rtn_b64 " },
	{ DS + 128, GFX900, "ds_add_src2_u32 ds_sub_src2_u32 ds_rsub_src2_u32 ds_inc_src2_u32 "
	  "ds_dec_src2_u32 ds_min_src2_i32 ds_max_src2_i32 ds_min_src2_u32 ds_max_src2_u32 "
	  "ds_and_src2_b32 ds_or_src2_b32 ds_xor_src2_b32 " },
	{ DS + 141, GFX900, "ds_write_src2_b32 " },
	{ DS + 146, GFX900, "ds_min_src2_f32 ds_max_src2_f32 " },
	{ DS + 149, GFX900, "ds_add_src2_f32 " },
	{ DS + 152, ALL_TARGETS, "ds_gws_sema_release_all ds_gws_init ds_gws_sema_v "
	  "ds_gws_sema_br ds_gws_sema_p ds_gws_barrier " },
	{ DS + 182, ALL_TARGETS, "ds_read_addtid_b32 " },
	{ DS + 183, GFX942, "ds_pk_add_rtn_f16 ds_pk_add_rtn_bf16 " },
	{ DS + 189, ALL_TARGETS, "ds_consume ds_append " },
	{ DS + 191, GFX900, "ds_ordered_count ds_add_src2_u64 ds_sub_src2_u64 ds_rsub_src2_u64 "
	  "ds_inc_src2_u64 ds_dec_src2_u64 ds_min_src2_i64 ds_max_src2_i64 ds_min_src2_u64 "
	  "ds_max_src2_u64 ds_and_src2_b64 ds_or_src2_b64 ds_xor_src2_b64 " },
	{ DS + 205, GFX900, "ds_write_src2_b64 " },
	{ DS + 210, GFX900, "ds_min_src2_f64 ds_max_src2_f64 " },
	{ DS + 222, ALL_TARGETS, "ds_write_b96 ds_write_b128 " },
	{ DS + 254, ALL_TARGETS, "ds_read_b96 ds_read_b128 " },

	{ VMEM + 0, ALL_TARGETS, "load_format_x load_format_xy load_format_xyz load_format_xyzw "
	  "store_format_x store_format_xy store_format_xyz store_format_xyzw load_format_d16_x "
	  "load_format_d16_xy load_format_d16_xyz load_format_d16_xyzw store_format_d16_x "
	  "store_format_d16_xy store_format_d16_xyz store_format_d16_xyzw load_ubyte load_sbyte "
	  "load_ushort load_sshort load_dword load_dwordx2 load_dwordx3 load_dwordx4 store_byte "
	  "store_byte_d16_hi store_short store_short_d16_hi store_dword store_dwordx2 "
	  "store_dwordx3 store_dwordx4 load_ubyte_d16 load_ubyte_d16_hi load_sbyte_d16 "
	  "load_sbyte_d16_hi load_short_d16 load_short_d16_hi load_format_d16_hi_x "
	  "store_format_d16_hi_x " },
	{ VMEM + 40, GFX90A, "wbl2=flush_cache invl2=flush_cache " },
	{ VMEM + 40, GFX942, "wbl2=flush_cache inv=flush_cache " },
	{ VMEM + 62, ALL_TARGETS, "wbinvl1=flush_cache wbinvl1_vol=flush_cache " },
	{ VMEM + 64, ALL_TARGETS, ATOMICS("atomic_", " ") },
	{ VMEM + 77, CDNA, "atomic_add_f32 atomic_pk_add_f16 atomic_add_f64 atomic_min_f64 "
	  "atomic_max_f64 " },
	{ VMEM + 82, GFX942, "atomic_pk_add_bf16 " },
	{ VMEM + 96, ALL_TARGETS, ATOMICS("atomic_", "_x2 ") },
	{ LDS_LOADS, GFX942, "load_lds_ubyte=load_ubyte load_lds_sbyte=load_sbyte "
	  "load_lds_ushort=load_ushort load_lds_sshort=load_sshort load_lds_dword=load_dword " },

	{ VOPC + 16, ALL_TARGETS, "v_cmp_class_f32 v_cmpx_class_f32 v_cmp_class_f64 "
	  "v_cmpx_class_f64 v_cmp_class_f16 v_cmpx_class_f16 " },
	{ VOPC + 32, ALL_TARGETS, FLOAT_TESTS("v_cmp_", "_f16 ") FLOAT_TESTS("v_cmpx_", "_f16 ") },
	{ VOPC + 64, ALL_TARGETS, FLOAT_TESTS("v_cmp_", "_f32 ") FLOAT_TESTS("v_cmpx_", "_f32 ") },
	{ VOPC + 96, ALL_TARGETS, FLOAT_TESTS("v_cmp_", "_f64 ") FLOAT_TESTS("v_cmpx_", "_f64 ") },
	{ VOPC + 160, ALL_TARGETS, INTEGER_TESTS("v_cmp_", "16 ") INTEGER_TESTS("v_cmpx_", "16 ") },
	{ VOPC + 192, ALL_TARGETS, INTEGER_TESTS("v_cmp_", "32 ") INTEGER_TESTS("v_cmpx_", "32 ") },
	{ VOPC + 224, ALL_TARGETS, INTEGER_TESTS("v_cmp_", "64 ") INTEGER_TESTS("v_cmpx_", "64 ") },

	{ VOP2 + 0, ALL_TARGETS, "v_cndmask_b32 v_add_f32 v_sub_f32 v_subrev_f32 " },
	{ VOP2 + 4, GFX900, "v_mul_legacy_f32 " },
	{ VOP2 + 4, CDNA, "v_fmac_f64 " },
	{ VOP2 + 23, GFX942, "v_fmamk_f32 v_fmaak_f32 " },
	{ VOP2 + 5, ALL_TARGETS, "v_mul_f32 v_mul_i32_i24 v_mul_hi_i32_i24 v_mul_u32_u24 "
	  "v_mul_hi_u32_u24 v_min_f32 v_max_f32 v_min_i32 v_max_i32 v_min_u32 v_max_u32 "
	  "v_lshrrev_b32 v_ashrrev_i32 v_lshlrev_b32 v_and_b32 v_or_b32 v_xor_b32 v_mac_f32 "
	  "v_madmk_f32 v_madak_f32 v_add_co_u32 v_sub_co_u32 v_subrev_co_u32 v_addc_co_u32 "
	  "v_subb_co_u32 v_subbrev_co_u32 v_add_f16 v_sub_f16 v_subrev_f16 v_mul_f16 v_mac_f16 "
	  "v_madmk_f16 v_madak_f16 v_add_u16 v_sub_u16 v_subrev_u16 v_mul_lo_u16 v_lshlrev_b16 "
	  "v_lshrrev_b16 v_ashrrev_i16 v_max_f16 v_min_f16 v_max_u16 v_max_i16 v_min_u16 "
	  "v_min_i16 v_ldexp_f16 v_add_u32 v_sub_u32 v_subrev_u32 " },
	{ VOP2 + 55, CDNA, "v_dot2c_f32_f16 v_dot2c_i32_i16 v_dot4c_i32_i8 v_dot8c_i32_i4 "
	  "v_fmac_f32 v_pk_fmac_f16=unmodelled v_xnor_b32 " },

	{ VOP1 + 0, ALL_TARGETS, "v_nop=s_nop v_mov_b32 v_readfirstlane_b32 v_cvt_i32_f64 "
	  "v_cvt_f64_i32 v_cvt_f32_i32 v_cvt_f32_u32 v_cvt_u32_f32 v_cvt_i32_f32 " },
	{ VOP1 + 10, ALL_TARGETS, "v_cvt_f16_f32 v_cvt_f32_f16 v_cvt_rpi_i32_f32 "
	  "v_cvt_flr_i32_f32 v_cvt_off_f32_i4 v_cvt_f32_f64 v_cvt_f64_f32 v_cvt_f32_ubyte0 "
	  "v_cvt_f32_ubyte1 v_cvt_f32_ubyte2 v_cvt_f32_ubyte3 v_cvt_u32_f64 v_cvt_f64_u32 "
	  "v_trunc_f64 v_ceil_f64 v_rndne_f64 v_floor_f64 v_fract_f32 v_trunc_f32 v_ceil_f32 "
	  "v_rndne_f32 v_floor_f32 v_exp_f32 v_log_f32 v_rcp_f32 v_rcp_iflag_f32 v_rsq_f32 "
	  "v_rcp_f64 v_rsq_f64 v_sqrt_f32 v_sqrt_f64 v_sin_f32 v_cos_f32 v_not_b32 v_bfrev_b32 "
	  "v_ffbh_u32 v_ffbl_b32 v_ffbh_i32 v_frexp_exp_i32_f64 v_frexp_mant_f64 v_fract_f64 "
	  "v_frexp_exp_i32_f32 v_frexp_mant_f32 v_clrexcp " },
	{ VOP1 + 55, ALL_TARGETS, "v_screen_partition_4se_b32 " },
	{ VOP1 + 56, GFX942, "v_mov_b64 " },
	{ VOP1 + 57, ALL_TARGETS, "v_cvt_f16_u16 v_cvt_f16_i16 v_cvt_u16_f16 v_cvt_i16_f16 "
	  "v_rcp_f16 v_sqrt_f16 v_rsq_f16 v_log_f16 v_exp_f16 v_frexp_mant_f16 "
	  "v_frexp_exp_i16_f16 v_floor_f16 v_ceil_f16 v_trunc_f16 v_rndne_f16 v_fract_f16 "
	  "v_sin_f16 v_cos_f16 v_exp_legacy_f32 v_log_legacy_f32 v_cvt_norm_i16_f16 "
	  "v_cvt_norm_u16_f16 v_sat_pk_u8_i16 " },
	{ VOP1 + 81, ALL_TARGETS, "v_swap_b32 " },
	{ VOP1 + 82, CDNA, "v_accvgpr_mov_b32 " },
	{ VOP1 + 84, GFX942, "v_cvt_f32_fp8 v_cvt_f32_bf8 v_cvt_pk_f32_fp8 v_cvt_pk_f32_bf8 " },

	{ VOP3 + 448, ALL_TARGETS, "v_mad_legacy_f32 v_mad_f32 v_mad_i32_i24 v_mad_u32_u24 "
	  "v_cubeid_f32 v_cubesc_f32 v_cubetc_f32 v_cubema_f32 v_bfe_u32 v_bfe_i32 v_bfi_b32 "
	  "v_fma_f32 v_fma_f64 v_lerp_u8 v_alignbit_b32 v_alignbyte_b32 v_min3_f32 v_min3_i32 "
	  "v_min3_u32 v_max3_f32 v_max3_i32 v_max3_u32 v_med3_f32 v_med3_i32 v_med3_u32 "
	  "v_sad_u8 v_sad_hi_u8 v_sad_u16 v_sad_u32 v_cvt_pk_u8_f32 v_div_fixup_f32 "
	  "v_div_fixup_f64 v_div_scale_f32 v_div_scale_f64 v_div_fmas_f32 v_div_fmas_f64 "
	  "v_msad_u8 v_qsad_pk_u16_u8 v_mqsad_pk_u16_u8 v_mqsad_u32_u8 v_mad_u64_u32 "
	  "v_mad_i64_i32 v_mad_legacy_f16 v_mad_legacy_u16 v_mad_legacy_i16 v_perm_b32 "
	  "v_fma_legacy_f16 v_div_fixup_legacy_f16 v_cvt_pkaccum_u8_f32 v_mad_u32_u16 "
	  "v_mad_i32_i16 v_xad_u32 v_min3_f16 v_min3_i16 v_min3_u16 v_max3_f16 v_max3_i16 "
	  "v_max3_u16 v_med3_f16 v_med3_i16 v_med3_u16 v_lshl_add_u32 v_add_lshl_u32 v_add3_u32 "
	  "v_lshl_or_b32 v_and_or_b32 v_or3_b32 v_mad_f16 v_mad_u16 v_mad_i16 v_fma_f16 "
	  "v_div_fixup_f16 " },
	{ VOP3 + 520, GFX942, "v_lshl_add_u64 " },
	{ VOP3 + 624, GFX900, "v_interp_p1_f32 v_interp_p2_f32 v_interp_mov_f32 " },
	{ VOP3 + 628, GFX900, "v_interp_p1ll_f16 v_interp_p1lv_f16 v_interp_p2_legacy_f16 "
	  "v_interp_p2_f16 " },
	{ VOP3 + 640, ALL_TARGETS, "v_add_f64 v_mul_f64 v_min_f64 v_max_f64 v_ldexp_f64 "
	  "v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32 v_ldexp_f32 v_readlane_b32 v_writelane_b32 "
	  "v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32 " },
	{ VOP3 + 655, ALL_TARGETS, "v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64 v_trig_preop_f64 "
	  "v_bfm_b32 v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32 v_cvt_pkrtz_f16_f32 "
	  "v_cvt_pk_u16_u32 v_cvt_pk_i16_i32 v_cvt_pknorm_i16_f16 v_cvt_pknorm_u16_f16 " },
	{ VOP3 + 668, ALL_TARGETS, "v_add_i32 v_sub_i32 v_add_i16 v_sub_i16 v_pack_b32_f16 " },
	{ VOP3 + 673, CDNA, "v_mul_legacy_f32 " },
	{ VOP3 + 674, GFX942, "v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32 v_cvt_sr_fp8_f32 "
	  "v_cvt_sr_bf8_f32 " },

	{ VOP3P + 0, ALL_TARGETS, "v_pk_mad_i16 v_pk_mul_lo_u16 v_pk_add_i16 v_pk_sub_i16 "
	  "v_pk_lshlrev_b16 v_pk_lshrrev_b16 v_pk_ashrrev_i16 v_pk_max_i16 v_pk_min_i16 "
	  "v_pk_mad_u16 v_pk_add_u16 v_pk_sub_u16 v_pk_max_u16 v_pk_min_u16 v_pk_fma_f16 "
	  "v_pk_add_f16 v_pk_mul_f16 v_pk_min_f16 v_pk_max_f16 " },
	{ VOP3P + 32, GFX900, "v_mad_mix_f32 v_mad_mixlo_f16 v_mad_mixhi_f16 " },
	{ VOP3P + 32, CDNA, "v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16 v_dot2_f32_f16 " },
	{ VOP3P + 38, CDNA, "v_dot2_i32_i16 v_dot2_u32_u16 v_dot4_i32_i8 v_dot4_u32_u8 "
	  "v_dot8_i32_i4 v_dot8_u32_u4 " },
	{ VOP3P + 48, CDNA, "v_pk_fma_f32 v_pk_mul_f32 v_pk_add_f32 v_pk_mov_b32 " },
	{ VOP3P + 64, GFX90A, "v_mfma_f32_32x32x1f32 v_mfma_f32_16x16x1f32 v_mfma_f32_4x4x1f32 " },
	{ VOP3P + 68, GFX90A, "v_mfma_f32_32x32x2f32 v_mfma_f32_16x16x4f32 " },
	{ VOP3P + 72, GFX90A, "v_mfma_f32_32x32x4f16 v_mfma_f32_16x16x4f16 v_mfma_f32_4x4x4f16 " },
	{ VOP3P + 76, GFX90A, "v_mfma_f32_32x32x8f16 v_mfma_f32_16x16x16f16 " },
	{ VOP3P + 80, GFX90A, "v_mfma_i32_32x32x4i8 v_mfma_i32_16x16x4i8 v_mfma_i32_4x4x4i8 " },
	{ VOP3P + 84, GFX90A, "v_mfma_i32_32x32x8i8 v_mfma_i32_16x16x16i8 " },
	{ VOP3P + 88, CDNA, "v_accvgpr_read_b32 v_accvgpr_write_b32 " },
	{ VOP3P + 99, GFX90A, "v_mfma_f32_32x32x4bf16_1k v_mfma_f32_16x16x4bf16_1k "
	  "v_mfma_f32_4x4x4bf16_1k v_mfma_f32_32x32x8bf16_1k v_mfma_f32_16x16x16bf16_1k "
	  "v_mfma_f32_32x32x2bf16 v_mfma_f32_16x16x2bf16 " },
	{ VOP3P + 107, GFX90A, "v_mfma_f32_4x4x2bf16 v_mfma_f32_32x32x4bf16 "
	  "v_mfma_f32_16x16x8bf16 v_mfma_f64_16x16x4f64 v_mfma_f64_4x4x4f64 " },
	{ VOP3P + 62, GFX942, "v_mfma_f32_16x16x8_xf32 v_mfma_f32_32x32x4_xf32 "
	  "v_mfma_f32_32x32x1_2b_f32=v_mfma_f32_32x32x1f32 "
	  "v_mfma_f32_16x16x1_4b_f32=v_mfma_f32_16x16x1f32 "
	  "v_mfma_f32_4x4x1_16b_f32=v_mfma_f32_4x4x1f32 " },
	{ VOP3P + 68, GFX942, "v_mfma_f32_32x32x2_f32=v_mfma_f32_32x32x2f32 "
	  "v_mfma_f32_16x16x4_f32=v_mfma_f32_16x16x4f32 " },
	{ VOP3P + 72, GFX942, "v_mfma_f32_32x32x4_2b_f16=v_mfma_f32_32x32x4f16 "
	  "v_mfma_f32_16x16x4_4b_f16=v_mfma_f32_16x16x4f16 "
	  "v_mfma_f32_4x4x4_16b_f16=v_mfma_f32_4x4x4f16 " },
	{ VOP3P + 76, GFX942, "v_mfma_f32_32x32x8_f16=v_mfma_f32_32x32x8f16 "
	  "v_mfma_f32_16x16x16_f16=v_mfma_f32_16x16x16f16 " },
	{ VOP3P + 80, GFX942, "v_mfma_i32_32x32x4_2b_i8=v_mfma_i32_32x32x4i8 "
	  "v_mfma_i32_16x16x4_4b_i8=v_mfma_i32_16x16x4i8 "
	  "v_mfma_i32_4x4x4_16b_i8=v_mfma_i32_4x4x4i8 " },
	{ VOP3P + 86, GFX942, "v_mfma_i32_32x32x16_i8 v_mfma_i32_16x16x32_i8 " },
	{ VOP3P + 93, GFX942, "v_mfma_f32_32x32x4_2b_bf16=v_mfma_f32_32x32x4bf16_1k "
	  "v_mfma_f32_16x16x4_4b_bf16=v_mfma_f32_16x16x4bf16_1k "
	  "v_mfma_f32_4x4x4_16b_bf16=v_mfma_f32_4x4x4bf16_1k "
	  "v_mfma_f32_32x32x8_bf16=v_mfma_f32_32x32x8bf16_1k "
	  "v_mfma_f32_16x16x16_bf16=v_mfma_f32_16x16x16bf16_1k "
	  "v_smfmac_f32_16x16x32_f16 " },
	{ VOP3P + 100, GFX942, "v_smfmac_f32_32x32x16_f16 " },
	{ VOP3P + 102, GFX942, "v_smfmac_f32_16x16x32_bf16 " },
	{ VOP3P + 104, GFX942, "v_smfmac_f32_32x32x16_bf16 " },
	{ VOP3P + 106, GFX942, "v_smfmac_i32_16x16x64_i8 " },
	{ VOP3P + 108, GFX942, "v_smfmac_i32_32x32x32_i8 " },
	{ VOP3P + 110, GFX942, "v_mfma_f64_16x16x4_f64=v_mfma_f64_16x16x4f64 "
	  "v_mfma_f64_4x4x4_4b_f64=v_mfma_f64_4x4x4f64 " },
	{ VOP3P + 112, GFX942, QUARTERS("v_mfma_f32_16x16x32_") QUARTERS("v_mfma_f32_32x32x16_")
	  QUARTERS("v_smfmac_f32_16x16x64_") QUARTERS("v_smfmac_f32_32x32x32_") },
	{ 0 },
};
/* clang-format on */
