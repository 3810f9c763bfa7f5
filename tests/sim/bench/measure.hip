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

// The mean time of @work, after a first run that loads its code.
static double milliseconds(const std::function<void()> &work)
{
	using clock = std::chrono::steady_clock;
	const int repeats = 3;

	work();
	HIP(hipDeviceSynchronize());

	clock::time_point start = clock::now();

	for (int i = 0; i < repeats; i++) {
		work();
		HIP(hipDeviceSynchronize());
	}
	return std::chrono::duration<double, std::milli>(clock::now() - start).count() / repeats;
}

// Reports the time of @work on @count random words.
static void measure(size_t count, const std::function<void(uint32_t *)> &work)
{
	on_gpu<uint32_t> values(random_words(count, 1));
	double time = milliseconds([&] { work(values.data); });

	report(time, values.values());
}
