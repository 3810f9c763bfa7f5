// SPDX-License-Identifier: MIT
/* Turns an expression about one lane into a loop over all of them. */
#pragma once

#include "isa/core/host.h"
#include "isa/core/vector.h"

#define GET_NIL(rows) 0
#define GET_U16(rows) ((rows)[lane] & 0xffff)
#define GET_I16(rows) ((int32_t)((rows)[lane] << 16) >> 16)
#define GET_F16(rows) half_from((rows)[lane])
#define GET_U32(rows) ((rows)[lane])
#define GET_I32(rows) ((int32_t)(rows)[lane])
#define GET_F32(rows) float_from((rows)[lane])
#define GET_U64(rows) row_pair(rows, lane)
#define GET_I64(rows) ((int64_t)row_pair(rows, lane))
#define GET_F64(rows) double_from(row_pair(rows, lane))
#define GET_BIT(rows) ((rows)[lane])

#define PUT_U16(value) (rows_d[lane] = (uint32_t)(value) & 0xffff)
#define PUT_I16(value) (rows_d[lane] = (uint32_t)(int32_t)(value) & 0xffff)
#define PUT_F16(value) (rows_d[lane] = half_bits(value))
#define PUT_U32(value) (rows_d[lane] = (uint32_t)(value))
#define PUT_I32(value) (rows_d[lane] = (int32_t)(value))
#define PUT_F32(value) (rows_d[lane] = float_bits(value))
#define PUT_U64(value) row_set_pair(rows_d, lane, value)
#define PUT_I64(value) row_set_pair(rows_d, lane, value)
#define PUT_F64(value) row_set_pair(rows_d, lane, double_bits(value))
#define PUT_BIT(value) (rows_d[lane] = (value))

struct lane_context {
	uint64_t exec;
	uint64_t vcc;
	uint32_t *carry;
	unsigned int detail;
	bool ieee;
};

static inline struct lane_context lane_context(const struct wave *wave, const struct operation *op)
{
	return (struct lane_context){ wave_exec(wave), wave_mask(wave, REG_VCC),
				      wave->runner->carry, op->detail, wave->mode & MODE_IEEE };
}

#define LOOP_PARAMETERS                                                                            \
	(uint32_t *rows_d, const uint32_t *rows_a, const uint32_t *rows_b, const uint32_t *rows_c, \
	 const struct wave *wave, const struct operation *op)

/* @result may use the sources a, b and c, lane, and the lane_context as in. */
#define LOOP_BODY(each, lanes, D, A, B, C, result)                                     \
	{                                                                              \
		const struct lane_context in = lane_context(wave, op);                 \
                                                                                       \
		each(lane, lanes)                                                      \
		{                                                                      \
			__attribute__((unused)) const __auto_type a = GET_##A(rows_a); \
			__attribute__((unused)) const __auto_type b = GET_##B(rows_b); \
			__attribute__((unused)) const __auto_type c = GET_##C(rows_c); \
                                                                                       \
			PUT_##D(result);                                               \
		}                                                                      \
		return STEP_NEXT;                                                      \
	}

/* Vector instructions compute inactive lanes too, which costs nothing. */
#define VECTOR_LOOP(name, D, A, B, C, result)                  \
	VECTORISED(static, enum step, name, LOOP_PARAMETERS,   \
		   (rows_d, rows_a, rows_b, rows_c, wave, op)) \
	LOOP_BODY(for_all_lanes, lanes_to_cover(in.exec), D, A, B, C, result)

/* For what calls libm, or is too rare to be worth compiling for each host. */
#define SERIAL_LOOP(name, D, A, B, C, result) \
	static enum step name LOOP_PARAMETERS LOOP_BODY(for_each_lane, in.exec, D, A, B, C, result)

#define VECTOR_ROW(name, D, A, B, C, ...) \
	{ name, TYPE_##D, { TYPE_##A, TYPE_##B, TYPE_##C }, .execute = vector_execute, __VA_ARGS__ }
