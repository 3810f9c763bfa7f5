// SPDX-License-Identifier: MIT
// Kernels of the usual kinds, each checked against the same sum done on the host.
#include <algorithm>
#include <cmath>
#include <hip/hip_cooperative_groups.h>

#include "support.hip"

constexpr unsigned int BINS = 256;
constexpr unsigned int TILE = 16;

__global__ void count_globally(const uint8_t *bytes, size_t count, uint32_t *bins)
{
	if (global_index() < count)
		atomicAdd(&bins[bytes[global_index()]], 1);
}

__global__ void count_in_shared_memory(const uint8_t *bytes, size_t count, uint32_t *bins)
{
	__shared__ uint32_t own[BINS];

	own[threadIdx.x] = 0;
	__syncthreads();
	for (size_t i = global_index(); i < count; i += gridDim.x * blockDim.x)
		atomicAdd(&own[bytes[i]], 1);
	__syncthreads();
	atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

static void histograms()
{
	words random = random_words(100003, 1), expected(BINS);
	std::vector<uint8_t> bytes(random.begin(), random.end());
	on_gpu<uint8_t> input(bytes);
	on_gpu<uint32_t> global_bins(BINS), shared_bins(BINS);

	for (uint8_t byte : bytes)
		expected[byte]++;
	count_globally<<<blocks_for(input.count), BLOCK>>>(input.data, input.count,
							   global_bins.data);
	count_in_shared_memory<<<13, BINS>>>(input.data, input.count, shared_bins.data);
	REQUIRE_SAME(global_bins.values(), expected);
	REQUIRE_SAME(shared_bins.values(), expected);
}

// A tree in shared memory down to one wave, and shuffles from there.
__global__ void sum_blocks(const uint32_t *values, size_t count, unsigned long long *sums)
{
	extern __shared__ unsigned long long partial[];
	unsigned long long sum;

	partial[threadIdx.x] = global_index() < count ? values[global_index()] : 0;
	for (unsigned int half = blockDim.x / 2; half >= warpSize; half /= 2) {
		__syncthreads();
		if (threadIdx.x < half)
			partial[threadIdx.x] += partial[threadIdx.x + half];
	}
	sum = partial[threadIdx.x];
	for (int distance = warpSize / 2; distance; distance /= 2)
		sum += __shfl_down(sum, distance);
	if (threadIdx.x == 0) {
		sums[blockIdx.x] = sum;
		atomicAdd(&sums[gridDim.x], sum);
	}
}

static void reduction()
{
	const unsigned int block = 1024, blocks = 196;
	words values = random_words(200001, 2);
	std::vector<unsigned long long> expected(blocks + 1);
	on_gpu<uint32_t> input(values);
	on_gpu<unsigned long long> sums(blocks + 1);

	for (size_t i = 0; i < values.size(); i++) {
		expected[i / block] += values[i];
		expected[blocks] += values[i];
	}
	sum_blocks<<<blocks, block, block * sizeof(uint64_t)>>>(input.data, input.count, sums.data);
	REQUIRE_SAME(sums.values(), expected);
}

template <typename T>
__global__ void multiply(const T *a, const T *b, T *product, int rows, int inner, int columns)
{
	__shared__ T a_tile[TILE][TILE], b_tile[TILE][TILE];
	int x = threadIdx.x, y = threadIdx.y;
	int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
	T sum = 0;

	for (int start = 0; start < inner; start += TILE) {
		a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
		b_tile[y][x] = column < columns && start + y < inner
				       ? b[(start + y) * columns + column]
				       : 0;
		__syncthreads();
		for (unsigned int k = 0; k < TILE; k++)
			sum = fma(a_tile[y][k], b_tile[k][x], sum);
		__syncthreads();
	}
	if (row < rows && column < columns)
		product[row * columns + column] = sum;
}

template <typename T> static std::vector<T> random_reals(size_t count, uint64_t seed)
{
	std::vector<T> values;

	for (uint32_t word : random_words(count, seed))
		values.push_back(T(int32_t(word)) / T(1e9));
	return values;
}

// Both sides fuse the same products in the same order, so the results are equal to the last bit.
template <typename T> static void matrix_multiply()
{
	const int rows = 100, inner = 70, columns = 130;
	std::vector<T> a = random_reals<T>(rows * inner, 3),
		       b = random_reals<T>(inner * columns, 4);
	std::vector<T> expected(rows * columns);
	on_gpu<T> gpu_a(a), gpu_b(b), product(expected.size());

	for (int i = 0; i < rows * columns; i++) {
		for (int k = 0; k < inner; k++)
			expected[i] = std::fma(a[i / columns * inner + k],
					       b[k * columns + i % columns], expected[i]);
	}
	multiply<<<dim3(columns / TILE + 1, rows / TILE + 1), dim3(TILE, TILE)>>>(
		gpu_a.data, gpu_b.data, product.data, rows, inner, columns);
	REQUIRE_SAME(product.values(), expected);
}

// The array is too large for registers, and the call passes a flat pointer into it.
__host__ __device__ __noinline__ static uint32_t walk(uint32_t *table, uint32_t size, uint32_t at)
{
	for (int step = 0; step < 20; step++)
		at = at * 31 + table[at % size]++;
	return at;
}

__host__ __device__ static uint32_t walk_own_table(uint32_t seed)
{
	uint32_t table[150];

	for (uint32_t i = 0; i < 150; i++)
		table[i] = seed * i;
	return walk(table, 150, seed) + table[seed % 150];
}

__global__ void walk_tables(uint32_t *values)
{
	values[global_index()] = walk_own_table(values[global_index()]);
}

static void scratch_memory()
{
	words values = random_words(20 * BLOCK, 5);
	on_gpu<uint32_t> results(values);

	walk_tables<<<20, BLOCK>>>(results.data);
	std::transform(values.begin(), values.end(), values.begin(), walk_own_table);
	REQUIRE_SAME(results.values(), values);
}

constexpr unsigned int FUNCTIONS = 12;

template <typename T> __host__ __device__ static void evaluate(T x, T *results)
{
	const T values[FUNCTIONS] = {
		std::sin(x),	      std::cos(x * T(1e12)), std::tan(x),
		std::exp(x * 20),     std::log(x * x),	     std::pow(x * x, x),
		std::sqrt(x * x * 3), std::atan2(x, T(0.3)), std::tanh(x),
		std::cbrt(x),	      std::erf(x),	     std::fmod(x * 1000, T(0.7)),
	};

	for (unsigned int i = 0; i < FUNCTIONS; i++)
		results[i] = values[i];
}

template <typename T> __global__ void evaluate_all(const T *arguments, T *results)
{
	evaluate(arguments[global_index()], &results[global_index() * FUNCTIONS]);
}

// The two maths libraries each promise a few units in the last place.
template <typename T> static void maths_library()
{
	std::vector<T> arguments = random_reals<T>(4 * BLOCK, 6), expected(4 * BLOCK * FUNCTIONS);
	on_gpu<T> input(arguments), output(expected.size());

	evaluate_all<<<4, BLOCK>>>(input.data, output.data);
	std::vector<T> results = output.values();
	for (size_t i = 0; i < arguments.size(); i++)
		evaluate(arguments[i], &expected[i * FUNCTIONS]);
	for (size_t i = 0; i < results.size(); i++) {
		if (std::abs(results[i] / expected[i] - 1) <= 4 * std::numeric_limits<T>::epsilon())
			results[i] = expected[i];
	}
	REQUIRE_SAME(results, expected);
}

// Each step takes a value from another block, so every block must be running at once.
__global__ void rotate_through_blocks(uint32_t *values, int steps)
{
	cooperative_groups::grid_group grid = cooperative_groups::this_grid();

	for (int step = 0; step < steps; step++) {
		uint32_t next = values[(global_index() + blockDim.x) % grid.size()];

		grid.sync();
		values[global_index()] = next;
		grid.sync();
	}
}

static void cooperative_launch()
{
	words values = random_words(6 * BLOCK, 7);
	on_gpu<uint32_t> rotated(values);
	int steps = 4;
	void *arguments[] = { &rotated.data, &steps };

	HIP(hipLaunchCooperativeKernel(rotate_through_blocks, 6, BLOCK, arguments, 0, nullptr));
	std::rotate(values.begin(), values.begin() + steps * BLOCK, values.end());
	REQUIRE_SAME(rotated.values(), values);
}

__global__ void greet()
{
	if (global_index() == 70)
		printf("work-item %d says %s\n", int(global_index()), "hello");
}

// The kernel waits for one of the runtime's threads to print for it.
static void device_printf()
{
	puts("expect: ^work-item 70 says hello$");
	greet<<<2, 64>>>();
	HIP(hipDeviceSynchronize());
}
