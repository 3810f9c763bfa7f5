// SPDX-License-Identifier: MIT
/* HSA's packets and signals, and the firmware's dealings with the runtime's amd_queue_t. */
#include "engine/ring.h"

enum packet_type {
	VENDOR,
	INVALID,
	KERNEL_DISPATCH,
	BARRIER_AND,
	AGENT_DISPATCH,
	BARRIER_OR
};
enum vendor_format {
	PM4_INDIRECT = 1,
	BARRIER_VALUE = 2
};

#define DEPENDENCIES	   5
#define PRIVATE_BYTES_WORD 6

union aql_packet {
	uint32_t word[16];
	struct {
		uint8_t type;
		uint8_t fences;
		uint8_t vendor_format;
		uint8_t unused[5];
		union {
			uint64_t dependency[DEPENDENCIES + 1];
			struct {
				uint64_t signal;
				int64_t value;
				int64_t mask;
				uint32_t condition;
			} wait;
		};
		uint64_t completion_signal;
	};
};

_Static_assert(sizeof(union aql_packet) == 64, "an AQL packet is 64 bytes");

/* Offsets into amd_signal_t. */
enum {
	SIGNAL_VALUE = 8,
	SIGNAL_MAILBOX = 16,
	SIGNAL_EVENT_ID = 24,
	SIGNAL_START_TIME = 32,
	SIGNAL_END_TIME = 40,
};

/* Offsets into amd_queue_t, which the firmware finds from the read pointer. */
enum {
	QUEUE_CAPABILITIES = 40,
	QUEUE_READ_INDEX = 128,
	QUEUE_PROPERTIES = 180,
	QUEUE_SCRATCH_LAST_ALLOWED = 184,
	QUEUE_INACTIVE_SIGNAL = 192,
	QUEUE_SCRATCH_LAST_USED = 256,
};

#define FIRMWARE_RECLAIMS_SCRATCH (1U << 0)
#define RUNTIME_RECLAIMS_SCRATCH  (1U << 1)

#define PROPERTY_PROFILING	  (1U << 3)
#define PROPERTY_USE_SCRATCH_ONCE (1U << 4)

/* Values of the inactive signal that are requests, not errors. */
#define NEED_SCRATCH	    1
#define NEED_WAVE32_SCRATCH 1024
#define TAKE_BACK_SCRATCH   512

static uint64_t amd_queue(const struct ring *ring)
{
	return ring->queue->state.args.read_pointer_address - QUEUE_READ_INDEX;
}

/* Signals */

static bool signal_notify(struct ring *ring, uint64_t signal)
{
	uint64_t mailbox, event_id;

	if (!ring_load(ring, signal + SIGNAL_MAILBOX, 8, &mailbox))
		return false;
	if (!mailbox)
		return true;
	if (!ring_load(ring, signal + SIGNAL_EVENT_ID, 4, &event_id) ||
	    !ring_store(ring, mailbox, 8, event_id))
		return false;
	ring_interrupt(ring, event_id);
	return true;
}

static bool signal_complete(struct ring *ring, uint64_t signal, bool profiling)
{
	uint64_t old;

	if (profiling && !(ring_store(ring, signal + SIGNAL_START_TIME, 8, ring->start_time) &&
			   ring_store(ring, signal + SIGNAL_END_TIME, 8, gpu_clock())))
		return false;
	return ring_atomic(ring, ATOMIC_ADD_64, signal + SIGNAL_VALUE, -1, 0, &old) &&
	       signal_notify(ring, signal);
}

/* 0 for a queue that no HSA runtime made. */
static uint64_t inactive_signal(const struct ring *ring)
{
	uint64_t signal;

	if (ring->queue->state.args.queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL ||
	    vm_transfer(ring->queue->vm, amd_queue(ring) + QUEUE_INACTIVE_SIGNAL, &signal,
			sizeof(signal), VM_READ) != VM_OK)
		return 0;
	return signal;
}

static bool tell_runtime(struct ring *ring, uint64_t code)
{
	uint64_t signal = inactive_signal(ring);

	return signal && ring_store(ring, signal + SIGNAL_VALUE, 8, code) &&
	       signal_notify(ring, signal);
}

