// SPDX-License-Identifier: MIT
// A program of the benchmark prints one figure, and a checksum of what it has computed.
#pragma once

#include <chrono>
#include <functional>

#include "../../clients/hip/support.hip"

static void report(double figure, const words &results)
{
	uint64_t sum = 0;

	for (uint32_t value : results)
		sum = sum * 31 + value;
	printf("%g %llx\n", figure, (unsigned long long)sum);
}

// Reports the mean time of @work in milliseconds, after a first run that loads its code.
static void measure(size_t count, const std::function<void(uint32_t *)> &work)
{
	using clock = std::chrono::steady_clock;
	const int repeats = 3;
	on_gpu<uint32_t> values(random_words(count, 1));

	work(values.data);
	HIP(hipDeviceSynchronize());

	clock::time_point start = clock::now();

	for (int i = 0; i < repeats; i++) {
		work(values.data);
		HIP(hipDeviceSynchronize());
	}

	std::chrono::duration<double, std::milli> time = clock::now() - start;

	report(time.count() / repeats, values.values());
}
