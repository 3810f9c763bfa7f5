// SPDX-License-Identifier: MIT
#include "access.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#include "number.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* What each lane loads or stores: up to four dwords. */
typedef uint32_t lane_data_t[LANES][4];

struct buffer_resource wave_buffer_resource(const struct wave *wave, unsigned int reg)
{
	const uint32_t *words = &wave->sgpr[reg];

	return (struct buffer_resource){
		.base = wave_pair(wave, reg) & low_bits(ADDRESS_BITS),
		.stride = bit_field(words[1], 16, 14),
		.swizzled = bit_field(words[1], 31, 1),
		.records = words[2],
		.index_stride = 8U << bit_field(words[3], 21, 2),
		.adds_lane = bit_field(words[3], 23, 1),
	};
}

enum isa_status isa_fault(struct isa_report *report, uint64_t address, unsigned int access)
{
	const char *verb = access & ISA_WRITE ? "write" : access & ISA_READ ? "read" : "execute";

	isa_fail(report, ISA_MEMORY_FAULT, address, "a shader cannot %s 0x%" PRIx64, verb, address);
	report->access = access;
	return ISA_MEMORY_FAULT;
}

void *isa_translate(struct isa_dispatch *dispatch, uint64_t address, unsigned int access)
{
	const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
	uint64_t page = address - address % ISA_PAGE_SIZE;
	struct translation *known =
		&dispatch->translations[(page * golden_ratio >> 56) % TRANSLATIONS];

	if (address - known->start >= known->length || (access & ~known->access)) {
		const struct isa_env *env = dispatch->env;

		known->start = page;
		known->access = access;
		known->host = env->translate(env->context, page, access, &known->length);
		if (!known->host) {
			known->length = 0;
			dispatch->failure = isa_fault(dispatch->report, address, access);
			return NULL;
		}
	}
	return known->host + (address - known->start);
}

/* The usual sizes are single moves, so that a CPU thread never sees half of one. */
static inline void move(void *host, void *data, unsigned int size, unsigned int access)
{
	void *to = access == ISA_WRITE ? host : data;
	const void *from = access == ISA_WRITE ? data : host;

	if (size == 4)
		memcpy(to, from, 4);
	else if (size == 8)
		memcpy(to, from, 8);
	else
		memcpy(to, from, size);
}

/* Copies in pieces that end on multiples of @piece, each starting @stride after the one before. */
static bool copy_pieces(struct wave *wave, uint64_t address, uint8_t *data, unsigned int size,
			unsigned int access, unsigned int piece, unsigned int stride)
{
	while (size) {
		unsigned int offset = address & (piece - 1), chunk = smaller(size, piece - offset);
		void *host = isa_translate(wave->dispatch, address, access);

		if (!host)
			return false;
		move(host, data, chunk, access);
		address += stride - offset;
		data += chunk;
		size -= chunk;
	}
	return true;
}

bool wave_copy(struct wave *wave, uint64_t address, void *data, unsigned int size,
	       unsigned int access)
{
	return copy_pieces(wave, address, data, size, access, ISA_PAGE_SIZE, ISA_PAGE_SIZE);
}

bool isa_is_violation(const struct opcode *op, uint64_t address)
{
	return (uint64_t)sign_extend(address, ADDRESS_BITS) != address ||
	       (opcode_is_atomic(op) && (address & (op->bytes - 1)));
}

static bool watches_kind(enum isa_watch_mode mode, const struct opcode *op)
{
	switch (mode) {
	case ISA_WATCH_READ:
		return !(op->flags & STORES);
	case ISA_WATCH_NONREAD:
		return op->flags & STORES;
	case ISA_WATCH_ATOMIC:
		return opcode_is_atomic(op);
	default:
		return true;
	}
}

void wave_check_watch_points(struct wave *wave, const struct opcode *op, uint64_t address)
{
	if (!(wave->mode & MODE_TRAP_ON_WATCH) || wave->in_trap)
		return;
	for (int i = 0; i < ISA_WATCH_POINTS; i++) {
		const struct isa_watch *watch = &wave->dispatch->env->debug.watch[i];
		uint64_t mask = ~(uint64_t)UINT32_MAX | watch->mask;

		if (!watch->valid || !watches_kind(watch->mode, op))
			continue;
		for (unsigned int byte = 0; byte < op->bytes; byte++) {
			if (!(((address + byte) ^ watch->address) & mask))
				wave->pending_traps |=
					i ? TRAPSTS_WATCH1 << (i - 1) : TRAPSTS_WATCH0;
		}
	}
}

