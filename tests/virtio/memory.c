// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support.h"

#define ASSERT_NO_TRIP(call)                                              \
	do {                                                              \
		uint64_t trips = sim_virtio_guest().round_trips;          \
		call;                                                     \
		ck_assert_uint_eq(sim_virtio_guest().round_trips, trips); \
	} while (0)

static HsaPointerInfo query(const void *pointer)
{
	HsaPointerInfo info;

	assert_ok(vhsaKmtQueryPointerInfo(pointer, &info));
	return info;
}

/* Returns the address that GPUs use. */
static uint64_t register_and_map(void *address, uint64_t size)
{
	HSAuint64 alias;

	assert_ok(vhsaKmtRegisterMemoryWithFlags(address, size, USER_MEMORY));
	assert_ok(vhsaKmtMapMemoryToGPU(address, size, &alias));
	return alias;
}

START_TEST(gpu_and_guest_share_every_kind_of_buffer)
{
	const HsaMemFlags kinds[] = { HOST_MEMORY, USER_MEMORY, HOST_MEMORY };
	const uint64_t sizes[] = { PAGE, 3 * MIB, 5 * GIB };
	struct holdings before;
	struct engine engine;
	uint32_t *buffer, *last;

	start_guest("gfx950");
	engine = engine_create(GPU);
	before = holdings();
	buffer = guest_memory(_i == 2 ? GPU : 0, sizes[_i], kinds[_i]);
	last = buffer + sizes[_i] / sizeof(*buffer) - 1;
	*last = 42;
	engine_copy(&engine, (uintptr_t)buffer, (uintptr_t)last, sizeof(*last));
	engine_finish(&engine);
	ck_assert_uint_eq(*buffer, 42);

	ck_assert_ptr_eq(query((char *)last + 3).CPUAddress, buffer);
	assert_status(vhsaKmtQueryPointerInfo(last + 1, &(HsaPointerInfo){ 0 }), ERROR);
	assert_ok(vhsaKmtFreeMemory(buffer, sizes[_i]));
	assert_status(vhsaKmtFreeMemory(buffer, sizes[_i]), MEMORY_NOT_REGISTERED);
	assert_holdings(before);

	/* The addresses stay reserved, and hold nothing. */
	ck_assert(is_cpu_mapped(buffer));
	ck_assert_int_eq(write(memfd_create("copy", 0), buffer, 1), -1);
}
END_TEST

START_TEST(memory_that_the_cpu_may_not_touch_takes_no_device_memory)
{
	const HsaMemFlags kinds[] = { FLAGS(.NonPaged = 1), FLAGS(.NonPaged = 1, .NoAddress = 1),
				      FLAGS(.HostAccess = 1, .OnlyAddress = 1) };
	struct holdings before;
	void *buffer;

	use_guest("gfx90a", "virtio_gpu 1\nrocm 1\nhost_visible_mib 64\n");
	assert_ok(vhsaKmtOpenKFD());
	before = holdings();
	capture_stderr();
	assert_status(vhsaKmtAllocMemory(GPU, GIB, HOST_MEMORY, &buffer), NO_MEMORY);
	assert_ok(vhsaKmtAllocMemory(GPU, GIB, kinds[_i], &buffer));
	ck_assert_uint_eq(query(buffer).Type,
			  _i == 2 ? HSA_POINTER_RESERVED_ADDR : HSA_POINTER_ALLOCATED);
	assert_ok(vhsaKmtFreeMemory(buffer, GIB));
	captured_stderr();
	assert_holdings(before);
}
END_TEST

START_TEST(fixed_address_is_kept_or_refused)
{
	HsaMemFlags fixed = HOST_MEMORY;
	struct holdings before;
	char *buffer, *other;

	start_guest("gfx90a");
	fixed.ui32.FixedAddress = 1;
	buffer = guest_memory(0, PAGE, HOST_MEMORY);
	ck_assert(!query(buffer).MemFlags.ui32.FixedAddress);
	assert_ok(vhsaKmtFreeMemory(buffer, PAGE));

	before = holdings();
	other = buffer + GIB;
	assert_status(vhsaKmtAllocMemory(0, PAGE, fixed, (void **)&other), NOT_SUPPORTED);
	assert_holdings(before);
	other = buffer;
	assert_ok(vhsaKmtAllocMemory(0, PAGE, fixed, (void **)&other));
	ck_assert_ptr_eq(other, buffer);
}
END_TEST

