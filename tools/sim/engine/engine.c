// SPDX-License-Identifier: MIT
/*
 * A doorbell is a plain store, which nothing can intercept. So one thread polls them all, less and
 * less often while nothing happens, and gives each ring that has work a time slice in turn.
 * While kernels outlast their slices, further threads make the same rounds, and then sleep again.
 */
#include "engine/engine.h"

#include <sched.h>

#include "base/guard.h"
#include "base/heap.h"
#include "base/host.h"
#include "base/lock.h"
#include "engine/ring.h"

#define MAX_WORKERS	  32
#define PACKETS_PER_SLICE 64
#define SHORTEST_NAP_NS	  20000
#define LONGEST_NAP_NS	  3000000
/* A nap is this fraction of the time spent idle, which bounds the delay that it adds. */
#define IDLE_TIME_PER_NAP 8

/* What saving one wave takes: its entry on the control stack, and a minimal set of registers. */
#define STACK_BYTES_PER_WAVE 8
#define STATE_BYTES_PER_WAVE 2048

struct engine {
	struct ring *rings[MAX_QUEUES]; /* by queue id */
	uint32_t ring_limit;		/* one past the last */
	struct mm *mm;
	struct worker *workers[MAX_WORKERS]; /* the first is the one that polls */
	unsigned int worker_count;
	unsigned int worker_limit;
	uint64_t idle_since;
	struct waitqueue idle;
	struct waitqueue spare;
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
	return (!ring->threads || ring->threads < dispatch_threads(ring)) &&
	       (ring->awake || was_rung(ring)) && !ring_has_stopped(ring) &&
	       ring->queue->ops->is_active(ring->queue);
}

static void ring_free(struct ring *ring)
{
	isa_dispatch_destroy(ring->dispatch);
	heap_free(ring);
}

static void start_worker(struct engine *engine);

/* Calls in as many threads as the running kernels have work for. */
static void recruit(struct engine *engine)
{
	unsigned int wanted = 0;

	for (uint32_t id = 0; id < engine->ring_limit && wanted < engine->worker_limit; id++) {
		const struct ring *ring = engine->rings[id];

		if (ring && !ring_has_stopped(ring))
			wanted += dispatch_threads(ring);
	}
	wanted = MIN(wanted, engine->worker_limit);
	if (engine->worker_count - engine->idle.sleepers - engine->spare.sleepers >= wanted)
		return;
	driver_wake(&engine->idle);
	driver_wake(&engine->spare);
	if (engine->worker_count < wanted)
		start_worker(engine);
}

struct slice {
	struct worker *worker;
	enum step result;
	unsigned int steps;
	uint64_t lost_address; /* for the GPU, of a page that the program took away */
	unsigned int lost_access;
};

static void run_packets(void *context)
{
	struct slice *slice = context;
	struct ring *ring = slice->worker->ring;

	while (slice->result == STEP_DONE && slice->steps < PACKETS_PER_SLICE &&
	       !ring_has_stopped(ring)) {
		slice->result = step(ring);
		slice->steps += slice->result != STEP_BLOCKED;
	}
}

static bool is_lost_page(void *context, const void *host_address)
{
	struct slice *slice = context;
	const struct tlb *tlb = &slice->worker->tlb;
	const struct vm_span *span = tlb_find_host(tlb, host_address);

	slice->lost_address = (uintptr_t)host_address;
	if (span)
		slice->lost_address += span->address - (uintptr_t)span->host;
	slice->lost_access = span && (span->access & VM_WRITE) ? VM_WRITE : VM_READ;
	return span || tlb->overflowed;
}

static void fault_on_lost_page(struct slice *slice)
{
	struct ring *ring = slice->worker->ring;

	if (slice->worker->tlb.unlocked)
		dispatch_leave(slice->worker);
	if (ring->queue)
		ring_fault(ring, slice->lost_address, slice->lost_access);
	slice->result = STEP_BLOCKED;
}

