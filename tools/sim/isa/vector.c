// SPDX-License-Identifier: MIT
/*
 * What surrounds a vector opcode's arithmetic: fetching and modifying the sources, the
 * floating-point modes, and writing the result to the active lanes.
 */
#include <fenv.h>
#include <string.h>

#include "lane_values.h"

#define KEEP_INPUT_DENORMALS  1
#define KEEP_OUTPUT_DENORMALS 2

#define FOUR_BITS(n)	1U << (n), 2U << (n), 4U << (n), 8U << (n)
#define SIXTEEN_BITS(n) FOUR_BITS(n), FOUR_BITS((n) + 4), FOUR_BITS((n) + 8), FOUR_BITS((n) + 12)

/* With this table in place of shifts, compilers vectorise the loops between masks and rows. */
static const uint32_t lane_bit[LANES / 2] = { SIXTEEN_BITS(0), SIXTEEN_BITS(16) };

static void row_from_mask(uint32_t *restrict row, uint64_t mask)
{
	uint32_t low = mask, high = mask >> 32;

	for (int i = 0; i < LANES / 2; i++) {
		row[i] = (low & lane_bit[i]) != 0;
		row[i + LANES / 2] = (high & lane_bit[i]) != 0;
	}
}

static uint64_t mask_from_row(const uint32_t *row)
{
	uint32_t low = 0, high = 0;

	for (int i = 0; i < LANES / 2; i++) {
		low |= -(uint32_t)(row[i] != 0) & lane_bit[i];
		high |= -(uint32_t)(row[i + LANES / 2] != 0) & lane_bit[i];
	}
	return low | (uint64_t)high << 32;
}

static void fill_row(uint32_t *row, uint32_t value)
{
	for (int lane = 0; lane < LANES; lane++)
		row[lane] = value;
}

static void blend_rows(uint32_t *restrict row, const uint32_t *restrict values, uint64_t lanes)
{
	row_t chosen;

	row_from_mask(chosen, lanes);
	for (int lane = 0; lane < LANES; lane++)
		row[lane] ^= (row[lane] ^ values[lane]) & -chosen[lane];
}

void wave_write_row(struct wave *wave, unsigned int reg, const uint32_t *values, uint64_t lanes)
{
	if (lanes == ALL_LANES)
		memcpy(wave_row(wave, reg), values, sizeof(row_t));
	else
		blend_rows(wave_row(wave, reg), values, lanes);
}

static bool is_wide(enum type type)
{
	return (type & TYPE_SIZE) == 8;
}

/* The sign's place in a value's last row. */
static uint32_t sign_bit(enum type type)
{
	return (type & TYPE_SIZE) == 2 ? 0x8000 : 0x80000000;
}

static bool flushes(const struct wave *wave, const struct opcode *op, enum type type,
		    unsigned int direction)
{
	unsigned int field = type == TYPE_F32 ? MODE_DENORMALS_SINGLE : MODE_DENORMALS_OTHER;

	if (!(type & TYPE_FLOAT) || (op->flags & NO_FLUSH))
		return false;
	return (op->flags & FLUSH) || !(wave->mode >> field & direction);
}

static void flush_denormals(uint32_t *low, uint32_t *high, enum type type)
{
	uint32_t exponent = type == TYPE_F16 ? 0x7c00 : type == TYPE_F32 ? 0x7f800000 : 0x7ff00000;
	uint32_t *last = is_wide(type) ? high : low, sign = sign_bit(type);

	for (int lane = 0; is_wide(type) && lane < LANES; lane++)
		low[lane] = high[lane] & exponent ? low[lane] : 0;
	for (int lane = 0; lane < LANES; lane++)
		last[lane] &= last[lane] & exponent ? UINT32_MAX : sign;
}

static unsigned int part_bits(enum part part)
{
	return part < PART_WORD0 ? 8 : 16;
}

static unsigned int part_shift(enum part part)
{
	return part % 4 * part_bits(part);
}

static void modify_source(const struct source *source, enum type type, row_t rows[2])
{
	uint32_t cleared = source->absolute ? sign_bit(type) : 0;
	uint32_t flipped = source->negate ? sign_bit(type) : 0;
	uint32_t *last = rows[is_wide(type)];

	if (source->part != PART_DWORD) {
		unsigned int shift = part_shift(source->part), bits = part_bits(source->part);
		uint32_t mask = low_bits(bits), sign = source->sign_extend ? 1U << (bits - 1) : 0;

		for (int lane = 0; lane < LANES; lane++)
			rows[0][lane] = ((rows[0][lane] >> shift & mask) ^ sign) - sign;
	}
	for (int lane = 0; lane < LANES; lane++)
		last[lane] = (last[lane] & ~cleared) ^ flipped;
}

