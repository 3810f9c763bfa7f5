// SPDX-License-Identifier: MIT
/* The caller's own memory, as userptr buffers and as SVM ranges. */
#include <sys/mman.h>

#include "support/memory.h"
#include "support/old_client.h"

static struct sim_objects at_start;
static char *pages;

static void start_with_svm(void)
{
	start("gfx90a-x2", "1.17");
	at_start = sim_live_objects();
	pages = user_pages(8 * PAGE);
}

static void start_without_svm(void)
{
	setenv("HSA_USE_SVM", "0", 1);
	start_with_svm();
}

START_TEST(alias_keeps_the_page_offset)
{
	char *address = pages + 100, *alias, seen;
	HsaPointerInfo info;

	sim_reset_calls();
	address[PAGE - 1] = 6;
	alias = map_registered(address, PAGE);
	ck_assert_uint_eq(sim_calls(SIM_MADVISE, SIM_ANY) + sim_calls(SIM_MMAP, SIM_ANY), 0);
	ck_assert_uint_eq(driver_buffer(alias).userptr, (uintptr_t)pages);
	ck_assert_uint_eq(driver_buffer(alias).size, 2 * PAGE);
	ck_assert(sim_gpu_read(gpu_id(1), (uintptr_t)alias + PAGE - 1, &seen, 1));
	ck_assert_int_eq(seen, 6);

	for (int by_alias = 0; by_alias < 2; by_alias++) {
		info = pointer_info((by_alias ? alias : address) + PAGE - 1);
		ck_assert_int_eq(info.Type, HSA_POINTER_REGISTERED_USER);
		ck_assert_ptr_eq(info.CPUAddress, address);
		ck_assert_uint_eq(info.GPUAddress, (uintptr_t)alias);
		ck_assert_uint_eq(info.SizeInBytes, PAGE);
		ck_assert(info.MemFlags.ui32.CoarseGrain);
	}
	ck_assert(!is_known(address - 1));
	ck_assert(!is_known(address + PAGE));
}
END_TEST

START_TEST(alias_keeps_huge_pages_whole)
{
	const uint64_t sizes[] = { 5 * MIB + PAGE, 65 * MIB + PAGE }, huge = 2 * MIB;
	char *memory = user_pages(70 * MIB);

	memory += -(uintptr_t)memory % huge;
	for (size_t i = 0; i < 4; i++) {
		char *address = memory + i / 2 * 3 * PAGE;

		assert_ok(hsaKmtRegisterMemory(address, sizes[i % 2]));
		ck_assert_uint_eq(pointer_info(address).GPUAddress % huge,
				  (uintptr_t)address % huge);
		assert_ok(hsaKmtDeregisterMemory(address));
	}
}
END_TEST

START_TEST(flags_choose_coherence)
{
	uint32_t both = DRIVER_FLAG(COHERENT) | DRIVER_FLAG(EXT_COHERENT);

	assert_ok(hsaKmtRegisterMemoryWithFlags(pages, PAGE,
						FLAGS(.HostAccess = 1, .ExtendedCoherent = 1)));
	ck_assert_uint_eq(driver_buffer((void *)pointer_info(pages).GPUAddress).flags & both, both);
	ck_assert(!pointer_info(pages).MemFlags.ui32.CoarseGrain);
	assert_status(hsaKmtRegisterMemoryWithFlags(pages, PAGE, PINNED), NOT_SUPPORTED);
	assert_status(hsaKmtRegisterMemoryWithFlags(
			      pages, PAGE,
			      FLAGS(.HostAccess = 1, .CoarseGrain = 1, .ExtendedCoherent = 1)),
		      INVALID_PARAMETER);
}
END_TEST

