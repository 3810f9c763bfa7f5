// SPDX-License-Identifier: MIT
/* Which GPUs a buffer is mapped on, whatever fails. */
#include "support/memory.h"
#include "support/random.h"

#define MAP   AMDKFD_IOC_MAP_MEMORY_TO_GPU
#define UNMAP AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU

START_TEST(default_gpus_are_those_in_reach)
{
	uint64_t alternate = 1;
	void *vram, *host;

	start(_i ? "gfx90a-x2" : "gfx90a-pcie-x2", "1.17");
	vram = allocate(gpu_node(1), PAGE, VRAM);
	host = allocate(0, PAGE, PINNED);
	assert_ok(hsaKmtMapMemoryToGPU(vram, PAGE, &alternate));
	assert_ok(hsaKmtMapMemoryToGPU(host, PAGE, NULL));
	ck_assert_uint_eq(alternate, 0);
	ck_assert_uint_eq(mapped_gpus(vram), _i ? 3 : 2);
	ck_assert_uint_eq(mapped_gpus(host), 3);

	/* With a list, only an address that differs is written. */
	alternate = 1;
	assert_ok(hsaKmtMapMemoryToGPUNodes(host, PAGE, &alternate, (HsaMemMapFlags){ .Value = 0 },
					    1, &(uint32_t){ gpu_node(0) }));
	ck_assert_uint_eq(alternate, 1);
}
END_TEST

START_TEST(node_list_replaces_the_set)
{
	const struct sim_record *record;
	size_t count;
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	assert_ok(map_to_gpus(memory, PAGE, 1));

	sim_trace_start();
	assert_ok(map_to_gpus(memory, PAGE, 3));
	assert_ok(map_to_gpus(memory, PAGE, 3));
	assert_ok(map_to_gpus(memory, PAGE, 2));
	record = sim_trace_stop(&count);
	ck_assert_uint_eq(count, 2);
	ck_assert_uint_eq(record[0].request, MAP);
	ck_assert_uint_eq(record[0].gpu_ids[0], gpu_id(1));
	ck_assert_uint_eq(record[1].request, UNMAP);
	ck_assert_uint_eq(record[1].gpu_ids[0], gpu_id(0));
	ck_assert_uint_eq(mapped_gpus(memory), 2);

	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	ck_assert_uint_eq(mapped_gpus(memory), 0);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtUnmapMemoryToGPU(NULL));

	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	assert_ok(hsaKmtUnmapGraphicHandle(1, (uintptr_t)memory, PAGE));
	ck_assert_uint_eq(mapped_gpus(memory), 0);
}
END_TEST

START_TEST(bad_node_lists_change_nothing)
{
	uint32_t repeated[] = { 2, 2, 2 }, with_cpu[] = { 1, 0 }, unknown[] = { 1, 3 };
	HsaMemMapFlags none = { .Value = 0 };
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	assert_ok(hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, 3, repeated));
	assert_status(hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, 2, with_cpu),
		      INVALID_NODE_UNIT);
	assert_status(hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, 2, unknown),
		      INVALID_NODE_UNIT);
	assert_status(hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, 0, unknown),
		      INVALID_PARAMETER);
	assert_status(hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, 1, NULL),
		      INVALID_PARAMETER);
	assert_status(
		hsaKmtMapMemoryToGPUNodes(memory, PAGE, NULL, none, (1ULL << 32) + 1, unknown),
		INVALID_PARAMETER);
	ck_assert_uint_eq(mapped_gpus(memory), 2);
}
END_TEST

START_TEST(node_arrays_outlive_changes)
{
	const uint32_t *nodes;
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	assert_ok(map_to_gpus(memory, PAGE, 1));
	nodes = pointer_info(memory).MappedNodes;
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	ck_assert_ptr_null(pointer_info(memory).MappedNodes);
	assert_ok(map_to_gpus(memory, PAGE, 3));
	ck_assert_ptr_eq(pointer_info(memory).MappedNodes, nodes);
}
END_TEST

