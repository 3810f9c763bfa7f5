// SPDX-License-Identifier: MIT
// Kernels that must end the process, with a report that the judge looks for.
#include "support.hip"

__global__ void write_at(char *buffer, size_t offset)
{
	buffer[offset] = 1;
}

// ROCr hands out small buffers from 2 MiB blocks, so only a whole block ends in an unmapped page.
static void out_of_bounds()
{
	on_gpu<char> buffer(2 << 20);

	printf("expect: ^Memory access fault by GPU node-1 .*on address %p[.:] \n",
	       buffer.data + buffer.count);
	fflush(stdout);
	write_at<<<1, 1>>>(buffer.data, buffer.count + 100);
	HIP(hipDeviceSynchronize());
}

__global__ void use_graphics_opcode(float *result)
{
	*result = __builtin_amdgcn_cubeid(result[0], result[1], result[2]);
}

static void unmodelled_opcode()
{
	on_gpu<float> buffer(3);

	puts("expect: v_cubeid_f32 at 0x[0-9a-f]* is not modelled, in the kernel _Z19use_graphics_opcodePf");
	fflush(stdout);
	use_graphics_opcode<<<1, 1>>>(buffer.data);
	HIP(hipDeviceSynchronize());
}

__global__ void give_up()
{
	__builtin_trap();
}

static void trap()
{
	puts("expect: HSA_STATUS_ERROR_EXCEPTION");
	fflush(stdout);
	give_up<<<1, 1>>>();
	HIP(hipDeviceSynchronize());
}
