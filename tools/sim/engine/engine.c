// SPDX-License-Identifier: MIT
/*
 * A doorbell is a plain store, which nothing can intercept. So one thread polls them all, less and
 * less often while nothing happens, and gives each ring that has work a time slice in turn.
 */
#include "engine/engine.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/lock.h"
#include "engine/ring.h"

#define PACKETS_PER_SLICE 64
#define SHORTEST_NAP_NS	  20000
#define LONGEST_NAP_NS	  2000000
/* A nap is this fraction of the time spent idle, which bounds the delay that it adds. */
#define IDLE_TIME_PER_NAP 8

/* What saving one wave takes: its entry on the control stack, and a minimal set of registers. */
#define STACK_BYTES_PER_WAVE 8
#define STATE_BYTES_PER_WAVE 2048

struct engine {
	struct ring *rings[MAX_QUEUES]; /* by queue id */
	uint32_t ring_limit;		/* one past the last */
	struct waitqueue idle;
	bool started;
};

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
	       ring->queue->ops->is_active(ring->queue);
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

static bool run_round(struct engine *engine)
{
	bool progressed = false;

	for (uint32_t id = 0; id < engine->ring_limit; id++) {
		if (!engine->rings[id] || !has_work(engine->rings[id]))
			continue;
		progressed |= run_slice(engine->rings[id]);
		driver_yield();
	}
	return progressed;
}

static uint64_t end_of_nap(const struct engine *engine, uint64_t idle_since)
{
	uint64_t now = driver_now(), nap = (now - idle_since) / IDLE_TIME_PER_NAP + SHORTEST_NAP_NS;

	if (!engine->ring_limit)
		return NO_DEADLINE;
	return now + (nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS);
}

static void run(void *argument)
{
	struct engine *engine = argument;
	uint64_t idle_since = driver_now();

	driver_lock();
	for (;;) {
		if (run_round(engine))
			idle_since = driver_now();
		else
			driver_wait(&engine->idle, end_of_nap(engine, idle_since));
	}
}

static void start(struct engine *engine)
{
	engine->started = true;

	int err = thread_start(run, engine);

	if (err)
		driver_report("queues will not run: no thread: error %d", -err);
	engine->started = !err;
}

struct engine *engine_create(void)
{
	return heap_alloc(sizeof(struct engine));
}

void engine_attach(struct engine *engine, struct hw_queue *queue)
{
	uint32_t id = queue->state.args.queue_id;
	struct ring *ring;

	if (settings.bookkeeping_only)
		return;
	ring = heap_alloc(sizeof(*ring));
	ring->queue = queue;
	ring->doorbell = queue_doorbell(queue);
	engine->rings[id] = ring;
	if (!engine->ring_limit)
		driver_wake(&engine->idle);
	if (id >= engine->ring_limit)
		engine->ring_limit = id + 1;
	if (!engine->started)
		start(engine);
}

static void drop_ring(struct engine *engine, uint32_t id)
{
	if (engine->rings[id]) {
		isa_dispatch_destroy(engine->rings[id]->dispatch);
		isa_runner_destroy(engine->rings[id]->runner);
	}
	heap_free(engine->rings[id]);
	engine->rings[id] = NULL;
	while (engine->ring_limit && !engine->rings[engine->ring_limit - 1])
		engine->ring_limit--;
}

void engine_detach(struct engine *engine, struct hw_queue *queue)
{
	uint32_t id = queue->state.args.queue_id;
	const struct ring *ring = engine->rings[id];

	/* An engine in the middle of a packet cannot be preempted: the driver has to reset it. */
	if (ring && ring->starved && !ring_has_stopped(ring)) {
		driver_report("queue %u was destroyed waiting for the rest of a packet", id);
		queue->ops->hang(queue);
	}
	drop_ring(engine, id);
}

void engine_wave_state(const struct engine *engine, const struct hw_queue *queue,
		       uint32_t *control_stack, uint32_t *save_area)
{
	const struct ring *ring = engine->rings[queue->state.args.queue_id];
	unsigned int waves = ring && ring->dispatch ? isa_waves(ring->dispatch) : 0;

	if (waves) {
		*control_stack = (waves + 1) * STACK_BYTES_PER_WAVE;
		*save_area = waves * STATE_BYTES_PER_WAVE;
	}
}

void engine_nudge(struct engine *engine)
{
	for (uint32_t id = 0; id < engine->ring_limit; id++) {
		if (engine->rings[id] && was_rung(engine->rings[id])) {
			driver_wake(&engine->idle);
			return;
		}
	}
}
