// SPDX-License-Identifier: MIT
/* The memory that the library gives a queue: pointers, EOP buffer, save area and doorbell. */
#include <pthread.h>
#include <sys/mman.h>

#include "support/edit.h"
#include "support/work.h"

static const struct {
	const char *machine;
	uint32_t eop_size, doorbell_size;
	bool gpu_doorbells;
} gpus[] = {
	{ "kaveri", 0, 4, true },     { "carrizo", 4096, 4, true }, { "tonga", 32768, 4, false },
	{ "fiji", 4096, 4, true },    { "gfx900", 4096, 8, true },  { "gfx90a", 4096, 8, true },
	{ "gfx950", 4096, 8, true },  { "gfx1100", 4096, 8, true }, { "gfx1151", 4096, 8, true },
	{ "gfx1201", 4096, 8, true },
};

static void hide_sizes(void)
{
	set_property(NODE(1, "properties"), "cwsr_size", NULL);
	set_property(NODE(1, "properties"), "ctl_stack_size", NULL);
}

static struct ring open_for_queues(void)
{
	open_and_acquire();
	return create_ring(gpu_node(0));
}

/* AMD's driver accepts only the exact sizes. */
START_TEST(computes_the_drivers_sizes)
{
	struct sim_queue_sizes sizes;
	struct sim_buffer eop;
	struct sim_queue queue;
	struct ring ring;

	edit_machine(gpus[_i].machine, "dkms");
	hide_sizes();
	ring = open_for_queues();
	create_queue(&ring, HSA_QUEUE_COMPUTE);

	queue = only_queue();
	ck_assert(sim_queue_sizes(gpu_id(0), &sizes));
	ck_assert_uint_eq(queue.args.ctx_save_restore_size, sizes.save_area);
	ck_assert_uint_eq(queue.args.ctl_stack_size, sizes.control_stack);
	ck_assert_uint_eq(queue.args.eop_buffer_size, gpus[_i].eop_size);
	if (gpus[_i].eop_size) {
		ck_assert(sim_find_buffer(queue.args.eop_buffer_address, &eop));
		ck_assert(eop.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM);
		ck_assert(eop.flags & KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE);
	}
}
END_TEST

START_TEST(each_queue_rings_its_own_doorbell)
{
	HsaQueueResource resources[3];
	struct sim_queue queues[3];
	struct sim_buffer page;
	struct ring ring;

	use_machine(gpus[_i].machine, "1.17");
	ring = open_for_queues();
	resources[0] = create_queue(&ring, HSA_QUEUE_SDMA);
	resources[1] = create_queue(&ring, HSA_QUEUE_COMPUTE);
	resources[2] = create_queue(&ring, HSA_QUEUE_COMPUTE);

	/* Stopped, so that no engine follows the doorbells into the empty ring. */
	for (uint32_t i = 0; i < 3; i++) {
		assert_ok(hsaKmtUpdateQueue(resources[i].QueueId, 0, 0, ring.packets, PAGE, NULL));
		if (gpus[_i].doorbell_size == 8)
			*resources[i].Queue_DoorBell_aql = 64 * (i + 1);
		else
			*resources[i].Queue_DoorBell = 64 * (i + 1);
	}
	ck_assert_uint_eq(sim_list_queues(queues, 3), 3);
	for (uint32_t i = 0; i < 3; i++)
		ck_assert_uint_eq(queues[i].doorbell, 64 * (i + 1));

	ck_assert_int_eq(sim_find_buffer(resources[0].QueueDoorBell, &page),
			 gpus[_i].gpu_doorbells);
	if (gpus[_i].gpu_doorbells) {
		ck_assert_uint_eq(page.size, 1024 * gpus[_i].doorbell_size);
		ck_assert_uint_eq(page.mapped_count, 1);
	}
}
END_TEST

static const char *const fused_apus[] = { "kaveri", "carrizo", "raven" };

