// SPDX-License-Identifier: MIT
#include "engine/ring.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define BYTES_PER_SLICE (1U << 20)

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* Failures */

void ring_fault(struct ring *ring, uint64_t address, unsigned int access)
{
	struct hw_queue *queue = ring->queue;
	struct vm_span span;
	enum vm_fault kind = vm_translate(queue->vm, address, 1, access, &span);
	struct kfd_hsa_memory_exception_data fault = {
		.failure.NotPresent = kind != VM_READ_ONLY && kind != VM_NO_EXECUTE,
		.failure.ReadOnly = kind == VM_READ_ONLY,
		.failure.NoExecute = kind == VM_NO_EXECUTE,
		.va = address & ~(uint64_t)(ISA_PAGE_SIZE - 1),
		.gpu_id = queue->gpu->id,
	};

	if (ring_has_stopped(ring))
		return;
	snprintf(queue->state.failure, sizeof(queue->state.failure), "memory fault %s 0x%" PRIx64,
		 access & VM_WRITE     ? "writing"
		 : access & VM_EXECUTE ? "executing"
				       : "reading",
		 address);
	driver_report("queue %u on node %u: %s", queue->state.args.queue_id, queue->gpu->node,
		      queue->state.failure);
	queue->ops->fault(queue, &fault);
}

enum step ring_fail(struct ring *ring, unsigned int exception, const char *format, ...)
{
	struct hw_queue *queue = ring->queue;
	uint32_t id = queue->state.args.queue_id;
	char reason[LONGEST_REASON];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	driver_report("queue %u on node %u: %s", id, queue->gpu->node, reason);
	snprintf(queue->state.failure, sizeof(queue->state.failure), "%.*s",
		 (int)sizeof(queue->state.failure) - 1, reason);

	if (queue_type_is_compute(queue->state.args.queue_type) &&
	    queue->ops->exception(queue, KFD_EC_MASK(exception)))
		return STEP_BLOCKED;
	/* With no one else to tell, it ends as a hung engine does, so that no wait lasts forever.
	 */
	if (!aql_report(ring, exception))
		queue->ops->hang(queue);
	return STEP_BLOCKED;
}

/* Memory */

/* The bytes at @address. Cuts @size down to those that are contiguous. */
static void *reach(struct ring *ring, uint64_t address, unsigned int access, uint64_t *size)
{
	const struct vm_span *span =
		vm_reach(ring->queue->vm, &ring->worker->tlb, address, *size, access);

	if (!span) {
		ring_fault(ring, address, access);
		return NULL;
	}
	*size = smaller(*size, span->address + span->size - address);
	return span->host + (address - span->address);
}

static void *reach_word(struct ring *ring, uint64_t address, unsigned int access, uint64_t width)
{
	return reach(ring, address & ~(width - 1), access, &width);
}

static bool read_as(struct ring *ring, uint64_t address, void *data, size_t size,
		    unsigned int access)
{
	for (uint64_t done = 0, piece; done < size; done += piece) {
		const void *source;

		piece = size - done;
		source = reach(ring, address + done, access, &piece);
		if (!source)
			return false;
		memcpy((char *)data + done, source, piece);
	}
	return true;
}

bool ring_read(struct ring *ring, uint64_t address, void *data, size_t size)
{
	return read_as(ring, address, data, size, VM_READ);
}

bool ring_load(struct ring *ring, uint64_t address, size_t width, uint64_t *value)
{
	void *word = reach_word(ring, address, VM_READ, width);

	if (word)
		*value = width == 8 ? *(_Atomic uint64_t *)word : *(_Atomic uint32_t *)word;
	return word;
}

bool ring_store(struct ring *ring, uint64_t address, size_t width, uint64_t value)
{
	void *word = reach_word(ring, address, VM_WRITE, width);

	if (word && width == 8)
		*(_Atomic uint64_t *)word = value;
	else if (word)
		*(_Atomic uint32_t *)word = value;
	return word;
}

/* Bit 5 of an operation selects 64 bits; bit 6 only says that the old value is not wanted. */
enum {
	ATOMIC_SWAP = 7,
	ATOMIC_COMPARE_SWAP = 8,
	ATOMIC_ADD = 15,
	ATOMIC_SUBTRACT = 16
};

static bool replace(void *word, size_t width, uint64_t *old, uint64_t value)
{
	uint32_t narrow = *old;
	bool replaced;

	if (width == 8)
		return atomic_compare_exchange_strong((_Atomic uint64_t *)word, old, value);
	replaced = atomic_compare_exchange_strong((_Atomic uint32_t *)word, &narrow, value);
	*old = narrow;
	return replaced;
}