static uint64_t combine_floats(const struct opcode *op, uint64_t old, uint64_t data)
{
	double a = op->bytes == 8 ? double_from(old) : float_from(old);
	double b = op->bytes == 8 ? double_from(data) : float_from(data);
	double result = op->detail == ATOMIC_FADD   ? a + b
			: op->detail == ATOMIC_FMIN ? fmin(a, b)
						    : fmax(a, b);

	return op->bytes == 8 ? double_bits(result) : float_bits(result);
}

static uint32_t add_halves(uint16_t a, uint16_t b)
{
	return isa_half_bits((double)isa_half_from(a) + isa_half_from(b));
}

static uint64_t combine(const struct opcode *op, uint64_t old, uint64_t data, uint64_t second)
{
	int64_t signed_old = sign_extend(old, 8 * op->bytes);
	int64_t signed_data = sign_extend(data, 8 * op->bytes);

	switch (op->detail) {
	case ATOMIC_SWAP:
		return data;
	case ATOMIC_CMPSWAP:
		return old == second ? data : old;
	case ATOMIC_CMPSTORE:
		return old == data ? second : old;
	case ATOMIC_ADD:
		return old + data;
	case ATOMIC_SUB:
		return old - data;
	case ATOMIC_RSUB:
		return data - old;
	case ATOMIC_SMIN:
		return smaller(signed_old, signed_data);
	case ATOMIC_SMAX:
		return larger(signed_old, signed_data);
	case ATOMIC_UMIN:
		return old < data ? old : data;
	case ATOMIC_UMAX:
		return old > data ? old : data;
	case ATOMIC_AND:
		return old & data;
	case ATOMIC_OR:
		return old | data;
	case ATOMIC_XOR:
		return old ^ data;
	case ATOMIC_MSKOR:
		return (old & ~data) | second;
	case ATOMIC_INC:
		return old >= data ? 0 : old + 1;
	case ATOMIC_DEC:
		return !old || old > data ? data : old - 1;
	case ATOMIC_PK_FADD:
		return add_halves(old, data) | add_halves(old >> 16, data >> 16) << 16;
	default:
		return combine_floats(op, old, data);
	}
}

uint64_t isa_atomic(const struct opcode *op, void *host, uint64_t data, uint64_t second)
{
	_Atomic uint32_t *narrow = host;
	_Atomic uint64_t *wide = host;
	uint32_t old32;
	uint64_t old64;

	if (op->bytes == 4) {
		old32 = *narrow;
		while (!atomic_compare_exchange_weak(
			narrow, &old32, combine(op, old32, (uint32_t)data, (uint32_t)second)))
			;
		return old32;
	}
	old64 = *wide;
	while (!atomic_compare_exchange_weak(wide, &old64, combine(op, old64, data, second)))
		;
	return old64;
}

/* Beyond the group's share, reads give zero and writes are lost. */
static ALWAYS_INLINE void move_in_lds(struct wave *wave, const struct places *places,
				      uint64_t lanes, lane_data_t data, unsigned int size,
				      unsigned int access)
{
	uint64_t limit = wave->dispatch->kernel.lds_bytes;
	uint8_t *lds = wave->group->lds;

	for_each_lane(lane, lanes) {
		if (places->address[lane] + size <= limit)
			move(lds + places->address[lane], data[lane], size, access);
	}
}

/* Neighbouring lanes mostly share a page, which is then translated once. */
static ALWAYS_INLINE bool move_in_memory(struct wave *wave, const struct places *places,
					 uint64_t lanes, lane_data_t data, unsigned int size,
					 unsigned int access)
{
	uint8_t *host = NULL;
	uint64_t page = 0;

	for_each_lane(lane, lanes) {
		uint64_t address = places->address[lane];
		bool is_split = (places->swizzled >> lane & 1) && address % 4 + size > 4;

		if (host && address - page <= ISA_PAGE_SIZE - size && !is_split) {
			move(host + (address - page), data[lane], size, access);
			continue;
		}
		if (!copy_pieces(wave, address, (uint8_t *)data[lane], size, access,
				 is_split ? 4 : ISA_PAGE_SIZE,
				 is_split ? places->swizzle_stride : ISA_PAGE_SIZE))
			return false;
		page = address - address % ISA_PAGE_SIZE;
		host = isa_translate(wave->dispatch, page, access);
	}
	return true;
}

static ALWAYS_INLINE bool move_sized(struct wave *wave, const struct places *places,
				     lane_data_t data, unsigned int size, unsigned int access)
{
	uint64_t lanes = wave_exec(wave) & ~places->out_of_range;

	move_in_lds(wave, places, lanes & places->in_lds, data, size, access);
	return move_in_memory(wave, places, lanes & ~places->in_lds, data, size, access);
}

