// SPDX-License-Identifier: MIT
/* Which memory each request gets, and how it goes back. */
#include <sys/mman.h>

#include "support/memory.h"

#define USUAL (DRIVER_FLAG(NO_SUBSTITUTE) | DRIVER_FLAG(WRITABLE) | DRIVER_FLAG(COHERENT))
#define F     DRIVER_FLAG

static const struct {
	bool on_gpu;
	HsaMemFlags flags;
	const char *variable, *value;
	uint32_t toggled; /* of the usual flags */
	const char *access;
} routes[] = {
#define BITS(...)                       \
	{                               \
		.ui32 = { __VA_ARGS__ } \
	}
	{ true, BITS(.NonPaged = 1), NULL, NULL, F(VRAM), "---s" },
	{ true, BITS(.NonPaged = 1, .HostAccess = 1), NULL, NULL, F(VRAM) | F(PUBLIC), "rw-s" },
	{ true, BITS(.NonPaged = 1, .CoarseGrain = 1), NULL, NULL, F(VRAM) | F(COHERENT), "---s" },
	{ true, BITS(.NonPaged = 1, .ReadOnly = 1), NULL, NULL, F(VRAM) | F(WRITABLE), "---s" },
	{ true, BITS(.NonPaged = 1, .ExecuteAccess = 1), NULL, NULL, F(VRAM) | F(EXECUTABLE),
	  "---s" },
	{ true, BITS(.NonPaged = 1, .CoarseGrain = 1, .Uncached = 1), NULL, NULL,
	  F(VRAM) | F(COHERENT) | F(UNCACHED), "---s" },
	{ true, BITS(.NonPaged = 1, .ExtendedCoherent = 1), NULL, NULL, F(VRAM) | F(EXT_COHERENT),
	  "---s" },
	{ true, BITS(.NonPaged = 1, .Contiguous = 1), NULL, NULL,
	  F(VRAM) | F(CONTIGUOUS_BEST_EFFORT), "---s" },
	{ true,
	  BITS(.NonPaged = 1, .CachePolicy = 1, .GDSMemory = 1, .AtomicAccessFull = 1,
	       .AtomicAccessPartial = 1, .ExecuteBlit = 1, .NoSubstitute = 1),
	  NULL, NULL, F(VRAM), "---s" },
	{ true, BITS(.NonPaged = 1, .CoarseGrain = 1), "HSA_DISABLE_CACHE", "1",
	  F(VRAM) | F(UNCACHED), "---s" },
	{ true, BITS(.NonPaged = 1, .HostAccess = 1), "HSA_ZFB", "1", F(GTT) | F(COHERENT),
	  "rw-s" },
	{ true, BITS(.NonPaged = 1, .HostAccess = 1, .GTTAccess = 1), NULL, NULL, F(GTT), "rw-s" },
	{ true, BITS(.HostAccess = 1), NULL, NULL, F(USERPTR), "rw-p" },
	{ false, BITS(.HostAccess = 1), NULL, NULL, F(USERPTR), "rw-p" },
	{ false, BITS(.HostAccess = 1, .QueueObject = 1), NULL, NULL, F(USERPTR), "rw-p" },
	{ false, BITS(.HostAccess = 1, .ExtendedCoherent = 1), NULL, NULL,
	  F(USERPTR) | F(EXT_COHERENT), "rw-p" },
	{ false, BITS(.HostAccess = 1), "HSA_USERPTR_FOR_PAGED_MEM", "0", F(GTT), "rw-s" },
	{ false, BITS(.NonPaged = 1, .HostAccess = 1), NULL, NULL, F(GTT), "rw-s" },
	{ false, BITS(.NonPaged = 1, .HostAccess = 1, .ExtendedCoherent = 1), NULL, NULL,
	  F(GTT) | F(EXT_COHERENT), "rw-s" },
	{ false, BITS(.NonPaged = 1), NULL, NULL, F(GTT), "---p" },
};