START_TEST(a_fused_apu_gets_queues)
{
	HsaQueueResource resource;
	struct sim_objects before;
	struct ring ring;

	use_machine(fused_apus[_i], "1.11");
	ring = open_for_queues();
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));

	before = sim_live_objects();
	resource = create_queue(&ring, HSA_QUEUE_COMPUTE);
	ck_assert_uint_eq(*resource.Queue_write_ptr_aql, 0);
	ck_assert(!sim_find_buffer(resource.QueueDoorBell, &(struct sim_buffer){ 0 }));
	assert_ok(hsaKmtDestroyQueue(resource.QueueId));
	assert_no_leak(before);
}
END_TEST

START_TEST(gfx942_needs_an_eop_buffer_only_for_pm4)
{
	struct ring ring;

	edit_machine("gfx950", "dkms");
	set_property(NODE(1, "properties"), "gfx_target_version", "90402");
	ring = open_for_queues();

	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));
	for (int aql = 0; aql < 2; aql++) {
		HSA_QUEUE_TYPE type = aql ? HSA_QUEUE_COMPUTE_AQL : HSA_QUEUE_COMPUTE;
		HSA_QUEUEID id = create_queue(&ring, type).QueueId;

		ck_assert_uint_eq(only_queue().args.eop_buffer_size, aql ? 0 : 4096);
		ck_assert_int_eq(only_queue().args.eop_buffer_address == 0, aql);
		assert_ok(hsaKmtDestroyQueue(id));
	}
}
END_TEST

/* In the second round the driver refuses the first size, as those that want the smaller do. */
START_TEST(gfx1151_gets_the_size_that_its_driver_wants)
{
	struct sim_objects before;
	HsaQueueResource resource;
	struct ring ring;

	edit_machine("gfx1151", _i ? "1.11" : "dkms");
	hide_sizes();
	ring = open_for_queues();
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_SDMA).QueueId));

	before = sim_live_objects();
	if (_i)
		sim_fail(SIM_IOCTL, AMDKFD_IOC_CREATE_QUEUE, 1, EINVAL);
	resource = create_queue(&ring, HSA_QUEUE_COMPUTE_AQL);
	ck_assert_uint_eq(only_queue().args.ctx_save_restore_size, _i ? 13942784 : 19185664);
	assert_ok(hsaKmtDestroyQueue(resource.QueueId));
	assert_no_leak(before);
}
END_TEST

START_TEST(an_override_does_not_change_the_sizes)
{
	struct ring ring;

	setenv("HSA_OVERRIDE_GFX_VERSION", "9.0.0", 1);
	edit_machine("gfx90a", "dkms");
	hide_sizes();
	ring = open_for_queues();
	create_queue(&ring, HSA_QUEUE_COMPUTE_AQL);
}
END_TEST

START_TEST(absurd_sizes_in_sysfs_fail_only_compute_queues)
{
	HsaQueueResource resource = { 0 };
	struct ring ring;

	edit_machine("gfx950", "1.17");
	set_property(NODE(1, "properties"), "cwsr_size", "4294963200");
	ring = open_for_queues();
	assert_status(try_queue(&ring, HSA_QUEUE_COMPUTE, NULL, &resource), ERROR);
	create_queue(&ring, HSA_QUEUE_SDMA);
}
END_TEST

static const char *const use_svm[] = { "1", "0" };

START_TEST(every_xcc_has_a_header)
{
	volatile HSAint64 reason;
	HsaQueueResource resource = { .ErrorReason = &reason };
	struct sim_queue_sizes sizes;
	struct ring ring;
	HsaEvent *event;
	uint64_t area;

	setenv("HSA_USE_SVM", use_svm[_i], 1);
	use_machine("gfx950", "dkms");
	ring = open_for_queues();
	create_event(HSA_EVENTTYPE_SIGNAL, false);
	event = create_event(HSA_EVENTTYPE_SIGNAL, false);
	assert_ok(try_queue(&ring, HSA_QUEUE_COMPUTE_AQL, event, &resource));
	ck_assert_ptr_eq((void *)resource.ErrorReason, (void *)&reason);

	ck_assert(sim_queue_sizes(gpu_id(0), &sizes));
	area = only_queue().args.ctx_save_restore_address;
	for (uint64_t xcc = 0; xcc < 8; xcc++) {
		uint64_t address = area + xcc * sizes.save_area;
		HsaUserContextSaveAreaHeader header;

		ck_assert(sim_gpu_read(gpu_id(0), address, &header, sizeof(header)));
		ck_assert_uint_eq(address + header.DebugOffset, area + 8ULL * sizes.save_area);
		ck_assert_uint_eq(header.DebugSize, 8 * sizes.debug_area);
		ck_assert_uint_eq(header.ErrorEventId, 2);
		ck_assert_ptr_eq((void *)header.ErrorReason, (void *)&reason);
	}
}
END_TEST

