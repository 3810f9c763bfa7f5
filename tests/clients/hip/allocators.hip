// SPDX-License-Identifier: MIT
// Ways to get memory besides hipMalloc: from a stream's pool, by mapping it, and inside a kernel.
#include "support.hip"

// The host waits only at the end, so each round may get memory that an earlier one has yet to use.
static void stream_ordered()
{
	const size_t rounds = 6, most = 300000;
	words values = random_words(most, 16), expected(rounds * most);
	on_host<uint32_t> source(values), results(expected);
	hipMemPool_t pool;
	own_stream stream;

	for (size_t round = 0; round < rounds; round++) {
		const size_t count = round % 3 ? 5000 : most, bytes = count * sizeof(uint32_t);
		words result = stepped(values, round);
		void *buffer;

		HIP(hipMallocAsync(&buffer, bytes, stream));
		HIP(hipMemcpyAsync(buffer, source.data, bytes, hipMemcpyHostToDevice, stream));
		step_on_gpu(static_cast<uint32_t *>(buffer), count, round, stream);
		HIP(hipMemcpyAsync(results.data + round * most, buffer, bytes,
				   hipMemcpyDeviceToHost, stream));
		HIP(hipFreeAsync(buffer, stream));
		std::copy_n(result.begin(), count, &expected[round * most]);
	}
	HIP(hipStreamSynchronize(stream));
	REQUIRE_SAME(results.values(), expected);
	HIP(hipDeviceGetDefaultMemPool(&pool, 0));
	HIP(hipMemPoolTrimTo(pool, 0));
}

// Two pieces of memory make one array. Mapped the other way round, its halves change places.
static void virtual_memory()
{
	const size_t piece = 2 << 20, half = piece / sizeof(uint32_t);
	words expected = random_words(2 * half, 17);
	hipMemGenericAllocationHandle_t pieces[2];
	hipMemAllocationProp kind = {};
	hipMemAccessDesc access = {};
	uint32_t *array;

	kind.type = hipMemAllocationTypePinned;
	kind.location.type = hipMemLocationTypeDevice;
	access.location = kind.location;
	access.flags = hipMemAccessFlagsProtReadWrite;
	HIP(hipMemAddressReserve(reinterpret_cast<void **>(&array), 2 * piece, 0, nullptr, 0));
	for (auto &handle : pieces)
		HIP(hipMemCreate(&handle, piece, &kind, 0));

	for (uint32_t round = 0; round < 2; round++) {
		for (size_t i = 0; i < 2; i++) {
			HIP(hipMemMap(array + i * half, piece, 0, pieces[i ^ round], 0));
			HIP(hipMemSetAccess(array + i * half, piece, &access, 1));
			if (!round)
				HIP(hipMemcpy(array + i * half, &expected[i * half], piece,
					      hipMemcpyHostToDevice));
		}
		step_on_gpu(array, 2 * half, round);
		expected = stepped(expected, round);
		for (size_t i = 0; i < 2; i++) {
			REQUIRE_SAME(download(array + i * half, half),
				     words(&expected[i * half], &expected[i * half] + half));
			HIP(hipMemUnmap(array + i * half, piece));
		}
		std::rotate(expected.begin(), expected.begin() + half, expected.end());
	}

	for (auto handle : pieces)
		HIP(hipMemRelease(handle));
	HIP(hipMemAddressFree(array, 2 * piece));
}

__host__ __device__ static size_t list_length(size_t index)
{
	return 1 + index % 7 * 9;
}

__global__ void make_lists(uint32_t **lists)
{
	const size_t index = global_index(), length = list_length(index);

	lists[index] = static_cast<uint32_t *>(malloc(length * sizeof(uint32_t)));
	for (size_t i = 0; lists[index] && i < length; i++)
		lists[index][i] = index * 1000 + i;
}

__global__ void sum_and_free_lists(uint32_t **lists, uint32_t *sums)
{
	const size_t index = global_index();

	for (size_t i = 0; lists[index] && i < list_length(index); i++)
		sums[index] += lists[index][i];
	free(lists[index]);
}

// One kernel allocates and another frees. Blocks that overlapped would spoil each other's sums.
static void device_heap()
{
	const size_t count = 128;
	on_gpu<uint32_t *> lists(count);
	on_gpu<uint32_t> sums(count);
	words expected(count);

	for (int round = 0; round < 2; round++) {
		make_lists<<<count / 64, 64>>>(lists.data);
		sum_and_free_lists<<<count / 64, 64>>>(lists.data, sums.data);
		for (size_t index = 0; index < count; index++)
			for (size_t i = 0; i < list_length(index); i++)
				expected[index] += index * 1000 + i;
	}
	REQUIRE_SAME(sums.values(), expected);
}
