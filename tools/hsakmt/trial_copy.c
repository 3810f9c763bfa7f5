// SPDX-License-Identifier: MIT
/*
 * Drives a GPU's copy engine. SDMA packets, unlike shaders, are nearly the same from gfx7 to gfx12,
 * and the differences are all here.
 */
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

#include "trial.h"

#define SDMA_COPY	    1
#define SDMA_FENCE	    5
#define SDMA_TRAP	    6
#define SDMA_CACHES	    (17 | 1 << 8)
#define SDMA_FENCE_UNCACHED (3 << 16) /* from gfx10 */

#define CACHES_WRITE_BACK (1U << 31 | 1U << 22)
#define CACHES_INVALIDATE (1U << 30 | 7U << 23)

#define LOW(address)  ((uint32_t)(address))
#define HIGH(address) ((uint32_t)((address) >> 32))

#define EMIT(next, ...) \
	mempcpy(next, (uint32_t[]){ __VA_ARGS__ }, sizeof((uint32_t[]){ __VA_ARGS__ }))

/* Pointers and doorbells count bytes: around the ring before gfx9, and in 64 bits from then on. */
static void ring_doorbell(const struct trial *trial)
{
	const struct trial_queue *queue = &trial->copier;
	const uint32_t offset = queue->submitted % queue->ring.size;

	atomic_thread_fence(memory_order_seq_cst);
	if (trial->gpu->props.EngineId.ui32.Major < 9) {
		*(volatile uint32_t *)queue->resource.Queue_write_ptr = offset;
		atomic_thread_fence(memory_order_seq_cst);
		*(volatile uint32_t *)queue->resource.Queue_DoorBell = offset;
	} else {
		*(volatile uint64_t *)queue->resource.Queue_write_ptr_aql = queue->submitted;
		atomic_thread_fence(memory_order_seq_cst);
		*(volatile uint64_t *)queue->resource.Queue_DoorBell_aql = queue->submitted;
	}
}

/* Early gfx9 engines need submissions of a whole COPY_SUBMISSION_SIZE. Zeros are no-ops. */
static void write_packets(const struct trial *trial, struct area to, struct area from,
			  const HsaEvent *event)
{
	const HSA_ENGINE_ID engine = trial->gpu->props.EngineId;
	const uint32_t gfx = engine.ui32.Major;
	const bool uses_caches = gfx == 10 || gfx == 11 || (gfx == 12 && !engine.ui32.Minor);
	const uint64_t slot = event->EventData.HWData2;
	const struct trial_queue *queue = &trial->copier;
	char *next = (char *)queue->ring.memory + queue->submitted % queue->ring.size;

	memset(next, 0, COPY_SUBMISSION_SIZE);
	if (uses_caches)
		next = EMIT(next, SDMA_CACHES, 0, CACHES_WRITE_BACK | CACHES_INVALIDATE, 0, 0);
	next = EMIT(next, SDMA_COPY, gfx < 9 ? to.size : to.size - 1, 0, LOW(from.address),
		    HIGH(from.address), LOW(to.address), HIGH(to.address));
	if (uses_caches)
		next = EMIT(next, SDMA_CACHES, 0, CACHES_WRITE_BACK, 0, 0);
	/* The driver signals an event when an interrupt finds the event's slot written. */
	EMIT(next, SDMA_FENCE | (gfx < 10 ? 0 : SDMA_FENCE_UNCACHED), LOW(slot), HIGH(slot),
	     event->EventId, SDMA_TRAP, event->EventId);
}

void trial_start_copy(struct trial *trial, struct area to, struct area from, HsaEvent *event)
{
	struct trial_queue *queue = &trial->copier;

	if (!queue->ring.size) {
		queue->ring = trial_allocate(trial, trial->gpu->id, page_bytes(), CODE_MEMORY);
		trial_open_queue(trial, queue, HSA_QUEUE_SDMA);
	}
	if (!trial_goes_on(trial))
		return;
	memcpy(to.expected, from.expected, to.size);
	write_packets(trial, to, from, event ? event : trial->done);
	queue->submitted += COPY_SUBMISSION_SIZE;
	ring_doorbell(trial);
}

/* Waiting for each copy orders them on any engine, and keeps the ring from overflowing. */
void trial_copy(struct trial *trial, struct area to, struct area from)
{
	for (uint64_t at = 0; at < to.size; at += LONGEST_COPY) {
		const uint64_t size = MIN(to.size - at, LONGEST_COPY);

		trial_start_copy(trial, area_part(to, at, size), area_part(from, at, size), NULL);
		trial_wait(trial, "a copy");
	}
}

void trial_store(struct trial *trial, struct area area)
{
	const struct area stage = trial_stage(trial, area.size);

	trial_write(trial, stage);
	trial_copy(trial, area, stage);
}

void trial_verify(struct trial *trial, struct area area, const char *after)
{
	const struct area stage = trial_stage(trial, area.size);

	trial_write(trial, stage);
	trial_copy(trial, stage, area);
	trial_read(trial, stage, after);
}
