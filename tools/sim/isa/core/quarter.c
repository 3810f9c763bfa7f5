// SPDX-License-Identifier: MIT
/* Conversions to and from the 8-bit floats. */
#include "isa/core/lane_loop.h"
#include "isa/core/narrow_float.h"

#define NEAREST (-1)

/* An operation's detail is its format. */
static uint32_t narrowed(const struct wave *wave, const struct operation *op, float value,
			 double dither)
{
	return quarter_bits(value, op->detail, dither, wave->mode & MODE_SATURATE);
}

static uint64_t widened_pair(uint32_t bits, enum quarter_format format)
{
	return float_bits(quarter_from(bits, format)) |
	       (uint64_t)float_bits(quarter_from(bits >> 8, format)) << 32;
}

/* Of the random bits, as many count as a single's fraction loses. */
static double dither_of(uint32_t random, enum quarter_format format)
{
	return (random & ~low_bits(9 + format)) * 0x1p-32;
}

/* clang-format off */
SERIAL_LOOP(widen, F32, U32, NIL, NIL, quarter_from(a, in.detail))
SERIAL_LOOP(widen_pair, U64, U32, NIL, NIL, widened_pair(a, in.detail))
SERIAL_LOOP(narrow_pair, U16, F32, F32, NIL,
	    narrowed(wave, op, a, NEAREST) | narrowed(wave, op, b, NEAREST) << 8)
SERIAL_LOOP(narrow_randomly, U32, F32, U32, NIL, narrowed(wave, op, a, dither_of(b, in.detail)))

#define ROWS(name, format) \
	VECTOR_ROW("v_cvt_f32_" name, F32, U32, NIL, NIL, .detail = (format), .loop = widen), \
	VECTOR_ROW("v_cvt_pk_f32_" name, U64, U32, NIL, NIL, .detail = (format), .loop = widen_pair), \
	VECTOR_ROW("v_cvt_pk_" name "_f32", U16, F32, F32, NIL, .detail = (format), .flags = HALVES, \
		   .loop = narrow_pair), \
	VECTOR_ROW("v_cvt_sr_" name "_f32", U32, F32, U32, NIL, .detail = (format), .flags = TO_BYTE, \
		   .loop = narrow_randomly)
/* clang-format on */

const struct operation isa_quarter_operations[] = { ROWS("fp8", FP8), ROWS("bf8", BF8), { 0 } };
