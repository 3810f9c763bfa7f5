// SPDX-License-Identifier: MIT
/*
 * The lanes of an access mostly lie in one span of memory. Those are found with vector
 * instructions and moved by a tight loop, and the others go through the page table one by one.
 */
#include "isa/core/access.h"

#include <string.h>

#include "isa/core/atomic.h"
#include "isa/core/host.h"
#include "isa/core/memory.h"

#define MAX_DWORDS 4

/* An access in progress. @data has each lane's dwords side by side, as memory has. */
struct transfer {
	unsigned int size;
	unsigned int access;
	uint32_t *data;
};

static unsigned int dwords(struct transfer transfer)
{
	return (transfer.size + 3) / 4;
}

static uint64_t address_of(const struct places *places, size_t lane)
{
	return row_pair((const uint32_t *)places->address, lane);
}

static void move(struct transfer transfer, size_t lane, uint8_t *host)
{
	uint32_t *data = &transfer.data[lane * dwords(transfer)];

	if (transfer.access == ISA_WRITE)
		memcpy(host, data, transfer.size);
	else
		memcpy(data, host, transfer.size);
}

static void move_lanes(struct transfer transfer, uint8_t *base, const uint32_t *offsets,
		       uint64_t lanes)
{
	size_t first = 0;

	for (; first < MAX_LANES && (uint32_t)(lanes >> first) == UINT32_MAX; first += MIN_LANES) {
#pragma GCC unroll 8
		for (size_t i = 0; i < MIN_LANES; i++)
			move(transfer, first + i, base + offsets[first + i]);
	}
	for_each_lane(lane, lanes & ~low_bits(first))
		move(transfer, lane, base + offsets[lane]);
}

/* Beyond the group's share, reads give zero and writes are lost. */
static void move_in_lds(struct wave *wave, struct transfer transfer, const uint32_t *addresses,
			uint64_t lanes)
{
	uint32_t limit = larger((int64_t)wave->kernel->lds_bytes + 1 - transfer.size, 0);
	row_t inside;

	for_all_lanes(lane, lanes_to_cover(lanes)) inside[lane] = addresses[lane] < limit;

	uint64_t found = lanes & mask_from_row(inside, lanes_to_cover(lanes));

	move_lanes(transfer, wave->group->lds, addresses, found);
	for_each_lane(lane, transfer.access == ISA_READ ? lanes & ~found : 0)
		memset(&transfer.data[lane * dwords(transfer)], 0, transfer.size);
}

/* Moves those of @lanes that lie in @span and near @address, and returns them. */
static uint64_t move_in_span(struct transfer transfer, const struct isa_span *span,
			     uint64_t address, const struct places *places, uint64_t lanes)
{
	uint64_t start = address - smaller(address - span->address, INT32_MAX);
	uint32_t last = smaller(span->address + span->size - start, UINT32_MAX) - transfer.size;
	uint32_t start_low = start, start_high = start >> 32;
	row_t offsets, inside;

	for_all_lanes(lane, lanes_to_cover(lanes))
	{
		uint32_t low = places->address[0][lane], high = places->address[1][lane];

		offsets[lane] = low - start_low;
		inside[lane] = (high - (low < start_low) == start_high) & (low - start_low <= last);
	}
	lanes &= mask_from_row(inside, lanes_to_cover(lanes));
	move_lanes(transfer, span_host(span, start), offsets, lanes);
	return lanes;
}

static bool is_violation(const struct operation *op, const struct places *places, uint64_t lanes)
{
	for_each_lane(lane, lanes) {
		if (memory_is_violation(op, address_of(places, lane)) &&
		    (!(places->cut_short >> lane & 1) || places->room[lane]))
			return true;
	}
	return false;
}

__attribute__((noinline)) static enum step
move_one_by_one(struct wave *wave, const struct operation *op, uint32_t *data,
		const struct places *places, uint64_t lanes)
{
	unsigned int access = op->flags & LOADS ? ISA_READ : ISA_WRITE;

	if (is_violation(op, places, lanes))
		return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);
	for_each_lane(lane, lanes) {
		unsigned int size = places->cut_short >> lane & 1 ? places->room[lane] : op->bytes;
		uint8_t *bytes = (uint8_t *)&data[lane * ((op->bytes + 3) / 4)];
		uint64_t address = address_of(places, lane);

		if (access == ISA_READ && size < op->bytes)
			memset(bytes, 0, op->bytes);
		for (unsigned int done = 0, piece; done < size; done += piece) {
			piece = places->swizzled >> lane & 1 ? smaller(size - done, 4 - address % 4)
							     : size;
			if (!memory_copy(wave->runner, address, bytes + done, piece, access))
				return STEP_FAILED;
			address += places->swizzle_stride - address % 4;
		}
	}
	return STEP_NEXT;
}

