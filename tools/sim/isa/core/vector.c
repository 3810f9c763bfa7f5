// SPDX-License-Identifier: MIT
/*
 * What surrounds a vector operation's loop: fetching and modifying the sources, the floating-point
 * modes, and writing the result to the active lanes.
 */
#include "isa/core/vector.h"

#include <fenv.h>
#include <string.h>

#include "isa/core/dpp.h"
#include "isa/core/host.h"
#include "isa/core/operands.h"

/* The sign's place in a value's last row. */
static uint32_t sign_bit(enum type type)
{
	return (type & TYPE_SIZE) == 2 ? 0x8000 : 0x80000000;
}

static bool flushes(const struct wave *wave, const struct operation *op, enum type type,
		    unsigned int direction)
{
	return denormal_mode(op, type, direction) & (op->flags & FLUSH ? UINT32_MAX : ~wave->mode);
}

static void flush_denormals(uint32_t *to, const uint32_t *from, enum type type, unsigned int count)
{
	uint32_t exponent = type == TYPE_F16 ? 0x7c00 : type == TYPE_F32 ? 0x7f800000 : 0x7ff00000;
	size_t last = type_is_wide(type) ? MAX_LANES : 0;

	for_all_lanes(lane, last ? count : 0)
	{
		uint32_t low = from[lane];

		to[lane] = from[last + lane] & exponent ? low : 0;
	}
	for_all_lanes(lane, count)
	{
		uint32_t value = from[last + lane];

		to[last + lane] = value & exponent ? value : value & sign_bit(type);
	}
}

static unsigned int part_bits(enum part part)
{
	return part == PART_DWORD ? 32 : part < PART_WORD0 ? 8 : 16;
}

static unsigned int part_shift(enum part part)
{
	return part % 4 * part_bits(part) % 32;
}

static void modify_source(uint32_t *to, const uint32_t *from, const struct source *source,
			  enum type type, unsigned int count)
{
	uint32_t cleared = source->absolute ? sign_bit(type) : 0;
	uint32_t flipped = source->negate ? sign_bit(type) : 0;
	uint32_t mask = low_bits(part_bits(source->part));
	uint32_t sign = source->sign_extend ? mask / 2 + 1 : 0;
	unsigned int shift = part_shift(source->part);

	if (type_is_wide(type)) {
		for_all_lanes(lane, count)
		{
			to[lane] = from[lane];
			to[MAX_LANES + lane] = (from[MAX_LANES + lane] & ~cleared) ^ flipped;
		}
		return;
	}
	for_all_lanes(lane, count) to[lane] =
		((((from[lane] >> shift & mask) ^ sign) - sign) & ~cleared) ^ flipped;
}

static const uint32_t *fetch_modified(struct wave *wave, const struct instruction *inst,
				      const struct source *source, enum type type, uint32_t *rows)
{
	enum type stored = source->is_half ? TYPE_F16 : type;
	const uint32_t *values =
		source->operand >= REG_VGPR
			? wave_row(wave, source->operand)
			: spread(rows, wave_scalar(wave, source->operand, stored, inst->literal),
				 stored, wave->lanes);

	if (is_modified(source) && type != TYPE_BIT) {
		modify_source(rows, values, source, stored, wave->lanes);
		values = rows;
	}
	if (flushes(wave, inst->op, stored, KEEP_INPUT_DENORMALS)) {
		flush_denormals(rows, values, stored, wave->lanes);
		values = rows;
	}
	for_all_lanes(lane, source->is_half ? wave->lanes : 0) rows[lane] =
		float_bits(half_from(values[lane]));
	return source->is_half ? rows : values;
}

static double scaled(double value, unsigned int scale, bool clamp, bool clamps_nan)
{
	static const double factors[] = { 1, 2, 4, 0.5 };

	value *= factors[scale];
	if (clamp && (!isnan(value) || clamps_nan))
		return value > 1 ? 1 : value > 0 ? value : 0;
	return value;
}

__attribute__((noinline)) static void scale_and_clamp(const struct wave *wave, uint32_t *result,
						      enum type type, unsigned int scale,
						      bool clamp)
{
	bool nan = wave->mode & MODE_DX10_CLAMP;

	for_each_lane(lane, wave_exec(wave)) {
		if (type == TYPE_F64)
			row_set_pair(result, lane,
				     double_bits(scaled(double_from(row_pair(result, lane)), scale,
							clamp, nan)));
		else if (type == TYPE_F32)
			result[lane] =
				float_bits(scaled(float_from(result[lane]), scale, clamp, nan));
		else
			result[lane] =
				half_bits(scaled(half_from(result[lane]), scale, clamp, nan));
	}
}

static void compute(struct wave *wave, const struct instruction *inst, uint32_t *result,
		    const uint32_t *const sources[3])
{
	static const int roundings[] = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO };
	const struct operation *op = inst->op;
	lane_loop *loop = inst->clamp && op->saturated ? op->saturated : op->loop;
	bool is_float = op->dst & TYPE_FLOAT,
	     flush = flushes(wave, op, op->dst, KEEP_OUTPUT_DENORMALS);
	unsigned int rounding = is_float ? bit_field(wave->mode, rounding_field(op), 2) : 0;
	/* The hardware ignores the output modifier in IEEE mode, and where denormals are kept. */
	unsigned int scale = flush && !(wave->mode & MODE_IEEE) ? inst->scale : 0;

	if (rounding)
		fesetround(roundings[rounding]);
	loop(result, sources[0], sources[1], sources[2], wave, op);
	if (rounding)
		fesetround(FE_TONEAREST);
	if (is_float && (scale || inst->clamp))
		scale_and_clamp(wave, result, op->dst, scale, inst->clamp);
	if (flush)
		flush_denormals(result, result, op->dst, wave->lanes);
}