static void *save_area;

static void expect_no_save_area(void)
{
	ck_assert(!is_cpu_mapped(save_area));
}

START_TEST(the_save_area_is_an_always_mapped_svm_range)
{
	struct sim_svm_range range;
	HsaQueueResource resource;
	struct ring ring;

	use_machine("gfx90a", "1.17");
	ring = open_for_queues();
	resource = create_queue(&ring, HSA_QUEUE_COMPUTE_AQL);
	save_area = (void *)only_queue().args.ctx_save_restore_address;

	ck_assert_uint_eq(sim_list_svm_ranges(&range, 1), 1);
	ck_assert_uint_eq(range.address, (uintptr_t)save_area);
	ck_assert_uint_eq(range.address % (2 * MIB), 0);
	ck_assert_uint_eq(range.flags, KFD_IOCTL_SVM_FLAG_HOST_ACCESS |
					       KFD_IOCTL_SVM_FLAG_GPU_EXEC |
					       KFD_IOCTL_SVM_FLAG_GPU_ALWAYS_MAPPED);
	ck_assert_uint_eq(range.prefetch, gpu_id(0));
	ck_assert_uint_eq(range.preferred, KFD_IOCTL_SVM_LOCATION_SYSMEM);
	run_in_child(expect_no_save_area);

	assert_ok(hsaKmtDestroyQueue(resource.QueueId));
	expect_no_save_area();
}
END_TEST

START_TEST(the_save_area_is_paged_memory_if_svm_is_refused)
{
	struct sim_buffer buffer;
	struct ring ring;

	use_machine("gfx90a", "1.17");
	ring = open_for_queues();
	sim_fail(SIM_IOCTL, AMDKFD_IOC_SVM, SIM_ALWAYS, EPERM);
	create_queue(&ring, HSA_QUEUE_COMPUTE_AQL);
	save_area = (void *)only_queue().args.ctx_save_restore_address;

	ck_assert(sim_find_buffer((uintptr_t)save_area, &buffer));
	ck_assert(buffer.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR);
	run_in_child(expect_no_save_area);
}
END_TEST

START_TEST(doorbells_fall_back_to_the_cpu_alone)
{
	HsaQueueResource resource;
	struct ring ring;

	use_machine("gfx90a", "1.17");
	ring = open_for_queues();
	/* The first is for the queue's pointers. */
	sim_fail(SIM_IOCTL, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, 2, ENOMEM);
	resource = create_queue(&ring, HSA_QUEUE_SDMA);

	ck_assert(!sim_find_buffer(resource.QueueDoorBell, &(struct sim_buffer){ 0 }));
	*resource.Queue_DoorBell_aql = 0;
	ck_assert_uint_eq(only_queue().doorbell, 0);
}
END_TEST

static void *fail_later_mappings(void *unused)
{
	sim_wait_parked();
	sim_fail(SIM_MMAP, SIM_ANY, SIM_ALWAYS, ENOMEM);
	sim_resume();
	return NULL;
}

/* The driver's id for the first queue is 0, and for the second is not. */
START_TEST(a_queue_without_a_doorbell_is_destroyed)
{
	HsaQueueResource resource = { 0 };
	struct sim_objects before;
	struct ring rings[2];
	pthread_t saboteur;

	start("gfx90a-x2", "1.11");
	rings[0] = create_ring(gpu_node(0));
	rings[1] = create_ring(gpu_node(1));
	if (_i)
		create_queue(&rings[0], HSA_QUEUE_SDMA);

	before = sim_live_objects();
	sim_park_after(SIM_IOCTL, AMDKFD_IOC_CREATE_QUEUE);
	ck_assert(!pthread_create(&saboteur, NULL, fail_later_mappings, NULL));
	assert_status(try_queue(&rings[1], HSA_QUEUE_SDMA, NULL, &resource), ERROR);
	pthread_join(saboteur, NULL);
	sim_clear_failures();

	ck_assert_uint_eq(resource.QueueId, 0);
	assert_no_leak(before);
	create_queue(&rings[1], HSA_QUEUE_SDMA);
}
END_TEST

