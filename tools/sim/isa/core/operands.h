// SPDX-License-Identifier: MIT
/* What all executors of vector operations know about their sources and results. */
#pragma once

#include "isa/core/wave.h"

#define KEEP_INPUT_DENORMALS  1
#define KEEP_OUTPUT_DENORMALS 2

/* The bit of MODE that keeps denormals of this type, or 0 if the operation needs none for that. */
static inline uint32_t denormal_mode(const struct operation *op, enum type type,
				     unsigned int direction)
{
	if (!(type & TYPE_FLOAT) || (op->flags & NO_FLUSH))
		return 0;
	return direction << (type == TYPE_F32 ? MODE_DENORMALS_SINGLE : MODE_DENORMALS_OTHER);
}

static inline unsigned int rounding_field(const struct operation *op)
{
	return op->dst == TYPE_F32 ? MODE_ROUND_SINGLE : MODE_ROUND_OTHER;
}

static inline bool is_modified(const struct source *source)
{
	return source->part != PART_DWORD || source->absolute || source->negate;
}

static inline const uint32_t *spread(uint32_t *rows, uint64_t value, enum type type,
				     unsigned int count)
{
	if (type == TYPE_BIT)
		row_from_mask(rows, value, count);
	else
		row_fill(rows, value, count);
	if (type != TYPE_BIT && type_is_wide(type))
		row_fill(rows + MAX_LANES, value >> 32, count);
	return rows;
}

/* With @joined, @wave stands for the runner's twins. */
static inline void write_mask(struct wave *wave, unsigned int reg, uint64_t mask, bool joined)
{
	if (!joined)
		wave_set_mask(wave, reg, mask);
	for (int i = 0; joined && i < 2; i++)
		wave->runner->twins.each[i]->sgpr[reg] = mask >> i * MIN_LANES;
}

static inline void write_result(struct wave *wave, const struct instruction *inst,
				const uint32_t *result, uint64_t lanes, bool joined)
{
	const struct operation *op = inst->op;

	if (op->dst == TYPE_BIT) {
		uint64_t mask = mask_from_row(result, lanes_to_cover(lanes)) & lanes;

		write_mask(wave, inst->dst, mask, joined);
		if (op->flags & SETS_EXEC)
			write_mask(wave, REG_EXEC, mask, joined);
		return;
	}
	if (op->flags & CARRY)
		write_mask(wave, inst->carry,
			   mask_from_row(wave->runner->carry, lanes_to_cover(lanes)) & lanes,
			   joined);
	if (result == wave_row(wave, inst->dst))
		return;
	row_write(wave_row(wave, inst->dst), result, lanes);
	if (type_is_wide(op->dst) || ((op->flags & PACKED) && (op->dst & TYPE_SIZE) == 4))
		row_write(wave_row(wave, inst->dst + 1), result + MAX_LANES, lanes);
}
