// SPDX-License-Identifier: MIT
// Does the work that its argument names.
#include <cstring>
#include <sys/resource.h>
#include <thread>

#include "measure.hip"

constexpr size_t MILLION = 1 << 20;

__global__ void integers(uint32_t *values)
{
	uint32_t a = values[global_index()], b = a ^ 0x9e3779b9;

	for (uint32_t i = 0; i < 1000; i++) {
		a += ((b << 4) + 0xa341316c) ^ (b + i) ^ ((b >> 5) + 0xc8013ea4);
		b += (a * 0x01000193) ^ min(a, b) ^ (a >> 7);
	}
	values[global_index()] = a ^ b;
}

__global__ void doubles(uint32_t *values)
{
	double x = values[global_index()] * 0x1p-32, sum = 0;

	for (int i = 0; i < 200; i++) {
		x = 3.9 * x * (1 - x);
		sum += ((0.3 * x + 0.2) * x + 0.1) / (x + 2);
	}
	values[global_index()] = sum * 0x1p24;
}

// Each work-item takes its own number of steps, down one of two paths.
__global__ void divergence(uint32_t *values)
{
	uint32_t value = values[global_index()] % 100000 + 1, odd = 0, even = 0;

	while (value > 1) {
		if (value % 2) {
			value = 3 * value + 1;
			odd += value % 7;
		} else {
			do
				even += value /= 2;
			while (value && value % 2 == 0);
		}
	}
	values[global_index()] = odd ^ even;
}

__global__ void global_traffic(uint32_t *values, size_t count)
{
	size_t index = global_index();

	values[index] += values[count + index] ^ values[2 * count + (index ^ 0x155)];
}

__global__ void lds_traffic(uint32_t *values)
{
	__shared__ uint32_t shared[4][BLOCK];
	uint32_t value = values[global_index()];

	for (unsigned int round = 0; round < 100; round++) {
		for (unsigned int i = 0; i < 4; i++)
			shared[i][threadIdx.x] = value + i;
		__syncthreads();
		for (unsigned int i = 0; i < 4; i++)
			value += shared[i][(threadIdx.x * (2 * i + 1) + round) % BLOCK];
		__syncthreads();
	}
	values[global_index()] = value;
}

// Histograms in the LDS and in memory, and one total. The counts come after the values.
__global__ void atomics(uint32_t *values, size_t count)
{
	__shared__ uint32_t bins[BLOCK];
	uint32_t value = values[global_index()], *counts = values + count;

	bins[threadIdx.x] = 0;
	__syncthreads();
	atomicAdd(&bins[value % BLOCK], 1);
	atomicAdd(&counts[BLOCK + (value >> 16)], 1);
	atomicMax(&counts[2 * BLOCK + 65536], value);
	__syncthreads();
	atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

static void measure_kernel(void (*kernel)(uint32_t *), size_t count)
{
	measure(count, [=](uint32_t *values) { kernel<<<count / BLOCK, BLOCK>>>(values); });
}

static void measure_copies(bool pinned)
{
	const size_t count = 8 * MILLION;
	words pageable = random_words(count, 2);
	on_host<uint32_t> locked(pageable);
	uint32_t *host = pinned ? locked.data : pageable.data();

	measure(count, [=](uint32_t *values) {
		HIP(hipMemcpy(values, host, count * 4, hipMemcpyHostToDevice));
		HIP(hipMemcpy(host, values, count * 4, hipMemcpyDeviceToHost));
	});
}

// Peak memory in MiB, or milliseconds of CPU time in an idle second, with eight streams.
static void measure_resources(bool idle)
{
	on_gpu<uint32_t> values(MILLION);
	own_stream streams[8];
	rusage usage;
	clock_t start;

	for (own_stream &stream : streams) {
		step_on_gpu(values.data, values.count, 1, stream);
		HIP(hipStreamSynchronize(stream));
	}
	getrusage(RUSAGE_SELF, &usage);
	if (!idle)
		return report(usage.ru_maxrss / 1024.0, values.values());
	std::this_thread::sleep_for(std::chrono::milliseconds(200));
	start = clock();
	std::this_thread::sleep_for(std::chrono::seconds(1));
	start = clock() - start;
	report(1000.0 * start / CLOCKS_PER_SEC, values.values());
}

static const struct {
	const char *name;
	void (*run)();
} rows[] = {
	{ "integers", [] { measure_kernel(integers, 32768); } },
	{ "doubles", [] { measure_kernel(doubles, 16384); } },
	{ "divergence", [] { measure_kernel(divergence, 131072); } },
	{ "lds", [] { measure_kernel(lds_traffic, 32768); } },
	{ "global",
	  [] {
		  measure(12 * MILLION, [](uint32_t *values) {
			  global_traffic<<<4 * MILLION / BLOCK, BLOCK>>>(values, 4 * MILLION);
		  });
	  } },
	{ "atomics",
	  [] {
		  measure(3 * MILLION, [](uint32_t *values) {
			  atomics<<<2 * MILLION / BLOCK, BLOCK>>>(values, 2 * MILLION);
		  });
	  } },
	{ "dispatches",
	  [] {
		  measure(BLOCK, [](uint32_t *values) {
			  for (uint32_t i = 0; i < 5000; i++)
				  step_on_gpu(values, BLOCK, i);
		  });
	  } },
	{ "round-trips",
	  [] {
		  measure(65536, [](uint32_t *values) {
			  for (uint32_t i = 0; i < 100; i++) {
				  step_on_gpu(values, 65536, i);
				  HIP(hipDeviceSynchronize());
			  }
		  });
	  } },
	{ "pageable-copies", [] { measure_copies(false); } },
	{ "pinned-copies", [] { measure_copies(true); } },
	{ "idle", [] { measure_resources(true); } },
	{ "memory", [] { measure_resources(false); } },
};

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	for (auto &row : rows) {
		if (!strcmp(row.name, argv[1])) {
			row.run();
			return 0;
		}
	}
	REQUIRE(!"the argument names a row");
}