START_TEST(repeats_are_counted)
{
	void *alias = map_registered(pages, PAGE);

	ck_assert_ptr_eq(map_registered(pages, PAGE), alias);
	assert_ok(hsaKmtUnmapMemoryToGPU(pages));
	ck_assert(gpu_reaches(alias));
	assert_ok(hsaKmtUnmapMemoryToGPU(alias));
	ck_assert(!gpu_reaches(alias));
	assert_ok(hsaKmtUnmapMemoryToGPU(pages));

	assert_ok(hsaKmtDeregisterMemory(pages));
	ck_assert(is_known(pages));
	assert_ok(hsaKmtDeregisterMemory(pages));
	assert_no_leak(at_start);
	assert_status(hsaKmtDeregisterMemory(pages), MEMORY_NOT_REGISTERED);
	assert_status(hsaKmtUnmapMemoryToGPU(pages), ERROR);
	assert_status(hsaKmtMapMemoryToGPU(pages, PAGE, NULL), INVALID_PARAMETER);
}
END_TEST

START_TEST(ended_registration_leaves_no_trace)
{
	uint32_t second = gpu_node(1);
	char *outer = map_registered(pages, 8 * PAGE), *address = pages + PAGE, *alias;

	assert_ok(hsaKmtRegisterMemoryToNodes(address, 2 * PAGE, 1, &second));
	assert_ok(hsaKmtRegisterMemoryToNodes(address, PAGE, 1, &second));
	assert_ok(hsaKmtMapMemoryToGPU(address, PAGE, NULL));
	assert_ok(hsaKmtMapMemoryToGPU(address, PAGE, NULL));
	assert_ok(hsaKmtSetMemoryUserData(address, &second));
	alias = (char *)pointer_info(address).GPUAddress;
	assert_ok(hsaKmtDeregisterMemory(address));
	assert_ok(hsaKmtDeregisterMemory(address));

	ck_assert_ptr_eq((void *)pointer_info(address).GPUAddress, outer);
	ck_assert(!is_known(alias));
	assert_status(hsaKmtDeregisterMemory(alias), MEMORY_NOT_REGISTERED);
	assert_status(hsaKmtSetMemoryUserData(address, NULL), ERROR);

	/* The next one there, of a size that fits the old alias or not. */
	assert_ok(hsaKmtRegisterMemoryWithFlags(address, _i * PAGE, PAGED));
	alias = (char *)pointer_info(address).GPUAddress;
	ck_assert(driver_buffer(alias).flags & DRIVER_FLAG(COHERENT));
	ck_assert(is_known(alias + _i * PAGE - 1));
	ck_assert_ptr_null(pointer_info(address).UserData);
	ck_assert_uint_eq(pointer_info(address).NRegisteredNodes, 0);
	assert_ok(hsaKmtRegisterMemoryToNodes(address, _i * PAGE, 1, &second));
	assert_status(hsaKmtRegisterMemory(address, _i * PAGE), MEMORY_ALREADY_REGISTERED);

	assert_ok(hsaKmtMapMemoryToGPU(address, _i * PAGE, NULL));
	assert_ok(hsaKmtUnmapMemoryToGPU(address));
	ck_assert_uint_eq(mapped_gpus(address), 0);
	assert_ok(hsaKmtDeregisterMemory(address));
	assert_ok(hsaKmtDeregisterMemory(address));
	assert_ok(hsaKmtDeregisterMemory(pages));
	assert_no_leak(at_start);
}
END_TEST

/* Each comes when the one before has ended, at another address and with another size. */
START_TEST(an_ended_registration_passes_on_nothing_but_its_addresses)
{
	const uint64_t sizes[] = { 4 * PAGE, 3 * PAGE, 5 * PAGE, PAGE,
				   2 * MIB,  2 * MIB,  MIB,	 2 * MIB };
	char *memory = user_pages(3 * MIB), *before = NULL;

	for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
		char *address = memory + 3 * i * PAGE, *alias, seen;

		address[sizes[i] - 1] = (char)i;
		alias = map_registered(address, sizes[i]);
		ck_assert(sim_gpu_read(gpu_id(0), (uintptr_t)alias + sizes[i] - 1, &seen, 1));
		ck_assert_int_eq(seen, i);
		ck_assert_uint_eq(driver_buffer(alias).size, sizes[i]);
		ck_assert_ptr_eq(pointer_info(alias).CPUAddress, address);
		ck_assert(!is_known(before) && !is_known(address + sizes[i]));
		ck_assert(sizes[i] < 2 * MIB || (alias - address) % (2 * MIB) == 0);
		assert_ok(hsaKmtDeregisterMemory(address));
		before = address;
	}
}
END_TEST