/* Unmodified vector registers are read in place, and all else from @rows. */
static struct lane_source fetch(struct wave *wave, const struct instruction *inst,
				const struct source *source, enum type type, row_t rows[2])
{
	bool flush = flushes(wave, inst->op, type, KEEP_INPUT_DENORMALS);
	bool modify = source->part != PART_DWORD || source->absolute || source->negate;
	unsigned int operand = source->operand;

	if (operand >= REG_VGPR) {
		if (!modify && !flush)
			return (struct lane_source){ wave_row(wave, operand),
						     wave_row(wave, operand + 1) };
		memcpy(rows, wave_row(wave, operand), (1 + is_wide(type)) * sizeof(row_t));
	} else if (type == TYPE_BIT) {
		row_from_mask(rows[0], wave_scalar(wave, operand, type, inst->literal));
		return (struct lane_source){ rows[0], NULL };
	} else {
		uint64_t value = wave_scalar(wave, operand, type, inst->literal);

		fill_row(rows[0], value);
		if (is_wide(type))
			fill_row(rows[1], value >> 32);
	}
	if (modify)
		modify_source(source, type, rows);
	if (flush)
		flush_denormals(rows[0], rows[1], type);
	return (struct lane_source){ rows[0], rows[1] };
}

static struct lane_source fetch_half_as_single(struct wave *wave, const struct instruction *inst,
					       const struct source *source, row_t rows[2])
{
	struct lane_source halves = fetch(wave, inst, source, TYPE_F16, rows);

	for (int lane = 0; lane < LANES; lane++)
		rows[0][lane] = float_bits(GET_F16(halves, lane));
	return (struct lane_source){ rows[0], NULL };
}

static void saturate(struct lane_results *out, enum type type)
{
	bool is_signed = type & TYPE_SIGNED;
	int64_t highest = low_bits(8 * (type & TYPE_SIZE) - is_signed);

	for (int lane = 0; lane < LANES; lane++)
		out->low[lane] =
			clamped(GET_I64(*out, lane), is_signed ? -highest - 1 : 0, highest);
}

static void scale_and_clamp(const struct wave *wave, struct lane_results *out, enum type type,
			    unsigned int scale, bool clamp)
{
	static const double factors[] = { 1, 2, 4, 0.5 };

	for (int lane = 0; lane < LANES; lane++) {
		double value = type == TYPE_F64	  ? GET_F64(*out, lane)
			       : type == TYPE_F32 ? GET_F32(*out, lane)
						  : GET_F16(*out, lane);

		value *= factors[scale];
		if (clamp && (!isnan(value) || (wave->mode & MODE_DX10_CLAMP)))
			value = value > 1 ? 1 : value > 0 ? value : 0;

		if (type == TYPE_F64)
			PUT_F64(out, lane, value);
		else if (type == TYPE_F32)
			PUT_F32(out, lane, value);
		else
			PUT_F16(out, lane, value);
	}
}

static void modify_result(const struct wave *wave, const struct instruction *inst,
			  struct lane_results *out)
{
	enum type type = inst->op->dst;
	bool flush = flushes(wave, inst->op, type, KEEP_OUTPUT_DENORMALS);
	/* The hardware ignores the output modifier in IEEE mode, and where denormals are kept. */
	unsigned int scale = flush && !(wave->mode & MODE_IEEE) ? inst->scale : 0;

	if (!(type & TYPE_FLOAT)) {
		if (inst->clamp && !is_wide(type))
			saturate(out, type);
		return;
	}
	if (scale || inst->clamp)
		scale_and_clamp(wave, out, type, scale, inst->clamp);
	if (flush)
		flush_denormals(out->low, out->high, type);
}

static void compute(const struct wave *wave, const struct instruction *inst, struct lane_inputs *in,
		    struct lane_results *out)
{
	static const int roundings[] = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO };
	const struct opcode *op = inst->op;
	unsigned int field = op->dst == TYPE_F32 ? MODE_ROUND_SINGLE : MODE_ROUND_OTHER;
	unsigned int rounding = op->dst & TYPE_FLOAT ? bit_field(wave->mode, field, 2) : 0;

	in->octets = (LANES + 7 - __builtin_clzll(wave_exec(wave) | 1)) / 8;
	in->detail = op->detail;
	in->ieee = wave->mode & MODE_IEEE;
	in->vcc = wave_pair(wave, REG_VCC);
	if (rounding)
		fesetround(roundings[rounding]);
	op->vector(in, out);
	if (rounding)
		fesetround(FE_TONEAREST);
	modify_result(wave, inst, out);
}

/* Moves a result into its part of the destination, and fills in the rest. */
static void place_part(const struct instruction *inst, uint32_t *result, const uint32_t *old)
{
	unsigned int shift = part_shift(inst->dst_part), bits = part_bits(inst->dst_part);
	uint32_t mask = low_bits(bits), sign = inst->dst_rest == REST_SIGN ? 1U << (bits - 1) : 0;
	uint32_t kept = inst->dst_rest == REST_KEEP ? ~(mask << shift) : 0;

	for (int lane = 0; lane < LANES; lane++)
		result[lane] =
			(((result[lane] & mask) ^ sign) - sign) << shift | (old[lane] & kept);
}

static void write_result(struct wave *wave, const struct instruction *inst,
			 struct lane_results *out, uint64_t lanes)
{
	const struct opcode *op = inst->op;