START_TEST(any_set_of_gpus_is_kept_true)
{
	uint64_t seed = 1;
	void *memory = NULL;

	start("mi300x-x8", "1.17");
	for (int i = 0; i < 200; i++) {
		unsigned int gpus = 1 + random_below(&seed, 255);

		if (i % 4 == 0)
			memory = allocate(0, PAGE, PINNED);
		if (i % 3 == 2)
			sim_fail_after_devices(UNMAP, random_below(&seed, 3), ENOMEM);
		if (map_to_gpus(memory, PAGE, gpus))
			ck_assert_uint_eq(mapped_gpus(memory) & gpus, gpus);
		else
			ck_assert_uint_eq(mapped_gpus(memory), gpus);
		sim_clear_failures();
	}
}
END_TEST

START_TEST(event_page_stays_on_every_gpu)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_SIGNAL };
	HsaEvent *event;
	void *page;

	start("gfx90a-x2", "1.17");
	assert_ok(hsaKmtCreateEvent(&descriptor, false, false, &event));
	page = pointer_info((void *)event->EventData.HWData2).CPUAddress;

	assert_status(hsaKmtUnmapMemoryToGPU(page), ERROR);
	assert_ok(map_to_gpus(page, PAGE, 1));
	assert_status(hsaKmtDeregisterMemory(page), MEMORY_NOT_REGISTERED);
	ck_assert_uint_eq(mapped_gpus(page), 3);
}
END_TEST

/* With 2, every GPU is done and the final synchronisation fails. */
START_TEST(partly_failed_map_is_undone)
{
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	sim_fail_after_devices(MAP, _i, ENOMEM);
	assert_status(hsaKmtMapMemoryToGPU(memory, PAGE, NULL), ERROR);
	ck_assert_uint_eq(mapped_gpus(memory), 0);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
}
END_TEST

START_TEST(failed_replacement_keeps_the_old_set)
{
	void *memory;

	start("gfx90a-pcie-x2", "1.17");
	memory = allocate(gpu_node(0), PAGE, VRAM);
	assert_ok(map_to_gpus(memory, PAGE, 1));
	assert_status(map_to_gpus(memory, PAGE, 2), ERROR);
	ck_assert_uint_eq(mapped_gpus(memory), 1);
}
END_TEST

START_TEST(partly_failed_unmap_is_recorded)
{
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	sim_fail_after_devices(UNMAP, _i, ENOMEM);
	assert_status(hsaKmtUnmapMemoryToGPU(memory), ERROR);
	ck_assert_uint_eq(mapped_gpus(memory), 3U << _i & 3);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
}
END_TEST

START_TEST(failed_undo_is_made_up_for)
{
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	sim_fail_after_devices(MAP, 1, ENOMEM);
	sim_fail(SIM_IOCTL, UNMAP, 1, ENOMEM);
	assert_status(hsaKmtMapMemoryToGPU(memory, PAGE, NULL), ERROR);
	ck_assert_uint_eq(sim_failures_fired(), 2);

	if (_i) {
		assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
		ck_assert_uint_eq(mapped_gpus(memory), 3);
	}
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
}
END_TEST

START_TEST(interrupted_map_resumes)
{
	const struct kfd_ioctl_map_memory_to_gpu_args *retry;
	size_t count;
	void *memory;

	start("gfx90a-x2", "1.17");
	memory = allocate(0, PAGE, PINNED);
	sim_fail_after_devices(MAP, 1, _i ? EAGAIN : EINTR);
	sim_trace_start();
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	sim_trace_stop(&count);
	retry = (const void *)sim_trace_find(SIM_IOCTL, MAP, 2)->in;
	ck_assert_uint_eq(retry->n_success, 1);
	ck_assert_uint_eq(mapped_gpus(memory), 3);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("mapping");
	TCase *tcase = add_case(suite, "mapping");

	tcase_add_loop_test(tcase, default_gpus_are_those_in_reach, 0, 2);
	tcase_add_test(tcase, node_list_replaces_the_set);
	tcase_add_test(tcase, bad_node_lists_change_nothing);
	tcase_add_test(tcase, node_arrays_outlive_changes);
	tcase_add_test(tcase, any_set_of_gpus_is_kept_true);
	tcase_add_test(tcase, event_page_stays_on_every_gpu);
	tcase_add_loop_test(tcase, partly_failed_map_is_undone, 0, 3);
	tcase_add_test(tcase, failed_replacement_keeps_the_old_set);
	tcase_add_loop_test(tcase, partly_failed_unmap_is_recorded, 0, 3);
	tcase_add_loop_test(tcase, failed_undo_is_made_up_for, 0, 2);
	tcase_add_loop_test(tcase, interrupted_map_resumes, 0, 2);
	return suite;
}
