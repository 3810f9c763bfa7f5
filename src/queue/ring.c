// SPDX-License-Identifier: MIT
#include "queue/ring.h"

#include "util/util.h"

#define AQL_PACKET_SIZE 64

static uint64_t load(const void *pointer)
{
	return __atomic_load_n((const uint64_t *)pointer, __ATOMIC_ACQUIRE);
}

/* C's fences order only ordinary memory, and a ring or a doorbell may be a device's. */
static void order_device_writes(void)
{
#if defined(__x86_64__)
	__asm__ volatile("mfence" ::: "memory");
#elif defined(__aarch64__)
	__asm__ volatile("dsb sy" ::: "memory");
#else
	__sync_synchronize();
#endif
}

/*
 * An AQL doorbell takes the index of the last packet. Producers claim slots before they fill them,
 * and the GPU waits at one that is not filled yet. But they also claim slots that a full ring does
 * not have yet, which the GPU must not hear of.
 */
static uint64_t last_claimed_packet(const struct queue_view *queue)
{
	const uint64_t limit = load(queue->read_pointer) + queue->ring_size / AQL_PACKET_SIZE;
	const uint64_t claimed = load(queue->write_pointer);

	return MIN(claimed, limit) - 1;
}

static uint64_t doorbell_value(const struct queue_view *queue)
{
	return queue->type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL ? last_claimed_packet(queue)
							     : load(queue->write_pointer);
}

int queue_ring_doorbell(const struct queue_view *queue)
{
	const bool is_aql = queue->type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
	const bool is_wide = queue->doorbell_size == sizeof(uint64_t);
	uint64_t value, rung;

	if (is_aql && !is_wide)
		return -EOPNOTSUPP;
	value = doorbell_value(queue);
	if (is_aql && value == UINT64_MAX) /* no packet was ever claimed */
		return 0;

	/* A value that went stale on its way may have replaced a later one, so ring again then. */
	order_device_writes();
	do {
		rung = value;
		if (is_wide)
			__atomic_store_n((uint64_t *)queue->doorbell, rung, __ATOMIC_RELAXED);
		else
			__atomic_store_n((uint32_t *)queue->doorbell, rung, __ATOMIC_RELAXED);
		order_device_writes();
		value = doorbell_value(queue);
	} while (value != rung);
	return 0;
}