START_TEST(request_is_routed)
{
	struct sim_objects before;
	HsaPointerInfo info;
	char *memory;

	if (routes[_i].variable)
		setenv(routes[_i].variable, routes[_i].value, 1);
	start("gfx90a", "1.17");
	before = sim_live_objects();

	memory = allocate(routes[_i].on_gpu, 2 * PAGE, routes[_i].flags);
	ck_assert_uint_eq(driver_buffer(memory).flags, USUAL ^ routes[_i].toggled);
	ck_assert_uint_eq(driver_buffer(memory).size, 2 * PAGE);
	ck_assert_uint_eq(driver_buffer(memory).userptr,
			  routes[_i].toggled & F(USERPTR) ? (uintptr_t)memory : 0);
	ck_assert_str_eq(cpu_access(memory), routes[_i].access);

	info = pointer_info(memory + 2 * PAGE - 1);
	ck_assert_int_eq(info.Type, HSA_POINTER_ALLOCATED);
	ck_assert_ptr_eq(info.CPUAddress, memory);
	ck_assert_uint_eq(info.GPUAddress, (uintptr_t)memory);
	ck_assert_uint_eq(info.SizeInBytes, 2 * PAGE);
	ck_assert_uint_eq(info.MemFlags.Value & routes[_i].flags.Value, routes[_i].flags.Value);
	ck_assert(!is_known(memory + 2 * PAGE));

	/* The size is ignored. */
	assert_ok(hsaKmtFreeMemory(memory, 1));
	ck_assert_str_eq(cpu_access(memory), "");
	ck_assert(!is_known(memory));
	assert_no_leak(before);
}
END_TEST

