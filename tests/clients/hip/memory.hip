// SPDX-License-Identifier: MIT
// Copies, the kinds of memory, streams, and sharing with another process or GPU.
#include <algorithm>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

#include "support.hip"

// HIP picks a path by size and alignment: its own kernels, a staging buffer, or pinning.
static void copies()
{
	for (size_t size : { 1, 61, 4096, 70001, 5 << 20 }) {
		for (size_t offset : { 0, 3 }) {
			words random = random_words(size + 8, size);
			std::vector<uint8_t> source(random.begin(), random.end()), between(size);
			std::vector<uint8_t> result(source.size()), expected(source.size());
			on_gpu<uint8_t> first(source.size()), second(source.size()),
				third(source.size());

			HIP(hipMemcpy(between.data(), source.data(), size, hipMemcpyHostToHost));
			HIP(hipMemcpy(first.data + offset, between.data(), size,
				      hipMemcpyHostToDevice));
			HIP(hipMemcpy(second.data, first.data + offset, size,
				      hipMemcpyDeviceToDevice));
			HIP(hipMemcpy(third.data + offset, second.data, size, hipMemcpyDefault));
			HIP(hipMemcpy(result.data(), third.data, third.count,
				      hipMemcpyDeviceToHost));
			std::copy_n(source.begin(), size, expected.begin() + offset);
			REQUIRE_SAME(result, expected);
		}
	}
}

static void rectangles()
{
	const size_t width = 37, height = 21, pitch = 64;
	words source = random_words(width * height, 8), expected(pitch * height);
	on_gpu<uint32_t> padded(expected.size());

	HIP(hipMemcpy2D(padded.data, 4 * pitch, source.data(), 4 * width, 4 * width, height,
			hipMemcpyHostToDevice));
	for (size_t row = 0; row < height; row++)
		std::copy_n(&source[row * width], width, &expected[row * pitch]);
	REQUIRE_SAME(padded.values(), expected);
}

static void fills()
{
	words expected = random_words(50000, 9);
	on_gpu<uint32_t> buffer(expected);

	HIP(hipMemset(reinterpret_cast<char *>(buffer.data) + 5, 0xa7, 100001));
	memset(reinterpret_cast<char *>(expected.data()) + 5, 0xa7, 100001);
	HIP(hipMemsetD32(buffer.data + 30001, 0x12345678, 9999));
	std::fill_n(&expected[30001], 9999, 0x12345678);
	REQUIRE_SAME(buffer.values(), expected);
}

// The CPU and the GPU take turns to work on the same memory, with no copy between them.
static void work_in_place(uint32_t *for_host, uint32_t *for_gpu, size_t count)
{
	for (uint32_t round = 1; round <= 2; round++) {
		words values = random_words(count, round);

		std::copy(values.begin(), values.end(), for_host);
		step_on_gpu(for_gpu, count, round);
		HIP(hipDeviceSynchronize());
		REQUIRE_SAME(words(for_host, for_host + count), stepped(values, round));
	}
}

static uint32_t *gpu_pointer(uint32_t *host)
{
	void *pointer;

	HIP(hipHostGetDevicePointer(&pointer, host, 0));
	return static_cast<uint32_t *>(pointer);
}

static void pinned_memory()
{
	const size_t count = 30000;
	uint32_t *pinned;

	HIP(hipHostMalloc(&pinned, count * sizeof(*pinned)));
	work_in_place(pinned, gpu_pointer(pinned), count);
	HIP(hipHostFree(pinned));
}

static void registered_memory()
{
	words memory(30002);
	uint32_t *inner = &memory[1];
	size_t count = memory.size() - 2;

	HIP(hipHostRegister(inner, count * sizeof(*inner), hipHostRegisterMapped));
	work_in_place(inner, gpu_pointer(inner), count);
	HIP(hipHostUnregister(inner));
	REQUIRE(memory.front() == 0 && memory.back() == 0);
}

static void managed_memory()
{
	const size_t count = 30000;
	uint32_t *managed;

	HIP(hipMallocManaged(&managed, count * sizeof(*managed)));
	work_in_place(managed, managed, count);
	HIP(hipMemPrefetchAsync(managed, count * sizeof(*managed), 0, nullptr));
	HIP(hipDeviceSynchronize());
	work_in_place(managed, managed, count);
	HIP(hipFree(managed));
}

__global__ void wait_for_host(volatile const uint32_t *gate)
{
	while (!*gate)
		;
}

