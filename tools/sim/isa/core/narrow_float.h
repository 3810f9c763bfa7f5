// SPDX-License-Identifier: MIT
/* The formats for machine learning: bfloat16, and gfx942's two of eight bits. */
#pragma once

#include "isa/core/number.h"

static inline float bfloat_from(uint32_t bits)
{
	return float_from(bits << 16);
}

/* Rounds to the nearest. */
static inline uint32_t bfloat_bits(float value)
{
	uint32_t bits = float_bits(value);

	return (isnan(value) ? bits | 1U << 22 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* Each is its number of fraction bits. Neither has an infinity, and what would be -0 is the NaN. */
enum quarter_format {
	FP8 = 3,
	BF8 = 2,
};

#define QUARTER_NAN	0x80
#define QUARTER_LARGEST 0x7f

static inline int quarter_bias(enum quarter_format format)
{
	return 1 << (6 - format);
}

/* Takes the low 8 bits. */
static inline float quarter_from(uint32_t bits, enum quarter_format format)
{
	uint32_t moved = (bits & 0x80) << 24 | (bits & 0x7f) << (23 - format);
	float scale = float_from((uint32_t)(2 * 127 - quarter_bias(format)) << 23);

	return (bits & 0xff) == QUARTER_NAN ? NAN : float_from(moved) * scale;
}

/* Rounds to the nearest if @dither is negative, and else down after adding that much of a place. */
static inline uint32_t quarter_bits(float value, enum quarter_format format, double dither,
				    bool saturates)
{
	const int least = 1 - quarter_bias(format);
	int exponent;
	double places;
	int64_t bits;

	if (!isfinite(value))
		return QUARTER_NAN;
	exponent = value == 0 ? least : larger(ilogbf(value), least);
	places = ldexp(fabsf(value), (int)format - exponent);
	places = dither < 0 ? places - remainder(places, 1) : floor(places + dither);
	/* The leading one, and a carry out of the fraction, each add to the exponent's field. */
	bits = ((int64_t)(exponent - least) << format) + (int64_t)places;
	if (bits > QUARTER_LARGEST && !saturates)
		return QUARTER_NAN;
	return bits ? smaller(bits, QUARTER_LARGEST) | (signbit(value) ? 0x80 : 0) : 0;
}
