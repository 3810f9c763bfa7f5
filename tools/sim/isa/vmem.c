// SPDX-License-Identifier: MIT
/* Vector memory instructions: one set of opcodes, and four ways to form an address. */
#include "access.h"

/* Swizzling interleaves the lanes' dwords, so that equal offsets lie side by side. */
static uint64_t swizzle(uint32_t offset, unsigned int lane, unsigned int lanes)
{
	return ((uint64_t)(offset / 4) * lanes + lane) * 4 + offset % 4;
}

static void place_in_scratch(struct wave *wave, struct places *places, unsigned int lane,
			     uint32_t offset)
{
	places->address[lane] = wave_pair(wave, REG_FLAT_SCRATCH) + swizzle(offset, lane, LANES);
	places->swizzled |= 1ULL << lane;
}

static void place_scratch(struct wave *wave, const struct instruction *inst, struct places *places)
{
	for_each_lane(lane, wave_exec(wave)) {
		uint32_t offset = inst->base == OPERAND_NONE ? wave_row(wave, inst->address)[lane]
							     : wave->sgpr[inst->base];

		place_in_scratch(wave, places, lane, offset + inst->offset);
	}
}

static void place_global(struct wave *wave, const struct instruction *inst, struct places *places)
{
	const uint32_t *low = wave_row(wave, inst->address);
	const uint32_t *high = wave_row(wave, inst->address + 1);
	bool has_base = inst->base != OPERAND_NONE;
	uint64_t base = (has_base ? wave_pair(wave, inst->base) : 0) + inst->offset;
	uint32_t high_mask = has_base ? 0 : UINT32_MAX;

	for (int lane = 0; lane < LANES; lane++)
		places->address[lane] =
			base + (low[lane] | (uint64_t)(high[lane] & high_mask) << 32);
}

static void place_flat(struct wave *wave, const struct instruction *inst, struct places *places)
{
	const struct isa_env *env = wave->dispatch->env;

	place_global(wave, inst, places);
	for_each_lane(lane, wave_exec(wave)) {
		uint64_t address = places->address[lane];

		if (address - env->lds_aperture < APERTURE_SIZE) {
			places->address[lane] = address - env->lds_aperture;
			places->in_lds |= 1ULL << lane;
		} else if (address - env->scratch_aperture < APERTURE_SIZE) {
			place_in_scratch(wave, places, lane, address - env->scratch_aperture);
		}
	}
}

static bool is_in_buffer(const struct buffer_resource *buffer, const struct instruction *inst,
			 uint32_t index, uint64_t offset)
{
	/* Scratch memory has no bounds. */
	if (buffer->adds_lane && !inst->has_index)
		return true;
	if (buffer->stride && inst->has_index)
		return index < buffer->records;
	return offset + inst->op->bytes <= buffer->records;
}

static void place_buffer(struct wave *wave, const struct instruction *inst, unsigned int skip,
			 struct places *places)
{
	struct buffer_resource buffer = wave_buffer_resource(wave, inst->base);
	uint64_t base = buffer.base + (uint32_t)wave_scalar(wave, inst->scalar_offset, TYPE_U32, 0);
	const uint32_t *indices = wave_row(wave, inst->address);
	const uint32_t *offsets = wave_row(wave, inst->address + inst->has_index);

	places->swizzled = buffer.swizzled ? ALL_LANES : 0;
	places->swizzle_stride = 4 * buffer.index_stride;
	for_each_lane(lane, wave_exec(wave)) {
		uint32_t index =
			(inst->has_index ? indices[lane] : 0) + (buffer.adds_lane ? lane : 0);
		uint64_t offset = (uint64_t)(uint32_t)((inst->has_offset ? offsets[lane] : 0) +
						       inst->offset) +
				  skip;
		uint32_t column = buffer.swizzled ? index & (buffer.index_stride - 1) : 0;

		places->address[lane] =
			base + (uint64_t)(index - column) * buffer.stride +
			(buffer.swizzled ? swizzle(offset, column, buffer.index_stride) : offset);
		if (!is_in_buffer(&buffer, inst, index, offset))
			places->out_of_range |= 1ULL << lane;
	}
}

/* Each dword has a range check of its own. A load may overwrite its address, so places come first.
 */
static enum step access_by_dword(struct wave *wave, const struct instruction *inst)
{
	struct instruction part = *inst;
	struct opcode op = *inst->op;
	unsigned int dwords = op.bytes / 4;
	struct places places[4] = { 0 };
	enum step step = STEP_NEXT;