START_TEST(pointer_query_lists_every_node_and_follows_changes)
{
	uint32_t nodes[8], count = 0;
	HsaSystemProperties system;
	HsaPointerInfo info;
	char *buffer;

	start_guest("mi300x-x8");
	assert_ok(vhsaKmtAcquireSystemProperties(&system));
	for (; count < 8; count++)
		nodes[count] = system.NumNodes - 8 + count;
	buffer = guest_memory(0, PAGE, HOST_MEMORY);
	info = query(buffer);
	ck_assert_uint_eq(info.NMappedNodes, 8);
	ck_assert_mem_eq(info.MappedNodes, nodes, sizeof(nodes));
	ck_assert_ptr_null(info.RegisteredNodes);
	ASSERT_NO_TRIP(ck_assert_ptr_eq(query(buffer + 9).MappedNodes, info.MappedNodes));
	ASSERT_NO_TRIP(assert_status(vhsaKmtQueryPointerInfo(&info, &info), ERROR));
	ck_assert_int_eq(info.Type, HSA_POINTER_UNKNOWN);

	assert_ok(vhsaKmtMapMemoryToGPUNodes(buffer, PAGE, NULL, (HsaMemMapFlags){ 0 }, 3,
					     nodes + 4));
	ck_assert_uint_eq(query(buffer).NMappedNodes, 3);
	ck_assert_uint_eq(query(buffer).MappedNodes[0], nodes[4]);
	assert_ok(vhsaKmtUnmapMemoryToGPU(buffer));
	ck_assert_uint_eq(query(buffer).NMappedNodes, 0);
}
END_TEST

START_TEST(scratch_and_its_pieces_are_freed)
{
	struct holdings before, reserved;
	char *scratch;

	start_guest("gfx90a");
	before = holdings();
	assert_ok(vhsaKmtAllocMemory(GPU, 4 * GIB, FLAGS(.Scratch = 1, .HostAccess = 1),
				     (void **)&scratch));
	reserved = holdings();
	assert_ok(vhsaKmtMapMemoryToGPU(scratch + MIB, MIB, NULL));
	ck_assert_uint_eq(holdings().host_driver.vram_bytes, reserved.host_driver.vram_bytes + MIB);
	assert_status(vhsaKmtUnmapMemoryToGPU(scratch), ERROR);
	assert_ok(vhsaKmtUnmapMemoryToGPU(scratch + MIB));
	assert_holdings(reserved);

	assert_status(vhsaKmtMapMemoryToGPU(scratch + 4 * GIB, PAGE, NULL), INVALID_PARAMETER);
	assert_ok(vhsaKmtMapMemoryToGPU(scratch + MIB, MIB, NULL));
	assert_ok(vhsaKmtMapMemoryToGPU(scratch, MIB, NULL));
	assert_ok(vhsaKmtFreeMemory(scratch, 4 * GIB));
	assert_holdings(before);
	ck_assert(!is_cpu_mapped(scratch));
}
END_TEST

/* The second host registers without shared virtual memory, and so gives yet another address. */
START_TEST(gpu_reaches_registered_heap_and_stack)
{
	char on_stack[100] = "from the stack", *on_heap = calloc(1, 3 * PAGE);
	struct holdings before;
	struct engine engine;
	uint64_t from, to;

	setenv("HSA_USE_SVM", _i ? "0" : "1", 1);
	start_guest("gfx90a");
	engine = engine_create(GPU);
	before = holdings();
	from = register_and_map(on_stack, sizeof(on_stack));
	to = register_and_map(on_heap + 5, 2 * PAGE);
	engine_copy(&engine, to + 2 * PAGE - sizeof(on_stack), from, sizeof(on_stack));
	engine_finish(&engine);

	ck_assert_int_eq(query(on_heap + PAGE).Type, HSA_POINTER_REGISTERED_USER);
	ck_assert_ptr_eq(query(on_heap + PAGE).CPUAddress, on_heap + 5);
	ck_assert_uint_eq(query(on_heap + PAGE).GPUAddress, to);
	assert_ok(vhsaKmtUnmapMemoryToGPU(on_stack));
	assert_ok(vhsaKmtDeregisterMemory(on_stack));
	assert_ok(vhsaKmtDeregisterMemory(on_heap + 5));
	assert_status(vhsaKmtDeregisterMemory(on_heap + 5), MEMORY_NOT_REGISTERED);
	assert_holdings(before);
	ck_assert_str_eq(on_heap + 5 + 2 * PAGE - sizeof(on_stack), on_stack);
	free(on_heap);
}
END_TEST

