// SPDX-License-Identifier: MIT
#include "bench/queue.h"

#define MANY_QUEUES 100

HSA_QUEUEID bench_queue;

static HSA_QUEUEID queues[MANY_QUEUES];
static unsigned long queue_count;
static uint64_t *pointers;
static void *ring;

static void *gpu_page(void)
{
	HsaMemFlags pinned = {
		.ui32 = { .NonPaged = 1, .HostAccess = 1, .GTTAccess = 1, .ExecuteAccess = 1 }
	};
	void *page;

	MUST(KMT(AllocMemory)(bench_gpu, PAGE, pinned, &page));
	MUST(KMT(MapMemoryToGPU)(page, PAGE, NULL));
	return page;
}

static HsaQueueResource blank_resource(void)
{
	return (HsaQueueResource){ .Queue_write_ptr_aql = &pointers[0],
				   .Queue_read_ptr_aql = &pointers[1] };
}

static HSA_QUEUEID new_queue(HSA_QUEUE_TYPE type, uint32_t percentage)
{
	HsaQueueResource queue = blank_resource();

	MUST(KMT(CreateQueue)(bench_gpu, type, percentage, 0, ring, PAGE, NULL, &queue));
	return queue.QueueId;
}

void make_queues(unsigned long count)
{
	if (!ring) {
		ring = gpu_page();
		pointers = gpu_page();
	}
	while (queue_count < count)
		queues[queue_count++] = bench_queue = new_queue(HSA_QUEUE_COMPUTE_AQL, 0);
}

void destroy_queues(void)
{
	while (queue_count)
		MUST(KMT(DestroyQueue)(queues[--queue_count]));
}

#define WITH_QUEUES(count) .prepare = make_queues, .finish = destroy_queues, .parameter = (count)

static void cycle_aql_queue(void)
{
	MUST(KMT(DestroyQueue)(new_queue(HSA_QUEUE_COMPUTE_AQL, 100)));
}

static void update_queue(void)
{
	MUST(KMT(UpdateQueue)(bench_queue, 0, 0, ring, PAGE, NULL));
}

BENCH_ROWS({ "Create and destroy an AQL queue", .step = cycle_aql_queue, WITH_QUEUES(0),
	     .parallel = true },
	   { "Create and destroy an AQL queue; 100 live", .step = cycle_aql_queue,
	     WITH_QUEUES(MANY_QUEUES) },
	   { "Update a queue", .step = update_queue, WITH_QUEUES(1), .parallel = true },
	   { "Update a queue; 100 live", .step = update_queue, WITH_QUEUES(MANY_QUEUES) })

STEP("Create and destroy a PM4 queue", WITH_QUEUES(0))
{
	MUST(KMT(DestroyQueue)(new_queue(HSA_QUEUE_COMPUTE, 100)));
}

STEP("Create and destroy an SDMA queue", WITH_QUEUES(0), .parallel = true)
{
	MUST(KMT(DestroyQueue)(new_queue(HSA_QUEUE_SDMA, 100)));
}

STEP("Create and destroy an SDMA queue on a chosen engine", WITH_QUEUES(0))
{
	HsaQueueResource queue = blank_resource();

	MUST(KMT(CreateQueueExt)(bench_gpu, HSA_QUEUE_SDMA_BY_ENG_ID, 100, 0, 0, ring, PAGE, NULL,
				 &queue));
	MUST(KMT(DestroyQueue)(queue.QueueId));
}

STEP("Create and destroy an AQL queue, by the newest call", WITH_QUEUES(0))
{
	HsaQueueResource queue = blank_resource();

	MUST(KMT(CreateQueueV2)(bench_gpu, HSA_QUEUE_COMPUTE_AQL, 100, 0, 0, ring, PAGE, 0, NULL,
				&queue));
	MUST(KMT(DestroyQueue)(queue.QueueId));
}

STEP("Get the driver's id of a queue", WITH_QUEUES(1), .parallel = true)
{
	HSAuint32 id;

	MUST(KMT(GetKernelQueueId)(bench_queue, &id));
}

/* The queue is stopped, so the packet that it hears of need not exist. */
STEP("Ring a doorbell", WITH_QUEUES(1))
{
	pointers[0] = 1;
	MUST(KMT(QueueRingDoorbell)(bench_queue, 0));
	pointers[0] = 0;
}

STEP("Set a queue's CU mask", WITH_QUEUES(1), .parallel = true)
{
	MUST(KMT(SetQueueCUMask)(bench_queue, 32, &(HSAuint32){ 0xff }));
}

STEP("Get a queue's information", WITH_QUEUES(1), .parallel = true)
{
	HsaQueueInfo info;

	MUST(KMT(GetQueueInfo)(bench_queue, &info));
}

STEP("Allocate and free a queue's GWS", WITH_QUEUES(1), .machine = "gfx90a")
{
	HSAuint32 first;

	MUST(KMT(AllocQueueGWS)(bench_queue, 1, &first));
	MUST(KMT(AllocQueueGWS)(bench_queue, 0, &first));
}

STEP("Set the trap handler", WITH_QUEUES(0), .parallel = true)
{
	MUST(KMT(SetTrapHandler)(bench_gpu, ring, PAGE, NULL, 0));
}