/* The swizzled lanes whose bytes are not all in one dword. */
static uint64_t split_lanes(const struct places *places, unsigned int size, uint64_t lanes)
{
	row_t split;

	for_all_lanes(lane, lanes_to_cover(lanes)) split[lane] =
		places->address[0][lane] % 4 + size > 4;
	return places->swizzled & mask_from_row(split, lanes_to_cover(lanes));
}

static enum step move_in_memory(struct wave *wave, const struct operation *op,
				struct transfer transfer, const struct places *places,
				uint64_t lanes)
{
	uint64_t simple = lanes & ~places->cut_short, address;

	if (places->swizzled)
		simple &= ~split_lanes(places, transfer.size, lanes);
	address = simple ? address_of(places, __builtin_ctzll(simple)) : 0;
	if (simple && !memory_is_violation(op, address)) {
		const struct isa_span *span = memory_span(wave->runner, address, transfer.access);

		if (!span)
			return STEP_FAILED;
		lanes &= ~move_in_span(transfer, span, address, places, simple);
	}
	return lanes ? move_one_by_one(wave, op, transfer.data, places, lanes) : STEP_NEXT;
}

static void pack(struct transfer transfer, const struct operation *op, const uint32_t *rows,
		 unsigned int count)
{
	unsigned int shift = transfer.size < 4 && (op->flags & HIGH) ? 16 : 0;

	for_all_lanes(lane, count)
	{
#pragma GCC unroll 4
		for (unsigned int i = 0; i < dwords(transfer); i++)
			transfer.data[lane * dwords(transfer) + i] =
				rows[i * MAX_LANES + lane] >> shift;
	}
}

/* Extends bytes and shorts to a register, or to half of one. With ECC the other half is lost. */
static void widen(struct wave *wave, struct transfer transfer, const struct operation *op,
		  const uint32_t *old)
{
	uint32_t mask = low_bits(8 * transfer.size), sign = op->flags & SIGNED ? mask / 2 + 1 : 0;
	uint32_t other_half = op->flags & HIGH ? 0xffff : op->flags & LOW ? 0xffff0000 : 0;
	uint32_t kept = wave->runner->env->sram_ecc ? 0 : other_half;
	unsigned int shift = op->flags & HIGH ? 16 : 0;

	for_all_lanes(lane, wave->lanes)
	{
		uint32_t value = ((transfer.data[lane] & mask) ^ sign) - sign;

		transfer.data[lane] = (value << shift & ~other_half) | (old[lane] & kept);
	}
}

static void unpack(struct transfer transfer, uint32_t *rows, uint64_t lanes)
{
	bool in_place = lanes == low_bits(lanes_to_cover(lanes));
	row_t loaded[MAX_DWORDS];
	uint32_t *to = in_place ? rows : (uint32_t *)loaded;

	for_all_lanes(lane, lanes_to_cover(lanes))
	{
#pragma GCC unroll 4
		for (unsigned int i = 0; i < dwords(transfer); i++)
			to[i * MAX_LANES + lane] = transfer.data[lane * dwords(transfer) + i];
	}
	for (unsigned int i = 0; !in_place && i < dwords(transfer); i++)
		row_write(rows + i * MAX_LANES, loaded[i], lanes);
}

/* Without @places, all lanes are in the LDS. */
static enum step run(struct wave *wave, const struct operation *op, struct transfer transfer,
		     uint32_t *rows, const uint32_t *addresses, const struct places *places)
{
	uint64_t lanes = wave_exec(wave), in_lds = places ? places->in_lds & lanes : lanes;
	enum step step = STEP_NEXT;

	if (transfer.access == ISA_WRITE)
		pack(transfer, op, rows, lanes_to_cover(lanes));
	if (lanes != in_lds)
		step = move_in_memory(wave, op, transfer, places, lanes & ~in_lds);
	if (step != STEP_NEXT)
		return step;
	if (in_lds)
		move_in_lds(wave, transfer, addresses, in_lds);
	if (transfer.access == ISA_READ && transfer.size < 4)
		widen(wave, transfer, op, rows);
	if (transfer.access == ISA_READ)
		unpack(transfer, rows, lanes);
	return STEP_NEXT;
}