bool aql_report(struct ring *ring, unsigned int exception)
{
	static const uint32_t codes[] = {
		[EC_QUEUE_PACKET_DISPATCH_DIM_INVALID] = 2,
		[EC_QUEUE_PACKET_DISPATCH_GROUP_SEGMENT_SIZE_INVALID] = 4,
		[EC_QUEUE_PACKET_DISPATCH_CODE_INVALID] = 8,
		[EC_QUEUE_PACKET_UNSUPPORTED] = 32,
		[EC_QUEUE_PACKET_DISPATCH_WORK_GROUP_SIZE_INVALID] = 64,
		[EC_QUEUE_PACKET_VENDOR_UNSUPPORTED] = 256,
		[EC_QUEUE_WAVE_ILLEGAL_INSTRUCTION] = 0x40000000,
		[EC_QUEUE_WAVE_TRAP] = 0x80000000,
		[EC_QUEUE_WAVE_ABORT] = 0x80000000,
	};

	return tell_runtime(ring, codes[exception]);
}

/* Packets */

/* A dependency that has once been met stays so: ring->progress has a bit for each. */
static enum step barrier(struct ring *ring, const union aql_packet *packet)
{
	uint64_t listed = 0, value;

	for (unsigned int i = 0; i < DEPENDENCIES; i++) {
		if (!packet->dependency[i])
			continue;
		listed |= 1U << i;
		if (ring->progress & 1U << i)
			continue;
		if (!ring_load(ring, packet->dependency[i] + SIGNAL_VALUE, 8, &value))
			return STEP_BLOCKED;
		ring->progress |= (uint64_t)!value << i;
	}
	return done_if(ring->progress == listed || (packet->type == BARRIER_OR && ring->progress));
}

static enum step barrier_value(struct ring *ring, const union aql_packet *packet)
{
	enum {
		EQUAL,
		NOT_EQUAL,
		LESS,
		NOT_LESS
	};
	uint64_t loaded;
	int64_t value;

	if (!packet->wait.signal)
		return STEP_DONE;
	if (!ring_load(ring, packet->wait.signal + SIGNAL_VALUE, 8, &loaded))
		return STEP_BLOCKED;
	value = (int64_t)loaded & packet->wait.mask;
	switch (packet->wait.condition) {
	case EQUAL:
		return done_if(value == packet->wait.value);
	case NOT_EQUAL:
		return done_if(value != packet->wait.value);
	case LESS:
		return done_if(value < packet->wait.value);
	case NOT_LESS:
		return done_if(value >= packet->wait.value);
	default:
		return ring_fail(ring, EC_QUEUE_PACKET_VENDOR_UNSUPPORTED,
				 "AQL BARRIER_VALUE has the unknown condition %u",
				 packet->wait.condition);
	}
}

static enum step pm4_indirect(struct ring *ring, const union aql_packet *packet)
{
	enum step step;

	if (!ring->depth && !pm4_enter_indirect(ring, packet->word + 1))
		return STEP_BLOCKED;
	step = pm4_step_indirect(ring);
	return step == STEP_DONE && ring->depth ? STEP_BUSY : step;
}

/* The runtime clears the inactive signal once it has provided scratch. */
static bool scratch_has_come(struct ring *ring)
{
	uint64_t value;

	return ring_load(ring, inactive_signal(ring) + SIGNAL_VALUE, 8, &value) && !value;
}

/*
 * A runtime may take idle scratch back at any time, on firmware that tells it which packet last
 * used some. It then names the last packet that still may. Returns whether this one may.
 */
static bool claim_scratch(struct ring *ring)
{
	const uint64_t queue = amd_queue(ring);
	uint64_t capabilities, last_allowed;

	if (!inactive_signal(ring) ||
	    !ring_load(ring, queue + QUEUE_CAPABILITIES, 4, &capabilities) ||
	    !(capabilities & RUNTIME_RECLAIMS_SCRATCH))
		return true;
	return ring_store(ring, queue + QUEUE_CAPABILITIES, 4,
			  capabilities | FIRMWARE_RECLAIMS_SCRATCH) &&
	       ring_load(ring, queue + QUEUE_SCRATCH_LAST_ALLOWED, 8, &last_allowed) &&
	       ring->main.at <= last_allowed &&
	       ring_store(ring, queue + QUEUE_SCRATCH_LAST_USED, 8, ring->main.at);
}

