// SPDX-License-Identifier: MIT
// Prints the milliseconds of a warm SGEMM of 512 through hipBLAS, and a checksum of the product.
#include <hipblas/hipblas.h>

#include "measure.hip"

constexpr int SIZE = 512;

__global__ void make_floats(uint32_t *values)
{
	values[global_index()] = __float_as_uint(values[global_index()] % 4096 * 0x1p-9F - 4);
}

int main()
{
	const float one = 1, zero = 0;
	on_gpu<uint32_t> factors(random_words(2 * SIZE * SIZE, 2));
	const float *a = reinterpret_cast<float *>(factors.data), *b = a + SIZE * SIZE;
	hipblasHandle_t blas;

	make_floats<<<blocks_for(factors.count), BLOCK>>>(factors.data);
	REQUIRE(hipblasCreate(&blas) == HIPBLAS_STATUS_SUCCESS);
	measure(SIZE * SIZE, [&](uint32_t *product) {
		REQUIRE(hipblasSgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_N, SIZE, SIZE, SIZE, &one, a,
				     SIZE, b, SIZE, &zero, reinterpret_cast<float *>(product),
				     SIZE) == HIPBLAS_STATUS_SUCCESS);
	});
}