	op.bytes = 4;
	part.op = &op;
	for (unsigned int i = 0; i < dwords; i++)
		place_buffer(wave, &part, 4 * i, &places[i]);
	for (unsigned int i = 0; i < dwords && step == STEP_NEXT; i++, part.dst++, part.data[0]++)
		step = wave_access(wave, &part, &places[i]);
	return step;
}

static enum step vector_access(struct wave *wave, const struct instruction *inst)
{
	struct places places;

	places.in_lds = places.out_of_range = places.swizzled = 0;
	places.swizzle_stride = 4 * LANES;
	if (inst->format == FORMAT_GLOBAL)
		place_global(wave, inst, &places);
	else if (inst->format == FORMAT_FLAT)
		place_flat(wave, inst, &places);
	else if (inst->format == FORMAT_SCRATCH)
		place_scratch(wave, inst, &places);
	else
		place_buffer(wave, inst, 0, &places);
	if (places.out_of_range && inst->op->bytes > 4 && !opcode_is_atomic(inst->op))
		return access_by_dword(wave, inst);
	return wave_access(wave, inst, &places);
}

#define MOVE(number, name, size, op_flags)                                    \
	{                                                                     \
#name, VMEM + (number), .bytes = (size), .flags = (op_flags), \
					.execute = vector_access              \
	}
#define FLOAT_ATOMIC(number, name, size, kind)                                                     \
	{                                                                                          \
#name, VMEM + (number), .bytes = (size), .detail = (kind),                         \
					.flags = LOADS | STORES | GFX90A, .execute = vector_access \
	}

const struct opcode isa_vmem_opcodes[] = {
	MOVE(16, load_ubyte, 1, LOADS),
	MOVE(17, load_sbyte, 1, LOADS | SIGNED),
	MOVE(18, load_ushort, 2, LOADS),
	MOVE(19, load_sshort, 2, LOADS | SIGNED),
	MOVE(20, load_dword, 4, LOADS),
	MOVE(21, load_dwordx2, 8, LOADS),
	MOVE(22, load_dwordx3, 12, LOADS),
	MOVE(23, load_dwordx4, 16, LOADS),
	MOVE(24, store_byte, 1, STORES),
	MOVE(25, store_byte_d16_hi, 1, STORES | HIGH),
	MOVE(26, store_short, 2, STORES),
	MOVE(27, store_short_d16_hi, 2, STORES | HIGH),
	MOVE(28, store_dword, 4, STORES),
	MOVE(29, store_dwordx2, 8, STORES),
	MOVE(30, store_dwordx3, 12, STORES),
	MOVE(31, store_dwordx4, 16, STORES),
	MOVE(32, load_ubyte_d16, 1, LOADS | LOW),
	MOVE(33, load_ubyte_d16_hi, 1, LOADS | HIGH),
	MOVE(34, load_sbyte_d16, 1, LOADS | SIGNED | LOW),
	MOVE(35, load_sbyte_d16_hi, 1, LOADS | SIGNED | HIGH),
	MOVE(36, load_short_d16, 2, LOADS | LOW),
	MOVE(37, load_short_d16_hi, 2, LOADS | HIGH),
	{ "wbl2", VMEM + 40, .flags = GFX90A, .execute = wave_flush_cache },
	{ "invl2", VMEM + 41, .flags = GFX90A, .execute = wave_flush_cache },
	{ "wbinvl1", VMEM + 62, .execute = wave_flush_cache },
	{ "wbinvl1_vol", VMEM + 63, .execute = wave_flush_cache },
	ATOMIC_ROWS("atomic_", "", VMEM + 64, 4, vector_access),
	FLOAT_ATOMIC(77, atomic_add_f32, 4, ATOMIC_FADD),
	FLOAT_ATOMIC(78, atomic_pk_add_f16, 4, ATOMIC_PK_FADD),
	FLOAT_ATOMIC(79, atomic_add_f64, 8, ATOMIC_FADD),
	FLOAT_ATOMIC(80, atomic_min_f64, 8, ATOMIC_FMIN),
	FLOAT_ATOMIC(81, atomic_max_f64, 8, ATOMIC_FMAX),
	ATOMIC_ROWS("atomic_", "_x2", VMEM + 96, 8, vector_access),
	{ 0 },
};