/* Kernels spend much of their time here, so the common sizes get loops of their own. */
static ALWAYS_INLINE bool move_lanes(struct wave *wave, const struct places *places,
				     lane_data_t data, unsigned int size, unsigned int access)
{
	if (size == 4)
		return move_sized(wave, places, data, 4, access);
	if (size == 8)
		return move_sized(wave, places, data, 8, access);
	if (size == 16)
		return move_sized(wave, places, data, 16, access);
	return move_sized(wave, places, data, size, access);
}

static uint32_t widen(const struct opcode *op, uint32_t loaded, uint32_t old)
{
	uint32_t value = op->flags & SIGNED ? sign_extend(loaded, 8 * op->bytes) : loaded;

	if (op->flags & HIGH)
		return value << 16 | (old & 0xffff);
	return op->flags & LOW ? (old & 0xffff0000) | (value & 0xffff) : value;
}

static enum step load(struct wave *wave, const struct instruction *inst,
		      const struct places *places)
{
	const struct opcode *op = inst->op;
	lane_data_t data = { 0 };

	if (!move_lanes(wave, places, data, op->bytes, ISA_READ))
		return STEP_FAILED;
	for (unsigned int i = 0; 4 * i < op->bytes; i++) {
		const uint32_t *old = wave_row(wave, inst->dst + i);
		row_t row;

		for (int lane = 0; lane < LANES; lane++)
			row[lane] = data[lane][i];
		for (int lane = 0; op->bytes < 4 && lane < LANES; lane++)
			row[lane] = widen(op, row[lane], old[lane]);
		wave_write_row(wave, inst->dst + i, row, wave_exec(wave));
	}
	return STEP_NEXT;
}

static enum step store(struct wave *wave, const struct instruction *inst,
		       const struct places *places)
{
	const struct opcode *op = inst->op;
	unsigned int shift = op->flags & HIGH ? 16 : 0;
	lane_data_t data;

	for (unsigned int i = 0; 4 * i < op->bytes; i++) {
		const uint32_t *row = wave_row(wave, inst->data[0] + i);

		for (int lane = 0; lane < LANES; lane++)
			data[lane][i] = row[lane] >> shift;
	}
	return move_lanes(wave, places, data, op->bytes, ISA_WRITE) ? STEP_NEXT : STEP_FAILED;
}

/* Every address is translated first, because an atomic cannot be repeated after a fault. */
static enum step update(struct wave *wave, const struct instruction *inst,
			const struct places *places)
{
	const struct opcode *op = inst->op;
	uint64_t lanes = wave_exec(wave) & ~places->out_of_range;
	void *hosts[LANES] = { 0 };

	for_each_lane(lane, lanes & places->in_lds) {
		uint64_t address = places->address[lane] & -(uint64_t)op->bytes;

		if (address < wave->dispatch->kernel.lds_bytes)
			hosts[lane] = &wave->group->lds[address];
	}
	for_each_lane(lane, lanes & ~places->in_lds) {
		hosts[lane] =
			isa_translate(wave->dispatch, places->address[lane], ISA_READ | ISA_WRITE);
		if (!hosts[lane])
			return STEP_FAILED;
	}
	for_each_lane(lane, wave_exec(wave)) {
		uint64_t old = 0;

		if (hosts[lane])
			old = isa_atomic(op, hosts[lane], wave_lane_pair(wave, inst->data[0], lane),
					 wave_lane_pair(wave, inst->data[1], lane));
		if (inst->returns)
			wave_row(wave, inst->dst)[lane] = old;
		if (inst->returns && op->bytes == 8)
			wave_row(wave, inst->dst + 1)[lane] = old >> 32;
	}
	return STEP_NEXT;
}

enum step wave_access(struct wave *wave, const struct instruction *inst,
		      const struct places *places)
{
	const struct opcode *op = inst->op;
	uint64_t in_memory = wave_exec(wave) & ~places->in_lds & ~places->out_of_range;
	enum step step;

	for_each_lane(lane, in_memory) {
		if (isa_is_violation(op, places->address[lane]))
			return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);
	}
	if (opcode_is_atomic(op))
		step = update(wave, inst, places);
	else
		step = op->flags & LOADS ? load(wave, inst, places) : store(wave, inst, places);

	if (step == STEP_NEXT && (wave->mode & MODE_TRAP_ON_WATCH)) {
		for_each_lane(lane, in_memory)
			wave_check_watch_points(wave, op, places->address[lane]);
	}
	return step;
}

/* There are no caches, which leaves the ordering that these instructions bring. */
enum step wave_flush_cache(struct wave *wave, const struct instruction *inst)
{
	atomic_thread_fence(memory_order_seq_cst);
	return STEP_NEXT;
}
