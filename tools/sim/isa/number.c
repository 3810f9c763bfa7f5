// SPDX-License-Identifier: MIT
#include "number.h"

#define HALF_SIGN     0x8000
#define HALF_INFINITY 0x7c00
#define HALF_QUIET    0x0200
#define HALF_MAX      65504.0

uint64_t isa_reverse_bits(uint64_t value, unsigned int width)
{
	value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
	value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
	value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
	return __builtin_bswap64(value) >> (64 - width);
}

float isa_half_from(uint16_t bits)
{
	uint32_t sign = (uint32_t)(bits & HALF_SIGN) << 16;
	uint32_t magnitude = (uint32_t)(bits & ~HALF_SIGN) << 13;

	if ((bits & HALF_INFINITY) == HALF_INFINITY)
		return float_from(sign | float_bits(INFINITY) | magnitude);
	return float_from(sign | magnitude) * 0x1p112F;
}

static uint16_t narrow_to_half(double value, double (*to_integer)(double))
{
	uint16_t sign = signbit(value) ? HALF_SIGN : 0;
	int exponent;

	if (isnan(value))
		return sign | HALF_INFINITY | HALF_QUIET | (double_bits(value) >> 42 & 0x3ff);
	if (isinf(value))
		return sign | HALF_INFINITY;

	/* Everything out of range rounds as this does: to infinity, or down to the largest half. */
	if (fabs(value) > HALF_MAX + 31)
		value = copysign(HALF_MAX + 31, value);
	exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
	/* The leading one, and a carry out of the fraction, each add to the exponent's field. */
	return sign |
	       (((exponent + 14) << 10) + (int)fabs(to_integer(ldexp(value, 10 - exponent))));
}

uint16_t isa_half_bits(double value)
{
	return narrow_to_half(value, rint);
}

uint16_t isa_half_bits_truncated(float value)
{
	return narrow_to_half(value, trunc);
}

struct precision {
	int fraction_bits;
	int bias;
	int scale;	/* by how many binary places a division's operands are moved */
	int wide_ratio; /* the difference in exponents from which a quotient may overflow */
};

static const struct precision *precision_of(unsigned int width)
{
	static const struct precision half = { 10, 15, 0, 0 }, single = { 23, 127, 64, 96 },
				      wide = { 52, 1023, 128, 768 };

	return width == 16 ? &half : width == 32 ? &single : &wide;
}

bool isa_is_class(uint64_t bits, unsigned int width, uint32_t classes)
{
	enum {
		SIGNALLING,
		QUIET,
		NEGATIVE_ZERO = 5,
		POSITIVE_ZERO
	};
	unsigned int fraction_bits = precision_of(width)->fraction_bits;
	uint64_t magnitude = bits & low_bits(width - 1);
	uint64_t infinity = low_bits(width - 1) & ~low_bits(fraction_bits);
	/* Zero, denormal, normal and infinite lie in this order on either side of the zeros. */
	unsigned int rank =
		(magnitude > 0) + (magnitude >> fraction_bits > 0) + (magnitude == infinity);

	if (magnitude > infinity)
		return classes >> (bits >> (fraction_bits - 1) & 1 ? QUIET : SIGNALLING) & 1;
	return classes >> (bits >> (width - 1) & 1 ? NEGATIVE_ZERO - rank : POSITIVE_ZERO + rank) &
	       1;
}

/* The exponent's field, as it would be at that precision. */
static int biased_exponent(double value, const struct precision *precision)
{
	if (!isfinite(value))
		return 2 * precision->bias + 1;
	return value == 0 ? 0 : larger(ilogb(value) + precision->bias, 0);
}

double isa_div_scale(double value, double denominator, double numerator, unsigned int width,
		     uint32_t *rescale)
{
	const struct precision *precision = precision_of(width);
	int above = biased_exponent(numerator, precision);
	int below = biased_exponent(denominator, precision);
	bool tiny_reciprocal = !biased_exponent(1 / denominator, precision);
	bool tiny_quotient = !biased_exponent(numerator / denominator, precision);
	double up = ldexp(value, precision->scale), down = ldexp(value, -precision->scale);

	*rescale = false;
	if (numerator == 0 || denominator == 0)
		return NAN;
	if (above - below >= precision->wide_ratio) {
		*rescale = true;
		return value == denominator ? up : value;
	}
	if (!below)
		return up;
	if (tiny_quotient) {
		*rescale = true;
		if (tiny_reciprocal)
			return value == denominator ? down : value;
		return value == numerator ? up : value;
	}
	if (tiny_reciprocal)
		return down;
	return above <= precision->fraction_bits + 1 ? up : value;
}

/* @c is the quotient so far, so its size tells which way the operands were scaled. */
float isa_div_fmas_f32(float a, float b, float c, bool rescale)
{
	if (!rescale)
		return fmaf(a, b, c);
	return ldexp((double)a * b + c, fabsf(c) >= 1 ? 64 : -64);
}

double isa_div_fmas_f64(double a, double b, double c, bool rescale)
{
	const double half_a_denormal = 0x1p-947; /* before it is scaled down */
	double sum = fma(a, b, c), error;

	if (!rescale)
		return sum;
	if (fabs(c) >= 1)
		return ldexp(sum, 128);

	/* The hardware rounds once. Rounding twice differs where the first time made a tie. */
	error = fma(a, b, c - sum);
	if (error != 0 && fabs(sum - ldexp(ldexp(sum, -128), 128)) == half_a_denormal)
		sum += copysign(half_a_denormal, error);
	return ldexp(sum, -128);
}

double isa_div_fixup(double quotient, double denominator, double numerator, unsigned int width)
{
	const struct precision *precision = precision_of(width);
	double sign = !signbit(denominator) == !signbit(numerator) ? 1 : -1;
	int ratio = biased_exponent(numerator, precision) - biased_exponent(denominator, precision);

	if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
		return numerator / denominator;
	if (ratio < -precision->bias - precision->fraction_bits)
		return sign * 0.0;
	return copysign(isfinite(quotient) ? quotient : INFINITY, sign);
}

double isa_trig_preop(double value, unsigned int segment)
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
