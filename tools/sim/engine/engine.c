// SPDX-License-Identifier: MIT
/*
 * A doorbell is a plain store, which nothing can intercept. So one thread polls them all, less and
 * less often while nothing happens, and gives each ring that has work a time slice in turn.
 */
#include "engine/engine.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "driver/event.h"
#include "engine/ring.h"

#define PACKETS_PER_SLICE 64
#define SHORTEST_NAP_NS	  20000
#define LONGEST_NAP_NS	  2000000
/* A nap is this fraction of the time spent idle, which bounds the delay that it adds. */
#define IDLE_TIME_PER_NAP 8

/* What saving one wave takes: its entry on the control stack, and a minimal set of registers. */
#define STACK_BYTES_PER_WAVE 8
#define STATE_BYTES_PER_WAVE 2048

static struct engine {
	struct ring *rings[MAX_QUEUES]; /* by queue id */
	uint32_t ring_limit;		/* one past the last */
	struct waitqueue idle;
	bool started;
} engine;

static bool was_rung(const struct ring *ring)
{
	return queue_doorbell(ring->queue) != ring->doorbell;
}

static enum step step(struct ring *ring)
{
	switch (ring->queue->state.args.queue_type) {
	case KFD_IOC_QUEUE_TYPE_COMPUTE:
		return pm4_step(ring);
	case KFD_IOC_QUEUE_TYPE_COMPUTE_AQL:
		return aql_step(ring);
	default:
		return sdma_step(ring);
	}
}

static bool has_work(const struct ring *ring)
{
	return (ring->awake || was_rung(ring)) && !ring_has_stopped(ring) &&
	       queue_is_active(ring->queue);
}

/* Returns whether the ring got anywhere. */
static bool run_slice(struct ring *ring)
{
	enum step result = STEP_DONE;
	unsigned int steps = 0;

	ring->doorbell = queue_doorbell(ring->queue);
	memset(ring->recent, 0, sizeof(ring->recent));
	while (result == STEP_DONE && steps < PACKETS_PER_SLICE && !ring_has_stopped(ring)) {
		result = step(ring);
		steps += result != STEP_BLOCKED;
	}
	ring->awake = result != STEP_BLOCKED || ring->depth || ring->main.at < ring->main.end;
	return steps;
}

static bool run_round(void)
{
	bool progressed = false;

	for (uint32_t id = 0; id < engine.ring_limit; id++) {
		if (!engine.rings[id] || !has_work(engine.rings[id]))
			continue;
		progressed |= run_slice(engine.rings[id]);
		driver_yield();
	}
	return progressed;
}

static uint64_t end_of_nap(uint64_t idle_since)
{
	uint64_t now = driver_now(), nap = (now - idle_since) / IDLE_TIME_PER_NAP + SHORTEST_NAP_NS;

	if (!engine.ring_limit)
		return NO_DEADLINE;
	return now + (nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS);
}

static void *run(void *unused)
{
	uint64_t idle_since = driver_now();

	driver_lock();
	for (;;) {
		if (run_round())
			idle_since = driver_now();
		else
			driver_wait(&engine.idle, end_of_nap(idle_since));
	}
	return NULL;
}

/* The program's signals are not for the hardware. */
static void start(void)
{
	sigset_t all, previous;
	pthread_t thread;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	error = pthread_create(&thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	if (error) {
		driver_report("queues will not run: no thread: %s", strerror(error));
		return;
	}
	pthread_setname_np(thread, "hsakmt-sim");
	pthread_detach(thread);
	engine.started = true;
}

void engine_attach(struct queue *queue)
{
	uint32_t id = queue->state.args.queue_id;
	struct ring *ring;

	if (settings.bookkeeping_only)
		return;
	ring = driver_alloc(sizeof(*ring));
	ring->queue = queue;
	ring->doorbell = queue_doorbell(queue);
	engine.rings[id] = ring;
	if (!engine.ring_limit)
		driver_wake(&engine.idle);
	if (id >= engine.ring_limit)
		engine.ring_limit = id + 1;
	if (!engine.started)
		start();
}

static void drop_ring(uint32_t id)
{
	if (engine.rings[id]) {
		isa_dispatch_destroy(engine.rings[id]->dispatch);
		isa_runner_destroy(engine.rings[id]->runner);
	}
	free(engine.rings[id]);
	engine.rings[id] = NULL;
	while (engine.ring_limit && !engine.rings[engine.ring_limit - 1])
		engine.ring_limit--;
}

void engine_detach(struct queue *queue)
{
	uint32_t id = queue->state.args.queue_id;
	const struct ring *ring = engine.rings[id];

	/* An engine in the middle of a packet cannot be preempted: the driver has to reset it. */
	if (ring && ring->starved && !ring_has_stopped(ring)) {
		driver_report("queue %u was destroyed waiting for the rest of a packet", id);
		event_signal_reset(queue->gpu->id, KFD_HW_EXCEPTION_GPU_HANG);
	}
	drop_ring(id);
}

void engine_wave_state(const struct queue *queue, uint32_t *control_stack, uint32_t *save_area)
{
	const struct ring *ring = engine.rings[queue->state.args.queue_id];
	unsigned int waves = ring && ring->dispatch ? isa_waves(ring->dispatch) : 0;

	if (waves) {
		*control_stack = (waves + 1) * STACK_BYTES_PER_WAVE;
		*save_area = waves * STATE_BYTES_PER_WAVE;
	}
}

/* A program that calls the driver, above all to wait, has often just rung a doorbell. */
static void on_ioctl(void)
{
	for (uint32_t id = 0; id < engine.ring_limit; id++) {
		if (engine.rings[id] && was_rung(engine.rings[id])) {
			driver_wake(&engine.idle);
			return;
		}
	}
}

static void forget_parent(void)
{
	while (engine.ring_limit)
		drop_ring(engine.ring_limit - 1);
	engine = (struct engine){ 0 };
}

DRIVER_GROUP(engine, .forget_parent = forget_parent, .on_ioctl = on_ioctl);
