// SPDX-License-Identifier: MIT
/* Vector memory instructions: one set of operations, and four ways to form an address. */
#include <string.h>

#include "isa/core/access.h"
#include "isa/core/atomic.h"
#include "isa/core/host.h"
#include "isa/core/memory.h"

static const row_t zeros;

/* Adds in 32-bit halves, of which a vector holds twice as many. */
static void place(struct places *places, size_t lane, uint64_t base, uint32_t low, uint32_t high)
{
	uint32_t sum = low + (uint32_t)base;

	places->address[0][lane] = sum;
	places->address[1][lane] = high + (uint32_t)(base >> 32) + (sum < low);
}

/* Swizzling interleaves the lanes' dwords, so that equal offsets lie side by side. */
static uint64_t swizzle(uint32_t offset, uint32_t lane, uint32_t lanes)
{
	return (uint64_t)(offset & ~3U) * lanes + (4 * lane + offset % 4);
}

static void place_in_scratch(const struct wave *wave, struct places *places, size_t lane,
			     uint32_t offset)
{
	row_set_pair((uint32_t *)places->address, lane,
		     wave_pair(wave, wave_generation(wave)->scratch_register) +
			     swizzle(offset, lane, wave->lanes));
}

static const uint32_t *optional_row(struct wave *wave, unsigned int reg, bool is_present)
{
	return is_present ? wave_row(wave, reg) : zeros;
}

static void place_scratch(struct wave *wave, const struct instruction *inst, struct places *places)
{
	const uint32_t *offsets = optional_row(wave, inst->address, inst->has_offset);
	uint32_t offset = inst->offset + (inst->base == OPERAND_NONE ? 0 : wave->sgpr[inst->base]);

	places->swizzled = UINT64_MAX;
	for_all_lanes(lane, wave->lanes)
		place_in_scratch(wave, places, lane, offset + offsets[lane]);
}

static void place_global(struct wave *wave, const struct instruction *inst, struct places *places)
{
	bool has_base = inst->base != OPERAND_NONE;
	uint64_t base = (has_base ? wave_pair(wave, inst->base) : 0) + inst->offset;
	const uint32_t *low = wave_row(wave, inst->address);
	const uint32_t *high = optional_row(wave, inst->address + 1, !has_base);

	for_all_lanes(lane, wave->lanes) place(places, lane, base, low[lane], high[lane]);
}

static uint64_t lanes_in_aperture(struct wave *wave, const uint32_t *high, uint64_t aperture)
{
	row_t inside;

	for_all_lanes(lane, wave->lanes) inside[lane] = high[lane] == (uint32_t)(aperture >> 32);
	return mask_from_row(inside, wave->lanes) & wave_exec(wave);
}

/* The register alone, without the instruction's offset, decides which aperture a lane is in. */
static void place_flat(struct wave *wave, const struct instruction *inst, struct places *places)
{
	const uint32_t *high = wave_row(wave, inst->address + 1);

	place_global(wave, inst, places);
	places->in_lds = lanes_in_aperture(wave, high, wave->runner->env->lds_aperture);
	places->swizzled = lanes_in_aperture(wave, high, wave->runner->env->scratch_aperture);
	for_each_lane(lane, places->swizzled)
		place_in_scratch(wave, places, lane, places->address[0][lane]);
}

/* An atomic is in range or not as a whole. Of a load or a store, each dword is checked alone. */
static bool place_buffer(struct wave *wave, const struct instruction *inst, struct places *places)
{
	struct buffer_resource buffer =
		wave_generation(wave)->buffer(&wave->sgpr[inst->base], inst);
	uint32_t scalar_offset = wave_scalar(wave, inst->scalar_offset, TYPE_U32, 0);
	uint64_t base = buffer.base + scalar_offset;
	const uint32_t *indices = optional_row(wave, inst->address, inst->has_index);
	const uint32_t *offsets =
		optional_row(wave, inst->address + inst->has_index, inst->has_offset);
	uint32_t columns = buffer.swizzled ? buffer.index_stride : 1, size = inst->op->bytes;
	uint32_t unit = operation_is_atomic(inst->op) ? size : smaller(size, 4);
	uint32_t lane_mask = buffer.adds_lane ? UINT32_MAX : 0, first = inst->offset;
	row_t is_short;

	/* rocBLAS counts on this to read zeros past the edge of a matrix. */
	if (buffer.offset_limit != UINT32_MAX && buffer.index_limit == UINT32_MAX)
		buffer.offset_limit -= smaller(scalar_offset, buffer.offset_limit);
	for_all_lanes(lane, wave->lanes)
	{
		uint32_t index = indices[lane] + ((uint32_t)lane & lane_mask);
		uint32_t offset = offsets[lane] + first, column = index & (columns - 1);
		uint64_t within = (uint64_t)(index - column) * buffer.stride +
				  swizzle(offset, column, columns);
		bool is_inside = (index < buffer.index_limit) & (offset < buffer.offset_limit);

		place(places, lane, base, within, within >> 32);
		places->room[lane] = is_inside ? (buffer.offset_limit - offset) & -unit : 0;
		is_short[lane] = places->room[lane] < size;
	}
	places->cut_short = mask_from_row(is_short, wave->lanes);
	places->swizzled = buffer.swizzled ? UINT64_MAX : 0;
	places->swizzle_stride = 4 * columns;
	return !buffer.is_unmodelled;
}