// The first stream is held up, so the second can be seen to wait for it while a third goes on.
static void streams_and_events()
{
	words values = random_words(20000, 10);
	on_gpu<uint32_t> ordered(values), independent(values);
	hipEvent_t start, first_done, end;
	hipStream_t streams[3];
	uint32_t *gate;
	float elapsed;

	HIP(hipHostMalloc(&gate, sizeof(*gate), hipHostMallocCoherent));
	*gate = 0;
	for (hipStream_t &stream : streams)
		HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
	for (hipEvent_t *event : { &start, &first_done, &end })
		HIP(hipEventCreate(event));

	HIP(hipEventRecord(start, streams[0]));
	wait_for_host<<<1, 1, 0, streams[0]>>>(gate);
	step_on_gpu(ordered.data, ordered.count, 1, streams[0]);
	HIP(hipEventRecord(first_done, streams[0]));
	HIP(hipStreamWaitEvent(streams[1], first_done, 0));
	step_on_gpu(ordered.data, ordered.count, 2, streams[1]);
	HIP(hipEventRecord(end, streams[1]));
	step_on_gpu(independent.data, independent.count, 3, streams[2]);

	HIP(hipStreamSynchronize(streams[2]));
	REQUIRE(hipEventQuery(end) == hipErrorNotReady);
	usleep(20000);
	__atomic_store_n(gate, 1, __ATOMIC_RELEASE);
	HIP(hipEventSynchronize(end));
	HIP(hipEventElapsedTime(&elapsed, start, end));
	REQUIRE(elapsed >= 10 && elapsed < 600000);
	REQUIRE_SAME(ordered.values(), stepped(stepped(values, 1), 2));
	REQUIRE_SAME(independent.values(), stepped(values, 3));

	for (hipEvent_t event : { start, first_done, end })
		HIP(hipEventDestroy(event));
	for (hipStream_t stream : streams)
		HIP(hipStreamDestroy(stream));
	HIP(hipHostFree(gate));
}

static void step_shared_buffer(int handle_pipe, const words &expected)
{
	hipIpcMemHandle_t handle;
	uint32_t *shared;

	REQUIRE(read(handle_pipe, &handle, sizeof(handle)) == sizeof(handle));
	HIP(hipIpcOpenMemHandle(reinterpret_cast<void **>(&shared), handle,
				hipIpcMemLazyEnablePeerAccess));
	REQUIRE_SAME(download(shared, expected.size()), expected);
	step_on_gpu(shared, expected.size(), 4);
	HIP(hipDeviceSynchronize());
	HIP(hipIpcCloseMemHandle(shared));
}

// HIP cannot be used after a fork, so this must be the process's first use of it.
static void second_process()
{
	words values = random_words(1 << 19, 11);
	hipIpcMemHandle_t handle;
	int ends[2], status;
	pid_t child;

	REQUIRE(pipe(ends) == 0);
	REQUIRE((child = fork()) >= 0);
	close(ends[child ? 0 : 1]);
	if (!child) {
		step_shared_buffer(ends[0], values);
		exit(0);
	}

	on_gpu<uint32_t> shared(values);
	HIP(hipIpcGetMemHandle(&handle, shared.data));
	REQUIRE(write(ends[1], &handle, sizeof(handle)) == sizeof(handle));
	REQUIRE(waitpid(child, &status, 0) == child && status == 0);
	REQUIRE_SAME(shared.values(), stepped(values, 4));
}

static void peer_copy()
{
	words values = random_words(300000, 12);
	int reachable;

	HIP(hipSetDevice(0));
	on_gpu<uint32_t> first(values);
	HIP(hipSetDevice(1));
	on_gpu<uint32_t> second(values.size());

	HIP(hipDeviceCanAccessPeer(&reachable, 1, 0));
	REQUIRE(reachable);
	HIP(hipDeviceEnablePeerAccess(0, 0));
	HIP(hipMemcpyPeer(second.data, 1, first.data, 0, first.bytes()));
	HIP(hipDeviceSynchronize());
	REQUIRE_SAME(second.values(), values);

	// The second GPU works directly on the first one's memory.
	step_on_gpu(first.data, first.count, 5);
	HIP(hipDeviceSynchronize());
	HIP(hipSetDevice(0));
	REQUIRE_SAME(first.values(), stepped(values, 5));
}

// The simulator has no image instructions, so a program must learn that before it runs one.
static void no_images()
{
	const hipChannelFormatDesc format = { 32, 0, 0, 0, hipChannelFormatKindFloat };
	hipArray_t array;
	int supported;

	HIP(hipDeviceGetAttribute(&supported, hipDeviceAttributeImageSupport, 0));
	REQUIRE(!supported || HIP_VERSION_MAJOR >= 7);
	REQUIRE(hipMallocArray(&array, &format, 16, 16, 0) != hipSuccess);
}
