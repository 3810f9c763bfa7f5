// SPDX-License-Identifier: MIT
// HIP pins the source of a large copy, and unpins it by its address alone.
#pragma once

#include <atomic>
#include <dlfcn.h>
#include <thread>

#include "../../../tools/sim/control.h"
#include "support.hip"

// Threads copy ever longer prefixes of one buffer, so that some size is always pinned there.
static void one_buffer()
{
	const size_t bytes = 16 << 20, copies = 100;
	auto live_objects = reinterpret_cast<decltype(&sim_live_objects)>(
		dlsym(RTLD_DEFAULT, "sim_live_objects"));
	const words source = random_words(bytes / sizeof(uint32_t), 1);
	std::vector<uint64_t> pinned(copies);
	std::vector<std::thread> threads;
	std::atomic<size_t> next{ 0 };

	auto copy = [&] {
		on_gpu<uint32_t> target(source.size());
		hipStream_t stream;

		// Such a stream would not wait for the target to be cleared.
		HIP(hipStreamSynchronize(nullptr));
		HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
		for (size_t i; (i = next++) < copies;) {
			size_t count = source.size() / 4 + source.size() / 4 * 3 * i / copies;

			HIP(hipMemcpyWithStream(target.data, source.data(),
						count * sizeof(uint32_t), hipMemcpyHostToDevice,
						stream));
			pinned[i] = live_objects().userptr_bytes;
			REQUIRE(download(target.data + count - 1, 1)[0] == source[count - 1]);
		}
		HIP(hipStreamDestroy(stream));
	};

	REQUIRE(live_objects);
	for (int i = 0; i < 4; i++)
		threads.emplace_back(copy);
	for (std::thread &thread : threads)
		thread.join();

	auto [least, most] = std::minmax_element(pinned.begin(), pinned.end());
	printf("%zu MiB pinned at least, %zu MiB at most\n", *least >> 20, *most >> 20);
	REQUIRE(*most - *least <= 4 * bytes);
}
