// SPDX-License-Identifier: MIT
/* Turns an expression about one lane into a function over all of them. */
#pragma once

#include "number.h"
#include "wave.h"

#define GET_NIL(source, lane) 0
#define GET_U16(source, lane) ((source).low[lane] & 0xffff)
#define GET_I16(source, lane) ((int32_t)(int16_t)(source).low[lane])
#define GET_F16(source, lane) isa_half_from((source).low[lane])
#define GET_U32(source, lane) ((source).low[lane])
#define GET_I32(source, lane) ((int32_t)(source).low[lane])
#define GET_F32(source, lane) float_from((source).low[lane])
#define GET_U64(source, lane) ((source).low[lane] | (uint64_t)(source).high[lane] << 32)
#define GET_I64(source, lane) ((int64_t)GET_U64(source, lane))
#define GET_F64(source, lane) double_from(GET_U64(source, lane))
#define GET_BIT(source, lane) ((source).low[lane])

#define PUT_U64(out, lane, value)                \
	do {                                     \
		uint64_t bits_ = (value);        \
                                                 \
		(out)->low[lane] = bits_;        \
		(out)->high[lane] = bits_ >> 32; \
	} while (0)
#define PUT_I64			  PUT_U64
#define PUT_U32			  PUT_U64
#define PUT_I32			  PUT_U64
#define PUT_U16			  PUT_U64
#define PUT_I16			  PUT_U64
#define PUT_F16(out, lane, value) ((out)->low[lane] = isa_half_bits(value))
#define PUT_F32(out, lane, value) ((out)->low[lane] = float_bits(value))
#define PUT_F64(out, lane, value) PUT_U64(out, lane, double_bits(value))
#define PUT_BIT(out, lane, value) ((out)->low[lane] = (value))

/* @result may use the sources a, b and c, as well as lane, in and out. */
#define LANE_FUNCTION(name, D, A, B, C, result)                                                    \
	static void name(const struct lane_inputs *restrict in, struct lane_results *restrict out) \
	{                                                                                          \
		for (size_t lane = 0; lane < (size_t)in->octets * 8; lane++) {                     \
			__attribute__((unused)) const __auto_type a = GET_##A(in->src[0], lane);   \
			__attribute__((unused)) const __auto_type b = GET_##B(in->src[1], lane);   \
			__attribute__((unused)) const __auto_type c = GET_##C(in->src[2], lane);   \
                                                                                                   \
			PUT_##D(out, lane, (result));                                              \
		}                                                                                  \
	}
