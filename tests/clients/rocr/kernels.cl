// SPDX-License-Identifier: MIT
/* The kernels of dispatch.c, in workgroups of 64. They need no device library. */

static unsigned int item(void)
{
	return __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
}

kernel void square(global unsigned int *out)
{
	out[item()] = item() * item();
}

/* A volatile array cannot live in registers, so this one needs scratch memory. */
kernel void spill(global unsigned int *out)
{
	volatile unsigned int multiples[100];

	for (unsigned int i = 0; i < 100; i++)
		multiples[i] = i * item();
	out[item()] = multiples[item() % 100];
}