/* The next is an alias that is much smaller, or an SVM range. */
START_TEST(an_ended_registration_gives_back_addresses_that_the_next_cannot_use)
{
	char *large = user_pages(2 * MIB), *alias;

	/* So that no room is left below its alias. */
	large += -(uintptr_t)large % MIB + PAGE;
	alias = map_registered(large, MIB - PAGE);
	assert_ok(hsaKmtDeregisterMemory(large));
	if (_i) {
		assert_ok(hsaKmtCloseKFD());
		unsetenv("HSA_USE_SVM");
		assert_ok(hsaKmtOpenKFD());
		sim_fail(SIM_IOCTL, AMDKFD_IOC_SVM, 2, EPERM);
	}
	assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	ck_assert_int_eq(is_known(pages), !_i);

	assert_ok(hsaKmtRegisterMemory(large, 16 * PAGE));
	ck_assert_uint_lt(pointer_info(large).GPUAddress, (uintptr_t)alias + MIB / 2);
}
END_TEST

START_TEST(allocation_may_take_the_place_of_an_ended_registration)
{
	void *memory = user_pages(64 * MIB);

	assert_ok(hsaKmtRegisterMemory(memory, PAGE));
	assert_ok(hsaKmtDeregisterMemory(memory));
	/* A large hole, since malloc() may map pages of its own at the top of it. */
	munmap(memory, 64 * MIB);
	assert_ok(hsaKmtAllocMemory(0, PAGE, FLAGS(.HostAccess = 1, .FixedAddress = 1), &memory));
	assert_status(hsaKmtRegisterMemory(memory, PAGE), INVALID_HANDLE);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	assert_no_leak(at_start);
}
END_TEST

START_TEST(overlaps_are_independent)
{
	void *outer = map_registered(pages, 4 * PAGE), *inner = map_registered(pages + PAGE, PAGE);

	ck_assert_ptr_eq(pointer_info(pages + PAGE + 1).CPUAddress, pages + PAGE);
	ck_assert_ptr_eq(pointer_info(pages + 3 * PAGE).CPUAddress, pages);
	assert_ok(hsaKmtDeregisterMemory(pages));
	ck_assert(!gpu_reaches(outer));
	ck_assert(gpu_reaches(inner));
}
END_TEST

START_TEST(node_lists_are_honoured)
{
	uint32_t second = gpu_node(1), first = gpu_node(0);

	assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	assert_ok(map_to_gpus(pages, PAGE, 2));
	ck_assert_uint_eq(mapped_gpus(pages), 2);
	assert_ok(map_to_gpus(pages, PAGE, 1));
	ck_assert_uint_eq(mapped_gpus(pages), 3);
	assert_ok(hsaKmtDeregisterMemory(pages));

	assert_ok(hsaKmtRegisterMemory(pages, PAGE));
	assert_ok(hsaKmtRegisterMemoryToNodes(pages, PAGE, 1, &second));
	assert_ok(hsaKmtRegisterMemoryToNodes(pages, PAGE, 1, &second));
	assert_status(hsaKmtRegisterMemoryToNodes(pages, PAGE, 1, &first),
		      MEMORY_ALREADY_REGISTERED);
	assert_status(hsaKmtRegisterMemory(pages, PAGE), MEMORY_ALREADY_REGISTERED);
	ck_assert_uint_eq(pointer_info(pages).NRegisteredNodes, 1);
	ck_assert_uint_eq(pointer_info(pages).RegisteredNodes[0], second);
	assert_status(map_to_gpus(pages, PAGE, 1), ERROR);
	assert_ok(hsaKmtMapMemoryToGPU(pages, PAGE, NULL));
	ck_assert_uint_eq(mapped_gpus(pages), 2);

	/* The refused calls did not count. */
	for (int i = 0; i < 3; i++)
		assert_ok(hsaKmtDeregisterMemory(pages));
	assert_no_leak(at_start);
}
END_TEST

