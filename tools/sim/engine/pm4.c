// SPDX-License-Identifier: MIT
/* The command processor's PM4 packets, in a ring or in indirect buffers. */
#include "engine/ring.h"

#define TYPE_FILLER	  2
#define TYPE_COMMAND	  3
#define COUNT_HEADER_ONLY 0x3fff

enum opcode {
	NOP = 0x10,
	DISPATCH_DIRECT = 0x15,
	DISPATCH_INDIRECT = 0x16,
	ATOMIC_MEM = 0x1e,
	COND_EXEC = 0x22,
	PRED_EXEC = 0x23,
	WRITE_DATA = 0x37,
	WAIT_REG_MEM = 0x3c,
	INDIRECT_BUFFER = 0x3f,
	COPY_DATA = 0x40,
	EVENT_WRITE = 0x46,
	RELEASE_MEM = 0x49,
	DMA_DATA = 0x50,
	ACQUIRE_MEM = 0x58,
	SET_SH_REG = 0x76,
	SET_UCONFIG_REG = 0x79,
};

/* How WRITE_DATA and COPY_DATA name a source or a destination. */
enum place {
	PLACE_L2 = 2,
	PLACE_MEMORY = 5,    /* as a destination */
	PLACE_IMMEDIATE = 5, /* as a source */
	PLACE_ATOMIC_RESULT = 6,
	PLACE_CLOCK = 9,
};

static enum step unsupported(struct ring *ring, const char *what)
{
	return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED, "PM4 %s is not modelled", what);
}

static bool is_memory(uint32_t destination)
{
	return destination == PLACE_L2 || destination == PLACE_MEMORY;
}

/* There are no caches to flush, and a dispatch ends before the next packet starts. */
static enum step nothing(struct ring *ring, struct packet *packet)
{
	return STEP_DONE;
}

static enum step event_write(struct ring *ring, struct packet *packet)
{
	return packet->size == 2 ? STEP_DONE : unsupported(ring, "EVENT_WRITE with a sample");
}

static enum step write_data(struct ring *ring, struct packet *packet)
{
	const uint32_t *word = packet->word;

	if (!is_memory(bits(word[1], 8, 4)))
		return unsupported(ring, "WRITE_DATA to a register");
	return done_if(packet_store_payload(ring, packet, 4, qword(word + 2),
					    bits(word[1], 16, 1) ? 0 : 4));
}

static enum step wait_reg_mem(struct ring *ring, struct packet *packet)
{
	const uint32_t *word = packet->word;

	if (bits(word[1], 4, 2) != 1)
		return unsupported(ring, "WAIT_REG_MEM on a register");
	return ring_poll(ring, qword(word + 2), bits(word[1], 0, 3), word[4], word[5]);
}

static enum step release_mem(struct ring *ring, struct packet *packet)
{
	enum {
		NO_DATA,
		DATA_32,
		DATA_64,
		DATA_CLOCK
	};
	enum {
		INTERRUPT_ONLY = 1,
		INTERRUPT_AFTER_WRITE,
		WRITE_CONFIRMED
	};
	const uint32_t *word = packet->word;
	uint32_t data = bits(word[2], 29, 3), interrupt = bits(word[2], 24, 3);

	if (data > DATA_CLOCK || interrupt > WRITE_CONFIRMED)
		return unsupported(ring, "RELEASE_MEM with a counter or a condition");
	if (data != NO_DATA && !ring_store(ring, qword(word + 3), data == DATA_32 ? 4 : 8,
					   data == DATA_CLOCK ? gpu_clock() : qword(word + 5)))
		return STEP_BLOCKED;
	/* From gfx9 the packet has a dword for the interrupt's context. */
	if (interrupt == INTERRUPT_ONLY || interrupt == INTERRUPT_AFTER_WRITE)
		ring_interrupt(ring, word[packet->size > 7 ? 7 : 5]);
	return STEP_DONE;
}

static enum step atomic_mem(struct ring *ring, struct packet *packet)
{
	const uint32_t *word = packet->word;

