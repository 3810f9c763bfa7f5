// SPDX-License-Identifier: MIT
/* The copy engines' packets. */
#include "engine/ring.h"

#define ROWS_PER_SLICE 64

enum opcode {
	NOP = 0,
	COPY = 1,
	WRITE = 2,
	INDIRECT = 4,
	FENCE = 5,
	TRAP = 6,
	POLL_REGMEM = 8,
	ATOMIC = 10,
	CONST_FILL = 11,
	TIMESTAMP = 13,
	GCR = 17,
};

static uint32_t gfx_version(const struct ring *ring)
{
	return ring->queue->gpu->gfx_version;
}

/* From gfx9, a count is stored less one. */
static uint64_t count_field(const struct ring *ring, uint32_t word, unsigned int width)
{
	return bits(word, 0, width) + (gfx_version(ring) >= 90000);
}

static bool is_broadcast(const struct packet *packet)
{
	return bits(packet->word[0], 27, 1);
}

static enum step nothing(struct ring *ring, const struct packet *packet)
{
	return STEP_DONE;
}

static enum step copy_linear(struct ring *ring, const struct packet *packet)
{
	const uint32_t *word = packet->word;
	uint32_t gfx = gfx_version(ring);
	bool long_copies = gfx >= 100300 || (gfx >= 90010 && gfx < 100000 && gfx != 90012);
	uint64_t total = count_field(ring, word[1], long_copies ? 30 : 22);
	uint64_t piece = ring_next_piece(ring, total);

	for (uint32_t target = 5; target < packet->size; target += 2)
		if (!ring_copy(ring, qword(word + target) + ring->progress,
			       qword(word + 3) + ring->progress, piece))
			return STEP_BLOCKED;
	return ring_piece_done(ring, piece, total);
}

/* The widths of a rectangular copy's fields, which grew with gfx12. */
struct window_format {
	unsigned int xy, z, pitch, slice;
};

/* Where row @y of slice @z starts, in the window that five dwords at @word describe. */
static uint64_t window_row(const struct window_format *format, const uint32_t *word,
			   unsigned int element_shift, uint64_t y, uint64_t z)
{
	uint64_t pitch = bits(word[3], 32 - format->pitch, format->pitch) + 1ULL;
	uint64_t slice = bits(word[4], 0, format->slice) + 1ULL;
	uint64_t elements = bits(word[2], 0, format->xy) +
			    (bits(word[2], 16, format->xy) + y) * pitch +
			    (bits(word[3], 0, format->z) + z) * slice;

	return qword(word) + (elements << element_shift);
}

static enum step copy_window(struct ring *ring, const struct packet *packet)
{
	static const struct window_format formats[] = { { 14, 11, 19, 28 }, { 16, 14, 16, 32 } };
	const struct window_format *format = &formats[gfx_version(ring) >= 120000];
	const uint32_t *word = packet->word;
	unsigned int shift = bits(word[0], 29, 3);
	uint64_t row_size = (bits(word[11], 0, format->xy) + 1ULL) << shift;
	uint64_t height = bits(word[11], 16, format->xy) + 1;
	uint64_t rows = height * (bits(word[12], 0, format->z) + 1);

	for (int i = 0; i < ROWS_PER_SLICE && ring->progress < rows; i++, ring->progress++) {
		uint64_t y = ring->progress % height, z = ring->progress / height;

		if (!ring_copy(ring, window_row(format, word + 6, shift, y, z),
			       window_row(format, word + 1, shift, y, z), row_size))
			return STEP_BLOCKED;
	}
	return ring->progress < rows ? STEP_BUSY : STEP_DONE;
}

static enum step write_linear(struct ring *ring, const struct packet *packet)
{
	return done_if(packet_store_payload(ring, packet, 4, qword(packet->word + 1), 4));
}

static enum step fence(struct ring *ring, const struct packet *packet)
{
	return done_if(ring_store(ring, qword(packet->word + 1), 4, packet->word[3]));
}

static enum step trap(struct ring *ring, const struct packet *packet)
{
	ring_interrupt(ring, bits(packet->word[1], 0, 28));
	return STEP_DONE;
}

static enum step poll_regmem(struct ring *ring, const struct packet *packet)
{
	const uint32_t *word = packet->word;

