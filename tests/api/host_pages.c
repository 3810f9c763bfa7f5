// SPDX-License-Identifier: MIT
/* Paged host memory: which NUMA node it is bound to, and buffers too large for one handle. */
#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/memory.h"
#include "support/old_client.h"
#include "tree.h"

#define PIECE (512 * GIB - 2 * MIB)
#define GIANT (2 * PIECE + MIB)

#define STRICT FLAGS(.HostAccess = 1, .NoSubstitute = 1)

static const struct sim_record *binding(uint32_t node, HsaMemFlags flags)
{
	size_t count;

	sim_trace_start();
	allocate(node, PAGE, flags);
	sim_trace_stop(&count);
	return sim_trace_find(SIM_MBIND, SIM_ANY, 1);
}

START_TEST(memory_is_bound_to_its_node)
{
	HsaMemFlags contradictory = FLAGS(.HostAccess = 1, .NoSubstitute = 1, .NoNUMABind = 1);
	const struct sim_record *record;
	void *memory;

	start("mi300x-x8", "1.17");
	record = binding(1, PAGED);
	ck_assert_int_eq(record->flags, MPOL_PREFERRED | MPOL_F_STATIC_NODES);
	ck_assert_uint_eq(record->nodes, 2);
	ck_assert(record < sim_trace_find(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, 1));
	record = binding(0, STRICT);
	ck_assert_int_eq(record->flags, MPOL_BIND | MPOL_F_STATIC_NODES);
	ck_assert_uint_eq(record->nodes, 1);

	ck_assert_ptr_null(binding(1, FLAGS(.HostAccess = 1, .NoNUMABind = 1)));
	ck_assert_ptr_null(binding(gpu_node(0), PAGED));
	assert_status(hsaKmtAllocMemory(1, PAGE, contradictory, &memory), ERROR);
	assert_status(hsaKmtAllocMemory(gpu_node(0), PAGE, STRICT, &memory), ERROR);

	sim_fail(SIM_MBIND, SIM_ANY, SIM_ALWAYS, EINVAL);
	allocate(1, PAGE, PAGED);
	assert_status(hsaKmtAllocMemory(1, PAGE, STRICT, &memory), ERROR);

	/* As in a container. */
	sim_clear_failures();
	sim_fail(SIM_MBIND, SIM_ANY, SIM_ALWAYS, EPERM);
	allocate(1, PAGE, STRICT);
}
END_TEST

START_TEST(thread_policy_wins_over_a_preference)
{
	unsigned long first_node = 1;

	start("mi300x-x8", "1.17");
	ck_assert_int_eq(syscall(SYS_set_mempolicy, MPOL_BIND, &first_node, 64), 0);
	ck_assert_ptr_null(binding(1, PAGED));
	ck_assert_uint_eq(binding(1, STRICT)->nodes, 2);

	ck_assert_int_eq(syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0), 0);
	ck_assert_uint_eq(binding(1, PAGED)->nodes, 2);
}
END_TEST

START_TEST(driver_that_refuses_userptrs_is_asked_once)
{
	char *pages = user_pages(2 * PAGE), *memory;

	start("gfx90a", "1.17");
	load_old_client("rocr-5.2");
	sim_refuse_userptrs();
	sim_reset_calls();
	if (_i)
		ck_assert(gpu_reaches(map_registered(pages, PAGE)));

	for (int i = 0; i < 2; i++) {
		memory = allocate(0, PAGE, PAGED);
		*memory = 1;
		ck_assert(driver_buffer(memory).flags & DRIVER_FLAG(GTT));
	}
	ck_assert(gpu_reaches(map_registered(pages + PAGE, PAGE)));
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU), 3);
}
END_TEST

START_TEST(one_node_needs_no_binding)
{
	start("gfx90a", "1.17");
	ck_assert_ptr_null(binding(0, STRICT));
}
END_TEST

/* ThreadSanitizer leaves a program less than a terabyte of addresses in one piece. */
#ifndef __SANITIZE_THREAD__

static struct sim_objects at_start;

/* Only the driver's books: nothing touches the terabyte that is registered. */
static void *register_giant(void)
{
	struct tree tree = { .root = use_machine("gfx90a-x2", "1.17") };
	void *memory = (void *)(1024 * GIB);

	tree_write(&tree, "sys/devices/virtual/kfd/kfd/topology/nodes/0/mem_banks/0/properties",
		   "heap_type 0\nsize_in_bytes %lu\nflags 0\nwidth 64\nmem_clk_max 3200\n",
		   4096 * GIB);
	setenv("HSA_USE_SVM", "0", 1);
	sim_set_bookkeeping_only();
	open_and_acquire();
	at_start = sim_live_objects();

	sim_fail(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, 3, ENOMEM);
	assert_status(hsaKmtRegisterMemory(memory, GIANT), ERROR);
	assert_no_leak(at_start);
	assert_ok(hsaKmtRegisterMemory(memory, GIANT));
	return memory;
}

static size_t new_mappings(void)
{
	return sim_live_objects().gpu_mappings - at_start.gpu_mappings;
}

START_TEST(giant_userptr_is_made_of_pieces)
{
	char *memory = register_giant(), *alias = (char *)pointer_info(memory).GPUAddress;

	for (int piece = 0; piece < 3; piece++) {
		struct sim_buffer buffer = driver_buffer(alias + piece * PIECE);

		ck_assert_uint_eq(buffer.userptr, (uintptr_t)memory + piece * PIECE);
		ck_assert_uint_eq(buffer.size, piece < 2 ? PIECE : MIB);
	}

	sim_fail(SIM_IOCTL, AMDKFD_IOC_MAP_MEMORY_TO_GPU, 3, ENOMEM);
	assert_status(hsaKmtMapMemoryToGPU(memory, GIANT, NULL), ERROR);
	ck_assert_uint_eq(new_mappings(), 0);
	assert_ok(hsaKmtMapMemoryToGPU(memory, GIANT, NULL));
	ck_assert_uint_eq(new_mappings(), 6);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, 2, ENOMEM);
	assert_status(hsaKmtUnmapMemoryToGPU(memory), ERROR);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	ck_assert_uint_eq(new_mappings(), 0);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU, 2, ENOMEM);
	assert_status(hsaKmtDeregisterMemory(memory), ERROR);
	assert_ok(hsaKmtDeregisterMemory(memory));
	assert_no_leak(at_start);
}
END_TEST
#endif

Suite *test_suite(void)
{
	Suite *suite = suite_create("host pages");
	TCase *tcase = add_case(suite, "host pages");

	tcase_add_test(tcase, memory_is_bound_to_its_node);
	tcase_add_test(tcase, thread_policy_wins_over_a_preference);
	tcase_add_loop_test(tcase, driver_that_refuses_userptrs_is_asked_once, 0, 2);
	tcase_add_test(tcase, one_node_needs_no_binding);
#ifndef __SANITIZE_THREAD__
	tcase_add_test(tcase, giant_userptr_is_made_of_pieces);
#endif
	return suite;
}