	if (bits(word[1], 8, 4))
		return unsupported(ring, "ATOMIC_MEM with a loop");
	return done_if(ring_atomic(ring, bits(word[1], 0, 7), qword(word + 2), qword(word + 4),
				   qword(word + 6), &ring->atomic_result));
}

static enum step copy_data(struct ring *ring, struct packet *packet)
{
	const uint32_t *word = packet->word;
	size_t width = bits(word[1], 16, 1) ? 8 : 4;
	uint32_t source = bits(word[1], 0, 4);
	uint64_t value = qword(word + 2);

	if (!is_memory(bits(word[1], 8, 4)))
		return unsupported(ring, "COPY_DATA to a register");
	if (source == PLACE_ATOMIC_RESULT)
		value = ring->atomic_result;
	else if (source == PLACE_CLOCK)
		value = gpu_clock();
	else if (source != PLACE_L2 && source != PLACE_IMMEDIATE)
		return unsupported(ring, "COPY_DATA from a register");
	if (source == PLACE_L2 && !ring_load(ring, value, width, &value))
		return STEP_BLOCKED;
	return done_if(ring_store(ring, qword(word + 4), width, value));
}

static enum step dma_data(struct ring *ring, struct packet *packet)
{
	enum {
		ADDRESS,
		GDS,
		DATA,
		ADDRESS_VIA_L2
	};
	const uint32_t *word = packet->word;
	uint32_t source = bits(word[1], 29, 2), target = bits(word[1], 20, 2);
	uint64_t total = bits(word[6], 0, 26), piece = ring_next_piece(ring, total);
	uint64_t to = qword(word + 4) + ring->progress;

	if (source == GDS || target == GDS || target == DATA || bits(word[6], 26, 4))
		return unsupported(ring, "DMA_DATA outside memory");
	if (source == DATA ? !ring_fill(ring, to, word[2], piece)
			   : !ring_copy(ring, to, qword(word + 2) + ring->progress, piece))
		return STEP_BLOCKED;
	return ring_piece_done(ring, piece, total);
}

/* Skips what is meant for other XCCs than the first. */
static enum step pred_exec(struct ring *ring, struct packet *packet)
{
	if (!bits(packet->word[1], 24, 1))
		packet->size += bits(packet->word[1], 0, 14);
	return done_if(packet_is_whole(ring, packet));
}

static enum step set_sh_reg(struct ring *ring, struct packet *packet)
{
	uint32_t first = bits(packet->word[1], 0, 16), count = packet->size - 2;

	if (first < ISA_COMPUTE_REG_BASE || first + count > ISA_COMPUTE_REG_BASE + ISA_COMPUTE_REGS)
		return unsupported(ring, "SET_SH_REG outside the compute registers");
	return done_if(packet_read(ring, packet, 2, &ring->registers[first - ISA_COMPUTE_REG_BASE],
				   count));
}

static enum step dispatch_direct(struct ring *ring, struct packet *packet)
{
	struct isa_env env;
	struct isa_report report;

	if (ring->in_kernel)
		return dispatch_run(ring);
	if (!dispatch_prepare(ring, &env))
		return STEP_BLOCKED;
	return dispatch_begin(
		ring,
		isa_start_pm4(ring->dispatch, &env, ring->registers, packet->word + 1, &report),
		&report);
}

bool pm4_enter_indirect(struct ring *ring, const uint32_t words[4])
{
	uint32_t length = bits(words[3], 0, 20);
	bool chained = bits(words[3], 20, 1);

	if (bits(words[0], 8, 8) != INDIRECT_BUFFER || chained ||
	    ring->depth == MAX_INDIRECT_DEPTH) {
		unsupported(ring,
			    "INDIRECT_BUFFER that is malformed, chained or nested too deeply");
		return false;
	}
	ring->indirect[ring->depth++] = (struct stream){
		.base = (uint64_t)bits(words[2], 0, 16) << 32 | (words[1] & ~3U),
		.length = length,
		.end = length,
		.is_code = true,
	};
	return true;
}

