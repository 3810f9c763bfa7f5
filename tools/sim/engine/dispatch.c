// SPDX-License-Identifier: MIT
/* Connects the shader interpreter to a queue, its GPU's page table and the driver. */
#include "engine/ring.h"

#define INSTRUCTIONS_PER_SLICE 20000
#define PC_SAMPLING_TRAP_ID    4
#define DOORBELL_ID_BITS       10

_Static_assert(ISA_READ == (int)VM_READ && ISA_WRITE == (int)VM_WRITE &&
		       ISA_EXECUTE == (int)VM_EXECUTE,
	       "accesses are passed on as they are");

static bool translate(void *context, uint64_t address, unsigned int access, struct isa_span *found)
{
	const struct ring *ring = context;
	struct vm_span span;

	if (vm_translate(ring->queue->vm, address, access, &span) != VM_OK)
		return false;
	*found = (struct isa_span){ span.address, span.size, span.host, span.access };
	return true;
}

static void interrupt(void *context, uint32_t payload, bool privileged)
{
	const struct ring *ring = context;
	uint32_t exceptions = privileged ? bits(payload, DOORBELL_ID_BITS, 14) : 0;

	if (!exceptions || !ring->queue->ops->exception(ring->queue, exceptions))
		ring_interrupt(ring, bits(payload, 0, 24));
}

static uint64_t read_clock(void *context)
{
	return gpu_clock();
}

static bool describe_gpu(struct ring *ring)
{
	static const atomic_bool never;
	const struct gpu *gpu = ring->queue->gpu;
	struct kfd_process_device_apertures apertures = gpu->apertures;
	uint32_t gfx = gpu->gfx_version;

	if (!isa_target_find(gfx, &ring->env.target)) {
		ring_fail(ring, EC_QUEUE_PACKET_DISPATCH_CODE_INVALID,
			  "gfx%u%x%x shaders are not modelled; use a gfx90a or gfx900 machine",
			  gfx / 10000, gfx / 100 % 100, gfx % 100);
		return false;
	}
	ring->dispatch = isa_dispatch_create();
	ring->runner = isa_runner_create();
	if (!ring->dispatch || !ring->runner) {
		ring_fail(ring, EC_QUEUE_WAVE_ABORT, "the host has no memory left for waves");
		return false;
	}
	isa_use_vectors(ISA_AVX512);
	ring->env.context = ring;
	ring->env.preempted = &never;
	ring->env.translate = translate;
	ring->env.interrupt = interrupt;
	ring->env.clock = read_clock;
	ring->env.lds_aperture = apertures.lds_base;
	ring->env.scratch_aperture = apertures.scratch_base;
	ring->env.doorbell_id = ring->queue->state.doorbell_id;
	ring->env.shader_engines = MAX(gpu->shader_engines, 1);
	ring->cu_count = MAX(gpu->cu_count, 1);
	return true;
}

const struct isa_env *dispatch_env(struct ring *ring)
{
	const struct hw_queue *queue = ring->queue;
	struct isa_env *env = &ring->env;

	if (!env->context && !describe_gpu(ring))
		return NULL;
	env->cu_mask = ring->cu_count < 64 ? (1ULL << ring->cu_count) - 1 : UINT64_MAX;
	if (queue->state.cu_mask_bits)
		env->cu_mask &= qword(queue->state.cu_mask);
	env->gws = queue->state.gws ? &ring->gws : NULL;
	env->trap_handler = queue->gpu_state->trap_handler;
	env->trap_memory = queue->gpu_state->trap_memory;
	env->debug = queue->ops->wave_settings(queue);
	return env;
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

enum step dispatch_outcome(struct ring *ring, enum isa_status status,
			   const struct isa_report *report)
{
	switch (status) {
	case ISA_DONE:
		return STEP_DONE;
	case ISA_RUNNING:
		ring->in_kernel = true;
		return STEP_BUSY;
	case ISA_WAITING:
		return STEP_BLOCKED;
	case ISA_NEEDS_SCRATCH:
		return ring_fail(ring, EC_QUEUE_WAVE_ABORT,
				 "a kernel needs scratch, and the queue has no signal to ask with");
	case ISA_MEMORY_FAULT:
		ring_fault(ring, report->address, report->access);
		return STEP_BLOCKED;
	case ISA_ILLEGAL:
		return ring_fail(ring, EC_QUEUE_WAVE_ILLEGAL_INSTRUCTION, "%s", report->message);
	case ISA_TRAPPED:
		return ring_fail(ring, EC_QUEUE_WAVE_TRAP, "%s", report->message);
	case ISA_INVALID:
		return ring_fail(ring, invalid_dispatch_exception(report->invalid), "%s",
				 report->message);
	default:
		return ring_fail(ring, EC_QUEUE_WAVE_ABORT, "%s", report->message);
	}
}

enum step dispatch_run(struct ring *ring)
{
	const struct isa_env *env = dispatch_env(ring);
	struct isa_report report;
	enum isa_status status;

	if (ring->queue->ops->sample_is_due(ring->queue))
		isa_host_trap(ring->dispatch, PC_SAMPLING_TRAP_ID);
	status = isa_run(ring->dispatch, ring->runner, env, INSTRUCTIONS_PER_SLICE, &report);
	if (status == ISA_DONE) {
		isa_finish(ring->dispatch);
		ring->in_kernel = false;
	}
	return dispatch_outcome(ring, status, &report);
}
