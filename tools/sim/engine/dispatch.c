// SPDX-License-Identifier: MIT
/* Connects the shader interpreter to a queue, its GPU's page table and the driver. */
#include "base/host.h"
#include "engine/ring.h"

#define INSTRUCTIONS_PER_SLICE 20000
#define PC_SAMPLING_TRAP_ID    4
#define DOORBELL_ID_BITS       10
#define CAPABILITY_SRAM_ECC    (1U << 26)

/* Probing the program's pages takes the lock and a system call, so several are probed at once. */
#define PROBED_BYTES (64U << 10)

_Static_assert(ISA_READ == (int)VM_READ && ISA_WRITE == (int)VM_WRITE &&
		       ISA_EXECUTE == (int)VM_EXECUTE,
	       "accesses are passed on as they are");

/* A kernel is started with the lock, and runs without. */
static bool translate(void *context, uint64_t address, unsigned int access, struct isa_span *found)
{
	struct worker *worker = context;
	struct tlb *tlb = &worker->tlb;
	const struct vm_span *span = tlb_find(tlb, worker->vm, address, access);
	bool takes_lock = !span && tlb->unlocked;
	/* Pages after one that is known are likely to be part of a long run. */
	bool follows = !span && tlb_find(tlb, worker->vm, address - ISA_PAGE_SIZE, access);

	if (takes_lock)
		tlb_lock(tlb);
	if (!span && !tlb->revoked)
		span = vm_reach(worker->vm, tlb, address, follows ? PROBED_BYTES : 1, access);
	if (span)
		*found = (struct isa_span){ span->address, span->size, span->host, span->access };
	if (takes_lock)
		tlb_unlock(tlb);
	return span;
}

static void interrupt(void *context, uint32_t payload, bool privileged)
{
	uint32_t exceptions = privileged ? bits(payload, DOORBELL_ID_BITS, 14) : 0;
	struct worker *worker = context;
	const struct ring *ring = worker->ring;

	tlb_lock(&worker->tlb);
	if (ring->queue && (!exceptions || !ring->queue->ops->exception(ring->queue, exceptions)))
		ring_interrupt(ring, bits(payload, 0, 24));
	tlb_unlock(&worker->tlb);
}

static uint64_t read_clock(void *context)
{
	return gpu_clock();
}

/* Each thread has a copy, since the driver may change the queue while the kernel runs. */
static void describe(struct ring *ring, struct isa_env *env)
{
	const struct hw_queue *queue = ring->queue;
	const struct gpu *gpu = queue->gpu;
	uint64_t units = gpu->cu_count < 64 ? (1ULL << MAX(gpu->cu_count, 1)) - 1 : UINT64_MAX;

	ring->worker->vm = queue->vm;
	ring->worker->tlb.revoked = false;
	*env = (struct isa_env){
		.target = ring->target,
		.context = ring->worker,
		.preempted = &ring->worker->tlb.revoked,
		.translate = translate,
		.interrupt = interrupt,
		.clock = read_clock,
		.lds_aperture = gpu->apertures.lds_base,
		.scratch_aperture = gpu->apertures.scratch_base,
		.doorbell_id = queue->state.doorbell_id,
		.shader_engines = MAX(gpu->shader_engines, 1),
		.xccs = gpu->xcc_count,
		.cu_mask = queue->state.cu_mask_bits ? units & qword(queue->state.cu_mask) : units,
		.gws = queue->state.gws ? &ring->gws : NULL,
		.trap_handler = queue->gpu_state->trap_handler,
		.trap_memory = queue->gpu_state->trap_memory,
		.sram_ecc = gpu->props.capability & CAPABILITY_SRAM_ECC,
		.debug = queue->ops->wave_settings(queue),
		.seeded = settings.seeded,
		.seed = settings.seed,
	};
}

static enum step out_of_memory(struct ring *ring)
{
	return ring_fail(ring, EC_QUEUE_WAVE_ABORT, "the host has no memory left for waves");
}

bool dispatch_prepare(struct ring *ring, struct isa_env *env)
{
	uint32_t gfx = ring->queue->gpu->gfx_version;

	if (!isa_target_find(gfx, &ring->target)) {
		ring_fail(
			ring, EC_QUEUE_PACKET_DISPATCH_CODE_INVALID,
			"gfx%u%x%x shaders are not modelled; use gfx900, gfx90a, gfx942, gfx1100 or gfx1151",
			gfx / 10000, gfx / 100 % 100, gfx % 100);
		return false;
	}
	if (!ring->dispatch)
		ring->dispatch = isa_dispatch_create();
	if (!ring->dispatch)
		out_of_memory(ring);
	describe(ring, env);
	return ring->dispatch;
}