static enum step indirect_buffer(struct ring *ring, struct packet *packet)
{
	return done_if(pm4_enter_indirect(ring, packet->word));
}

static const struct command {
	const char *name;
	uint32_t least_size;
	enum step (*run)(struct ring *ring, struct packet *packet);
} commands[256] = {
#define COMMAND(opcode, least_size, run) [opcode] = { #opcode, least_size, run }
	COMMAND(NOP, 1, nothing),
	COMMAND(DISPATCH_DIRECT, 5, dispatch_direct),
	COMMAND(DISPATCH_INDIRECT, 1, NULL),
	COMMAND(ATOMIC_MEM, 9, atomic_mem),
	COMMAND(COND_EXEC, 1, NULL),
	COMMAND(PRED_EXEC, 2, pred_exec),
	COMMAND(WRITE_DATA, 5, write_data),
	COMMAND(WAIT_REG_MEM, 7, wait_reg_mem),
	COMMAND(INDIRECT_BUFFER, 4, indirect_buffer),
	COMMAND(COPY_DATA, 6, copy_data),
	COMMAND(EVENT_WRITE, 2, event_write),
	COMMAND(RELEASE_MEM, 7, release_mem),
	COMMAND(DMA_DATA, 7, dma_data),
	COMMAND(ACQUIRE_MEM, 7, nothing),
	COMMAND(SET_SH_REG, 3, set_sh_reg),
	COMMAND(SET_UCONFIG_REG, 1, NULL),
};

static enum step run_packet(struct ring *ring, struct packet *packet)
{
	uint32_t header = packet->word[0], count = bits(header, 16, 14);
	const struct command *command = &commands[bits(header, 8, 8)];

	packet->size = 1;
	if (bits(header, 30, 2) == TYPE_FILLER)
		return STEP_DONE;
	if (bits(header, 30, 2) != TYPE_COMMAND || !command->name)
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
				 "unknown PM4 packet: type %u, opcode 0x%02x", bits(header, 30, 2),
				 bits(header, 8, 8));
	if (!command->run)
		return unsupported(ring, command->name);
	if (count != COUNT_HEADER_ONLY)
		packet->size = count + 2;
	if (packet->size < command->least_size)
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED, "PM4 %s has only %u dwords",
				 command->name, packet->size);
	return packet_is_whole(ring, packet) ? command->run(ring, packet) : STEP_BLOCKED;
}

static enum step step_stream(struct ring *ring, struct stream *stream)
{
	struct packet packet;
	enum step step = STEP_BLOCKED;

	if (packet_fetch(ring, stream, &packet))
		step = run_packet(ring, &packet);
	if (step == STEP_DONE) {
		stream->at += packet.size;
		ring->progress = 0;
	}
	return step;
}

enum step pm4_step_indirect(struct ring *ring)
{
	struct stream *stream = &ring->indirect[ring->depth - 1];
	enum step step;

	if (stream->at == stream->end) {
		ring->depth--;
		return STEP_DONE;
	}
	step = step_stream(ring, stream);
	if (ring->starved)
		return ring_fail(ring, EC_QUEUE_PACKET_UNSUPPORTED,
				 "a PM4 packet runs past the end of its indirect buffer");
	return step;
}

enum step pm4_step(struct ring *ring)
{
	struct stream *stream = &ring->main;
	enum step step;

	ring_extend(ring, ring->doorbell);
	if (ring->depth)
		step = pm4_step_indirect(ring);
	else
		step = stream->at == stream->end ? STEP_BLOCKED : step_stream(ring, stream);
	/* The read pointer says what has been fetched, which includes the start of a packet. */
	if (!ring->depth && (step == STEP_DONE || ring->starved))
		ring_store(ring, ring->queue->state.args.read_pointer_address, 4,
			   (ring->starved ? stream->end : stream->at) % stream->length);
	return step;
}
