// SPDX-License-Identifier: MIT
// One GEMM through matrix instructions and through plain multiply-adds, for gfx90a or gfx942.
// Prints the milliseconds of each, and fails unless both give the same result.
#include "measure.hip"

constexpr unsigned int SIZE = 512, TILE = 16, WAVE = 64;

template <typename T> using four = T __attribute__((ext_vector_type(4)));

__device__ static four<float> multiply_add(float a, float b, four<float> c)
{
	return __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, c, 0, 0, 0);
}

__device__ static four<double> multiply_add(double a, double b, four<double> c)
{
	return __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, c, 0, 0, 0);
}

// In both kernels a wave computes a square of 32, and A is stored by columns.
template <typename T> __global__ void by_matrices(const T *a, const T *b, T *product)
{
	unsigned int column = threadIdx.x % TILE, group = threadIdx.x / TILE;
	unsigned int top = blockIdx.y * 2 * TILE, left = blockIdx.x * 2 * TILE;
	four<T> sums[2][2] = {};

	for (unsigned int k = group; k < SIZE; k += 4)
		for (unsigned int y = 0; y < 2; y++)
			for (unsigned int x = 0; x < 2; x++)
				sums[y][x] = multiply_add(a[k * SIZE + top + y * TILE + column],
							  b[k * SIZE + left + x * TILE + column],
							  sums[y][x]);
	for (unsigned int i = 0; i < 16; i++) {
		unsigned int y = i / 8, x = i / 4 % 2, item = i % 4;
		unsigned int row = sizeof(T) == 8 ? 4 * item + group : 4 * group + item;

		product[(top + y * TILE + row) * SIZE + left + x * TILE + column] =
			sums[y][x][item];
	}
}

template <typename T> __global__ void plainly(const T *a, const T *b, T *product)
{
	unsigned int top = blockIdx.y * 2 * TILE + threadIdx.x / 8 * 4;
	unsigned int left = blockIdx.x * 2 * TILE + threadIdx.x % 8 * 4;
	T sums[4][4] = {};

	for (unsigned int k = 0; k < SIZE; k++)
		for (unsigned int y = 0; y < 4; y++)
			for (unsigned int x = 0; x < 4; x++)
				sums[y][x] = fma(a[k * SIZE + top + y], b[k * SIZE + left + x],
						 sums[y][x]);
	for (unsigned int i = 0; i < 16; i++)
		product[(top + i / 4) * SIZE + left + i % 4] = sums[i / 4][i % 4];
}

template <typename T> static std::vector<T> random_matrix(uint64_t seed)
{
	words values = random_words(SIZE * SIZE, seed);
	std::vector<T> matrix;

	for (uint32_t value : values)
		matrix.push_back(int32_t(value) * T(0x1p-31));
	return matrix;
}

template <typename T> static void compare(const char *name)
{
	on_gpu<T> a(random_matrix<T>(1)), b(random_matrix<T>(2));
	on_gpu<T> first(SIZE * SIZE), second(SIZE * SIZE);
	const dim3 grid(SIZE / (2 * TILE), SIZE / (2 * TILE));
	double matrices =
		milliseconds([&] { by_matrices<<<grid, WAVE>>>(a.data, b.data, first.data); });
	double plain = milliseconds([&] { plainly<<<grid, WAVE>>>(a.data, b.data, second.data); });

	REQUIRE_SAME(first.values(), second.values());
	printf("%s: %.1f ms by matrices, %.1f ms plainly: %.2fx\n", name, matrices, plain,
	       plain / matrices);
}

int main()
{
	compare<float>("SGEMM");
	compare<double>("DGEMM");
}
