// SPDX-License-Identifier: MIT
// A kernel with a race, for seeds.sh. In each group one work-item fetches a factor for all.
#include "support.hip"

__global__ void scale(uint32_t *values, const uint32_t *factors, bool waits)
{
	__shared__ uint32_t factor;

	if (threadIdx.x == 0)
		factor = factors[blockIdx.x];
	if (waits)
		__syncthreads();
	values[global_index()] *= *static_cast<volatile uint32_t *>(&factor);
}

static size_t wrong_products(bool waits)
{
	words before = random_words(64 * BLOCK, 1), factors = random_words(64, 2);
	on_gpu<uint32_t> values(before), gpu_factors(factors);
	size_t wrong = 0;

	scale<<<factors.size(), BLOCK>>>(values.data, gpu_factors.data, waits);

	words after = values.values();

	for (size_t i = 0; i < after.size(); i++)
		wrong += after[i] != before[i] * factors[i / BLOCK];
	return wrong;
}

static void missing_barrier()
{
	REQUIRE(wrong_products(true) == 0);
	printf("wrong: %zu\n", wrong_products(false));
}