START_TEST(release_keeps_doorbells_only_for_live_queues)
{
	HsaQueueResource live, dead;
	struct ring rings[2];

	start("gfx90a-x2", "1.17");
	rings[0] = create_ring(gpu_node(0));
	rings[1] = create_ring(gpu_node(1));
	live = create_queue(&rings[0], HSA_QUEUE_SDMA);
	dead = create_queue(&rings[1], HSA_QUEUE_SDMA);
	assert_ok(hsaKmtDestroyQueue(dead.QueueId));
	ck_assert(is_cpu_mapped(dead.Queue_DoorBell));

	assert_ok(hsaKmtReleaseSystemProperties());
	ck_assert(!sim_find_buffer(dead.QueueDoorBell, &(struct sim_buffer){ 0 }));
	*live.Queue_DoorBell_aql = 0;
	ck_assert_uint_eq(only_queue().doorbell, 0);
	*create_queue(&rings[1], HSA_QUEUE_SDMA).Queue_DoorBell_aql = 0;
}
END_TEST

static HsaQueueResource parents_queue;

static void reuse_the_doorbell_address(void)
{
	void *page = (void *)(parents_queue.QueueDoorBell & ~(PAGE - 1));
	struct ring ring;

	ck_assert_ptr_eq(mmap(page, PAGE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0),
			 page);
	*(int *)page = 7;
	assert_ok(hsaKmtReleaseSystemProperties());
	ring = open_for_queues();
	create_queue(&ring, HSA_QUEUE_SDMA);
	assert_status(hsaKmtDestroyQueue(parents_queue.QueueId), INVALID_PARAMETER);
	ck_assert_int_eq(*(int *)page, 7);
}

static const char *const doorbell_kinds[] = { "gfx90a", "tonga" };

START_TEST(a_child_may_reuse_the_doorbells_address)
{
	struct ring ring;

	use_machine(doorbell_kinds[_i], "1.17");
	sim_set_bookkeeping_only();
	ring = open_for_queues();
	parents_queue = create_queue(&ring, HSA_QUEUE_SDMA);
	run_in_child(reuse_the_doorbell_address);
	assert_ok(hsaKmtDestroyQueue(parents_queue.QueueId));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("queue_buffers");
	TCase *sizes = add_case(suite, "sizes"), *area = add_case(suite, "save area");
	TCase *doorbells = add_case(suite, "doorbells");

	add_table_test(sizes, computes_the_drivers_sizes, gpus);
	add_table_test(sizes, a_fused_apu_gets_queues, fused_apus);
	tcase_add_test(sizes, gfx942_needs_an_eop_buffer_only_for_pm4);
	tcase_add_loop_test(sizes, gfx1151_gets_the_size_that_its_driver_wants, 0, 2);
	tcase_add_test(sizes, an_override_does_not_change_the_sizes);
	tcase_add_test(sizes, absurd_sizes_in_sysfs_fail_only_compute_queues);

	add_table_test(area, every_xcc_has_a_header, use_svm);
	tcase_add_test(area, the_save_area_is_an_always_mapped_svm_range);
	tcase_add_test(area, the_save_area_is_paged_memory_if_svm_is_refused);

	add_table_test(doorbells, each_queue_rings_its_own_doorbell, gpus);
	tcase_add_test(doorbells, doorbells_fall_back_to_the_cpu_alone);
	tcase_add_loop_test(doorbells, a_queue_without_a_doorbell_is_destroyed, 0, 2);
	tcase_add_test(doorbells, release_keeps_doorbells_only_for_live_queues);
	add_table_test(doorbells, a_child_may_reuse_the_doorbells_address, doorbell_kinds);
	return suite;
}
