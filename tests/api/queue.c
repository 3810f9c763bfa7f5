// SPDX-License-Identifier: MIT
/* The queue calls, by their effect on the driver. */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "support/work.h"

static struct ring ring;

static void start_with_ring(const char *machine, const char *driver)
{
	start(machine, driver);
	ring = create_ring(gpu_node(0));
}

static HSAKMT_STATUS set_percentage(HSA_QUEUEID id, uint32_t percentage)
{
	return hsaKmtUpdateQueue(id, percentage, HSA_QUEUE_PRIORITY_NORMAL, ring.packets, PAGE,
				 NULL);
}

static const struct {
	HSA_QUEUE_TYPE type;
	uint32_t driver_type;
	bool compute;
} types[] = {
	{ HSA_QUEUE_COMPUTE, KFD_IOC_QUEUE_TYPE_COMPUTE, true },
	{ HSA_QUEUE_COMPUTE_AQL, KFD_IOC_QUEUE_TYPE_COMPUTE_AQL, true },
	{ HSA_QUEUE_SDMA, KFD_IOC_QUEUE_TYPE_SDMA, false },
	{ HSA_QUEUE_SDMA_XGMI, KFD_IOC_QUEUE_TYPE_SDMA_XGMI, false },
	{ HSA_QUEUE_SDMA_BY_ENG_ID, KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID, false },
};

START_TEST(creates_and_destroys_each_type)
{
	HsaQueueResource resource;
	struct sim_objects before;
	struct sim_queue queue;

	start("gfx90a-x2", "1.17");
	ring = create_ring(gpu_node(1));
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));

	before = sim_live_objects();
	resource = create_queue(&ring, types[_i].type);
	queue = only_queue();
	ck_assert_uint_ne(resource.QueueId, 0);
	ck_assert_uint_eq(queue.args.gpu_id, gpu_id(1));
	ck_assert_uint_eq(queue.args.queue_type, types[_i].driver_type);
	ck_assert_uint_eq(queue.args.ring_base_address, (uintptr_t)ring.packets);
	ck_assert_uint_eq(queue.args.ring_size, PAGE);
	ck_assert_uint_eq(queue.args.write_pointer_address, resource.QueueWptrValue);
	ck_assert_uint_eq(queue.args.read_pointer_address, resource.QueueRptrValue);
	ck_assert_int_eq(queue.args.eop_buffer_address != 0, types[_i].compute);
	ck_assert_int_eq(queue.args.ctx_save_restore_address != 0, types[_i].compute);
	ck_assert_uint_eq(queue.args.sdma_engine_id, 1);
	ck_assert(queue.active);

	assert_ok(hsaKmtDestroyQueue(resource.QueueId));
	assert_no_leak(before);
}
END_TEST

START_TEST(only_an_aql_queue_brings_its_own_pointers)
{
	HsaQueueResource resource;
	struct sim_buffer page;

	start_with_ring("gfx90a-x2", "1.17");
	resource = create_queue(&ring, types[_i].type);
	if (types[_i].type == HSA_QUEUE_COMPUTE_AQL) {
		ck_assert_ptr_eq(resource.Queue_write_ptr_aql, &ring.pointers[0]);
		ck_assert_ptr_eq(resource.Queue_read_ptr_aql, &ring.pointers[1]);
		return;
	}

	ck_assert(sim_find_buffer(resource.QueueWptrValue, &page));
	ck_assert_uint_ne(page.address, (uintptr_t)ring.pointers);
	ck_assert_uint_eq(page.size, PAGE);
	ck_assert_uint_eq(page.gpu_id, gpu_id(0));
	ck_assert(page.flags & KFD_IOC_ALLOC_MEM_FLAGS_GTT);
	ck_assert(page.flags & KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED);
	ck_assert_uint_eq(*resource.Queue_write_ptr_aql, 0);
	ck_assert_uint_eq(*resource.Queue_read_ptr_aql, 0);
	ck_assert_int_ge(labs(resource.Queue_read_ptr_aql - resource.Queue_write_ptr_aql), 1);
}
END_TEST

START_TEST(choosing_an_engine_needs_the_longer_call_and_a_newer_driver)
{
	HsaQueueResource resource = { 0 };
	struct sim_objects before;

	start_with_ring("gfx90a", "1.11");
	before = sim_live_objects();
	assert_status(hsaKmtCreateQueue(ring.node, HSA_QUEUE_SDMA_BY_ENG_ID, 100, 0, ring.packets,
					PAGE, NULL, &resource),
		      ERROR);
	assert_status(try_queue(&ring, HSA_QUEUE_SDMA_BY_ENG_ID, NULL, &resource), NOT_SUPPORTED);
	assert_no_leak(before);
}
END_TEST