/* Returns whether the ring got anywhere. */
static bool run_slice(struct worker *worker, struct ring *ring)
{
	struct slice slice = { worker, STEP_DONE, 0, 0, 0 };

	worker->ring = ring;
	ring->worker = worker;
	ring->awake = true;
	ring->doorbell = queue_doorbell(ring->queue);
	if (!guard_run(&(struct guarded){ run_packets, is_lost_page, &slice }))
		fault_on_lost_page(&slice);
	/* libc unmaps pages unseen, so the probe of a page is not trusted for long. */
	tlb_clear(&worker->tlb);
	worker->ring = NULL;
	ring->awake = slice.result != STEP_BLOCKED || ring->depth || ring->main.at < ring->main.end;
	if (!ring->queue && !ring->threads)
		ring_free(ring);
	else if (slice.result == STEP_BUSY && ring->in_kernel)
		recruit(worker->engine);
	return slice.steps;
}

static bool run_round(struct worker *worker)
{
	struct engine *engine = worker->engine;
	bool progressed = false;

	for (uint32_t id = 0; id < engine->ring_limit; id++) {
		if (!engine->rings[id] || !has_work(engine->rings[id]))
			continue;
		progressed |= run_slice(worker, engine->rings[id]);
		driver_yield();
	}
	return progressed;
}

static uint64_t end_of_nap(const struct engine *engine)
{
	uint64_t now = driver_now(),
		 nap = (now - engine->idle_since) / IDLE_TIME_PER_NAP + SHORTEST_NAP_NS;

	if (!engine->ring_limit)
		return NO_DEADLINE;
	return now + (nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS);
}

static void run(void *argument)
{
	struct worker *worker = argument;
	struct engine *engine = worker->engine;

	driver_lock();
	for (;;) {
		if (run_round(worker)) {
			engine->idle_since = driver_now();
		} else if (worker == engine->workers[0]) {
			driver_wait(&engine->idle, end_of_nap(engine));
		} else {
			driver_wait(&engine->spare, NO_DEADLINE);
		}
	}
}

static void start_worker(struct engine *engine)
{
	struct worker *worker = heap_alloc(sizeof(*worker));

	worker->engine = engine;
	worker->tlb.next = engine->mm->tlbs;
	engine->mm->tlbs = &worker->tlb;
	engine->workers[engine->worker_count++] = worker;

	int err = thread_start(run, worker);

	if (err && worker == engine->workers[0]) {
		driver_report("queues will not run: no thread: error %d", -err);
		engine->worker_count = 0;
	}
}

/* The host's own count, and not the simulated machine's. A seed's order needs a single thread. */
static unsigned int worker_limit(void)
{
	cpu_set_t cpus = { 0 };

	if (settings.seeded)
		return 1;
	if (settings.threads)
		return MIN(settings.threads, MAX_WORKERS);
	if (KERNEL(sched_getaffinity, 0, sizeof(cpus), &cpus) < 0)
		return MAX_WORKERS; /* there are too many for the set */
	return MIN(CPU_COUNT(&cpus), MAX_WORKERS);
}

struct engine *engine_create(struct mm *mm)
{
	struct engine *engine = heap_alloc(sizeof(*engine));

	engine->mm = mm;
	return engine;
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
	if (!engine->worker_count) {
		isa_use_vectors(ISA_AVX512);
		engine->worker_limit = worker_limit();
		engine->idle_since = driver_now();
		start_worker(engine);
	}
}

void engine_preempt(struct engine *engine, const struct hw_queue *queue)
{
	for (unsigned int i = 0; i < engine->worker_count; i++) {
		struct worker *worker = engine->workers[i];

		if (worker->ring && worker->ring->queue == queue)
			tlb_revoke(&worker->tlb);
	}
}

void engine_detach(struct engine *engine, struct hw_queue *queue)
{
	uint32_t id = queue->state.args.queue_id;
	struct ring *ring = engine->rings[id];

	if (!ring)
		return;
	/* An engine in the middle of a packet cannot be preempted: the driver has to reset it. */
	if (ring->starved && !ring_has_stopped(ring)) {
		driver_report("queue %u was destroyed waiting for the rest of a packet", id);
		queue->ops->hang(queue);
	}
	engine_preempt(engine, queue);
	ring->queue = NULL;
	if (!ring->threads)
		ring_free(ring);
	engine->rings[id] = NULL;
	while (engine->ring_limit && !engine->rings[engine->ring_limit - 1])
		engine->ring_limit--;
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