static enum step kernel_dispatch(struct ring *ring, const union aql_packet *packet,
				 uint64_t address)
{
	struct isa_env env;
	struct isa_report report = { 0 };
	enum isa_status status;

	if (ring->in_kernel)
		return dispatch_run(ring);
	if (ring->scratch == SCRATCH_REQUESTED && !scratch_has_come(ring))
		return STEP_BLOCKED;
	ring->scratch = SCRATCH_SETTLED;
	if (!dispatch_prepare(ring, &env))
		return STEP_BLOCKED;
	if (packet->word[PRIVATE_BYTES_WORD] && !claim_scratch(ring))
		status = ISA_NEEDS_SCRATCH;
	else
		status = isa_start_aql(ring->dispatch, &env, address, amd_queue(ring),
				       ring->main.at, &report);
	if (status != ISA_NEEDS_SCRATCH ||
	    !tell_runtime(ring, report.lanes == 32 ? NEED_WAVE32_SCRATCH : NEED_SCRATCH))
		return dispatch_begin(ring, status, &report);
	ring->scratch = SCRATCH_REQUESTED;
	return STEP_BUSY;
}

static enum step run_packet(struct ring *ring, const union aql_packet *packet, uint64_t address)
{
	switch (packet->type) {
	case KERNEL_DISPATCH:
		return kernel_dispatch(ring, packet, address);
	case BARRIER_AND:
	case BARRIER_OR:
		return barrier(ring, packet);
	case VENDOR:
		if (packet->vendor_format == PM4_INDIRECT)
			return pm4_indirect(ring, packet);
		if (packet->vendor_format == BARRIER_VALUE)
			return barrier_value(ring, packet);
		return ring_fail(ring, EC_QUEUE_PACKET_VENDOR_UNSUPPORTED,
				 "unknown AQL vendor packet: format %u", packet->vendor_format);
	case AGENT_DISPATCH:
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
				 "AQL AGENT_DISPATCH is not for a GPU");
	default:
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED, "unknown AQL packet: type %u",
				 packet->type);
	}
}

/* The slot is handed back only now, because kernels read their own packet. */
static bool retire(struct ring *ring, const union aql_packet *packet, uint64_t address)
{
	uint64_t properties = 0;

	if (inactive_signal(ring) &&
	    !ring_load(ring, amd_queue(ring) + QUEUE_PROPERTIES, 4, &properties))
		return false;
	if (!ring_store(ring, address, 4, (packet->word[0] & ~0xffffU) | INVALID) ||
	    !ring_store(ring, ring->queue->state.args.read_pointer_address, 8, ++ring->main.at))
		return false;
	if (packet->type == KERNEL_DISPATCH && properties & PROPERTY_USE_SCRATCH_ONCE &&
	    tell_runtime(ring, TAKE_BACK_SCRATCH))
		ring->scratch = SCRATCH_RETURNED;
	if (packet->completion_signal &&
	    !signal_complete(ring, packet->completion_signal, properties & PROPERTY_PROFILING))
		return false;
	ring->progress = ring->start_time = 0;
	return true;
}

/* After scratch that was lent for one dispatch, the queue waits until the runtime has it back. */
static bool scratch_is_back(struct ring *ring)
{
	uint64_t properties;

	if (!ring_load(ring, amd_queue(ring) + QUEUE_PROPERTIES, 4, &properties) ||
	    properties & PROPERTY_USE_SCRATCH_ONCE)
		return false;
	ring->scratch = SCRATCH_SETTLED;
	return true;
}

enum step aql_step(struct ring *ring)
{
	const struct kfd_ioctl_create_queue_args *args = &ring->queue->state.args;
	struct stream *stream = &ring->main;
	union aql_packet packet;
	uint64_t address, header;
	enum step step;

	/* Producers may ring out of order, so the doorbell only says to look at the write index. */
	if (stream->at >= stream->end) {
		if (!ring_load(ring, args->write_pointer_address, 8, &stream->end))
			return STEP_BLOCKED;
		/* libc may have unmapped pages, unseen, before these packets were written. */
		tlb_clear(&ring->worker->tlb);
	}
	if (stream->at >= stream->end ||
	    (ring->scratch == SCRATCH_RETURNED && !scratch_is_back(ring)))
		return STEP_BLOCKED;

	/* The header is written last, so it is read first. */
	address = args->ring_base_address + stream->at * sizeof(packet) % args->ring_size;
	if (!ring_load(ring, address, 4, &header) || bits(header, 0, 8) == INVALID ||
	    !ring_read(ring, address, &packet, sizeof(packet)))
		return STEP_BLOCKED;
	if (!ring->start_time)
		ring->start_time = gpu_clock();
	step = run_packet(ring, &packet, address);
	return step == STEP_DONE ? done_if(retire(ring, &packet, address)) : step;
}