START_TEST(translates_priorities)
{
	static const uint32_t expected[] = { 0, 3, 5, 7, 9, 11, 15 };
	HsaQueueResource resource = { 0 };

	start_with_ring("gfx90a", "1.17");
	for (int priority = -3; priority <= 3; priority++) {
		assert_ok(hsaKmtCreateQueue(ring.node, HSA_QUEUE_COMPUTE, 50, priority,
					    ring.packets, PAGE, NULL, &resource));
		ck_assert_uint_eq(only_queue().args.queue_priority, expected[3 + priority]);
		ck_assert_uint_eq(only_queue().args.queue_percentage, 50);

		assert_ok(hsaKmtUpdateQueue(resource.QueueId, 100, -priority, ring.packets, PAGE,
					    NULL));
		ck_assert_uint_eq(only_queue().args.queue_priority, expected[3 - priority]);
		assert_ok(hsaKmtDestroyQueue(resource.QueueId));
	}
}
END_TEST

START_TEST(a_refused_queue_leaves_the_resource_alone)
{
	HsaQueueResource resource, pristine;
	struct sim_objects before;

	start_with_ring("gfx90a", "1.17");
	memset(&pristine, 0x5a, sizeof(pristine));
	resource = pristine;
	before = sim_live_objects();

	assert_status(hsaKmtCreateQueue(ring.node, HSA_QUEUE_COMPUTE, 100, 0, ring.packets,
					2 * PAGE, NULL, &resource),
		      ERROR);
	assert_status(hsaKmtCreateQueue(ring.node, HSA_QUEUE_COMPUTE, 100, 0, ring.packets,
					4 * GIB + PAGE, NULL, &resource),
		      INVALID_PARAMETER);
	assert_status(hsaKmtCreateQueue(ring.node, HSA_QUEUE_DMA_AQL, 100, 0, ring.packets, PAGE,
					NULL, &resource),
		      INVALID_PARAMETER);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, 2, ENOMEM);
	assert_status(hsaKmtCreateQueue(ring.node, HSA_QUEUE_COMPUTE, 100, 0, ring.packets, PAGE,
					NULL, &resource),
		      NO_MEMORY);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_QUEUE, 1, ENOMEM);
	assert_status(try_queue(&ring, HSA_QUEUE_COMPUTE, NULL, &(HsaQueueResource){ 0 }),
		      NO_MEMORY);

	ck_assert_mem_eq(&resource, &pristine, sizeof(resource));
	assert_no_leak(before);
}
END_TEST

START_TEST(an_update_stops_a_queue_or_moves_its_ring)
{
	void *other;
	HSA_QUEUEID id;

	start_with_ring("gfx90a", "1.17");
	other = gpu_page(ring.node);
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;

	assert_ok(set_percentage(id, 0));
	ck_assert(!only_queue().active);
	assert_ok(hsaKmtUpdateQueue(id, 100, 0, other, PAGE, NULL));
	ck_assert(only_queue().active);
	ck_assert_uint_eq(only_queue().args.ring_base_address, (uintptr_t)other);
	assert_ok(hsaKmtUpdateQueue(id, 100, 0, NULL, 0, NULL));
	ck_assert(!only_queue().active);
	assert_status(set_percentage(id, 101), ERROR);
}
END_TEST

START_TEST(a_destroyed_id_spares_the_queue_that_took_its_place)
{
	HSA_QUEUEID stale;

	start_with_ring("gfx90a", "1.17");
	stale = create_queue(&ring, HSA_QUEUE_SDMA).QueueId;
	assert_ok(hsaKmtDestroyQueue(stale));
	ck_assert_uint_ne(create_queue(&ring, HSA_QUEUE_SDMA).QueueId, stale);

	assert_status(set_percentage(stale, 0), INVALID_PARAMETER);
	assert_status(hsaKmtDestroyQueue(stale), INVALID_PARAMETER);
	ck_assert(only_queue().active);
}
END_TEST

static void *destroy_queue(void *id)
{
	assert_ok(hsaKmtDestroyQueue(*(HSA_QUEUEID *)id));
	return NULL;
}

