// SPDX-License-Identifier: MIT
/* Arithmetic that several kinds of instruction share. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

union single {
	uint32_t bits;
	float value;
};

union double_bits {
	uint64_t bits;
	double value;
};

static inline float float_from(uint32_t bits)
{
	return (union single){ .bits = bits }.value;
}

static inline uint32_t float_bits(float value)
{
	return (union single){ .value = value }.bits;
}

static inline double double_from(uint64_t bits)
{
	return (union double_bits){ .bits = bits }.value;
}

static inline uint64_t double_bits(double value)
{
	return (union double_bits){ .value = value }.bits;
}

static inline int64_t smaller(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static inline int64_t clamped(int64_t value, int64_t low, int64_t high)
{
	return smaller(larger(value, low), high);
}

static inline uint64_t low_bits(unsigned int count)
{
	return count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
}

static inline uint32_t bit_field(uint64_t value, unsigned int first, unsigned int count)
{
	return (value >> first) & low_bits(count);
}

static inline int64_t sign_extend(uint64_t value, unsigned int bits)
{
	return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* The three searches give -1 when there is nothing to find. */
static inline int lowest_one(uint64_t value)
{
	return value ? __builtin_ctzll(value) : -1;
}

static inline int leading_zeros(uint64_t value, unsigned int width)
{
	return value ? __builtin_clzll(value) - (int)(64 - width) : -1;
}

static inline int leading_signs(int64_t value, unsigned int width)
{
	return leading_zeros(value < 0 ? ~value : value, width);
}

static inline uint64_t unsigned_field(uint64_t value, unsigned int first, unsigned int count)
{
	return (value >> first) & low_bits(count);
}

static inline int64_t signed_field(int64_t value, unsigned int first, unsigned int count)
{
	unsigned int unused = count < 64 ? 64 - count : 0;

	return count ? (int64_t)((uint64_t)(value >> first) << unused) >> unused : 0;
}

static inline uint64_t reverse_bits(uint64_t value, unsigned int width)
{
	value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
	value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
	value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
	return __builtin_bswap64(value) >> (64 - width);
}

static inline uint32_t packed(uint16_t low, uint16_t high)
{
	return low | (uint32_t)high << 16;
}

static inline float flushed(float value, float smallest_normal)
{
	return fabsf(value) < smallest_normal ? copysignf(0, value) : value;
}

#define HALF_SIGN     0x8000
#define HALF_INFINITY 0x7c00
#define HALF_QUIET    0x0200
#define HALF_MAX      65504.0

/* Takes the low 16 bits. */
static inline float half_from(uint32_t bits)
{
	uint32_t moved = (bits & HALF_SIGN) << 16 | (bits & (HALF_SIGN - 1)) << 13;
	uint32_t finite = float_bits(float_from(moved) * 0x1p112F);

	return float_from((bits & HALF_INFINITY) == HALF_INFINITY ? moved | float_bits(INFINITY)
								  : finite);
}

/* Rounds as the host is set to, by adding a number whose last place is the half's. */
static inline uint32_t half_bits(double value)
{
	uint32_t high = double_bits(value) >> 32, sign = high >> 16 & HALF_SIGN;
	uint32_t special = HALF_INFINITY | (isnan(value) ? HALF_QUIET | (high >> 10 & 0x3ff) : 0);
	/*
	 * Everything out of range rounds as this does: to infinity, or down to the largest half. As
	 * a constant, the compiler would round it beforehand, to the nearest.
	 */
	double too_large = double_from(double_bits(HALF_MAX + 31) | (double_bits(value) & 1));
	double magnitude = fabs(value) < too_large ? fabs(value) : too_large;
	uint64_t exponent = double_bits(magnitude > 0x1p-14 ? magnitude : 0x1p-14) >> 52;
	double sum =
		copysign(magnitude, value) + copysign(double_from((exponent + 42) << 52), value);
	/* The leading one, and a carry out of the fraction, each add to the exponent's field. */
	uint32_t finite = ((exponent - (1023 - 14)) << 10) + double_bits(sum);

	return sign | ((high & 0x7ff00000) == 0x7ff00000 ? special : finite);
}

/* Whether a float is in one of @classes, numbered as v_cmp_class does. */
static inline bool is_in_class(uint64_t bits, unsigned int width, uint32_t classes)
{
	enum {
		SIGNALLING,
		QUIET,
		NEGATIVE_ZERO = 5,
		POSITIVE_ZERO
	};
	unsigned int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
	uint64_t magnitude = bits & low_bits(width - 1);
	uint64_t infinity = low_bits(width - 1) & ~low_bits(fraction_bits);
	/* Zero, denormal, normal and infinite lie in this order on either side of the zeros. */
	uint32_t rank =
		(magnitude > 0) + (magnitude >> fraction_bits > 0) + (magnitude == infinity);
	uint32_t number = bits >> (width - 1) & 1 ? NEGATIVE_ZERO - rank : POSITIVE_ZERO + rank;
	uint32_t nan = bits >> (fraction_bits - 1) & 1 ? QUIET : SIGNALLING;

	return classes >> (magnitude > infinity ? nan : number) & 1;
}
