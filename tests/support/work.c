// SPDX-License-Identifier: MIT
#include "support/work.h"

HsaEvent *create_event(HSA_EVENTTYPE type, bool manual_reset)
{
	HsaEventDescriptor descriptor = { .EventType = type };
	HsaEvent *event;

	assert_ok(hsaKmtCreateEvent(&descriptor, manual_reset, false, &event));
	return event;
}

void *gpu_page(uint32_t node)
{
	void *page = allocate(node, PAGE, FLAGS(.NonPaged = 1, .HostAccess = 1, .GTTAccess = 1));

	assert_ok(hsaKmtMapMemoryToGPU(page, PAGE, NULL));
	return page;
}

struct ring create_ring(uint32_t node)
{
	struct ring ring = { .node = node, .packets = gpu_page(node) };

	ring.pointers = gpu_page(node);
	return ring;
}

HSAKMT_STATUS try_queue(const struct ring *ring, HSA_QUEUE_TYPE type, HsaEvent *event,
			HsaQueueResource *resource)
{
	*resource = (HsaQueueResource){ .Queue_write_ptr_aql = &ring->pointers[0],
					.Queue_read_ptr_aql = &ring->pointers[1],
					.ErrorReason = resource->ErrorReason };
	return hsaKmtCreateQueueExt(ring->node, type, 100, HSA_QUEUE_PRIORITY_NORMAL, 1,
				    ring->packets, PAGE, event, resource);
}

HsaQueueResource create_queue(const struct ring *ring, HSA_QUEUE_TYPE type)
{
	HsaQueueResource resource = { 0 };

	assert_ok(try_queue(ring, type, NULL, &resource));
	return resource;
}

struct sim_queue only_queue(void)
{
	struct sim_queue queue;

	ck_assert_uint_eq(sim_list_queues(&queue, 1), 1);
	return queue;
}