START_TEST(a_destroy_that_waits_for_the_debugger_holds_up_nothing)
{
	uint32_t driver_id, size, count;
	struct kfd_ioctl_dbg_trap_args resume = {
		.pid = getpid(),
		.op = KFD_IOC_DBG_TRAP_RESUME_QUEUES,
		.resume_queues = { .queue_array_ptr = (uintptr_t)&driver_id, .num_queues = 1 },
	};
	void *runtime, *snapshot;
	pthread_t destroyer;
	HSA_QUEUEID id;

	start_with_ring("gfx90a", "1.17");
	assert_ok(hsaKmtRuntimeEnable(NULL, false));
	assert_ok(hsaKmtDbgEnable(&runtime, &size));
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_ok(hsaKmtDbgGetQueueData(&snapshot, &count, &size, true));
	free(snapshot);
	free(runtime);

	sim_park(SIM_IOCTL, AMDKFD_IOC_DESTROY_QUEUE);
	ck_assert(!pthread_create(&destroyer, NULL, destroy_queue, &id));
	sim_wait_parked();
	sim_resume();
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));
	assert_ok(hsaKmtReleaseSystemProperties());
	ck_assert_uint_eq(sim_live_objects().queues, 1);

	assert_ok(hsaKmtDebugTrapIoctl(&resume, &id, NULL));
	pthread_join(destroyer, NULL);
	ck_assert_uint_eq(sim_live_objects().queues, 0);
}
END_TEST

START_TEST(a_slow_destroy_spares_the_queue_that_took_its_place)
{
	HSA_QUEUEID old, new;
	pthread_t destroyer;

	start_with_ring("gfx90a", "1.17");
	old = create_queue(&ring, HSA_QUEUE_SDMA).QueueId;
	sim_park_after(SIM_IOCTL, AMDKFD_IOC_DESTROY_QUEUE);
	ck_assert(!pthread_create(&destroyer, NULL, destroy_queue, &old));
	sim_wait_parked();
	assert_status(hsaKmtDestroyQueue(old), INVALID_PARAMETER);
	new = create_queue(&ring, HSA_QUEUE_SDMA).QueueId;
	sim_resume();
	pthread_join(destroyer, NULL);

	ck_assert_uint_eq(only_queue().args.queue_id, 0);
	assert_ok(hsaKmtDestroyQueue(new));
}
END_TEST

static const int hangs[] = { ETIME, EIO };

START_TEST(a_queue_that_hangs_is_gone_all_the_same)
{
	struct sim_objects before;
	HSA_QUEUEID id;

	start_with_ring("gfx90a", "1.17");
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));
	before = sim_live_objects();
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	ck_assert(sim_hang_queue(0, hangs[_i]));
	assert_status(hsaKmtDestroyQueue(id), ERROR);
	assert_no_leak(before);

	create_queue(&ring, HSA_QUEUE_COMPUTE);
	assert_status(hsaKmtDestroyQueue(id), INVALID_PARAMETER);
	ck_assert(only_queue().active);
}
END_TEST

START_TEST(describes_a_stopped_queue)
{
	struct sim_queue queue;
	HsaQueueInfo info;
	HSA_QUEUEID id;
	char *stack_end;

	start_with_ring("gfx90a", "1.17");
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_status(hsaKmtGetQueueInfo(id, &info), ERROR);
	assert_ok(set_percentage(id, 0));
	ck_assert(sim_set_wave_state(0, 64, 12345));
	assert_ok(hsaKmtGetQueueInfo(id, &info));

	queue = only_queue();
	stack_end = (char *)queue.args.ctx_save_restore_address + queue.args.ctl_stack_size;
	ck_assert_uint_eq((uintptr_t)info.SaveAreaHeader, queue.args.ctx_save_restore_address);
	ck_assert_ptr_eq(info.UserContextSaveArea, stack_end);
	ck_assert_ptr_eq(info.ControlStackTop, stack_end - 64);
	ck_assert_uint_eq(info.ControlStackUsedInBytes, 64);
	ck_assert_uint_eq(info.SaveAreaSizeInBytes, 12345);
	ck_assert_uint_eq(info.NumCUAssigned, 32);
	ck_assert_uint_eq(info.CUMaskInfo[0], 0xff);

	id = create_queue(&ring, HSA_QUEUE_SDMA).QueueId;
	assert_status(hsaKmtGetQueueInfo(id, &info), ERROR);
}
END_TEST