static const struct {
	uint32_t node;
	uint64_t size, alignment;
	HsaMemFlags flags;
	HSAKMT_STATUS status;
} refusals[] = {
	{ 2, PAGE, 0, BITS(.HostAccess = 1), HSAKMT_STATUS_INVALID_NODE_UNIT },
	{ 0, 0, 0, BITS(.HostAccess = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE + 1, 0, BITS(.HostAccess = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 0, BITS(.PageSize = HSA_PAGE_SIZE_64KB), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 3 * PAGE, BITS(.HostAccess = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 64, BITS(.HostAccess = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 0, BITS(.FixedAddress = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 0, BITS(.ExtendedCoherent = 1, .CoarseGrain = 1),
	  HSAKMT_STATUS_INVALID_PARAMETER },
	{ 0, PAGE, 0, BITS(.ExtendedCoherent = 1, .Uncached = 1), HSAKMT_STATUS_INVALID_PARAMETER },
	{ 1, PAGE, 0, BITS(.NonPaged = 1, .OnlyAddress = 1, .NoAddress = 1),
	  HSAKMT_STATUS_INVALID_PARAMETER },
	{ 1, PAGE, PAGE, BITS(.Scratch = 1), HSAKMT_STATUS_NOT_IMPLEMENTED },
	{ 0, PAGE, 0, BITS(.Scratch = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 1, -PAGE, 0, BITS(.Scratch = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 1, 1024 * GIB, 0, BITS(.NonPaged = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 0, 1024 * GIB, 0, BITS(.NonPaged = 1), HSAKMT_STATUS_ERROR },
	{ 1, -PAGE, 0, BITS(.NonPaged = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 1, 1ULL << 63, 0, BITS(.NonPaged = 1, .AQLQueueMemory = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 1, 1ULL << 47, 1ULL << 47, BITS(.NonPaged = 1), HSAKMT_STATUS_NO_MEMORY },
	{ 0, 1ULL << 63, 1ULL << 63, BITS(.HostAccess = 1), HSAKMT_STATUS_ERROR },
	{ 0, PAGE, 1ULL << 63, BITS(.HostAccess = 1), HSAKMT_STATUS_ERROR },
};

START_TEST(bad_requests_change_nothing)
{
	struct sim_objects before;

	setenv("HSA_RESERVE_SVM", _i ? "1" : "0", 1);
	start("gfx90a", "1.17");
	before = sim_live_objects();

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		void *memory = NULL;
		HSAKMT_STATUS status =
			hsaKmtAllocMemoryAlign(refusals[i].node, refusals[i].size,
					       refusals[i].alignment, refusals[i].flags, &memory);

		ck_assert_msg(status == refusals[i].status, "row %zu gives %d", i, status);
		ck_assert_ptr_null(memory);
		assert_no_leak(before);
	}
}
END_TEST

START_TEST(old_driver_lacks_features)
{
	uint64_t offset;
	void *memory;
	int fd;

	start("gfx90a", "1.11");
	assert_status(hsaKmtAllocMemory(1, PAGE, FLAGS(.NonPaged = 1, .Contiguous = 1), &memory),
		      NOT_SUPPORTED);
	assert_status(hsaKmtExportDMABufHandle(allocate(1, PAGE, VRAM), PAGE, &fd, &offset),
		      NOT_SUPPORTED);
}
END_TEST

START_TEST(aql_ring_is_seen_twice_by_gpus)
{
	HsaMemFlags flags = FLAGS(.NonPaged = _i, .HostAccess = 1, .AQLQueueMemory = 1);
	uint32_t *ring, seen;

	start("gfx90a", "1.17");
	ring = allocate(0, PAGE, flags);
	ck_assert_uint_eq(driver_buffer(ring).size, 2 * PAGE);
	ck_assert(driver_buffer(ring).flags & F(UNCACHED));
	ck_assert_str_eq(cpu_access((char *)ring + PAGE), "---p");

	*ring = 7;
	assert_ok(hsaKmtMapMemoryToGPU(ring, PAGE, NULL));
	ck_assert(sim_gpu_read(gpu_id(0), (uintptr_t)ring + PAGE, &seen, sizeof(seen)));
	ck_assert_uint_eq(seen, 7);
}
END_TEST

START_TEST(children_inherit_no_buffer)
{
	start("gfx90a", "1.17");
	ck_assert(is_inherited(user_pages(PAGE)));
	ck_assert(!is_inherited(allocate(0, MIB, PAGED)));
	ck_assert(!is_inherited(allocate(0, 2 * MIB, PAGED)));
	ck_assert(!is_inherited(allocate(0, PAGE, PINNED)));
	ck_assert(!is_inherited(allocate(1, PAGE, VRAM)));
}
END_TEST

static unsigned int count_advice(uint64_t size, int advice)
{
	const struct sim_record *record;
	unsigned int found = 0;
	size_t count;

	sim_trace_start();
	allocate(0, size, PAGED);
	for (record = sim_trace_stop(&count); count--; record++)
		found += record->call == SIM_MADVISE && record->flags == advice;
	return found;
}

START_TEST(large_paged_memory_asks_for_huge_pages)
{
	start("gfx90a", "1.17");
	ck_assert_uint_eq(count_advice(2 * MIB - PAGE, MADV_HUGEPAGE), 0);
	ck_assert_uint_eq(count_advice(2 * MIB, MADV_HUGEPAGE), 1);
}
END_TEST

START_TEST(buffer_goes_before_its_pages)
{
	size_t count;
	void *memory;

	start("gfx90a", "1.17");
	memory = allocate(0, PAGE, PAGED);
	sim_trace_start();
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	sim_trace_stop(&count);
	ck_assert_uint_eq(count, 2);
	ck_assert(sim_trace_find(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU, 1) <
		  sim_trace_find(SIM_MUNMAP, SIM_ANY, 1));
}
END_TEST

START_TEST(refused_free_keeps_the_memory)
{
	char *memory;

	setenv("HSA_USE_SVM", "0", 1);
	start("gfx90a", "1.17");
	memory = allocate(0, PAGE, PAGED);
	*memory = 5;
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	assert_status(hsaKmtFreeMemory(memory, PAGE), ERROR);
	ck_assert_int_eq(*memory, 5);
	ck_assert_uint_eq(mapped_gpus(memory), 1);

	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	assert_status(hsaKmtFreeMemory(memory, PAGE), MEMORY_NOT_REGISTERED);
	assert_status(hsaKmtFreeMemory(NULL, PAGE), ERROR);
}
END_TEST

START_TEST(address_without_memory)
{
	struct sim_objects before;
	void *range;

	start(_i ? "cpu" : "gfx90a", "1.17");
	before = sim_live_objects();
	range = allocate(1, MIB, FLAGS(.NonPaged = 1, .OnlyAddress = 1));
	assert_no_leak(before);
	ck_assert_int_eq(pointer_info(range).Type, HSA_POINTER_RESERVED_ADDR);
	ck_assert_ptr_null(pointer_info(range).CPUAddress);
	ck_assert_str_eq(cpu_access(range), "---p");
	assert_status(hsaKmtMapMemoryToGPU(range, MIB, NULL), INVALID_PARAMETER);
	assert_ok(hsaKmtFreeMemory(range, MIB));
	ck_assert_str_eq(cpu_access(range), "");
}
END_TEST

START_TEST(memory_without_address)
{
	HsaMemFlags flags = FLAGS(.NonPaged = 1, .NoAddress = 1);
	HsaMemoryProperties banks[8];
	struct sim_objects before;
	char *first, *second;

	start("gfx90a", "1.17");
	before = sim_live_objects();
	first = allocate(1, MIB, flags);
	second = allocate(1, MIB, flags);
	ck_assert(first + MIB <= second || second + MIB <= first);
	ck_assert_uint_eq(driver_buffer(NULL).size, MIB);
	ck_assert_uint_eq(pointer_info(first).SizeInBytes, MIB);

	assert_ok(hsaKmtGetNodeMemoryProperties(1, ARRAY_SIZE(banks), banks));
	for (size_t i = 0; i < ARRAY_SIZE(banks); i++)
		ck_assert_uint_ge((uintptr_t)first - banks[i].VirtualBaseAddress,
				  banks[i].SizeInBytes);

	assert_status(hsaKmtMapMemoryToGPU(first, MIB, NULL), INVALID_PARAMETER);
	assert_status(map_to_gpus(first, MIB, 1), INVALID_PARAMETER);
	assert_ok(hsaKmtFreeMemory(first, MIB));
	assert_ok(hsaKmtFreeMemory(second, MIB));
	assert_no_leak(before);
}
END_TEST

START_TEST(host_memory_without_dgpu_is_plain)
{
	uint64_t alternate = 1;
	unsigned char resident;
	char *memory;

	start(_i ? "carrizo" : "cpu", "1.11");
	sim_reset_calls();
	assert_ok(hsaKmtAllocMemoryAlign(0, PAGE, MIB, PAGED, (void **)&memory));
	ck_assert_uint_eq((uintptr_t)memory % MIB, 0);
	ck_assert_int_eq(pointer_info(memory).Type, HSA_POINTER_ALLOCATED);
	ck_assert_str_eq(cpu_access(allocate(0, PAGE, FLAGS(.ReadOnly = 1, .ExecuteAccess = 1))),
			 "r-xp");

	assert_ok(hsaKmtRegisterMemory(memory, PAGE));
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, &alternate));
	ck_assert_uint_eq(alternate, 0);
	ck_assert_int_eq(mincore(memory, PAGE, &resident), 0);
	ck_assert(resident & 1);
	assert_ok(hsaKmtMapMemoryToGPU(user_pages(PAGE), PAGE, NULL));
	assert_status(hsaKmtRegisterMemoryWithFlags(memory, PAGE, PAGED), NOT_SUPPORTED);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtDeregisterMemory(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	assert_status(hsaKmtMapMemoryToGPU(memory, PAGE, NULL), ERROR);
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
}
END_TEST

START_TEST(apu_uses_udmabuf_when_asked)
{
	struct sim_objects before;
	uint32_t *memory, seen;

	setenv("HSA_USE_UDMABUF", "1", 1);
	start("gfx1151", "1.17");
	before = sim_live_objects();
	memory = allocate(1, PAGE, PUBLIC_VRAM);
	ck_assert(driver_buffer(memory).imported);
	ck_assert(!is_inherited(memory));

	*memory = 9;
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	ck_assert(sim_gpu_read(gpu_id(0), (uintptr_t)memory, &seen, sizeof(seen)));
	ck_assert_uint_eq(seen, 9);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	assert_no_leak(before);

	sim_deny_open("/dev/udmabuf", EACCES);
	ck_assert(!driver_buffer(allocate(1, PAGE, VRAM)).imported);
}
END_TEST

START_TEST(available_memory_shrinks)
{
	uint64_t before, after;

	start("gfx90a", "1.17");
	assert_ok(hsaKmtAvailableMemory(1, &before));
	allocate(1, 64 * MIB, VRAM);
	assert_ok(hsaKmtAvailableMemory(1, &after));
	ck_assert_uint_eq(before - after, 64 * MIB);
	assert_status(hsaKmtAvailableMemory(0, &after), INVALID_NODE_UNIT);
}
END_TEST

/* So many that lookups are remembered, while the memory for that grows and shrinks. */
START_TEST(many_buffers_are_found_until_they_are_freed)
{
	static char *buffers[1200];
	HsaPointerInfo info;

	start("gfx90a", "1.17");
	for (size_t round = 0; round < 2; round++) {
		for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
			verify(!hsaKmtAllocMemory(0, (1 + (i + round) % 7) * PAGE,
						  FLAGS(.OnlyAddress = 1), (void **)&buffers[i]));
		for (size_t i = 0; i < 2 * ARRAY_SIZE(buffers); i++)
			verify(!hsaKmtQueryPointerInfo(buffers[i / 2] + i, &info) &&
			       (char *)info.GPUAddress == buffers[i / 2]);
		for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
			verify(!hsaKmtFreeMemory(buffers[i], PAGE) && !is_known(buffers[i]));
	}
}
END_TEST

START_TEST(tokens_never_run_out)
{
	HsaMemFlags flags = FLAGS(.NonPaged = 1, .NoAddress = 1);
	const uint64_t alignment = 1ULL << 46;
	void *token;

	start("gfx90a", "1.17");
	for (uint64_t used = 0; used < 1ULL << 60; used += alignment) {
		verify(!hsaKmtAllocMemoryAlign(1, PAGE, alignment, flags, &token));
		verify((uintptr_t)token % alignment == 0 && (uintptr_t)token >> 57 < 8);
		verify(!hsaKmtFreeMemory(token, PAGE));
	}
}
END_TEST

START_TEST(user_data_is_kept)
{
	char *memory;

	start("gfx90a", "1.17");
	memory = allocate(1, 2 * PAGE, VRAM);
	ck_assert_ptr_null(pointer_info(memory).UserData);
	assert_ok(hsaKmtSetMemoryUserData(memory, &memory));
	ck_assert_ptr_eq(pointer_info(memory + PAGE).UserData, &memory);
	assert_status(hsaKmtSetMemoryUserData(memory + PAGE, NULL), ERROR);
}
END_TEST

START_TEST(header_page_is_swapped)
{
	char *visible, *invisible, *paged;

	start("gfx90a", "1.17");
	visible = allocate(1, 2 * PAGE, PUBLIC_VRAM);
	visible[PAGE] = 3;
	assert_ok(hsaKmtReplaceAsanHeaderPage(visible + PAGE));
	ck_assert_int_eq(visible[PAGE]++, 0);
	assert_ok(hsaKmtReturnAsanHeaderPage(visible + PAGE));
	ck_assert_int_eq(visible[PAGE], 3);
	ck_assert(!is_inherited(visible + PAGE));

	invisible = allocate(1, PAGE, VRAM);
	assert_ok(hsaKmtReplaceAsanHeaderPage(invisible));
	ck_assert_str_eq(cpu_access(invisible), "rw-p");
	assert_ok(hsaKmtReturnAsanHeaderPage(invisible));
	ck_assert_str_eq(cpu_access(invisible), "---s");

	paged = allocate(0, PAGE, PAGED);
	*paged = 4;
	assert_ok(hsaKmtReplaceAsanHeaderPage(paged));
	ck_assert_int_eq(*paged, 4);
	assert_status(hsaKmtReplaceAsanHeaderPage(visible + 1), ERROR);
	assert_status(hsaKmtReplaceAsanHeaderPage(user_pages(PAGE)), ERROR);
}
END_TEST

START_TEST(usual_cycle_takes_seven_calls)
{
	size_t count;
	void *memory;

	start("gfx90a", "1.17");
	sim_trace_start();
	memory = allocate(_i, 16 * PAGE, _i ? VRAM : PAGED);
	assert_ok(hsaKmtMapMemoryToGPU(memory, 16 * PAGE, NULL));
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, 16 * PAGE));
	sim_trace_stop(&count);
	ck_assert_uint_eq(count, 7);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("allocation");
	TCase *tcase = add_case(suite, "allocation");

	add_table_test(tcase, request_is_routed, routes);
	tcase_add_loop_test(tcase, bad_requests_change_nothing, 0, 2);
	tcase_add_test(tcase, old_driver_lacks_features);
	tcase_add_loop_test(tcase, aql_ring_is_seen_twice_by_gpus, 0, 2);
	tcase_add_test(tcase, children_inherit_no_buffer);
	tcase_add_test(tcase, large_paged_memory_asks_for_huge_pages);
	tcase_add_test(tcase, buffer_goes_before_its_pages);
	tcase_add_test(tcase, refused_free_keeps_the_memory);
	tcase_add_loop_test(tcase, address_without_memory, 0, 2);
	tcase_add_test(tcase, memory_without_address);
	tcase_add_loop_test(tcase, host_memory_without_dgpu_is_plain, 0, 2);
	tcase_add_test(tcase, apu_uses_udmabuf_when_asked);
	tcase_add_test(tcase, available_memory_shrinks);
	tcase_add_test(tcase, many_buffers_are_found_until_they_are_freed);
	tcase_add_test(tcase, tokens_never_run_out);
	tcase_add_test(tcase, user_data_is_kept);
	tcase_add_test(tcase, header_page_is_swapped);
	tcase_add_loop_test(tcase, usual_cycle_takes_seven_calls, 0, 2);
	return suite;
}