START_TEST(registrations_at_one_address_last_until_all_are_undone)
{
	const uint64_t sizes[] = { 2 * PAGE, PAGE, 3 * PAGE, PAGE };
	uint32_t *pages = user_pages(3 * PAGE);
	uint64_t aliases[ARRAY_SIZE(sizes)];
	struct holdings before;
	struct engine engine;

	setenv("HSA_USE_SVM", _i ? "0" : "1", 1);
	start_guest("gfx90a");
	engine = engine_create(GPU);
	before = holdings();
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		aliases[i] = register_and_map(pages, sizes[i]);
	ck_assert_uint_eq(holdings().pins, 3);
	ck_assert_uint_eq(query((char *)pages + PAGE).SizeInBytes, 2 * PAGE);

	for (uint32_t left = ARRAY_SIZE(sizes); left; left--) {
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
			engine_store(&engine, aliases[i] + 4 * i, left);
		engine_finish(&engine);
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
			ck_assert_uint_eq(pages[i], left);
		assert_ok(vhsaKmtUnmapMemoryToGPU(pages));
		assert_ok(vhsaKmtDeregisterMemory(pages));
	}
	assert_holdings(before);
}
END_TEST

START_TEST(registering_an_allocation_changes_nothing)
{
	char *buffer;

	start_guest("gfx90a");
	buffer = guest_memory(0, 2 * PAGE, HOST_MEMORY);
	ASSERT_NO_TRIP(assert_ok(vhsaKmtRegisterMemoryWithFlags(buffer + 1, PAGE, USER_MEMORY)));
	assert_ok(vhsaKmtDeregisterMemory(buffer + 1));
	assert_ok(vhsaKmtDeregisterMemory(buffer));
	assert_ok(vhsaKmtFreeMemory(buffer, 2 * PAGE));
}
END_TEST

START_TEST(stock_kernel_cannot_register)
{
	use_guest("gfx90a", "virtio_gpu 1\nrocm 1\nhost_visible_mib 64\n");
	assert_ok(vhsaKmtOpenKFD());
	capture_stderr();
	assert_status(vhsaKmtRegisterMemoryWithFlags(user_pages(PAGE), PAGE, USER_MEMORY),
		      NOT_SUPPORTED);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "kernel cannot register memory"));
}
END_TEST

static uint32_t *pinned;

static void write_as_child(void)
{
	ck_assert_uint_eq(*pinned, 1);
	*pinned = 2;
}

START_TEST(child_has_its_own_copy_of_registered_pages)
{
	start_guest("gfx90a");
	pinned = user_pages(PAGE);
	register_and_map(pinned, PAGE);
	*pinned = 1;
	run_in_child(write_as_child);
	ck_assert_uint_eq(*pinned, 1);
	assert_ok(vhsaKmtDeregisterMemory(pinned));
	run_in_child(write_as_child);
	ck_assert_uint_eq(*pinned, 1);
}
END_TEST

START_TEST(dmabuf_is_imported_and_stays_the_callers)
{
	HsaGraphicsResourceInfo first = { .SizeHintInBytes = 9 }, second;
	uint32_t *nodes = (uint32_t *)((char *)user_pages(2 * PAGE) + PAGE) - 1, *seen;
	struct holdings before;
	struct engine engine;
	int dmabuf;

	enter_guest(use_machine("gfx90a", "1.17"), &dmabuf);
	assert_ok(vhsaKmtOpenKFD());
	engine = engine_create(GPU);
	seen = guest_memory(0, PAGE, HOST_MEMORY);
	before = holdings();

	/* Nothing may be read past the list. */
	*nodes = GPU;
	mprotect(nodes + 1, PAGE, PROT_NONE);
	assert_ok(vhsaKmtRegisterGraphicsHandleToNodes(dmabuf, &first, 1, nodes));
	assert_ok(vhsaKmtRegisterGraphicsHandleToNodes(dmabuf, &second, 1, nodes));
	ck_assert_int_ge(fcntl(dmabuf, F_GETFD), 0);
	ck_assert_uint_eq(first.SizeInBytes, 64 * KIB);
	ck_assert_uint_eq(first.SizeHintInBytes, 9);
	ck_assert_int_eq(query(first.MemoryAddress).Type, HSA_POINTER_REGISTERED_GRAPHICS);
	ck_assert_uint_eq(query(first.MemoryAddress).RegisteredNodes[0], GPU);

	assert_ok(vhsaKmtMapMemoryToGPU(first.MemoryAddress, first.SizeInBytes, NULL));
	engine_store(&engine, (uintptr_t)first.MemoryAddress, 42);
	engine_finish(&engine);
	assert_ok(vhsaKmtDeregisterMemory(first.MemoryAddress));
	assert_ok(vhsaKmtMapMemoryToGPU(second.MemoryAddress, second.SizeInBytes, NULL));
	engine_copy(&engine, (uintptr_t)seen, (uintptr_t)second.MemoryAddress, sizeof(*seen));
	engine_finish(&engine);
	ck_assert_uint_eq(*seen, 42);
	assert_ok(vhsaKmtDeregisterMemory(second.MemoryAddress));

	assert_ok(vhsaKmtRegisterGraphicsHandleToNodes(dmabuf, &first, 0, NULL));
	assert_ok(vhsaKmtFreeMemory(first.MemoryAddress, first.SizeInBytes));
	*nodes = 9;
	assert_status(vhsaKmtRegisterGraphicsHandleToNodes(dmabuf, &first, 1, nodes),
		      INVALID_NODE_UNIT);
	assert_holdings(before);
}
END_TEST

