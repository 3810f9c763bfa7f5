// SPDX-License-Identifier: MIT
// The source of the machine code in kernel.c: to[i] = from[i] * 37 ^ i.
// Assemble it for waves of 64, which is also the size of a work-group.
	.text
	.amdhsa_kernel kernel
		.amdhsa_kernarg_size 16
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_next_free_sgpr 8
		.amdhsa_next_free_vgpr 3
		.amdhsa_accum_offset 4		// only for gfx90a, gfx942 and gfx950
	.end_amdhsa_kernel

	.p2align 8, 0
kernel:
	s_load_dwordx4 s[4:7], s[0:1], 0	// from and to
	v_lshl_add_u32 v0, s2, 6, v0		// i
	v_lshlrev_b32 v1, 2, v0
	s_waitcnt lgkmcnt(0)
	global_load_dword v2, v1, s[4:5]
	s_waitcnt vmcnt(0)
	v_mul_lo_u32 v2, v2, 37
	v_xor_b32 v2, v2, v0
	global_store_dword v1, v2, s[6:7]
	s_endpgm