/* Moves a result into a part of its row, and fills in the rest. */
static void place_part(uint32_t *to, const uint32_t *result, const uint32_t *old, enum part part,
		       enum rest rest, unsigned int count)
{
	unsigned int shift = part_shift(part);
	uint32_t mask = low_bits(part_bits(part)), sign = rest == REST_SIGN ? mask / 2 + 1 : 0;
	uint32_t kept = rest == REST_KEEP ? ~(mask << shift) : 0;

	for_all_lanes(lane, count) to[lane] =
		(((result[lane] & mask) ^ sign) - sign) << shift | (old[lane] & kept);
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

static struct source source_for(const struct instruction *inst, int index, bool upper)
{
	const struct operation *op = inst->op;

	if (!(op->flags & PACKED) || (op->src[index] & TYPE_SIZE) != 4)
		return upper ? inst->upper[index] : inst->src[index];
	/* v_pk_mov_b32 makes its upper result from the second source, as op_sel picks it. */
	if (upper && op->dst == TYPE_U32)
		return packed_dword(inst->src[1]);
	return packed_dword(upper ? inst->upper[index] : inst->src[index]);
}

VECTORISED_EXECUTOR(static, execute_modified)
{
	const struct operation *op = inst->op;
	uint32_t *result = (uint32_t *)wave->runner->results;
	uint64_t lanes = wave_exec(wave);
	row_t moved[2];

	for (int upper = 0; upper <= !!(op->flags & PACKED); upper++) {
		const uint32_t *sources[3] = { 0 };

		for (int i = 0; i < 3 && op->src[i]; i++) {
			struct source source = source_for(inst, i, upper);

			sources[i] = fetch_modified(wave, inst, &source, op->src[i],
						    (uint32_t *)wave->runner->operands[i]);
		}
		for (int i = 0; inst->has_dpp && i <= type_is_wide(op->src[0]); i++) {
			if (!dpp_move(wave, &inst->dpp, sources[0] + i * MAX_LANES, moved[i],
				      &lanes))
				return wave_unmodelled(wave, inst);
		}
		if (inst->has_dpp)
			sources[0] = (uint32_t *)moved;
		compute(wave, inst, result + upper * MAX_LANES, sources);
	}
	if ((op->flags & PACKED) && (op->dst & TYPE_SIZE) == 2)
		place_part(result, result + MAX_LANES, result, PART_WORD1, REST_KEEP, wave->lanes);
	else if (inst->dst_part != PART_DWORD && op->dst != TYPE_BIT)
		place_part(result, result, wave_row(wave, inst->dst), inst->dst_part,
			   inst->dst_rest, wave->lanes);
	write_result(wave, inst, result, lanes, false);
	return STEP_NEXT;
}

static void add_index(uint16_t *operand, uint32_t m0, unsigned int position)
{
	if (bit_field(m0, 12 + position, 1) && *operand >= REG_VGPR && *operand < REG_AGPR)
		*operand += bit_field(m0, 0, 8);
}

__attribute__((noinline)) static enum step execute_indexed(struct wave *wave,
							   const struct instruction *inst)
{
	struct instruction indexed = *inst;

	for (int i = 0; i < 3; i++) {
		add_index(&indexed.src[i].operand, wave->sgpr[REG_M0], i);
		add_index(&indexed.upper[i].operand, wave->sgpr[REG_M0], i);
	}
	add_index(&indexed.dst, wave->sgpr[REG_M0], 3);
	return execute_modified(wave, &indexed);
}

enum step vector_execute(struct wave *wave, const struct instruction *inst)
{
	return wave->mode & MODE_INDEX_VGPRS ? execute_indexed(wave, inst)
					     : execute_modified(wave, inst);
}

/* The first lane does the work, whatever EXEC says. A comparison sets SCC. */
enum step vector_execute_on_scalars(struct wave *wave, const struct instruction *inst)
{
	bool compares = inst->op->dst == TYPE_BIT;
	struct instruction in_lane = *inst;
	uint64_t lanes = wave_exec(wave);

	in_lane.dst = compares ? REG_DISCARD : REG_SPARE;
	wave_set_mask(wave, REG_EXEC, 1);
	execute_modified(wave, &in_lane);
	wave_set_mask(wave, REG_EXEC, lanes);
	if (compares)
		wave->scc = wave->sgpr[REG_DISCARD];
	else
		wave->sgpr[inst->dst] = wave_row(wave, REG_SPARE)[0];
	return STEP_NEXT;
}

/* Both read before either writes, so the first one's result waits in a spare register. */
enum step vector_execute_pair(struct wave *wave, const struct instruction *inst)
{
	struct instruction first = *inst, second = *inst;

	if (wave->lanes != MIN_LANES)
		return wave_unmodelled(wave, inst);
	first.dst = REG_SPARE;
	second.op = inst->partner;
	second.dst = inst->partner_dst;
	memcpy(second.src, inst->upper, sizeof(second.src));
	execute_modified(wave, &first);
	execute_modified(wave, &second);
	row_write(wave_row(wave, inst->dst), wave_row(wave, REG_SPARE), wave_exec(wave));
	return STEP_NEXT;
}
