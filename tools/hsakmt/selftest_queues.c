// SPDX-License-Identifier: MIT
/* The self-test's checks of queues and events. */
#include <pthread.h>
#include <time.h>

#include "selftest.h"

#define SHORT_WAIT_MS 10
#define MANY_EVENTS   70

static void set_share(struct trial *trial, const struct trial_queue *queue, uint32_t percent)
{
	(void)TRY(trial,
		  hsaKmtUpdateQueue(queue->resource.QueueId, percent, HSA_QUEUE_PRIORITY_NORMAL,
				    queue->ring.memory, queue->ring.size, NULL),
		  percent ? "resume a queue" : "pause a queue");
}

/* @state describes the events, for the message. */
static void expect_wait(struct trial *trial, HsaEvent **events, uint32_t count, bool all, bool ends,
			const char *state)
{
	HSAKMT_STATUS status;

	if (!trial_goes_on(trial))
		return;
	status = hsaKmtWaitOnMultipleEvents(events, count, all,
					    ends ? TRIAL_TIMEOUT_MS : SHORT_WAIT_MS);
	if (status != (ends ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_WAIT_TIMEOUT))
		trial_stop(trial, FAILED, "%s a wait for %s (status %d)",
			   ends ? "did not end" : "did not time out in", state, status);
}

static void expect_set(struct trial *trial, HsaEvent *event, bool set, const char *state)
{
	expect_wait(trial, &event, 1, false, set, state);
}

static void resume(struct trial *trial, const struct trial_queue *queue)
{
	expect_set(trial, trial->done, false, "a paused queue");
	set_share(trial, queue, 100);
}

/* The copies have odd sizes and places, and are enough to wrap around the ring. */
void check_copy_queue(struct trial *trial, struct round round)
{
	const uint64_t page = page_bytes();
	const struct area from = trial_stage(trial, 2 * page), to = trial_stage(trial, 2 * page);

	trial_write(trial, from);
	trial_write(trial, to);
	for (uint64_t i = 0; i < page / COPY_SUBMISSION_SIZE + 3; i++) {
		const uint64_t mix = (round.number * 31 + i) * 2654435761;
		const uint64_t size = 1 + mix % page;

		trial_copy(trial, area_part(to, (mix >> 8) % page, size),
			   area_part(from, (mix >> 16) % page, size));
		trial_read(trial, to, "a copy of an odd size");
	}

	set_share(trial, &trial->copier, 0);
	trial_start_copy(trial, to, from, NULL);
	resume(trial, &trial->copier);
	trial_wait(trial, "a copy on a resumed queue");
	trial_read(trial, to, "a copy on a resumed queue");
}

/* The same for kernels, most of which end in a work-group that is not full. */
void check_compute_queue(struct trial *trial, struct round round)
{
	const uint64_t page = page_bytes(), word = sizeof(uint32_t);
	const struct area from = trial_stage(trial, page), to = trial_stage(trial, page);

	if (trial->gpu->props.EngineId.ui32.Major < 9)
		trial_stop(trial, SKIPPED, "this command drives compute queues only from gfx9 on");
	trial_write(trial, to);
	for (uint64_t i = 0; i < page / AQL_PACKET_SIZE + 3; i++) {
		const uint64_t words = 1 + (round.number + i * 97) % (page / word);

		trial_write(trial, from);
		trial_compute(trial, area_part(to, 0, words * word), from);
		trial_read(trial, to, "a kernel");
	}

	set_share(trial, &trial->computer, 0);
	trial_start_kernel(trial, to, from);
	resume(trial, &trial->computer);
	trial_finish_kernel(trial);
	trial_read(trial, to, "a kernel on a resumed queue");
}

static void set(struct trial *trial, HsaEvent *event)
{
	(void)TRY(trial, hsaKmtSetEvent(event), "set an event");
}

static void check_resets(struct trial *trial)
{
	HsaEvent *automatic = trial_event(trial, HSA_EVENTTYPE_SIGNAL, false, true);
	HsaEvent *manual = trial_event(trial, HSA_EVENTTYPE_SIGNAL, true, false);
	HsaEvent *both[] = { automatic, manual };

	expect_set(trial, automatic, true, "an event that was created set");
	expect_wait(trial, both, 2, false, false, "events that are not set");
	set(trial, manual);
	expect_wait(trial, both, 2, false, true, "either of two events, with one set");
	expect_wait(trial, both, 2, true, false, "both of two events, with one set");
	set(trial, automatic);
	expect_wait(trial, both, 2, true, true, "both of two events, with both set");
	(void)TRY(trial, hsaKmtResetEvent(manual), "reset an event");
	expect_set(trial, manual, false, "an event that was reset");
}

static void *set_later(void *event)
{
	nanosleep(&(struct timespec){ .tv_nsec = SHORT_WAIT_MS * 1000000L }, NULL);
	hsaKmtSetEvent(event);
	return NULL;
}

static void check_waking(struct trial *trial)
{
	HsaEvent *event = trial_event(trial, HSA_EVENTTYPE_SIGNAL, false, false);
	pthread_t thread;

	if (!trial_goes_on(trial) || pthread_create(&thread, NULL, set_later, event)) {
		trial_stop(trial, FAILED, "cannot get a thread");
		return;
	}
	expect_set(trial, event, true, "an event that another thread set");
	pthread_join(thread, NULL);
}

/* The GPU signals one of many, and no other. */
static void check_interrupt(struct trial *trial, uint32_t chosen)
{
	const struct area from = trial_stage(trial, 64), to = trial_stage(trial, 64);
	HsaEvent *events[MANY_EVENTS];

	for (uint32_t i = 0; i < MANY_EVENTS; i++)
		events[i] = trial_event(trial, HSA_EVENTTYPE_SIGNAL, false, false);
	trial_write(trial, from);
	trial_start_copy(trial, to, from, events[chosen]);
	expect_set(trial, events[chosen], true, "an event that the GPU was to signal");
	trial_read(trial, to, "a signal");
	expect_wait(trial, events, MANY_EVENTS, false, false, "events that nothing signalled");
}

void check_events(struct trial *trial, struct round round)
{
	check_resets(trial);
	check_waking(trial);
	check_interrupt(trial, (MANY_EVENTS - 1 + round.number) % MANY_EVENTS);
}