	/* Programs poll a register only to flush the host data path, and there is none. */
	if (!bits(word[0], 31, 1))
		return STEP_DONE;
	return ring_poll(ring, qword(word + 1), bits(word[0], 28, 3), word[3], word[4]);
}

static enum step atomic(struct ring *ring, const struct packet *packet)
{
	const uint32_t *word = packet->word;
	uint64_t old;

	if (bits(word[0], 16, 1))
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
				 "SDMA ATOMIC with a loop is not modelled");
	return done_if(ring_atomic(ring, bits(word[0], 25, 7), qword(word + 1), qword(word + 3),
				   qword(word + 5), &old));
}

static enum step const_fill(struct ring *ring, const struct packet *packet)
{
	const uint32_t *word = packet->word;
	bool by_dword = bits(word[0], 30, 2) == 2;
	uint64_t total = round_up(count_field(ring, word[4], 22), by_dword ? 4 : 1);
	uint64_t piece = ring_next_piece(ring, total);

	if (!ring_fill(ring, qword(word + 1) + ring->progress,
		       by_dword ? word[3] : bits(word[3], 0, 8) * 0x01010101U, piece))
		return STEP_BLOCKED;
	return ring_piece_done(ring, piece, total);
}

static enum step timestamp(struct ring *ring, const struct packet *packet)
{
	return done_if(ring_store(ring, qword(packet->word + 1), 8, gpu_clock()));
}

static const struct command {
	uint8_t opcode;
	uint8_t sub_opcode;
	uint8_t size; /* without a payload */
	const char *name;
	enum step (*run)(struct ring *ring, const struct packet *packet);
} commands[] = {
#define COMMAND(opcode, sub_opcode, size, run) { opcode, sub_opcode, size, #opcode, run }
	COMMAND(NOP, 0, 1, nothing),	     COMMAND(COPY, 0, 7, copy_linear),
	COMMAND(COPY, 4, 13, copy_window),   COMMAND(WRITE, 0, 4, write_linear),
	COMMAND(INDIRECT, 0, 6, NULL),	     COMMAND(FENCE, 0, 4, fence),
	COMMAND(TRAP, 0, 2, trap),	     COMMAND(POLL_REGMEM, 0, 6, poll_regmem),
	COMMAND(ATOMIC, 0, 8, atomic),	     COMMAND(CONST_FILL, 0, 5, const_fill),
	COMMAND(TIMESTAMP, 1, 3, timestamp), COMMAND(TIMESTAMP, 2, 3, timestamp),
	COMMAND(GCR, 1, 5, nothing),
};

static uint32_t payload_size(const struct ring *ring, const struct command *command,
			     const struct packet *packet)
{
	if (command->opcode == NOP)
		return bits(packet->word[0], 16, 14);
	if (command->opcode == WRITE)
		return count_field(ring, packet->word[3], 20);
	return command->run == copy_linear && is_broadcast(packet) ? 2 : 0;
}

static enum step run_packet(struct ring *ring, struct packet *packet)
{
	uint32_t opcode = bits(packet->word[0], 0, 8), sub_opcode = bits(packet->word[0], 8, 8);
	const char *name = "packet";

	for (const struct command *command = commands; command < commands + ARRAY_SIZE(commands);
	     command++) {
		if (command->opcode != opcode)
			continue;
		name = command->name;
		if (command->sub_opcode != sub_opcode || !command->run)
			continue;
		packet->size = command->size + payload_size(ring, command, packet);
		return packet_is_whole(ring, packet) ? command->run(ring, packet) : STEP_BLOCKED;
	}
	return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
			 "SDMA %s with opcode %u and sub-opcode %u is not modelled", name, opcode,
			 sub_opcode);
}

enum step sdma_step(struct ring *ring)
{
	uint64_t read_pointer = ring->queue->state.args.read_pointer_address;
	struct stream *stream = &ring->main;
	struct packet packet;
	enum step step;

	ring_extend(ring, ring->doorbell / 4);
	if (stream->at == stream->end || !packet_fetch(ring, stream, &packet))
		return STEP_BLOCKED;
	step = run_packet(ring, &packet);
	if (step != STEP_DONE)
		return step;
	stream->at += packet.size;
	ring->progress = 0;
	if (gfx_version(ring) >= 90000)
		return done_if(ring_store(ring, read_pointer, 8, stream->at * 4));
	return done_if(ring_store(ring, read_pointer, 4, stream->at % stream->length * 4));
}
