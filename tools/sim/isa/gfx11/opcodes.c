// SPDX-License-Identifier: MIT
/* gfx11's mnemonics, in the order of their opcodes. Many are new names for gfx9's operations. */
#include "isa/gfx11/opcodes.h"

#include "isa/gfx11/gfx11.h"

#define GFX1151 (1U << ISA_GFX1151)

/* clang-format off */
#define ORDERS(p, s, unequal) p "lt" s p "eq" s p "le" s p "gt" s p unequal s p "ge" s
#define INTEGER_TESTS(p, s) p "f" s ORDERS(p, s, "ne") p "t" s
#define FLOAT_TESTS(p, type) \
	p "f" type " " ORDERS(p, type " ", "lg") p "o" type " " p "u" type " " p "nge" type " " \
	p "nlg" type " " p "ngt" type " " p "nle" type " " p "neq" type " " p "nlt" type " " \
	p "t" type "=" p "tru" type " "
#define COMPARISONS(first, p) \
	{ (first), ALL_TARGETS, FLOAT_TESTS(p, "_f16") FLOAT_TESTS(p, "_f32") FLOAT_TESTS(p, "_f64") }, \
	{ (first) + 49, ALL_TARGETS, ORDERS(p, "_i16 ", "ne") }, \
	{ (first) + 57, ALL_TARGETS, ORDERS(p, "_u16 ", "ne") }, \
	{ (first) + 64, ALL_TARGETS, INTEGER_TESTS(p, "_i32 ") INTEGER_TESTS(p, "_u32 ") \
	  INTEGER_TESTS(p, "_i64 ") INTEGER_TESTS(p, "_u64 ") }, \
	{ (first) + 125, ALL_TARGETS, p "class_f16 " p "class_f32 " p "class_f64 " }