static unsigned int invalid_dispatch_exception(enum isa_invalid invalid)
{
	switch (invalid) {
	case ISA_INVALID_DIMENSIONS:
		return EC_QUEUE_PACKET_DISPATCH_DIM_INVALID;
	case ISA_INVALID_GROUP_MEMORY:
		return EC_QUEUE_PACKET_DISPATCH_GROUP_SEGMENT_SIZE_INVALID;
	case ISA_INVALID_GROUP_SIZE:
		return EC_QUEUE_PACKET_DISPATCH_WORK_GROUP_SIZE_INVALID;
	default:
		return EC_QUEUE_PACKET_DISPATCH_CODE_INVALID;
	}
}

static enum step fail_in_kernel(struct ring *ring, const struct isa_report *report)
{
	char name[LONGEST_REASON];
	struct isa_env env;

	describe(ring, &env);
	if (!isa_kernel_name(&env, report->descriptor, name, sizeof(name)))
		return ring_fail(ring, EC_QUEUE_WAVE_ILLEGAL_INSTRUCTION, "%s", report->message);
	return ring_fail(ring, EC_QUEUE_WAVE_ILLEGAL_INSTRUCTION, "%s, in the kernel %s",
			 report->message, name);
}

static enum step fail(struct ring *ring, enum isa_status status, const struct isa_report *report)
{
	switch (status) {
	case ISA_NEEDS_SCRATCH:
		return ring_fail(ring, EC_QUEUE_WAVE_ABORT,
				 "a kernel needs scratch, and the queue has no signal to ask with");
	case ISA_MEMORY_FAULT:
		ring_fault(ring, report->address, report->access);
		return STEP_BLOCKED;
	case ISA_ILLEGAL:
		return fail_in_kernel(ring, report);
	case ISA_TRAPPED:
		return ring_fail(ring, EC_QUEUE_WAVE_TRAP, "%s", report->message);
	case ISA_INVALID:
		return ring_fail(ring, invalid_dispatch_exception(report->invalid), "%s",
				 report->message);
	default:
		return ring_fail(ring, EC_QUEUE_WAVE_ABORT, "%s", report->message);
	}
}

enum step dispatch_begin(struct ring *ring, enum isa_status status, const struct isa_report *report)
{
	if (status != ISA_RUNNING)
		return fail(ring, status, report);
	ring->in_kernel = true;
	return dispatch_run(ring);
}

void dispatch_leave(struct worker *worker)
{
	tlb_lock(&worker->tlb);
	worker->ring->threads--;
	worker->ring->worker = worker;
}

static enum isa_status run_unlocked(struct ring *ring, struct isa_report *report)
{
	struct worker *worker = ring->worker;
	enum isa_status status;
	struct isa_env env;

	describe(ring, &env);
	if (ring->queue->ops->sample_is_due(ring->queue))
		isa_host_trap(ring->dispatch, PC_SAMPLING_TRAP_ID);
	ring->threads++;
	tlb_unlock(&worker->tlb);
	status = isa_run(ring->dispatch, worker->runner, &env, INSTRUCTIONS_PER_SLICE, report);
	dispatch_leave(worker);
	return status;
}

enum step dispatch_run(struct ring *ring)
{
	struct isa_report report;
	enum isa_status status;

	if (!ring->worker->runner)
		ring->worker->runner = isa_runner_create();
	if (!ring->worker->runner)
		return out_of_memory(ring);
	status = run_unlocked(ring, &report);
	if (!ring->queue || ring_has_stopped(ring))
		return STEP_BLOCKED;
	if (status > ISA_WAITING)
		return fail(ring, status, &report);

	ring->kernel_is_done |= status == ISA_DONE;
	if (!ring->kernel_is_done || ring->threads || !ring->queue->ops->is_active(ring->queue))
		return status == ISA_RUNNING ? STEP_BUSY : STEP_BLOCKED;
	isa_finish(ring->dispatch);
	ring->in_kernel = ring->kernel_is_done = false;
	return STEP_DONE;
}

unsigned int dispatch_threads(const struct ring *ring)
{
	if (!ring->in_kernel)
		return 0;
	return ring->queue->state.gws ? 1 : isa_useful_threads(ring->dispatch);
}
