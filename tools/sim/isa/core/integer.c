// SPDX-License-Identifier: MIT
/* The vector integer operations: the functions that integer.def uses, and then its rows. */
#include <stdlib.h>

#include "isa/core/lane_loop.h"

static int64_t u24(uint32_t value)
{
	return value & 0xffffff;
}

static int64_t i24(uint32_t value)
{
	return (int32_t)(value << 8) >> 8;
}

/* Not by way of 64 bits, which would halve the lanes in a vector. @count is below 32. */
static uint32_t ones(uint32_t count)
{
	return (1U << count) - 1;
}

static int32_t extended(uint32_t value, uint32_t count)
{
	uint32_t sign = (1U << count) >> 1;

	return ((value & ones(count)) ^ sign) - sign;
}

static uint32_t shifted_pair(uint32_t high, uint32_t low, uint32_t count)
{
	return low >> count | high << 1 << (31 - count);
}

static int64_t median(int64_t a, int64_t b, int64_t c)
{
	return clamped(c, smaller(a, b), larger(a, b));
}

static int64_t add_u32(uint32_t a, uint32_t b, uint32_t c, uint32_t *carry)
{
	*carry = (a + b < a) | (a + b + c < c);
	return (int64_t)a + b + c;
}

static int64_t subtract_u32(uint32_t a, uint32_t b, uint32_t c, uint32_t *borrow)
{
	*borrow = (a < b) | (a - b < c);
	return (int64_t)a - b - c;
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

#pragma GCC unroll 8
	for (unsigned int first = 0; first < 32; first += width)
		sum += llabs((int64_t)bit_field(a, first, width) - bit_field(b, first, width));
	return sum;
}

static int64_t element(uint32_t value, unsigned int first, unsigned int width, bool is_signed)
{
	return is_signed ? signed_field(value, first, width)
			 : (int64_t)bit_field(value, first, width);
}

static int64_t dot(uint32_t a, uint32_t b, unsigned int width, bool a_is_signed, bool b_is_signed)
{
	int64_t sum = 0;

#pragma GCC unroll 8
	for (unsigned int first = 0; first < 32; first += width)
		sum += element(a, first, width, a_is_signed) *
		       element(b, first, width, b_is_signed);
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

#define DEFINITIONS "isa/core/integer.def"
#define OPERATIONS  isa_integer_operations
#include "isa/core/arithmetic.inc"