/* Each lane's value passes through a spare register, and lands in the LDS after the one before. */
static enum step load_to_lds(struct wave *wave, const struct instruction *inst,
			     const struct places *places)
{
	uint32_t first = bit_field(wave->sgpr[REG_M0], 0, 16) + inst->offset;
	enum step step = access_memory(wave, inst, REG_SPARE, places);

	for_each_lane(lane, step == STEP_NEXT || step == STEP_YIELD ? wave_exec(wave) : 0) {
		uint32_t address = (first & ~3U) + 4 * lane;

		if (address < wave->kernel->lds_bytes)
			memcpy(&wave->group->lds[address], &wave_row(wave, REG_SPARE)[lane], 4);
	}
	return step;
}

VECTORISED_EXECUTOR(static, vector_access)
{
	struct places places;

	places.in_lds = places.cut_short = places.swizzled = 0;
	places.swizzle_stride = 4 * wave->lanes;
	if (inst->space == SPACE_GLOBAL)
		place_global(wave, inst, &places);
	else if (inst->space == SPACE_FLAT)
		place_flat(wave, inst, &places);
	else if (inst->space == SPACE_SCRATCH)
		place_scratch(wave, inst, &places);
	else if (!place_buffer(wave, inst, &places))
		return wave_unmodelled(wave, inst);
	if (inst->to_lds)
		return load_to_lds(wave, inst, &places);
	return access_memory(wave, inst, inst->op->flags & LOADS ? inst->dst : inst->data[0],
			     &places);
}

#define MOVE(name, size, op_flags) \
	{ #name, .bytes = (size), .flags = (op_flags), .execute = vector_access }

/* An instruction set puts the space before these names, as in global_load_dword. */
const struct operation isa_vmem_operations[] = {
	MOVE(load_ubyte, 1, LOADS),
	MOVE(load_sbyte, 1, LOADS | SIGNED),
	MOVE(load_ushort, 2, LOADS),
	MOVE(load_sshort, 2, LOADS | SIGNED),
	MOVE(load_dword, 4, LOADS),
	MOVE(load_dwordx2, 8, LOADS),
	MOVE(load_dwordx3, 12, LOADS),
	MOVE(load_dwordx4, 16, LOADS),
	MOVE(store_byte, 1, STORES),
	MOVE(store_byte_d16_hi, 1, STORES | HIGH),
	MOVE(store_short, 2, STORES),
	MOVE(store_short_d16_hi, 2, STORES | HIGH),
	MOVE(store_dword, 4, STORES),
	MOVE(store_dwordx2, 8, STORES),
	MOVE(store_dwordx3, 12, STORES),
	MOVE(store_dwordx4, 16, STORES),
	MOVE(load_ubyte_d16, 1, LOADS | LOW),
	MOVE(load_ubyte_d16_hi, 1, LOADS | HIGH),
	MOVE(load_sbyte_d16, 1, LOADS | SIGNED | LOW),
	MOVE(load_sbyte_d16_hi, 1, LOADS | SIGNED | HIGH),
	MOVE(load_short_d16, 2, LOADS | LOW),
	MOVE(load_short_d16_hi, 2, LOADS | HIGH),
	{ "flush_cache", .execute = memory_flush_cache },
	ATOMIC_ROWS("atomic_", "", 4, vector_access),
	ATOMIC_ROWS("atomic_", "_x2", 8, vector_access),
	ATOMIC_ROW("atomic_csub_u32", 4, vector_access, ATOMIC_CSUB),
	ATOMIC_ROW("atomic_min_f32", 4, vector_access, ATOMIC_FMIN),
	ATOMIC_ROW("atomic_max_f32", 4, vector_access, ATOMIC_FMAX),
	ATOMIC_ROW("atomic_add_f32", 4, vector_access, ATOMIC_FADD),
	ATOMIC_ROW("atomic_pk_add_f16", 4, vector_access, ATOMIC_PK_FADD),
	ATOMIC_ROW("atomic_pk_add_bf16", 4, vector_access, ATOMIC_PK_BFADD),
	ATOMIC_ROW("atomic_add_f64", 8, vector_access, ATOMIC_FADD),
	ATOMIC_ROW("atomic_min_f64", 8, vector_access, ATOMIC_FMIN),
	ATOMIC_ROW("atomic_max_f64", 8, vector_access, ATOMIC_FMAX),
	{ 0 },
};
