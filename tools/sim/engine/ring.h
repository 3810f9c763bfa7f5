// SPDX-License-Identifier: MIT
/*
 * A queue as the hardware sees it, and what the three packet formats share. A function here that
 * returns false or NULL has already stopped the ring and told the program why.
 */
#pragma once

#include "base/report.h"
#include "engine/queue.h"

enum step {
	STEP_BLOCKED, /* nothing can be done now, or ever if the ring has stopped */
	STEP_BUSY,    /* a time slice was used, and the packet is not finished */
	STEP_DONE,
};

static inline enum step done_if(bool condition)
{
	return condition ? STEP_DONE : STEP_BLOCKED;
}

/* Dwords to execute: a ring, or an indirect buffer. Positions only grow. */
struct stream {
	uint64_t base;
	uint64_t length; /* positions wrap at this */
	uint64_t at;
	uint64_t end;
	bool is_code; /* fetching from it needs the right to execute */
};

/* The start of a PM4 or SDMA packet; only a payload is ever longer. */
struct packet {
	struct stream *stream;
	uint32_t size;
	uint32_t word[16];
};

#define MAX_INDIRECT_DEPTH 2

/* One of the engines' threads. */
struct worker {
	struct tlb tlb;
	struct isa_runner *runner;
	struct engine *engine;
	struct ring *ring;   /* whose time slice it is in */
	const struct vm *vm; /* of that ring's queue, which may be destroyed meanwhile */
};

struct ring {
	struct hw_queue *queue; /* NULL if it was destroyed while threads ran its kernel */
	struct worker *worker;	/* that holds the lock */
	uint64_t doorbell;	/* as last seen */
	struct stream main;	/* AQL counts packets here, not dwords */
	bool awake;		/* it has not run dry since it was rung */
	bool starved;		/* the doorbell's position is in the middle of a packet */
	uint64_t progress;	/* within the current packet; each kind counts in its own way */

	/* PM4 */
	struct stream indirect[MAX_INDIRECT_DEPTH];
	unsigned int depth;
	uint32_t registers[ISA_COMPUTE_REGS];
	uint64_t atomic_result;

	/* AQL */
	uint64_t start_time;
	enum {
		SCRATCH_SETTLED,
		SCRATCH_REQUESTED,
		SCRATCH_RETURNED
	} scratch;

	/* Shaders */
	enum isa_target target;
	struct isa_gws gws;
	struct isa_dispatch *dispatch;
	bool in_kernel;
	bool kernel_is_done;
	unsigned int threads; /* that run the kernel, without the lock */
};

static inline bool ring_has_stopped(const struct ring *ring)
{
	return ring->queue->state.failure[0];
}

static inline uint32_t bits(uint32_t word, unsigned int first, unsigned int count)
{
	return word >> first & (uint32_t)((1ULL << count) - 1);
}

/* Two dwords, low one first. */
static inline uint64_t qword(const uint32_t *words)
{
	return (uint64_t)words[1] << 32 | words[0];
}

static inline void ring_interrupt(const struct ring *ring, uint32_t event_id)
{
	ring->queue->ops->interrupt(ring->queue, event_id);
}

/* ring.c: failures */

/* A VM fault, which stops all the process's queues on that GPU. */
void ring_fault(struct ring *ring, uint64_t address, unsigned int access);

#define LONGEST_REASON 400

/* Stops the ring with @exception, an EC_QUEUE_* code, and prints the reason. */
__attribute__((format(printf, 3, 4))) enum step ring_fail(struct ring *ring, unsigned int exception,
							  const char *format, ...);

/* ring.c: memory, through the GPU's page table */

bool ring_read(struct ring *ring, uint64_t address, void *data, size_t size);

/* Single accesses of @width 4 or 8. Like the hardware, they ignore misaligned address bits. */
bool ring_load(struct ring *ring, uint64_t address, size_t width, uint64_t *value);
bool ring_store(struct ring *ring, uint64_t address, size_t width, uint64_t value);

/* One of the L2 cache's atomic operations, which PM4 and SDMA number alike. */
#define ATOMIC_ADD_64 47
bool ring_atomic(struct ring *ring, unsigned int operation, uint64_t address, uint64_t source,
		 uint64_t compare, uint64_t *old);

/* Blocks until (the dword at @address & @mask) compares with @reference as @function says. */
enum step ring_poll(struct ring *ring, uint64_t address, unsigned int function, uint32_t reference,
		    uint32_t mask);

bool ring_copy(struct ring *ring, uint64_t to, uint64_t from, uint64_t size);

/* The byte at address A gets byte A % 4 of @pattern. */
bool ring_fill(struct ring *ring, uint64_t to, uint32_t pattern, uint64_t size);

/* For long transfers: the size of the next piece, which starts at ring->progress; and its end. */
uint64_t ring_next_piece(const struct ring *ring, uint64_t total);
enum step ring_piece_done(struct ring *ring, uint64_t piece, uint64_t total);

/* ring.c: packets */

/* Makes ring->main end at the doorbell's position, given in dwords. */
void ring_extend(struct ring *ring, uint64_t write_position);

bool packet_fetch(struct ring *ring, struct stream *stream, struct packet *packet);

/* Whether all of packet->size has been submitted. If not, the ring is starved. */
bool packet_is_whole(struct ring *ring, const struct packet *packet);

/* Reads @count dwords, starting at dword @first of the packet. */
bool packet_read(struct ring *ring, const struct packet *packet, uint32_t first, uint32_t *words,
		 uint32_t count);

/* Stores the dwords from @first on at @address, which advances by @stride for each. */
bool packet_store_payload(struct ring *ring, const struct packet *packet, uint32_t first,
			  uint64_t address, unsigned int stride);

/* The formats. Each step works on one packet. */

enum step pm4_step(struct ring *ring);
enum step sdma_step(struct ring *ring);
enum step aql_step(struct ring *ring);

/* @words is an INDIRECT_BUFFER packet. Then call pm4_step_indirect() while ring->depth. */
bool pm4_enter_indirect(struct ring *ring, const uint32_t words[4]);
enum step pm4_step_indirect(struct ring *ring);

/* Tells an AQL queue's runtime of @exception through its inactive signal. False if it has none. */
bool aql_report(struct ring *ring, unsigned int exception);

/* dispatch.c */

/* Readies ring->dispatch for a kernel. Fails the ring if this GPU's shaders are not modelled. */
bool dispatch_prepare(struct ring *ring, struct isa_env *env);

/* Takes what starting a kernel gave. Runs its first time slice, or fails the ring. */
enum step dispatch_begin(struct ring *ring, enum isa_status status,
			 const struct isa_report *report);

/*
 * Runs a time slice of the kernel, without the lock. Other threads may do the same, and only the
 * last to come back gets STEP_DONE. After any other result, ring->queue may be NULL.
 */
enum step dispatch_run(struct ring *ring);

/* Takes the lock again, for a thread that has stopped running its ring's kernel. */
void dispatch_leave(struct worker *worker);

/* How many threads the ring's kernel has work for. */
unsigned int dispatch_threads(const struct ring *ring);