START_TEST(bad_memory_is_refused)
{
	void *own = allocate(0, PAGE, PAGED);

	assert_status(hsaKmtRegisterMemory(own, PAGE), INVALID_HANDLE);
	assert_status(hsaKmtDeregisterMemory(own), MEMORY_NOT_REGISTERED);
	assert_ok(hsaKmtFreeMemory(own, PAGE));
	assert_status(hsaKmtRegisterMemory(own, PAGE), ERROR);
	assert_status(hsaKmtRegisterMemory(NULL, PAGE), INVALID_PARAMETER);
	assert_status(hsaKmtRegisterMemory(pages, 0), INVALID_PARAMETER);
	assert_status(hsaKmtRegisterMemory(pages, -PAGE), INVALID_PARAMETER);
	assert_status(hsaKmtRegisterMemory(pages, 1ULL << 62), ERROR);
	assert_no_leak(at_start);
}
END_TEST

START_TEST(checked_userptr_fails_before_the_driver_sees_it)
{
	const size_t size = 64 << 20; /* musl's malloc would fill a small hole */
	char *holed = user_pages(size);

	setenv("HSA_CHECK_USERPTR", "1", 1);
	start_without_svm();
	assert_ok(hsaKmtRegisterMemory(holed, PAGE));
	munmap(holed + 2 * PAGE, size - 3 * PAGE);
	sim_reset_calls();
	assert_status(hsaKmtRegisterMemory(holed, size), ERROR);
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
}
END_TEST

static struct sim_svm_range only_svm_range(void)
{
	struct sim_svm_range range;

	ck_assert_uint_eq(sim_list_svm_ranges(&range, 1), 1);
	return range;
}

START_TEST(svm_needs_no_object)
{
	uint64_t gpu_address;

	assert_ok(hsaKmtRegisterMemoryWithFlags(pages + 1, PAGE, PAGED));
	ck_assert_uint_eq(only_svm_range().size, 2 * PAGE);
	ck_assert(only_svm_range().flags & KFD_IOCTL_SVM_FLAG_COHERENT);
	assert_ok(hsaKmtRegisterMemory(pages + 1, PAGE));
	ck_assert(!(only_svm_range().flags & KFD_IOCTL_SVM_FLAG_COHERENT));
	ck_assert(!is_known(pages + 1));

	assert_ok(map_to_gpus(pages + 1, PAGE, 2));
	ck_assert_uint_ne(only_svm_range().access[0], KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE);
	ck_assert_uint_eq(only_svm_range().access[1], KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE);
	assert_ok(hsaKmtMapMemoryToGPU(pages + 1, PAGE, &gpu_address));
	ck_assert_uint_eq(gpu_address, (uintptr_t)pages + 1);

	assert_ok(hsaKmtUnmapMemoryToGPU(pages + 1));
	assert_ok(hsaKmtDeregisterMemory(pages + 1));
	assert_ok(hsaKmtFreeMemory(pages + 1, PAGE));
	ck_assert(gpu_reaches(pages));
	ck_assert_uint_eq(sim_live_objects().buffers, at_start.buffers);
}
END_TEST

START_TEST(refused_svm_falls_back_to_userptr)
{
	sim_fail(SIM_IOCTL, AMDKFD_IOC_SVM, 1, EPERM);
	ck_assert(gpu_reaches(map_registered(pages, PAGE)));
	ck_assert_int_eq(pointer_info(pages).Type, HSA_POINTER_REGISTERED_USER);
}
END_TEST