	if (op->dst == TYPE_BIT) {
		wave_set_pair(wave, inst->dst, mask_from_row(out->low) & lanes);
		if (op->flags & SETS_EXEC)
			wave_set_pair(wave, REG_EXEC, wave_pair(wave, inst->dst));
		return;
	}
	if (op->flags & CARRY)
		wave_set_pair(wave, inst->carry,
			      mask_from_row(op->dst == TYPE_U32 ? out->high : out->carry) & lanes);

	for (int lane = 0; (op->dst & TYPE_SIZE) == 2 && lane < LANES; lane++)
		out->low[lane] &= 0xffff;
	if (inst->dst_part != PART_DWORD)
		place_part(inst, out->low, wave_row(wave, inst->dst));
	wave_write_row(wave, inst->dst, out->low, lanes);
	if (is_wide(op->dst))
		wave_write_row(wave, inst->dst + 1, out->high, lanes);
}

static bool apply_dpp(struct wave *wave, const struct instruction *inst, struct lane_source *source,
		      row_t moved[2], uint64_t *lanes)
{
	if (!wave_dpp(&inst->dpp, source->low, moved[0], wave_exec(wave), lanes))
		return false;
	if (is_wide(inst->op->src[0]))
		wave_dpp(&inst->dpp, source->high, moved[1], wave_exec(wave), lanes);
	*source = (struct lane_source){ moved[0], moved[1] };
	return true;
}

static enum step execute_plain(struct wave *wave, const struct instruction *inst)
{
	struct isa_dispatch *dispatch = wave->dispatch;
	uint64_t lanes = wave_exec(wave);
	struct lane_inputs in = { 0 };
	row_t moved[2];

	for (int i = 0; i < 3 && inst->op->src[i]; i++) {
		const struct source *source = &inst->src[i];
		row_t *rows = dispatch->operands[i];

		in.src[i] = source->is_half ? fetch_half_as_single(wave, inst, source, rows)
					    : fetch(wave, inst, source, inst->op->src[i], rows);
	}
	if (inst->has_dpp && !apply_dpp(wave, inst, &in.src[0], moved, &lanes))
		return wave_unmodelled(wave, inst);
	compute(wave, inst, &in, &dispatch->results[0]);
	write_result(wave, inst, &dispatch->results[0], lanes);
	return STEP_NEXT;
}

/* The halves of a 64-bit packed operand are whole registers. A constant has only the lower one. */
static struct source packed_dword(struct source source)
{
	bool is_register = source.operand < SCALAR_REGS || source.operand >= REG_VGPR;
	bool is_negative = source.operand > OPERAND_64 && source.operand <= OPERAND_MINUS_16;

	if (source.part == PART_WORD1)
		source.operand = is_register   ? source.operand + 1
				 : is_negative ? OPERAND_64 + 1
					       : OPERAND_ZERO;
	source.part = PART_DWORD;
	return source;
}

static void compute_packed_half(struct wave *wave, const struct instruction *inst,
				const struct source *sources, struct lane_results *out)
{
	struct lane_inputs in;

	for (int i = 0; i < 3 && inst->op->src[i]; i++) {
		enum type type = inst->op->src[i];
		struct source source =
			(type & TYPE_SIZE) == 4 ? packed_dword(sources[i]) : sources[i];

		in.src[i] = fetch(wave, inst, &source, type, wave->dispatch->operands[i]);
	}
	compute(wave, inst, &in, out);
}

static enum step execute_packed(struct wave *wave, const struct instruction *inst)
{
	struct lane_results *lower = &wave->dispatch->results[0], *upper = lower + 1;
	/* v_pk_mov_b32 makes its upper result from the second source, as op_sel picks it. */
	const struct source move[3] = { inst->src[1], inst->src[1] };

	compute_packed_half(wave, inst, inst->src, lower);
	compute_packed_half(wave, inst, inst->op->dst == TYPE_U32 ? move : inst->upper, upper);
	if ((inst->op->dst & TYPE_SIZE) == 4) {
		wave_write_row(wave, inst->dst + 1, upper->low, wave_exec(wave));
	} else {
		for (int lane = 0; lane < LANES; lane++)
			lower->low[lane] = (lower->low[lane] & 0xffff) | upper->low[lane] << 16;
	}
	wave_write_row(wave, inst->dst, lower->low, wave_exec(wave));
	return STEP_NEXT;
}

static void add_index(uint16_t *operand, uint32_t m0, unsigned int position)
{
	if (bit_field(m0, 12 + position, 1) && *operand >= REG_VGPR && *operand < REG_AGPR)
		*operand += bit_field(m0, 0, 8);
}

enum step wave_vector_alu(struct wave *wave, const struct instruction *inst)
{
	struct instruction indexed;

	if (wave->mode & MODE_INDEX_VGPRS) {
		indexed = *inst;
		for (int i = 0; i < 3; i++) {
			add_index(&indexed.src[i].operand, wave->sgpr[REG_M0], i);
			add_index(&indexed.upper[i].operand, wave->sgpr[REG_M0], i);
		}
		add_index(&indexed.dst, wave->sgpr[REG_M0], 3);
		inst = &indexed;
	}
	return inst->op->flags & PACKED ? execute_packed(wave, inst) : execute_plain(wave, inst);
}