/* Kernels spend much of their time here, so each size and direction gets loops of its own. */
VECTORISED(static, enum step, load_or_store,
	   (struct wave * wave, const struct operation *op, uint32_t *rows,
	    const uint32_t *addresses, const struct places *places),
	   (wave, op, rows, addresses, places))
{
	uint32_t *data = (uint32_t *)wave->runner->operands;

#define CASE(size, access)                                                                     \
	case (size) << 2 | (access):                                                           \
		return run(wave, op, (struct transfer){ size, access, data }, rows, addresses, \
			   places)
#define CASES(size)           \
	CASE(size, ISA_READ); \
	CASE(size, ISA_WRITE)
	switch (op->bytes << 2 | (op->flags & LOADS ? ISA_READ : ISA_WRITE)) {
		CASES(1);
		CASES(2);
		CASES(4);
		CASES(8);
		CASES(12);
		CASES(16);
	default:
		__builtin_unreachable();
	}
}

static void update(struct wave *wave, const struct instruction *inst, struct update *updates,
		   uint64_t lanes, bool shared)
{
	const uint32_t *data = wave_row(wave, inst->data[0]);
	const uint32_t *second = wave_row(wave, inst->data[1]);
	struct update *next = updates;

	for_each_lane(lane, lanes) {
		next->data = row_pair(data, lane);
		next++->second = row_pair(second, lane);
	}
	atomic_apply(wave, inst->op, updates, next - updates, shared);
	for_each_lane(lane, inst->returns ? lanes : 0) {
		if (inst->op->bytes == 8)
			row_set_pair(wave_row(wave, inst->dst), lane, updates++->old);
		else
			wave_row(wave, inst->dst)[lane] = updates++->old;
	}
}

/* An atomic that is out of range does nothing, and returns zero. */
static void skip_update(struct wave *wave, const struct instruction *inst, uint64_t lanes)
{
	static const row_t zeros;

	for (unsigned int i = 0; lanes && inst->returns && i < inst->op->bytes / 4; i++)
		row_write(wave_row(wave, inst->dst + i), zeros, lanes);
}

static void update_lds(struct wave *wave, const struct instruction *inst, const uint32_t *addresses,
		       uint64_t lanes)
{
	struct update updates[MAX_LANES], *next = updates;
	uint64_t outside = 0;

	for_each_lane(lane, lanes) {
		uint32_t address = addresses[lane] & -inst->op->bytes;

		if (address < wave->kernel->lds_bytes)
			next++->host = &wave->group->lds[address];
		else
			outside |= 1ULL << lane;
	}
	update(wave, inst, updates, lanes & ~outside, false);
	skip_update(wave, inst, outside);
}

/* Every address is translated first, because an atomic cannot be repeated after a fault. */
static enum step update_memory(struct wave *wave, const struct instruction *inst,
			       const struct places *places)
{
	uint64_t lanes = wave_exec(wave) & ~places->cut_short & ~places->in_lds;
	struct update updates[MAX_LANES], *next = updates;
	unsigned int misaligned = inst->op->bytes - 1;
	struct isa_span span = { 0 };

	for_each_lane(lane, lanes) {
		uint64_t address = address_of(places, lane);

		if (!span_holds(&span, address) || (address & misaligned)) {
			const struct isa_span *found;

			if (memory_is_violation(inst->op, address))
				return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);
			found = memory_span(wave->runner, address, ISA_READ | ISA_WRITE);
			if (!found)
				return STEP_FAILED;
			span = *found;
		}
		next++->host = span_host(&span, address);
	}
	update(wave, inst, updates, lanes, true);
	skip_update(wave, inst, wave_exec(wave) & places->cut_short);
	if (places->in_lds)
		update_lds(wave, inst, places->address[0], wave_exec(wave) & places->in_lds);
	return STEP_NEXT;
}

enum step access_memory(struct wave *wave, const struct instruction *inst, unsigned int data,
			const struct places *places)
{
	const struct operation *op = inst->op;
	enum step step = operation_is_atomic(op) ? update_memory(wave, inst, places)
						 : load_or_store(wave, op, wave_row(wave, data),
								 places->address[0], places);

	if (step == STEP_NEXT && (wave->mode & MODE_TRAP_ON_WATCH)) {
		for_each_lane(lane, wave_exec(wave) & ~places->in_lds & ~places->cut_short)
			step = memory_check_watch_points(wave, op, address_of(places, lane));
	}
	return step;
}

void access_lds(struct wave *wave, const struct instruction *inst, unsigned int data,
		const uint32_t *addresses)
{
	if (operation_is_atomic(inst->op))
		update_lds(wave, inst, addresses, wave_exec(wave));
	else
		load_or_store(wave, inst->op, wave_row(wave, data), addresses, NULL);
}
