// SPDX-License-Identifier: MIT
// What the programs share: checks that end the process, test data, buffers and a kernel.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define REQUIRE(condition)	       require(condition, #condition, __FILE__, __LINE__)
#define HIP(call)		       require_success(call, __FILE__, __LINE__)
#define REQUIRE_SAME(actual, expected) require_same(actual, expected, __FILE__, __LINE__)

using words = std::vector<uint32_t>;

constexpr unsigned int BLOCK = 256;

static void require(bool holds, const char *what, const char *file, int line)
{
	if (!holds) {
		fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
		exit(1);
	}
}

static void require_success(hipError_t error, const char *file, int line)
{
	require(error == hipSuccess, hipGetErrorName(error), file, line);
}

template <typename T>
static void require_same(const std::vector<T> &actual, const std::vector<T> &expected,
			 const char *file, int line)
{
	require(actual.size() == expected.size(), "the sizes differ", file, line);
	for (size_t i = 0; i < actual.size(); i++) {
		if (actual[i] != expected[i]) {
			fprintf(stderr, "%s:%d: value %zu is %.17g, not %.17g\n", file, line, i,
				double(actual[i]), double(expected[i]));
			exit(1);
		}
	}
}

static words random_words(size_t count, uint64_t seed)
{
	words values(count);

	for (uint32_t &value : values) {
		seed = seed * 6364136223846793005 + 1442695040888963407;
		value = seed >> 32;
	}
	return values;
}

static unsigned int blocks_for(size_t count)
{
	return (count + BLOCK - 1) / BLOCK;
}

__device__ static size_t global_index()
{
	return size_t{ blockIdx.x } * blockDim.x + threadIdx.x;
}

template <typename T> static std::vector<T> download(const T *from, size_t count)
{
	std::vector<T> values(count);

	HIP(hipMemcpy(values.data(), from, count * sizeof(T), hipMemcpyDeviceToHost));
	return values;
}

template <typename T> struct on_gpu {
	T *data;
	size_t count;

	explicit on_gpu(size_t zeros) : count(zeros)
	{
		HIP(hipMalloc(&data, bytes()));
		HIP(hipMemset(data, 0, bytes()));
		// The fill is asynchronous, and a non-blocking stream would not wait for it.
		HIP(hipStreamSynchronize(nullptr));
	}

	explicit on_gpu(const std::vector<T> &values) : count(values.size())
	{
		HIP(hipMalloc(&data, bytes()));
		HIP(hipMemcpy(data, values.data(), bytes(), hipMemcpyHostToDevice));
	}

	on_gpu(const on_gpu &) = delete;

	~on_gpu()
	{
		HIP(hipFree(data));
	}

	size_t bytes() const
	{
		return count * sizeof(T);
	}

	std::vector<T> values() const
	{
		HIP(hipGetLastError());
		return download(data, count);
	}
};

// Pinned memory, which the GPU reaches at the same address.
template <typename T> struct on_host {
	T *data;
	size_t count;

	explicit on_host(const std::vector<T> &values) : count(values.size())
	{
		HIP(hipHostMalloc(&data, count * sizeof(T)));
		std::copy(values.begin(), values.end(), data);
	}

	on_host(const on_host &) = delete;

	~on_host()
	{
		HIP(hipHostFree(data));
	}

	std::vector<T> values() const
	{
		return std::vector<T>(data, data + count);
	}
};

struct own_stream {
	hipStream_t handle;

	own_stream()
	{
		HIP(hipStreamCreate(&handle));
	}

	own_stream(const own_stream &) = delete;

	~own_stream()
	{
		HIP(hipStreamDestroy(handle));
	}

	operator hipStream_t() const
	{
		return handle;
	}
};

// Steps do not commute, so the result also shows the order in which they ran.
__global__ void step(uint32_t *values, size_t count, uint32_t term)
{
	if (global_index() < count)
		values[global_index()] = values[global_index()] * 3 + term;
}

static void step_on_gpu(uint32_t *values, size_t count, uint32_t term, hipStream_t stream = nullptr)
{
	step<<<blocks_for(count), BLOCK, 0, stream>>>(values, count, term);
	HIP(hipGetLastError());
}

static words stepped(words values, uint32_t term)
{
	for (uint32_t &value : values)
		value = value * 3 + term;
	return values;
}
