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

uint64_t isa_reverse_bits(uint64_t value, unsigned int width);

/* Half precision. Narrowing rounds as the host is set to. */
float isa_half_from(uint16_t bits);
uint16_t isa_half_bits(double value);
uint16_t isa_half_bits_truncated(float value);

/* Whether a float of @width bits is in one of @classes, numbered as v_cmp_class does. */
bool isa_is_class(uint64_t bits, unsigned int width, uint32_t classes);

/* The three steps around the compiler's Newton-Raphson division, at a @width of 16, 32 or 64. */
double isa_div_scale(double value, double denominator, double numerator, unsigned int width,
		     uint32_t *rescale);
float isa_div_fmas_f32(float a, float b, float c, bool rescale);
double isa_div_fmas_f64(double a, double b, double c, bool rescale);
double isa_div_fixup(double quotient, double denominator, double numerator, unsigned int width);

/* The 53 bits of 2/pi, from the @segment'th on, that matter for reducing the angle @value. */
double isa_trig_preop(double value, unsigned int segment);
