// SPDX-License-Identifier: MIT
/* Builds the vector arithmetic from the tables in integer.def and float.def. */
#include <float.h>
#include <stdlib.h>

#include "lane_values.h"

static uint64_t u24(uint32_t value)
{
	return value & 0xffffff;
}

static uint64_t joined(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

static uint32_t packed(uint16_t low, uint16_t high)
{
	return low | (uint32_t)high << 16;
}

static int64_t median(int64_t a, int64_t b, int64_t c)
{
	return clamped(c, smaller(a, b), larger(a, b));
}

static uint64_t add_u64(uint64_t a, uint64_t b, uint32_t *carry)
{
	*carry = a + b < a;
	return a + b;
}

/* The carry of a signed sum is its 65th bit. */
static uint64_t add_i64(int64_t a, int64_t b, uint32_t *carry)
{
	uint64_t sum = add_u64(a, b, carry);

	*carry ^= (a < 0) ^ (b < 0);
	return sum;
}

/* The sum of the absolute differences between fields of @width bits. */
static int64_t distance(uint32_t a, uint32_t b, unsigned int width)
{
	int64_t sum = 0;

	for (unsigned int first = 0; first < 32; first += width)
		sum += llabs((int64_t)bit_field(a, first, width) - bit_field(b, first, width));
	return sum;
}

static int64_t dot(uint32_t a, uint32_t b, unsigned int width, bool is_signed)
{
	int64_t sum = 0;

	for (unsigned int first = 0; first < 32; first += width)
		sum += is_signed ? signed_field(a, first, width) * signed_field(b, first, width)
				 : (int64_t)bit_field(a, first, width) * bit_field(b, first, width);
	return sum;
}

/* Selectors 0 to 7 pick a byte, 8 to 11 the sign of a word, 12 zeros, and the rest ones. */
static uint32_t permuted_bytes(uint64_t bytes, uint32_t selectors)
{
	uint32_t result = 0;

	for (unsigned int first = 0; first < 32; first += 8) {
		unsigned int selector = bit_field(selectors, first, 8);
		uint32_t byte = selector == 12 ? 0 : 0xff;

		if (selector < 8)
			byte = bit_field(bytes, 8 * selector, 8);
		else if (selector < 12)
			byte *= bit_field(bytes, 16 * (selector - 8) + 15, 1);
		result |= byte << first;
	}
	return result;
}

static int64_t to_integer(double value, int64_t lowest, int64_t highest)
{
	if (isnan(value))
		return 0;
	return value < (double)lowest ? lowest : value > (double)highest ? highest : (int64_t)value;
}

/* Whatever the rounding mode is. */
static double nearest_even(double value)
{
	return fabs(value - trunc(value)) == 0.5 ? 2 * round(value / 2) : round(value);
}

/* The fraction of a tiny negative number would round to 1. */
static double below_one(double fraction, int precision)
{
	double largest = 1 - ldexp(1, -precision);

	return fraction > largest ? largest : fraction;
}

static int exponent_of(double value)
{
	return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0;
}

static double fraction_of(double value)
{
	return ldexp(value, -exponent_of(value));
}

/* Folding the angle first makes the zeros exact. */
static double sine_of_turns(double turns)
{
	double angle = remainder(turns, 1);

	return sin(2 * M_PI * (fabs(angle) > 0.25 ? copysign(0.5, angle) - angle : angle));
}

static double cosine_of_turns(double turns)
{
	return sine_of_turns(0.25 - remainder(turns, 1));
}

static float flushed(float value, float smallest_normal)
{
	return fabsf(value) < smallest_normal ? copysignf(0, value) : value;
}

/* Zero times anything, even infinity, is zero. */
static float legacy_product(float a, float b)
{
	return a == 0 || b == 0 ? 0 : a * b;
}

static double dot_halves(uint32_t a, uint32_t b)
{
	return (double)isa_half_from(a) * isa_half_from(b) +
	       (double)isa_half_from(a >> 16) * isa_half_from(b >> 16);
}

/* A number wins over a NaN, and -0 is less than +0. */
static double lesser(double a, double b)
{
	return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

/* In IEEE mode a signalling NaN wins over everything, and adding to it makes it quiet. */
static float min_f32(float a, float b, bool ieee)
{
	if (ieee && isunordered(a, b) &&
	    (isa_is_class(float_bits(a), 32, 1) || isa_is_class(float_bits(b), 32, 1)))
		return a + b;
	return lesser(a, b);
}

static double min_f64(double a, double b, bool ieee)
{
	if (ieee && isunordered(a, b) &&
	    (isa_is_class(double_bits(a), 64, 1) || isa_is_class(double_bits(b), 64, 1)))
		return a + b;
	return lesser(a, b);
}

static float max_f32(float a, float b, bool ieee)
{
	return -min_f32(-a, -b, ieee);
}

static float median_f32(float a, float b, float c, bool ieee)
{
	if (isunordered(a, b) || isnan(c))
		return min_f32(min_f32(a, b, ieee), c, ieee);
	return max_f32(min_f32(a, b, ieee), min_f32(max_f32(a, b, ieee), c, ieee), ieee);
}

#define OP(number, name, D, A, B, C, flags, result) LANE_FUNCTION(name, D, A, B, C, result)
#define AS(...)
#include "float.def"
#include "integer.def"
#undef OP
#undef AS

#define AS(number, name, D, A, B, C, op_flags, function) \
	{ #name,                                         \
	  (number),                                      \
	  TYPE_##D,                                      \
	  { TYPE_##A, TYPE_##B, TYPE_##C },              \
	  .flags = (op_flags),                           \
	  .execute = wave_vector_alu,                    \
	  .vector = (function) },
#define OP(number, name, D, A, B, C, flags, result) AS(number, name, D, A, B, C, flags, name)

const struct opcode isa_arithmetic_opcodes[] = {
#include "float.def"
#include "integer.def"
	{ 0 },
};
