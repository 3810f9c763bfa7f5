// SPDX-License-Identifier: MIT
// Adds two vectors of a million floats on the GPU, and checks every sum.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

__global__ void add(const float *a, const float *b, float *sum, size_t count)
{
	size_t i = size_t{ blockIdx.x } * blockDim.x + threadIdx.x;

	if (i < count)
		sum[i] = a[i] + b[i];
}

static void check(hipError_t error)
{
	if (error != hipSuccess) {
		fprintf(stderr, "vector_add: %s\n", hipGetErrorString(error));
		exit(1);
	}
}

int main()
{
	const size_t count = 1000000, bytes = count * sizeof(float), block = 256;
	std::vector<float> a(count), b(count), sum(count);
	float *gpu_a, *gpu_b, *gpu_sum;
	hipDeviceProp_t gpu;

	for (size_t i = 0; i < count; i++) {
		a[i] = i / 3.0F;
		b[i] = 1.0F / (i + 1);
	}

	check(hipGetDeviceProperties(&gpu, 0));
	check(hipMalloc(&gpu_a, bytes));
	check(hipMalloc(&gpu_b, bytes));
	check(hipMalloc(&gpu_sum, bytes));
	check(hipMemcpy(gpu_a, a.data(), bytes, hipMemcpyHostToDevice));
	check(hipMemcpy(gpu_b, b.data(), bytes, hipMemcpyHostToDevice));
	add<<<(count + block - 1) / block, block>>>(gpu_a, gpu_b, gpu_sum, count);
	check(hipGetLastError());
	check(hipMemcpy(sum.data(), gpu_sum, bytes, hipMemcpyDeviceToHost));
	check(hipFree(gpu_a));
	check(hipFree(gpu_b));
	check(hipFree(gpu_sum));

	for (size_t i = 0; i < count; i++) {
		if (sum[i] != a[i] + b[i]) {
			fprintf(stderr, "vector_add: sum %zu is %g, not %g\n", i, sum[i],
				a[i] + b[i]);
			return 1;
		}
	}
	printf("vector_add: all %zu sums from %s are right\n", count, gpu.gcnArchName);
}