const struct opcode_run gfx11_opcodes[] = {
	{ SOP2 + 0, ALL_TARGETS, "s_add_u32 s_sub_u32 s_add_i32 s_sub_i32 s_addc_u32 s_subb_u32 "
	  "s_absdiff_i32 " },
	{ SOP2 + 8, ALL_TARGETS, "s_lshl_b32 s_lshl_b64 s_lshr_b32 s_lshr_b64 s_ashr_i32 "
	  "s_ashr_i64 s_lshl1_add_u32 s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32 s_min_i32 "
	  "s_min_u32 s_max_i32 s_max_u32 s_and_b32 s_and_b64 s_or_b32 s_or_b64 s_xor_b32 "
	  "s_xor_b64 s_nand_b32 s_nand_b64 s_nor_b32 s_nor_b64 s_xnor_b32 s_xnor_b64 "
	  "s_and_not1_b32=s_andn2_b32 s_and_not1_b64=s_andn2_b64 s_or_not1_b32=s_orn2_b32 "
	  "s_or_not1_b64=s_orn2_b64 s_bfe_u32 s_bfe_i32 s_bfe_u64 s_bfe_i64 s_bfm_b32 s_bfm_b64 "
	  "s_mul_i32 s_mul_hi_u32 s_mul_hi_i32 " },
	{ SOP2 + 48, ALL_TARGETS, "s_cselect_b32 s_cselect_b64 s_pack_ll_b32_b16 "
	  "s_pack_lh_b32_b16 s_pack_hh_b32_b16 s_pack_hl_b32_b16 " },
	{ SOP2 + 64, GFX1151, "s_add_f32=v_add_f32 s_sub_f32=v_sub_f32 s_min_f32=v_min_f32 "
	  "s_max_f32=v_max_f32 s_mul_f32=v_mul_f32 s_fmaak_f32=v_fmaak_f32 "
	  "s_fmamk_f32=v_fmamk_f32 s_fmac_f32=v_fmac_f32 "
	  "s_cvt_pk_rtz_f16_f32=v_cvt_pkrtz_f16_f32 s_add_f16=v_add_f16 s_sub_f16=v_sub_f16 "
	  "s_min_f16=v_min_f16 s_max_f16=v_max_f16 s_mul_f16=v_mul_f16 s_fmac_f16=v_fmac_f16 " },

	{ SOPK + 0, ALL_TARGETS, "s_movk_i32 s_version=s_nop s_cmovk_i32 s_cmpk_eq_i32 "
	  "s_cmpk_lg_i32 s_cmpk_gt_i32 s_cmpk_ge_i32 s_cmpk_lt_i32 s_cmpk_le_i32 s_cmpk_eq_u32 "
	  "s_cmpk_lg_u32 s_cmpk_gt_u32 s_cmpk_ge_u32 s_cmpk_lt_u32 s_cmpk_le_u32 s_addk_i32 "
	  "s_mulk_i32 s_getreg_b32 s_setreg_b32 s_setreg_imm32_b32 s_call_b64 " },
	{ SOPK + 22, ALL_TARGETS, "s_subvector_loop_begin s_subvector_loop_end "
	  "s_waitcnt_vscnt=s_waitcnt s_waitcnt_vmcnt=s_waitcnt s_waitcnt_expcnt=s_waitcnt "
	  "s_waitcnt_lgkmcnt=s_waitcnt " },

	{ SOP1 + 0, ALL_TARGETS, "s_mov_b32 s_mov_b64 s_cmov_b32 s_cmov_b64 s_brev_b32 "
	  "s_brev_b64 " },
	{ SOP1 + 8, ALL_TARGETS, "s_ctz_i32_b32=s_ff1_i32_b32 s_ctz_i32_b64=s_ff1_i32_b64 "
	  "s_clz_i32_u32=s_flbit_i32_b32 s_clz_i32_u64=s_flbit_i32_b64 s_cls_i32=s_flbit_i32 "
	  "s_cls_i32_i64=s_flbit_i32_i64 s_sext_i32_i8 s_sext_i32_i16 s_bitset0_b32 "
	  "s_bitset0_b64 s_bitset1_b32 s_bitset1_b64 s_bitreplicate_b64_b32 s_abs_i32 "
	  "s_bcnt0_i32_b32 s_bcnt0_i32_b64 s_bcnt1_i32_b32 s_bcnt1_i32_b64 s_quadmask_b32 "
	  "s_quadmask_b64 s_wqm_b32 s_wqm_b64 s_not_b32 s_not_b64 s_and_saveexec_b32 "
	  "s_and_saveexec_b64 s_or_saveexec_b32 s_or_saveexec_b64 s_xor_saveexec_b32 "
	  "s_xor_saveexec_b64 s_nand_saveexec_b32 s_nand_saveexec_b64 s_nor_saveexec_b32 "
	  "s_nor_saveexec_b64 s_xnor_saveexec_b32 s_xnor_saveexec_b64 "
	  "s_and_not0_saveexec_b32=s_andn1_saveexec_b32 "
	  "s_and_not0_saveexec_b64=s_andn1_saveexec_b64 "
	  "s_or_not0_saveexec_b32=s_orn1_saveexec_b32 "
	  "s_or_not0_saveexec_b64=s_orn1_saveexec_b64 "
	  "s_and_not1_saveexec_b32=s_andn2_saveexec_b32 "
	  "s_and_not1_saveexec_b64=s_andn2_saveexec_b64 "
	  "s_or_not1_saveexec_b32=s_orn2_saveexec_b32 "
	  "s_or_not1_saveexec_b64=s_orn2_saveexec_b64 s_and_not0_wrexec_b32=s_andn1_wrexec_b32 "
	  "s_and_not0_wrexec_b64=s_andn1_wrexec_b64 s_and_not1_wrexec_b32=s_andn2_wrexec_b32 "
	  "s_and_not1_wrexec_b64=s_andn2_wrexec_b64 " },
	{ SOP1 + 64, ALL_TARGETS, "s_movrels_b32 s_movrels_b64 s_movreld_b32 s_movreld_b64 "
	  "s_movrelsd_2_b32 " },
	{ SOP1 + 71, ALL_TARGETS, "s_getpc_b64 s_setpc_b64 s_swappc_b64 s_rfe_b64 " },
	{ SOP1 + 76, ALL_TARGETS, "s_sendmsg_rtn_b32 s_sendmsg_rtn_b64 " },
	{ SOP1 + 96, GFX1151, "s_ceil_f32=v_ceil_f32 s_floor_f32=v_floor_f32 "
	  "s_trunc_f32=v_trunc_f32 s_rndne_f32=v_rndne_f32 s_cvt_f32_i32=v_cvt_f32_i32 "
	  "s_cvt_f32_u32=v_cvt_f32_u32 s_cvt_i32_f32=v_cvt_i32_f32 s_cvt_u32_f32=v_cvt_u32_f32 "
	  "s_cvt_f16_f32=v_cvt_f16_f32 s_cvt_f32_f16=v_cvt_f32_f16 "
	  "s_cvt_hi_f32_f16=v_cvt_f32_f16 s_ceil_f16=v_ceil_f16 s_floor_f16=v_floor_f16 "
	  "s_trunc_f16=v_trunc_f16 s_rndne_f16=v_rndne_f16 " },

	{ SOPC + 0, ALL_TARGETS, "s_cmp_eq_i32 s_cmp_lg_i32 s_cmp_gt_i32 s_cmp_ge_i32 "
	  "s_cmp_lt_i32 s_cmp_le_i32 s_cmp_eq_u32 s_cmp_lg_u32 s_cmp_gt_u32 s_cmp_ge_u32 "
	  "s_cmp_lt_u32 s_cmp_le_u32 s_bitcmp0_b32 s_bitcmp1_b32 s_bitcmp0_b64 s_bitcmp1_b64 "
	  "s_cmp_eq_u64 s_cmp_lg_u64 " },
	{ SOPC + 65, GFX1151, "s_cmp_lt_f32=v_cmp_lt_f32 s_cmp_eq_f32=v_cmp_eq_f32 "
	  "s_cmp_le_f32=v_cmp_le_f32 s_cmp_gt_f32=v_cmp_gt_f32 s_cmp_lg_f32=v_cmp_lg_f32 "
	  "s_cmp_ge_f32=v_cmp_ge_f32 s_cmp_o_f32=v_cmp_o_f32 s_cmp_u_f32=v_cmp_u_f32 "
	  "s_cmp_nge_f32=v_cmp_nge_f32 s_cmp_nlg_f32=v_cmp_nlg_f32 s_cmp_ngt_f32=v_cmp_ngt_f32 "
	  "s_cmp_nle_f32=v_cmp_nle_f32 s_cmp_neq_f32=v_cmp_neq_f32 s_cmp_nlt_f32=v_cmp_nlt_f32 " },
	{ SOPC + 81, GFX1151, "s_cmp_lt_f16=v_cmp_lt_f16 s_cmp_eq_f16=v_cmp_eq_f16 "
	  "s_cmp_le_f16=v_cmp_le_f16 s_cmp_gt_f16=v_cmp_gt_f16 s_cmp_lg_f16=v_cmp_lg_f16 "
	  "s_cmp_ge_f16=v_cmp_ge_f16 s_cmp_o_f16=v_cmp_o_f16 s_cmp_u_f16=v_cmp_u_f16 "
	  "s_cmp_nge_f16=v_cmp_nge_f16 s_cmp_nlg_f16=v_cmp_nlg_f16 s_cmp_ngt_f16=v_cmp_ngt_f16 "
	  "s_cmp_nle_f16=v_cmp_nle_f16 s_cmp_neq_f16=v_cmp_neq_f16 s_cmp_nlt_f16=v_cmp_nlt_f16 " },

	{ SOPP + 0, ALL_TARGETS, "s_nop s_setkill s_sethalt s_sleep "
	  "s_set_inst_prefetch_distance=s_nop s_clause=s_nop " },
	{ SOPP + 7, ALL_TARGETS, "s_delay_alu=s_nop s_waitcnt_depctr=s_nop s_waitcnt "
	  "s_wait_idle=s_waitcnt s_wait_event=s_nop " },
	{ SOPP + 16, ALL_TARGETS, "s_trap s_round_mode s_denorm_mode " },
	{ SOPP + 19, GFX1151, "s_singleuse_vdst=s_nop " },
	{ SOPP + 31, ALL_TARGETS, "s_code_end s_branch s_cbranch_scc0 s_cbranch_scc1 "
	  "s_cbranch_vccz s_cbranch_vccnz s_cbranch_execz s_cbranch_execnz s_cbranch_cdbgsys "
	  "s_cbranch_cdbguser s_cbranch_cdbgsys_or_user s_cbranch_cdbgsys_and_user " },
	{ SOPP + 48, ALL_TARGETS, "s_endpgm s_endpgm_saved " },
	{ SOPP + 52, ALL_TARGETS, "s_wakeup=s_nop s_setprio=s_nop s_sendmsg s_sendmsghalt "
	  "s_incperflevel=s_nop s_decperflevel=s_nop s_ttracedata=s_nop s_ttracedata_imm=s_nop "
	  "s_icache_inv s_barrier " },

	{ SMEM + 0, ALL_TARGETS, "s_load_b32=s_load_dword s_load_b64=s_load_dwordx2 "
	  "s_load_b128=s_load_dwordx4 s_load_b256=s_load_dwordx8 s_load_b512=s_load_dwordx16 " },
	{ SMEM + 8, ALL_TARGETS, "s_buffer_load_b32=s_buffer_load_dword "
	  "s_buffer_load_b64=s_buffer_load_dwordx2 s_buffer_load_b128=s_buffer_load_dwordx4 "
	  "s_buffer_load_b256=s_buffer_load_dwordx8 s_buffer_load_b512=s_buffer_load_dwordx16 " },
	{ SMEM + 32, ALL_TARGETS, "s_gl1_inv=flush_cache s_dcache_inv=flush_cache s_atc_probe "
	  "s_atc_probe_buffer " },

	{ DS + 0, ALL_TARGETS, "ds_add_u32 ds_sub_u32 ds_rsub_u32 ds_inc_u32 ds_dec_u32 "
	  "ds_min_i32 ds_max_i32 ds_min_u32 ds_max_u32 ds_and_b32 ds_or_b32 ds_xor_b32 "
	  "ds_mskor_b32 ds_store_b32=ds_write_b32 ds_store_2addr_b32=ds_write2_b32 "
	  "ds_store_2addr_stride64_b32=ds_write2st64_b32 ds_cmpstore_b32 ds_cmpstore_f32 "
	  "ds_min_f32 ds_max_f32 ds_nop ds_add_f32 " },
	{ DS + 24, ALL_TARGETS, "ds_gws_sema_release_all ds_gws_init ds_gws_sema_v "
	  "ds_gws_sema_br ds_gws_sema_p ds_gws_barrier ds_store_b8=ds_write_b8 "
	  "ds_store_b16=ds_write_b16 ds_add_rtn_u32 ds_sub_rtn_u32 ds_rsub_rtn_u32 "
	  "ds_inc_rtn_u32 ds_dec_rtn_u32 ds_min_rtn_i32 ds_max_rtn_i32 ds_min_rtn_u32 "
	  "ds_max_rtn_u32 ds_and_rtn_b32 ds_or_rtn_b32 ds_xor_rtn_b32 ds_mskor_rtn_b32 "
	  "ds_storexchg_rtn_b32=ds_wrxchg_rtn_b32 ds_storexchg_2addr_rtn_b32 "
	  "ds_storexchg_2addr_stride64_rtn_b32 ds_cmpstore_rtn_b32 ds_cmpstore_rtn_f32 "
	  "ds_min_rtn_f32 ds_max_rtn_f32 ds_wrap_rtn_b32 ds_swizzle_b32 ds_load_b32=ds_read_b32 "
	  "ds_load_2addr_b32=ds_read2_b32 ds_load_2addr_stride64_b32=ds_read2st64_b32 "
	  "ds_load_i8=ds_read_i8 ds_load_u8=ds_read_u8 ds_load_i16=ds_read_i16 "
	  "ds_load_u16=ds_read_u16 ds_consume ds_append ds_ordered_count ds_add_u64 ds_sub_u64 "
	  "ds_rsub_u64 ds_inc_u64 ds_dec_u64 ds_min_i64 ds_max_i64 ds_min_u64 ds_max_u64 "
	  "ds_and_b64 ds_or_b64 ds_xor_b64 ds_mskor_b64 ds_store_b64=ds_write_b64 "
	  "ds_store_2addr_b64=ds_write2_b64 ds_store_2addr_stride64_b64=ds_write2st64_b64 "
	  "ds_cmpstore_b64 ds_cmpstore_f64 ds_min_f64 ds_max_f64 " },
	{ DS + 96, ALL_TARGETS, "ds_add_rtn_u64 ds_sub_rtn_u64 ds_rsub_rtn_u64 ds_inc_rtn_u64 "
	  "ds_dec_rtn_u64 ds_min_rtn_i64 ds_max_rtn_i64 ds_min_rtn_u64 ds_max_rtn_u64 "
	  "ds_and_rtn_b64 ds_or_rtn_b64 ds_xor_rtn_b64 ds_mskor_rtn_b64 "
	  "ds_storexchg_rtn_b64=ds_wrxchg_rtn_b64 ds_storexchg_2addr_rtn_b64 "
	  "ds_storexchg_2addr_stride64_rtn_b64 ds_cmpstore_rtn_b64 ds_cmpstore_rtn_f64 "
	  "ds_min_rtn_f64 ds_max_rtn_f64 " },
	{ DS + 118, ALL_TARGETS, "ds_load_b64=ds_read_b64 ds_load_2addr_b64=ds_read2_b64 "
	  "ds_load_2addr_stride64_b64=ds_read2st64_b64 ds_add_rtn_f32 ds_add_gs_reg_rtn "
	  "ds_sub_gs_reg_rtn " },
	{ DS + 126, ALL_TARGETS, "ds_condxchg32_rtn_b64 " },
	{ DS + 160, ALL_TARGETS, "ds_store_b8_d16_hi=ds_write_b8_d16_hi "
	  "ds_store_b16_d16_hi=ds_write_b16_d16_hi ds_load_u8_d16=ds_read_u8_d16 "
	  "ds_load_u8_d16_hi=ds_read_u8_d16_hi ds_load_i8_d16=ds_read_i8_d16 "
	  "ds_load_i8_d16_hi=ds_read_i8_d16_hi ds_load_u16_d16=ds_read_u16_d16 "
	  "ds_load_u16_d16_hi=ds_read_u16_d16_hi " },
	{ DS + 173, ALL_TARGETS, "ds_bvh_stack_rtn_b32 " },
	{ DS + 176, ALL_TARGETS, "ds_store_addtid_b32 ds_load_addtid_b32 ds_permute_b32 "
	  "ds_bpermute_b32 " },
	{ DS + 222, ALL_TARGETS, "ds_store_b96=ds_write_b96 ds_store_b128=ds_write_b128 " },
	{ DS + 254, ALL_TARGETS, "ds_load_b96=ds_read_b96 ds_load_b128=ds_read_b128 " },

	{ VMEM + 0, ALL_TARGETS, "load_format_x load_format_xy load_format_xyz load_format_xyzw "
	  "store_format_x store_format_xy store_format_xyz store_format_xyzw load_d16_format_x "
	  "load_d16_format_xy load_d16_format_xyz load_d16_format_xyzw store_d16_format_x "
	  "store_d16_format_xy store_d16_format_xyz store_d16_format_xyzw load_u8=load_ubyte "
	  "load_i8=load_sbyte load_u16=load_ushort load_i16=load_sshort load_b32=load_dword "
	  "load_b64=load_dwordx2 load_b96=load_dwordx3 load_b128=load_dwordx4 "
	  "store_b8=store_byte store_b16=store_short store_b32=store_dword "
	  "store_b64=store_dwordx2 store_b96=store_dwordx3 store_b128=store_dwordx4 "
	  "load_d16_u8=load_ubyte_d16 load_d16_i8=load_sbyte_d16 load_d16_b16=load_short_d16 "
	  "load_d16_hi_u8=load_ubyte_d16_hi load_d16_hi_i8=load_sbyte_d16_hi "
	  "load_d16_hi_b16=load_short_d16_hi store_d16_hi_b8=store_byte_d16_hi "
	  "store_d16_hi_b16=store_short_d16_hi load_d16_hi_format_x store_d16_hi_format_x "
	  "load_addtid_b32 store_addtid_b32 " },
	{ VMEM + 43, ALL_TARGETS, "gl0_inv=flush_cache gl1_inv=flush_cache load_lds_u8 "
	  "load_lds_i8 load_lds_u16 load_lds_i16 load_lds_b32 load_lds_format_x "
	  "atomic_swap_b32=atomic_swap atomic_cmpswap_b32=atomic_cmpswap "
	  "atomic_add_u32=atomic_add atomic_sub_u32=atomic_sub atomic_csub_u32 "
	  "atomic_min_i32=atomic_smin atomic_min_u32=atomic_umin atomic_max_i32=atomic_smax "
	  "atomic_max_u32=atomic_umax atomic_and_b32=atomic_and atomic_or_b32=atomic_or "
	  "atomic_xor_b32=atomic_xor atomic_inc_u32=atomic_inc atomic_dec_u32=atomic_dec "
	  "atomic_swap_b64=atomic_swap_x2 atomic_cmpswap_b64=atomic_cmpswap_x2 "
	  "atomic_add_u64=atomic_add_x2 atomic_sub_u64=atomic_sub_x2 "
	  "atomic_min_i64=atomic_smin_x2 atomic_min_u64=atomic_umin_x2 "
	  "atomic_max_i64=atomic_smax_x2 atomic_max_u64=atomic_umax_x2 "
	  "atomic_and_b64=atomic_and_x2 atomic_or_b64=atomic_or_x2 atomic_xor_b64=atomic_xor_x2 "
	  "atomic_inc_u64=atomic_inc_x2 atomic_dec_u64=atomic_dec_x2 " },
	{ VMEM + 80, ALL_TARGETS, "atomic_cmpswap_f32 atomic_min_f32 atomic_max_f32 " },
	{ VMEM + 86, ALL_TARGETS, "atomic_add_f32 " },

	COMPARISONS(VOPC, "v_cmp_"),
	COMPARISONS(VOPC + 128, "v_cmpx_"),

	{ VOP2 + 1, ALL_TARGETS, "v_cndmask_b32 v_dot2acc_f32_f16=v_dot2c_f32_f16 v_add_f32 "
	  "v_sub_f32 v_subrev_f32 v_fmac_dx9_zero_f32 v_mul_dx9_zero_f32=v_mul_legacy_f32 "
	  "v_mul_f32 v_mul_i32_i24 v_mul_hi_i32_i24 v_mul_u32_u24 v_mul_hi_u32_u24 " },
	{ VOP2 + 15, ALL_TARGETS, "v_min_f32 v_max_f32 v_min_i32 v_max_i32 v_min_u32 v_max_u32 " },
	{ VOP2 + 24, ALL_TARGETS, "v_lshlrev_b32 v_lshrrev_b32 v_ashrrev_i32 v_and_b32 v_or_b32 "
	  "v_xor_b32 v_xnor_b32 " },
	{ VOP2 + 32, ALL_TARGETS, "v_add_co_ci_u32=v_addc_co_u32 v_sub_co_ci_u32=v_subb_co_u32 "
	  "v_subrev_co_ci_u32=v_subbrev_co_u32 " },
	{ VOP2 + 37, ALL_TARGETS, "v_add_nc_u32=v_add_u32 v_sub_nc_u32=v_sub_u32 "
	  "v_subrev_nc_u32=v_subrev_u32 " },
	{ VOP2 + 43, ALL_TARGETS, "v_fmac_f32 v_fmamk_f32 v_fmaak_f32 " },
	{ VOP2 + 47, ALL_TARGETS, "v_cvt_pk_rtz_f16_f32=v_cvt_pkrtz_f16_f32 " },
	{ VOP2 + 50, ALL_TARGETS, "v_add_f16 v_sub_f16 v_subrev_f16 v_mul_f16 v_fmac_f16 "
	  "v_fmamk_f16 v_fmaak_f16 v_max_f16 v_min_f16 v_ldexp_f16 v_pk_fmac_f16 " },

	{ VOP1 + 0, ALL_TARGETS, "v_nop=s_nop v_mov_b32 v_readfirstlane_b32 v_cvt_i32_f64 "
	  "v_cvt_f64_i32 v_cvt_f32_i32 v_cvt_f32_u32 v_cvt_u32_f32 v_cvt_i32_f32 " },
	{ VOP1 + 10, ALL_TARGETS, "v_cvt_f16_f32 v_cvt_f32_f16 "
	  "v_cvt_nearest_i32_f32=v_cvt_rpi_i32_f32 v_cvt_floor_i32_f32=v_cvt_flr_i32_f32 "
	  "v_cvt_off_f32_i4 v_cvt_f32_f64 v_cvt_f64_f32 v_cvt_f32_ubyte0 v_cvt_f32_ubyte1 "
	  "v_cvt_f32_ubyte2 v_cvt_f32_ubyte3 v_cvt_u32_f64 v_cvt_f64_u32 v_trunc_f64 v_ceil_f64 "
	  "v_rndne_f64 v_floor_f64 v_pipeflush=s_nop v_mov_b16 " },
	{ VOP1 + 32, ALL_TARGETS, "v_fract_f32 v_trunc_f32 v_ceil_f32 v_rndne_f32 v_floor_f32 "
	  "v_exp_f32 " },
	{ VOP1 + 39, ALL_TARGETS, "v_log_f32 " },
	{ VOP1 + 42, ALL_TARGETS, "v_rcp_f32 v_rcp_iflag_f32 " },
	{ VOP1 + 46, ALL_TARGETS, "v_rsq_f32 v_rcp_f64 " },
	{ VOP1 + 49, ALL_TARGETS, "v_rsq_f64 " },
	{ VOP1 + 51, ALL_TARGETS, "v_sqrt_f32 v_sqrt_f64 v_sin_f32 v_cos_f32 v_not_b32 "
	  "v_bfrev_b32 v_clz_i32_u32=v_ffbh_u32 v_ctz_i32_b32=v_ffbl_b32 v_cls_i32=v_ffbh_i32 "
	  "v_frexp_exp_i32_f64 v_frexp_mant_f64 v_fract_f64 v_frexp_exp_i32_f32 "
	  "v_frexp_mant_f32 " },
	{ VOP1 + 66, ALL_TARGETS, "v_movreld_b32 v_movrels_b32 v_movrelsd_b32 " },
	{ VOP1 + 72, ALL_TARGETS, "v_movrelsd_2_b32 " },
	{ VOP1 + 80, ALL_TARGETS, "v_cvt_f16_u16 v_cvt_f16_i16 v_cvt_u16_f16 v_cvt_i16_f16 "
	  "v_rcp_f16 v_sqrt_f16 v_rsq_f16 v_log_f16 v_exp_f16 v_frexp_mant_f16 "
	  "v_frexp_exp_i16_f16 v_floor_f16 v_ceil_f16 v_trunc_f16 v_rndne_f16 v_fract_f16 "
	  "v_sin_f16 v_cos_f16 v_sat_pk_u8_i16 v_cvt_norm_i16_f16 v_cvt_norm_u16_f16 v_swap_b32 " },
	{ VOP1 + 103, ALL_TARGETS, "v_permlane64_b32 v_swaprel_b32 v_not_b16 v_cvt_i32_i16 "
	  "v_cvt_u32_u16 " },

	{ VOP3 + 521, ALL_TARGETS, "v_fma_dx9_zero_f32 v_mad_i32_i24 v_mad_u32_u24 v_cubeid_f32 "
	  "v_cubesc_f32 v_cubetc_f32 v_cubema_f32 v_bfe_u32 v_bfe_i32 v_bfi_b32 v_fma_f32 "
	  "v_fma_f64 v_lerp_u8 v_alignbit_b32 v_alignbyte_b32 v_mullit_f32 v_min3_f32 "
	  "v_min3_i32 v_min3_u32 v_max3_f32 v_max3_i32 v_max3_u32 v_med3_f32 v_med3_i32 "
	  "v_med3_u32 v_sad_u8 v_sad_hi_u8 v_sad_u16 v_sad_u32 v_cvt_pk_u8_f32 v_div_fixup_f32 "
	  "v_div_fixup_f64 " },
	{ VOP3 + 567, ALL_TARGETS, "v_div_fmas_f32 v_div_fmas_f64 v_msad_u8 v_qsad_pk_u16_u8 "
	  "v_mqsad_pk_u16_u8 " },
	{ VOP3 + 573, ALL_TARGETS, "v_mqsad_u32_u8 " },
	{ VOP3 + 576, ALL_TARGETS, "v_xor3_b32 v_mad_u16 " },
	{ VOP3 + 580, ALL_TARGETS, "v_perm_b32 v_xad_u32 v_lshl_add_u32 v_add_lshl_u32 "
	  "v_fma_f16 v_min3_f16 v_min3_i16 v_min3_u16 v_max3_f16 v_max3_i16 v_max3_u16 "
	  "v_med3_f16 v_med3_i16 v_med3_u16 " },
	{ VOP3 + 595, ALL_TARGETS, "v_mad_i16 v_div_fixup_f16 v_add3_u32 v_lshl_or_b32 "
	  "v_and_or_b32 v_or3_b32 v_mad_u32_u16 v_mad_i32_i16 v_permlane16_b32 "
	  "v_permlanex16_b32 v_cndmask_b16 v_maxmin_f32 v_minmax_f32 v_maxmin_f16 v_minmax_f16 "
	  "v_maxmin_u32 v_minmax_u32 v_maxmin_i32 v_minmax_i32 v_dot2_f16_f16 v_dot2_bf16_bf16 " },
	{ VOP3 + 764, ALL_TARGETS, "v_div_scale_f32 v_div_scale_f64 v_mad_u64_u32 v_mad_i64_i32 "
	  "v_add_co_u32 v_sub_co_u32 v_subrev_co_u32 v_add_nc_u16=v_add_u16 "
	  "v_sub_nc_u16=v_sub_u16 v_mul_lo_u16 v_cvt_pk_i16_f32 v_cvt_pk_u16_f32 " },
	{ VOP3 + 777, ALL_TARGETS, "v_max_u16 v_max_i16 v_min_u16 v_min_i16 "
	  "v_add_nc_i16=v_add_i16 v_sub_nc_i16=v_sub_i16 " },
	{ VOP3 + 785, ALL_TARGETS, "v_pack_b32_f16 v_cvt_pk_norm_i16_f16 v_cvt_pk_norm_u16_f16 " },
	{ VOP3 + 796, ALL_TARGETS, "v_ldexp_f32 v_bfm_b32 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 "
	  "v_mbcnt_hi_u32_b32 v_cvt_pk_norm_i16_f32 v_cvt_pk_norm_u16_f32 v_cvt_pk_u16_u32 "
	  "v_cvt_pk_i16_i32 v_sub_nc_i32=v_sub_i32 v_add_nc_i32=v_add_i32 v_add_f64 v_mul_f64 "
	  "v_min_f64 v_max_f64 v_ldexp_f64 v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32 "
	  "v_trig_preop_f64 " },
	{ VOP3 + 824, ALL_TARGETS, "v_lshlrev_b16 v_lshrrev_b16 v_ashrrev_i16 " },
	{ VOP3 + 828, ALL_TARGETS, "v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64 " },
	{ VOP3 + 864, ALL_TARGETS, "v_readlane_b32 v_writelane_b32 v_and_b16 v_or_b16 v_xor_b16 " },

	{ VOP3P + 0, ALL_TARGETS, "v_pk_mad_i16 v_pk_mul_lo_u16 v_pk_add_i16 v_pk_sub_i16 "
	  "v_pk_lshlrev_b16 v_pk_lshrrev_b16 v_pk_ashrrev_i16 v_pk_max_i16 v_pk_min_i16 "
	  "v_pk_mad_u16 v_pk_add_u16 v_pk_sub_u16 v_pk_max_u16 v_pk_min_u16 v_pk_fma_f16 "
	  "v_pk_add_f16 v_pk_mul_f16 v_pk_min_f16 v_pk_max_f16 v_dot2_f32_f16 " },
	{ VOP3P + 22, ALL_TARGETS, "v_dot4_i32_iu8=v_dot4_i32_uu8 v_dot4_u32_u8 "
	  "v_dot8_i32_iu4=v_dot8_i32_uu4 v_dot8_u32_u4 v_dot2_f32_bf16 " },
	{ VOP3P + 32, ALL_TARGETS, "v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16 " },
	{ VOP3P + 64, ALL_TARGETS, "v_wmma_f32_16x16x16_f16 v_wmma_f32_16x16x16_bf16 "
	  "v_wmma_f16_16x16x16_f16 v_wmma_bf16_16x16x16_bf16 v_wmma_i32_16x16x16_iu8 "
	  "v_wmma_i32_16x16x16_iu4 " },
	{ SIGNED_DOTS + 0, ALL_TARGETS, "v_dot4_i32_iu8=v_dot4_i32_uu8 "
	  "v_dot4_i32_iu8=v_dot4_i32_iu8 v_dot4_i32_iu8=v_dot4_i32_ui8 "
	  "v_dot4_i32_iu8=v_dot4_i32_i8 v_dot8_i32_iu4=v_dot8_i32_uu4 "
	  "v_dot8_i32_iu4=v_dot8_i32_iu4 v_dot8_i32_iu4=v_dot8_i32_ui4 "
	  "v_dot8_i32_iu4=v_dot8_i32_i4 " },

	{ VOPD + 0, ALL_TARGETS, "v_dual_fmac_f32=v_fmac_f32 v_dual_fmaak_f32=v_fmaak_f32 "
	  "v_dual_fmamk_f32=v_fmamk_f32 v_dual_mul_f32=v_mul_f32 v_dual_add_f32=v_add_f32 "
	  "v_dual_sub_f32=v_sub_f32 v_dual_subrev_f32=v_subrev_f32 "
	  "v_dual_mul_dx9_zero_f32=v_mul_legacy_f32 v_dual_mov_b32=v_mov_b32 "
	  "v_dual_cndmask_b32=v_cndmask_b32 v_dual_max_f32=v_max_f32 v_dual_min_f32=v_min_f32 "
	  "v_dual_dot2acc_f32_f16=v_dot2c_f32_f16 v_dual_dot2acc_f32_bf16=v_dot2acc_f32_bf16 " },
	{ VOPD + 16, ALL_TARGETS, "v_dual_add_nc_u32=v_add_u32 v_dual_lshlrev_b32=v_lshlrev_b32 "
	  "v_dual_and_b32=v_and_b32 " },
	{ 0 },
};
/* clang-format on */