START_TEST(bad_arguments_get_a_status_and_cost_nothing)
{
	const HsaMemMapFlags none = { 0 };
	HsaGraphicsResourceInfo info;
	struct holdings before;
	uint32_t node = 9;
	char *buffer, *hole;
	void *address;

	start_guest("gfx90a");
	buffer = guest_memory(0, PAGE, HOST_MEMORY);
	hole = user_pages(PAGE);
	mprotect(hole, PAGE, PROT_NONE);
	before = holdings();
	assert_status(vhsaKmtAllocMemory(0, PAGE, HOST_MEMORY, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtAllocMemory(0, 0, HOST_MEMORY, &address), INVALID_PARAMETER);
	assert_status(vhsaKmtAllocMemory(0, 100, HOST_MEMORY, &address), INVALID_PARAMETER);
	assert_status(vhsaKmtAllocMemory(9, PAGE, HOST_MEMORY, &address), INVALID_NODE_UNIT);
	assert_status(vhsaKmtAllocMemory(GPU, 1UL << 50, HOST_MEMORY, &address), NO_MEMORY);
	assert_status(vhsaKmtAllocMemory(GPU, -PAGE, HOST_MEMORY, &address), NO_MEMORY);
	assert_status(vhsaKmtFreeMemory(NULL, 0), ERROR);
	assert_status(vhsaKmtFreeMemory(buffer + 1, 0), MEMORY_NOT_REGISTERED);
	assert_status(vhsaKmtMapMemoryToGPU(NULL, PAGE, NULL), ERROR);
	assert_status(vhsaKmtMapMemoryToGPU(&node, 4, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtMapMemoryToGPU(buffer, PAGE + 1, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtMapMemoryToGPUNodes(buffer, PAGE, NULL, none, 1, NULL),
		      INVALID_PARAMETER);
	assert_status(vhsaKmtMapMemoryToGPUNodes(buffer, PAGE, NULL, none, -1, &node),
		      INVALID_PARAMETER);
	assert_status(vhsaKmtMapMemoryToGPUNodes(buffer, PAGE, NULL, none, 1, &node),
		      INVALID_NODE_UNIT);
	assert_ok(vhsaKmtUnmapMemoryToGPU(NULL));
	assert_status(vhsaKmtRegisterMemoryWithFlags(NULL, PAGE, USER_MEMORY), INVALID_PARAMETER);
	assert_status(vhsaKmtRegisterMemoryWithFlags(hole, -1, USER_MEMORY), INVALID_PARAMETER);
	assert_status(vhsaKmtRegisterMemoryWithFlags(hole, PAGE, HOST_MEMORY), NOT_SUPPORTED);
	assert_status(vhsaKmtRegisterMemoryWithFlags(hole, PAGE, USER_MEMORY), ERROR);
	assert_status(vhsaKmtQueryPointerInfo(buffer, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtRegisterGraphicsHandleToNodes(0, NULL, 0, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtRegisterGraphicsHandleToNodes(99, &info, 0, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtRegisterGraphicsHandleToNodes(2, &info, 0, NULL), INVALID_PARAMETER);
	assert_holdings(before);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio memory");
	TCase *tcase = add_case(suite, "allocation");

	tcase_add_loop_test(tcase, gpu_and_guest_share_every_kind_of_buffer, 0, 3);
	tcase_add_loop_test(tcase, memory_that_the_cpu_may_not_touch_takes_no_device_memory, 0, 3);
	tcase_add_test(tcase, fixed_address_is_kept_or_refused);
	tcase_add_test(tcase, pointer_query_lists_every_node_and_follows_changes);
	tcase_add_test(tcase, scratch_and_its_pieces_are_freed);
	tcase_add_test(tcase, dmabuf_is_imported_and_stays_the_callers);
	tcase_add_test(tcase, bad_arguments_get_a_status_and_cost_nothing);

	tcase = add_case(suite, "registration");
	tcase_add_loop_test(tcase, gpu_reaches_registered_heap_and_stack, 0, 2);
	tcase_add_loop_test(tcase, registrations_at_one_address_last_until_all_are_undone, 0, 2);
	tcase_add_test(tcase, registering_an_allocation_changes_nothing);
	tcase_add_test(tcase, stock_kernel_cannot_register);
	tcase_add_test(tcase, child_has_its_own_copy_of_registered_pages);
	return suite;
}