bool ring_atomic(struct ring *ring, unsigned int operation, uint64_t address, uint64_t source,
		 uint64_t compare, uint64_t *old)
{
	size_t width = bits(operation, 5, 1) ? 8 : 4;
	void *word = reach_word(ring, address, VM_READ | VM_WRITE, width);
	unsigned int kind = bits(operation, 0, 5);

	if (!word)
		return false;
	if (kind != ATOMIC_SWAP && kind != ATOMIC_COMPARE_SWAP && kind != ATOMIC_ADD &&
	    kind != ATOMIC_SUBTRACT) {
		ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED, "atomic operation %u is not modelled",
			  operation);
		return false;
	}
	if (kind == ATOMIC_SUBTRACT)
		source = -source;
	*old = compare;
	while (!replace(word, width, old, kind >= ATOMIC_ADD ? *old + source : source) &&
	       kind != ATOMIC_COMPARE_SWAP)
		;
	return true;
}

enum step ring_poll(struct ring *ring, uint64_t address, unsigned int function, uint32_t reference,
		    uint32_t mask)
{
	enum {
		LESS = 1,
		EQUAL = 2,
		GREATER = 4
	};
	static const uint8_t accepted[8] = {
		LESS | EQUAL | GREATER, LESS,	 LESS | EQUAL, EQUAL, LESS | GREATER,
		EQUAL | GREATER,	GREATER,
	};
	uint64_t value;

	if (!accepted[function])
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
				 "a poll uses the reserved comparison %u", function);
	if (!ring_load(ring, address, 4, &value))
		return STEP_BLOCKED;
	value &= mask;
	return done_if(accepted[function] & (value < reference	 ? LESS
					     : value > reference ? GREATER
								 : EQUAL));
}

bool ring_copy(struct ring *ring, uint64_t to, uint64_t from, uint64_t size)
{
	for (uint64_t done = 0, piece; done < size; done += piece) {
		void *source, *target;

		piece = size - done;
		source = reach(ring, from + done, VM_READ, &piece);
		target = source ? reach(ring, to + done, VM_WRITE, &piece) : NULL;
		if (!target)
			return false;
		memmove(target, source, piece);
	}
	return true;
}

bool ring_fill(struct ring *ring, uint64_t to, uint32_t pattern, uint64_t size)
{
	for (uint64_t done = 0, piece; done < size; done += piece) {
		uint64_t filled = 0;
		uint8_t *target;

		piece = size - done;
		target = reach(ring, to + done, VM_WRITE, &piece);
		if (!target)
			return false;
		for (; filled < smaller(piece, 4); filled++)
			target[filled] = pattern >> (to + done + filled) % 4 * 8;
		for (; filled < piece; filled *= 2)
			memcpy(target + filled, target, smaller(filled, piece - filled));
	}
	return true;
}

uint64_t ring_next_piece(const struct ring *ring, uint64_t total)
{
	return smaller(total - ring->progress, BYTES_PER_SLICE);
}

enum step ring_piece_done(struct ring *ring, uint64_t piece, uint64_t total)
{
	ring->progress += piece;
	return ring->progress < total ? STEP_BUSY : STEP_DONE;
}

/* Packets */

void ring_extend(struct ring *ring, uint64_t write_position)
{
	struct stream *stream = &ring->main;

	stream->base = ring->queue->state.args.ring_base_address;
	stream->length = ring->queue->state.args.ring_size / sizeof(uint32_t);
	/* Before gfx9 the position wraps with the ring. */
	stream->end = stream->at + ((write_position - stream->at) & (stream->length - 1));
}

bool packet_read(struct ring *ring, const struct packet *packet, uint32_t first, uint32_t *words,
		 uint32_t count)
{
	const struct stream *stream = packet->stream;
	uint64_t start = (stream->at + first) % stream->length;
	uint64_t straight = smaller(count, stream->length - start);
	unsigned int access = stream->is_code ? VM_READ | VM_EXECUTE : VM_READ;

	return read_as(ring, stream->base + start * 4, words, straight * 4, access) &&
	       read_as(ring, stream->base, words + straight, (count - straight) * 4, access);
}

bool packet_fetch(struct ring *ring, struct stream *stream, struct packet *packet)
{
	*packet = (struct packet){ .stream = stream };
	return packet_read(ring, packet, 0, packet->word,
			   smaller(stream->end - stream->at, ARRAY_SIZE(packet->word)));
}

bool packet_is_whole(struct ring *ring, const struct packet *packet)
{
	ring->starved = packet->size > packet->stream->end - packet->stream->at;
	return !ring->starved;
}

bool packet_store_payload(struct ring *ring, const struct packet *packet, uint32_t first,
			  uint64_t address, unsigned int stride)
{
	uint32_t words[16] = { 0 };

	while (first < packet->size) {
		uint32_t count = smaller(packet->size - first, ARRAY_SIZE(words));

		if (!packet_read(ring, packet, first, words, count))
			return false;
		for (uint32_t i = 0; i < count; i++, address += stride)
			if (!ring_store(ring, address, 4, words[i]))
				return false;
		first += count;
	}
	return true;
}
