// SPDX-License-Identifier: MIT
/*
 * The vector floating-point operations: the functions that float.def uses, and then its rows. Those
 * that vectorised rows use compute every case and then choose, since a branch would stop that.
 */
#include <float.h>

#include "isa/core/division.h"
#include "isa/core/lane_loop.h"
#include "isa/core/narrow_float.h"

/* What a conversion to an integer of this range has to truncate. */
static double within(double value, double lowest, double highest)
{
	double low = value > lowest ? value : lowest;

	return isnan(value) ? 0 : low < highest ? low : highest;
}

/* Without SSE4, the compiler's own floor() gives -0 when the mode is to round down. */
static double floored(double value)
{
	return copysign(floor(value), value);
}

/* Whatever the rounding mode is. */
static double nearest_even(double value)
{
	double whole = trunc(value), rest = fabs(value - whole);
	bool is_odd = 2 * trunc(whole / 2) != whole;

	return whole + copysign((rest > 0.5) | ((rest == 0.5) & is_odd) ? 1 : 0, value);
}

static uint32_t half_bits_truncated(float value)
{
	uint32_t rounded = half_bits(value);

	return rounded - (fabsf(half_from(rounded)) > fabsf(value));
}

/* The fraction of a tiny negative number would round to 1, and that of an integer to -0. */
static double below_one(double fraction, int precision)
{
	double largest = 1 - power_of_two(-precision);

	return fraction > largest ? largest : fabs(fraction);
}

/* In double precision the product is exact, so it is rounded once. */
static double scale_single(float value, int32_t exponent)
{
	return value * power_of_two(clamped(exponent, -400, 400));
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

/* Zero times anything, even infinity, is zero. */
static float legacy_product(float a, float b)
{
	return a == 0 || b == 0 ? 0 : a * b;
}

static double dot_halves(uint32_t a, uint32_t b)
{
	return (double)half_from(a) * half_from(b) +
	       (double)half_from(a >> 16) * half_from(b >> 16);
}

static double dot_bfloats(uint32_t a, uint32_t b)
{
	return (double)bfloat_from(a) * bfloat_from(b) +
	       (double)bfloat_from(a >> 16) * bfloat_from(b >> 16);
}

/*
 * A number wins over a NaN, and -0 is less than +0. In IEEE mode a signalling NaN wins over
 * everything. Adding makes a NaN quiet.
 */
#define MINIMUM(name, type, bits, quiet)                                                       \
	static type name(type a, type b, bool ieee)                                            \
	{                                                                                      \
		bool signals =                                                                 \
			(isnan(a) & !(bits(a) & (quiet))) | (isnan(b) & !(bits(b) & (quiet))); \
		bool takes_a = isnan(b) | (a < b) | ((a == b) & (bits(a) >= bits(b)));         \
		type sum = a + b;                                                              \
                                                                                               \
		return (ieee & signals) | (isnan(a) & isnan(b)) ? sum : takes_a ? a : b;       \
	}

MINIMUM(min_f32, float, float_bits, 1U << 22)
MINIMUM(min_f64, double, double_bits, 1ULL << 51)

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

/* The 53 bits of 2/pi, from the @segment'th on, that matter for reducing the angle @value. */
static double trig_preop(double value, unsigned int segment)
{
	/* The first 1201 binary places of 2/pi. */
	static const uint64_t places[] = {
		0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
		0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
		0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
		0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
		0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
	};
	int exponent = biased_exponent(value, precision_of(64));
	unsigned int first = 53 * (segment & 31) + larger(exponent - 1077, 0);
	uint64_t bits = 0;

	for (unsigned int place = first; place < first + 53; place++) {
		bool is_known = place < 8 * sizeof(places);

		bits = bits << 1 | (is_known && (places[place / 64] >> (63 - place % 64) & 1));
	}
	return ldexp(bits, (exponent >= 1968 ? 128 : 0) - 53 - (int)first);
}

#define DEFINITIONS "isa/core/float.def"
#define OPERATIONS  isa_float_operations
#include "isa/core/arithmetic.inc"