START_TEST(old_clients_get_userptrs_first)
{
	load_old_client("rocr-5.2");
	ck_assert_ptr_ne(map_registered(pages, PAGE), pages);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, 1, EADDRINUSE);
	ck_assert_ptr_eq(map_registered(pages + PAGE, PAGE), pages + PAGE);
}
END_TEST

static const HSA_SVM_ATTRIBUTE marks[] = {
	{ HSA_SVM_ATTR_ACCESS, 2 },
	{ HSA_SVM_ATTR_ACCESS_IN_PLACE, 1 },
	{ HSA_SVM_ATTR_PREFERRED_LOC, 0 },
	{ HSA_SVM_ATTR_PREFETCH_LOC, 0 },
	{ HSA_SVM_ATTR_CLR_FLAGS, HSA_SVM_FLAG_COHERENT },
	{ HSA_SVM_ATTR_GRANULARITY, 1 }, /* which the library cannot tell from the default */
};

START_TEST(old_clients_spare_the_kernels_log)
{
	HSA_SVM_ATTRIBUTE mark = marks[_i];

	load_old_client("rocr-5.2");
	assert_ok(hsaKmtSVMSetAttr(pages + PAGE, PAGE, 1, &mark));
	for (int i = 0; i < 10; i++) {
		ck_assert_ptr_eq(map_registered(pages + i, 2 * PAGE), pages + i);
		assert_ok(hsaKmtDeregisterMemory(pages + i));
	}
	ck_assert_uint_eq(sim_harm_count(SIM_LOGGED_ADDRESS_IN_USE),
			  mark.type == HSA_SVM_ATTR_GRANULARITY);

	/* Other pages still get userptrs, whatever GPUs may reach by default. */
	assert_ok(hsaKmtSetXNACKMode(_i % 2));
	ck_assert_ptr_ne(map_registered(pages + 4 * PAGE, PAGE), pages + 4 * PAGE);
}
END_TEST

START_TEST(old_clients_may_execute_and_lock_their_allocations)
{
	char *memory = allocate(0, PAGE, PAGED);

	ck_assert(!(driver_buffer(memory).flags & DRIVER_FLAG(EXECUTABLE)));
	load_old_client("rocr-5.2");
	ck_assert(driver_buffer(allocate(0, PAGE, PAGED)).flags & DRIVER_FLAG(EXECUTABLE));
	ck_assert(driver_buffer(allocate(1, PAGE, VRAM)).flags & DRIVER_FLAG(EXECUTABLE));

	assert_ok(hsaKmtRegisterMemory(memory, PAGE));
	assert_ok(hsaKmtDeregisterMemory(memory));
	ck_assert_int_eq(pointer_info(memory).Type, HSA_POINTER_ALLOCATED);
}
END_TEST

START_TEST(svm_attributes_name_nodes)
{
	HSA_SVM_ATTRIBUTE set[] = { { HSA_SVM_ATTR_PREFERRED_LOC, 2 },
				    { HSA_SVM_ATTR_PREFETCH_LOC, 0 },
				    { HSA_SVM_ATTR_ACCESS_IN_PLACE, 1 },
				    { HSA_SVM_ATTR_GRANULARITY, 5 } };
	HSA_SVM_ATTRIBUTE got[] = { { HSA_SVM_ATTR_PREFERRED_LOC, 99 },
				    { HSA_SVM_ATTR_PREFETCH_LOC, 99 },
				    { HSA_SVM_ATTR_ACCESS, 1 },
				    { HSA_SVM_ATTR_GRANULARITY, 99 } };

	assert_ok(hsaKmtSVMSetAttr(pages, PAGE, 4, set));
	ck_assert_uint_eq(only_svm_range().preferred, gpu_id(1));
	assert_ok(hsaKmtSVMGetAttr(pages, PAGE, 4, got));
	ck_assert_mem_eq(got, set, sizeof(set));

	set[0].value = INVALID_NODEID;
	assert_ok(hsaKmtSVMSetAttr(pages, PAGE, 1, set));
	assert_ok(hsaKmtSVMGetAttr(pages, PAGE, 1, got));
	ck_assert_uint_eq(got[0].value, INVALID_NODEID);

	set[2].value = 0;
	assert_status(hsaKmtSVMSetAttr(pages, PAGE, 4, set), INVALID_NODE_UNIT);
	assert_status(hsaKmtSVMSetAttr(pages + 1, PAGE, 1, set), INVALID_PARAMETER);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_SVM, 1, EPERM);
	assert_status(hsaKmtSVMSetAttr(pages, PAGE, 1, set), NOT_SUPPORTED);
}
END_TEST

