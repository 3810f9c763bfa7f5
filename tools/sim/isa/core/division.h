// SPDX-License-Identifier: MIT
/* The three steps around the compiler's Newton-Raphson division, at a width of 16, 32 or 64. */
#pragma once

#include "isa/core/number.h"

struct precision {
	int fraction_bits;
	int bias;
	int scale;	/* by how many binary places a division's operands are moved */
	int wide_ratio; /* the difference in exponents from which a quotient may overflow */
};

static inline struct precision precision_of(unsigned int width)
{
	return width == 16   ? (struct precision){ 10, 15, 0, 0 }
	       : width == 32 ? (struct precision){ 23, 127, 64, 96 }
			     : (struct precision){ 52, 1023, 128, 768 };
}

static inline double power_of_two(int64_t exponent)
{
	return double_from((uint64_t)(1023 + exponent) << 52);
}

/* Compilers turn a chain of conditions into branches, which would keep a loop from vectorising. */
static inline int32_t choose(int32_t condition, int32_t if_set, int32_t otherwise)
{
	return otherwise ^ ((if_set ^ otherwise) & -condition);
}

/* The exponent's field, as it would be at that precision. */
static inline int32_t biased_exponent(double value, struct precision precision)
{
	int32_t field = bit_field(double_bits(value), 52, 11),
		moved = field - 1023 + precision.bias;

	return choose((field + 1) >> 11, 2 * precision.bias + 1, moved > 0 ? moved : 0);
}

static inline double div_scale(double value, double denominator, double numerator,
			       unsigned int width, uint32_t *rescale)
{
	struct precision precision = precision_of(width);
	int32_t above = biased_exponent(numerator, precision);
	int32_t below = biased_exponent(denominator, precision);
	int32_t tiny_reciprocal = !biased_exponent(1 / denominator, precision);
	int32_t tiny_quotient = !biased_exponent(numerator / denominator, precision);
	int32_t is_zero = (numerator == 0) | (denominator == 0);
	int32_t is_huge = above - below >= precision.wide_ratio;
	int32_t is_above = value == numerator, is_below = value == denominator;
	int32_t if_tiny = choose(tiny_reciprocal, -is_below, is_above);
	int32_t otherwise = choose(tiny_reciprocal, -1, above <= precision.fraction_bits + 1);
	int32_t shift = choose(is_huge, is_below,
			       choose(!below, 1, choose(tiny_quotient, if_tiny, otherwise)));

	*rescale = (is_huge | ((below > 0) & tiny_quotient)) & (1 - is_zero);
	return is_zero ? NAN : value * power_of_two(shift * precision.scale);
}

/* @c is the quotient so far, so its size tells which way the operands were scaled. */
static inline float div_fmas_f32(float a, float b, float c, bool rescale)
{
	float plain = fmaf(a, b, c);
	float scaled = ((double)a * b + c) * (fabsf(c) >= 1 ? 0x1p64 : 0x1p-64);

	return rescale ? scaled : plain;
}

static inline double div_fmas_f64(double a, double b, double c, bool rescale)
{
	const double half_a_denormal = 0x1p-947; /* before it is scaled down */
	double sum = fma(a, b, c), error = fma(a, b, c - sum), up = sum * 0x1p128;
	/* The hardware rounds once. Rounding twice differs where the first time made a tie. */
	bool made_tie = (error != 0) & (fabs(sum - sum * 0x1p-128 * 0x1p128) == half_a_denormal);
	double nudged = sum + copysign(half_a_denormal, error);
	double down = (made_tie ? nudged : sum) * 0x1p-128;

	return !rescale ? sum : fabs(c) >= 1 ? up : down;
}

static inline double div_fixup(double quotient, double denominator, double numerator,
			       unsigned int width)
{
	struct precision precision = precision_of(width);
	int ratio = biased_exponent(numerator, precision) - biased_exponent(denominator, precision);
	bool is_special = (!isfinite(numerator)) | (!isfinite(denominator)) | (numerator == 0) |
			  (denominator == 0);
	double hosts = numerator / denominator,
	       magnitude = isfinite(quotient) ? quotient : INFINITY;

	if (ratio < -precision.bias - precision.fraction_bits)
		magnitude = 0;
	return is_special ? hosts : copysign(magnitude, hosts);
}
