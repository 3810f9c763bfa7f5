// SPDX-License-Identifier: MIT
/* Queues whose doorbell the library rings. */
#include <pthread.h>
#include <sched.h>

#include "support/work.h"

#define SLOTS	     (PAGE / sizeof(struct packet))
#define PRODUCERS    4
#define PACKETS_EACH 2000

#define HEADER_INVALID 1
#define HEADER_BARRIER 3

struct packet {
	uint32_t header;
	uint32_t rest[15];
};

static struct ring ring;
static HsaQueueResource queue;

static void start_queue(const char *machine, HSA_QUEUE_TYPE type)
{
	struct packet *packets;

	start(machine, "1.17");
	ring = create_ring(gpu_node(0));
	packets = ring.packets;
	for (size_t i = 0; type == HSA_QUEUE_COMPUTE_AQL && i < SLOTS; i++)
		packets[i].header = HEADER_INVALID;
	queue = create_queue(&ring, type);
}

static uint64_t ring_at(uint64_t write_pointer)
{
	*queue.Queue_write_ptr_aql = write_pointer;
	/* ROCr 7.0 passes no value, so any may come. */
	assert_ok(hsaKmtQueueRingDoorbell(queue.QueueId, 0xdeadbeef));
	return only_queue().doorbell;
}

START_TEST(an_aql_doorbell_gets_the_last_packet_that_the_ring_can_hold)
{
	start_queue("gfx90a", HSA_QUEUE_COMPUTE_AQL);
	ck_assert_uint_eq(ring_at(1), 0);
	ck_assert_uint_eq(ring_at(SLOTS), SLOTS - 1);
	ck_assert_uint_eq(ring_at(SLOTS + 9), SLOTS - 1);
}
END_TEST

START_TEST(an_empty_aql_queue_is_not_rung)
{
	start_queue("gfx90a", HSA_QUEUE_COMPUTE_AQL);
	assert_ok(hsaKmtUpdateQueue(queue.QueueId, 0, 0, ring.packets, PAGE, NULL));
	*queue.Queue_DoorBell_aql = 7;
	ck_assert_uint_eq(ring_at(0), 7);
}
END_TEST

START_TEST(other_doorbells_get_the_write_pointer)
{
	start_queue("gfx90a", HSA_QUEUE_SDMA);
	ck_assert_uint_eq(ring_at(256), 256);
}
END_TEST

START_TEST(a_narrow_doorbell_leaves_its_neighbour_alone)
{
	uint32_t neighbour;

	start_queue("fiji", HSA_QUEUE_SDMA);
	neighbour = queue.Queue_DoorBell[1];
	ring_at(256);
	ck_assert_uint_eq(queue.Queue_DoorBell[0], 256);
	ck_assert_uint_eq(queue.Queue_DoorBell[1], neighbour);

	queue = create_queue(&ring, HSA_QUEUE_COMPUTE_AQL);
	assert_status(hsaKmtQueueRingDoorbell(queue.QueueId, 0), NOT_SUPPORTED);
}
END_TEST

static uint64_t packets_done(void)
{
	return __atomic_load_n(queue.Queue_read_ptr_aql, __ATOMIC_ACQUIRE);
}

static void *produce(void *unused)
{
	struct packet *packets = ring.packets;

	for (int i = 0; i < PACKETS_EACH; i++) {
		uint64_t index = __atomic_fetch_add(queue.Queue_write_ptr_aql, 1, __ATOMIC_ACQ_REL);

		while (index >= packets_done() + SLOTS)
			sched_yield();
		__atomic_store_n(&packets[index % SLOTS].header, HEADER_BARRIER, __ATOMIC_RELEASE);
		if (hsaKmtQueueRingDoorbell(queue.QueueId, index))
			return &queue;
	}
	return NULL;
}

START_TEST(no_packet_of_several_producers_is_left_unrung)
{
	pthread_t threads[PRODUCERS];
	void *failed;

	start_queue("gfx90a", HSA_QUEUE_COMPUTE_AQL);
	for (int i = 0; i < PRODUCERS; i++)
		ck_assert(!pthread_create(&threads[i], NULL, produce, NULL));
	for (int i = 0; i < PRODUCERS; i++)
		ck_assert(!pthread_join(threads[i], &failed) && !failed);

	ck_assert_uint_eq(only_queue().doorbell, PRODUCERS * PACKETS_EACH - 1);
	while (packets_done() != PRODUCERS * PACKETS_EACH && !only_queue().failure[0])
		sched_yield();
	ck_assert_str_eq(only_queue().failure, "");
}
END_TEST