START_TEST(svm_attributes_fit_the_request)
{
	const uint32_t most = _IOC_SIZEBITS == 13 ? 1020 : 2044;
	static HSA_SVM_ATTRIBUTE many[2045];

	for (size_t i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = (HSA_SVM_ATTRIBUTE){ HSA_SVM_ATTR_GRANULARITY, i % 10 };
	assert_ok(hsaKmtSVMSetAttr(pages, PAGE, most, many));
	ck_assert_uint_eq(only_svm_range().granularity, (most - 1) % 10);
	assert_status(hsaKmtSVMSetAttr(pages, PAGE, most + 1, many), INVALID_PARAMETER);
	assert_status(hsaKmtSVMGetAttr(pages, PAGE, ~0U, many), INVALID_PARAMETER);
}
END_TEST

START_TEST(xnack_mode_changes)
{
	int32_t mode;

	for (int32_t wanted = 1; wanted >= 0; wanted--) {
		assert_ok(hsaKmtSetXNACKMode(wanted));
		assert_ok(hsaKmtGetXNACKMode(&mode));
		ck_assert_int_eq(mode, wanted);
	}
	sim_fail(SIM_IOCTL, AMDKFD_IOC_SET_XNACK_MODE, 1, EPERM);
	assert_status(hsaKmtSetXNACKMode(1), NOT_SUPPORTED);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("registration");
	TCase *userptr = add_case(suite, "userptr"), *svm = add_case(suite, "svm");

	tcase_add_checked_fixture(userptr, start_without_svm, NULL);
	tcase_add_test(userptr, alias_keeps_the_page_offset);
	tcase_add_test(userptr, alias_keeps_huge_pages_whole);
	tcase_add_test(userptr, flags_choose_coherence);
	tcase_add_test(userptr, repeats_are_counted);
	tcase_add_loop_test(userptr, ended_registration_leaves_no_trace, 1, 4);
	tcase_add_test(userptr, an_ended_registration_passes_on_nothing_but_its_addresses);
	tcase_add_loop_test(
		userptr, an_ended_registration_gives_back_addresses_that_the_next_cannot_use, 0, 2);
	tcase_add_test(userptr, allocation_may_take_the_place_of_an_ended_registration);
	tcase_add_test(userptr, overlaps_are_independent);
	tcase_add_test(userptr, node_lists_are_honoured);
	tcase_add_test(userptr, bad_memory_is_refused);
	tcase_add_test(add_case(suite, "checked"), checked_userptr_fails_before_the_driver_sees_it);

	tcase_add_checked_fixture(svm, start_with_svm, NULL);
	tcase_add_test(svm, svm_needs_no_object);
	tcase_add_test(svm, refused_svm_falls_back_to_userptr);
	tcase_add_test(svm, old_clients_get_userptrs_first);
	add_table_test(svm, old_clients_spare_the_kernels_log, marks);
	tcase_add_test(svm, old_clients_may_execute_and_lock_their_allocations);
	tcase_add_test(svm, svm_attributes_name_nodes);
	tcase_add_test(svm, svm_attributes_fit_the_request);
	tcase_add_test(svm, xnack_mode_changes);
	return suite;
}