START_TEST(a_cu_mask_reaches_the_driver_and_is_remembered)
{
	uint32_t mask[4096] = { 0xf0, 0x3, [31] = 0xc0 }, unpaired = 1;
	HsaQueueInfo info;
	HSA_QUEUEID id;

	start_with_ring("gfx1100", "1.17");
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_ok(set_percentage(id, 0));
	assert_ok(hsaKmtGetQueueInfo(id, &info));
	ck_assert_uint_eq(info.NumCUAssigned, 96);
	ck_assert_uint_eq(info.CUMaskInfo[2], UINT32_MAX);

	assert_ok(hsaKmtSetQueueCUMask(id, 1024, mask));
	assert_status(hsaKmtSetQueueCUMask(id, 32, &unpaired), ERROR);
	assert_status(hsaKmtSetQueueCUMask(id, 48, mask), INVALID_PARAMETER);
	assert_status(hsaKmtSetQueueCUMask(id, 1024 + 32, mask), INVALID_PARAMETER);
	assert_status(hsaKmtSetQueueCUMask(id, 8 * sizeof(mask), mask), INVALID_PARAMETER);

	ck_assert_uint_eq(only_queue().cu_mask_bits, 1024);
	ck_assert_uint_eq(only_queue().cu_mask[31], 0xc0);
	assert_ok(hsaKmtGetQueueInfo(id, &info));
	ck_assert_uint_eq(info.NumCUAssigned, 1024);
	ck_assert_mem_eq(info.CUMaskInfo, mask, 1024 / 8);
	assert_ok(hsaKmtSetQueueCUMask(id, 64, info.CUMaskInfo));
}
END_TEST

START_TEST(one_queue_at_a_time_has_gws)
{
	HSA_QUEUEID first, second;
	uint32_t index = 99;

	start_with_ring("gfx90a", "1.17");
	first = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_ok(hsaKmtAllocQueueGWS(first, 4, &index));
	ck_assert_uint_eq(index, 0);
	ck_assert_uint_eq(only_queue().gws, 4);

	second = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_status(hsaKmtAllocQueueGWS(second, 4, NULL), OUT_OF_RESOURCES);
	assert_status(hsaKmtAllocQueueGWS(second, 0, NULL), INVALID_PARAMETER);
	assert_ok(hsaKmtAllocQueueGWS(first, 0, NULL));
	assert_ok(hsaKmtAllocQueueGWS(second, 4, NULL));
}
END_TEST

START_TEST(an_old_gpu_has_no_gws)
{
	start_with_ring("fiji", "1.17");
	assert_status(hsaKmtAllocQueueGWS(create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId, 1, NULL),
		      NOT_SUPPORTED);
}
END_TEST

START_TEST(sets_the_trap_handler_of_one_gpu)
{
	struct sim_gpu_state first, second;

	start_with_ring("gfx90a-x2", "1.17");
	assert_ok(hsaKmtSetTrapHandler(gpu_node(1), ring.packets, PAGE, ring.pointers, PAGE));
	ck_assert(sim_gpu_state(0, &first) && sim_gpu_state(1, &second));
	ck_assert_uint_eq(first.trap_handler, 0);
	ck_assert_uint_eq(second.trap_handler, (uintptr_t)ring.packets);
	ck_assert_uint_eq(second.trap_memory, (uintptr_t)ring.pointers);
}
END_TEST

START_TEST(an_aql_queue_costs_13_system_calls)
{
	uint64_t calls = 0;

	start_with_ring("gfx90a", "1.17");
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_COMPUTE_AQL).QueueId));
	sim_reset_calls();
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_COMPUTE_AQL).QueueId));
	for (int kind = 0; kind < SIM_CALL_KINDS; kind++)
		calls += sim_calls(kind, SIM_ANY);
	ck_assert_uint_le(calls, 13);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("queue");
	TCase *create = add_case(suite, "create"), *use = add_case(suite, "use");

	add_table_test(create, creates_and_destroys_each_type, types);
	add_table_test(create, only_an_aql_queue_brings_its_own_pointers, types);
	tcase_add_test(create, choosing_an_engine_needs_the_longer_call_and_a_newer_driver);
	tcase_add_test(create, translates_priorities);
	tcase_add_test(create, a_refused_queue_leaves_the_resource_alone);
	tcase_add_test(create, an_aql_queue_costs_13_system_calls);

	tcase_add_test(use, an_update_stops_a_queue_or_moves_its_ring);
	tcase_add_test(use, a_destroyed_id_spares_the_queue_that_took_its_place);
	tcase_add_test(use, a_destroy_that_waits_for_the_debugger_holds_up_nothing);
	tcase_add_test(use, a_slow_destroy_spares_the_queue_that_took_its_place);
	add_table_test(use, a_queue_that_hangs_is_gone_all_the_same, hangs);
	tcase_add_test(use, describes_a_stopped_queue);
	tcase_add_test(use, a_cu_mask_reaches_the_driver_and_is_remembered);
	tcase_add_test(use, one_queue_at_a_time_has_gws);
	tcase_add_test(use, an_old_gpu_has_no_gws);
	tcase_add_test(use, sets_the_trap_handler_of_one_gpu);
	return suite;
}