static void *update_queue(void *unused)
{
	hsaKmtUpdateQueue(queue.QueueId, 100, 0, ring.packets, PAGE, NULL);
	return NULL;
}

START_TEST(ringing_waits_for_no_other_call)
{
	pthread_t thread;

	start_queue("gfx90a", HSA_QUEUE_SDMA);
	sim_park(SIM_IOCTL, AMDKFD_IOC_UPDATE_QUEUE);
	ck_assert(!pthread_create(&thread, NULL, update_queue, NULL));
	sim_wait_parked();
	ck_assert_uint_eq(ring_at(64), 64);
	sim_resume();
	pthread_join(thread, NULL);
}
END_TEST

START_TEST(a_queue_has_the_drivers_id_until_it_is_destroyed)
{
	HsaQueueResource second;
	struct sim_queue found;
	uint32_t id;

	start_queue("gfx90a", HSA_QUEUE_SDMA);
	second = create_queue(&ring, HSA_QUEUE_COMPUTE);
	assert_ok(hsaKmtGetKernelQueueId(second.QueueId, &id));
	ck_assert(sim_find_queue(id, &found));
	ck_assert_uint_eq(found.args.queue_type, KFD_IOC_QUEUE_TYPE_COMPUTE);

	assert_ok(hsaKmtDestroyQueue(second.QueueId));
	create_queue(&ring, HSA_QUEUE_COMPUTE);
	assert_status(hsaKmtGetKernelQueueId(second.QueueId, &id), INVALID_PARAMETER);
	assert_status(hsaKmtQueueRingDoorbell(second.QueueId, 0), INVALID_PARAMETER);
}
END_TEST

static HSAKMT_STATUS create_with_metadata(uint64_t size)
{
	const uint32_t node = gpu_node(0);
	void *rings =
		allocate(node, 5 * PAGE, FLAGS(.NonPaged = 1, .HostAccess = 1, .GTTAccess = 1));
	uint64_t *pointers = gpu_page(node);

	assert_ok(hsaKmtMapMemoryToGPU(rings, 5 * PAGE, NULL));
	queue = (HsaQueueResource){ .Queue_write_ptr_aql = pointers,
				    .Queue_read_ptr_aql = pointers + 1 };
	return hsaKmtCreateQueueV2(node, HSA_QUEUE_COMPUTE_AQL, 0, 0, 0, rings, PAGE, size, NULL,
				   &queue);
}

START_TEST(a_metadata_ring_reaches_a_driver_that_knows_it)
{
	start("gfx1250", "1.23");
	assert_status(create_with_metadata(PAGE / 2), INVALID_PARAMETER);
	assert_status(create_with_metadata(4 * GIB), INVALID_PARAMETER);
	assert_ok(create_with_metadata(4 * PAGE));
	ck_assert_uint_eq(only_queue().args.metadata_ring_size, 4 * PAGE);
}
END_TEST

START_TEST(an_older_driver_has_no_metadata_ring)
{
	start("gfx90a", "1.17");
	assert_status(create_with_metadata(4 * PAGE), NOT_SUPPORTED);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("doorbell");
	TCase *tcase = add_case(suite, "doorbell");

	tcase_add_test(tcase, an_aql_doorbell_gets_the_last_packet_that_the_ring_can_hold);
	tcase_add_test(tcase, an_empty_aql_queue_is_not_rung);
	tcase_add_test(tcase, other_doorbells_get_the_write_pointer);
	tcase_add_test(tcase, a_narrow_doorbell_leaves_its_neighbour_alone);
	tcase_add_test(tcase, no_packet_of_several_producers_is_left_unrung);
	tcase_add_test(tcase, ringing_waits_for_no_other_call);
	tcase_add_test(tcase, a_queue_has_the_drivers_id_until_it_is_destroyed);
	tcase_add_test(tcase, a_metadata_ring_reaches_a_driver_that_knows_it);
	tcase_add_test(tcase, an_older_driver_has_no_metadata_ring);
	return suite;
}
