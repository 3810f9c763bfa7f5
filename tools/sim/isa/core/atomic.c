// SPDX-License-Identifier: MIT
#include "isa/core/atomic.h"

#include <float.h>

#include "isa/core/narrow_float.h"

struct rule {
	enum atomic kind;
	unsigned int bytes;
	bool flushes;
};

static uint64_t combine_floats(struct rule rule, uint64_t old, uint64_t data)
{
	double a = rule.bytes == 8 ? double_from(old) : float_from(old);
	double b = rule.bytes == 8 ? double_from(data) : float_from(data);
	double result;

	if (rule.kind != ATOMIC_FADD)
		result = rule.kind == ATOMIC_FMIN ? fmin(a, b) : fmax(a, b);
	else if (rule.bytes == 4 && rule.flushes)
		result = flushed(flushed(a, FLT_MIN) + flushed(b, FLT_MIN), FLT_MIN);
	else
		result = a + b;
	return rule.bytes == 8 ? double_bits(result) : float_bits(result);
}

static uint32_t add_halves(uint16_t a, uint16_t b)
{
	return half_bits((double)half_from(a) + half_from(b));
}

static uint32_t add_bfloats(uint32_t a, uint32_t b)
{
	return bfloat_bits(bfloat_from(a) + bfloat_from(b));
}

static uint64_t combine(struct rule rule, uint64_t old, const struct update *update)
{
	uint64_t data = update->data & low_bits(8 * rule.bytes);
	uint64_t second = update->second & low_bits(8 * rule.bytes);

	switch (rule.kind) {
	case ATOMIC_SWAP:
		return data;
	case ATOMIC_CMPSWAP:
		return old == second ? data : old;
	case ATOMIC_CMPSTORE:
		return old == data ? second : old;
	case ATOMIC_ADD:
		return old + data;
	case ATOMIC_SUB:
		return old - data;
	case ATOMIC_RSUB:
		return data - old;
	case ATOMIC_CSUB:
		return old < data ? 0 : old - data;
	case ATOMIC_SMIN:
		return smaller(sign_extend(old, 8 * rule.bytes), sign_extend(data, 8 * rule.bytes));
	case ATOMIC_SMAX:
		return larger(sign_extend(old, 8 * rule.bytes), sign_extend(data, 8 * rule.bytes));
	case ATOMIC_UMIN:
		return old < data ? old : data;
	case ATOMIC_UMAX:
		return old > data ? old : data;
	case ATOMIC_AND:
		return old & data;
	case ATOMIC_OR:
		return old | data;
	case ATOMIC_XOR:
		return old ^ data;
	case ATOMIC_MSKOR:
		return (old & ~data) | second;
	case ATOMIC_INC:
		return old >= data ? 0 : old + 1;
	case ATOMIC_DEC:
		return !old || old > data ? data : old - 1;
	case ATOMIC_PK_FADD:
		return add_halves(old, data) | add_halves(old >> 16, data >> 16) << 16;
	case ATOMIC_PK_BFADD:
		return add_bfloats(old, data) | add_bfloats(old >> 16, data >> 16) << 16;
	default:
		return combine_floats(rule, old, data);
	}
}

static uint64_t load(const void *host, unsigned int bytes)
{
	return bytes == 8 ? *(const _Atomic uint64_t *)host : *(const _Atomic uint32_t *)host;
}

static bool replace(void *host, unsigned int bytes, uint64_t old, uint64_t value, bool shared)
{
	uint32_t narrow = old;

	if (shared && bytes == 8)
		return atomic_compare_exchange_weak((_Atomic uint64_t *)host, &old, value);
	if (shared)
		return atomic_compare_exchange_weak((_Atomic uint32_t *)host, &narrow, value);
	if (bytes == 8)
		atomic_store_explicit((_Atomic uint64_t *)host, value, memory_order_relaxed);
	else
		atomic_store_explicit((_Atomic uint32_t *)host, value, memory_order_relaxed);
	return true;
}

/* Neighbours that update one address do so in a single exchange. */
static void apply(struct rule rule, struct update *updates, unsigned int count, bool shared)
{
	for (struct update *first = updates, *end = updates + count; first < end;) {
		uint64_t old = load(first->host, rule.bytes), value = old;
		struct update *update = first;

		do {
			update->old = value;
			value = combine(rule, value, update) & low_bits(8 * rule.bytes);
		} while (++update < end && update->host == first->host);
		if (value == old || replace(first->host, rule.bytes, old, value, shared))
			first = update;
	}
}

/* Counting is by far the most common use, and gets a loop of its own. */
__attribute__((flatten)) void atomic_apply(const struct wave *wave, const struct operation *op,
					   struct update *updates, unsigned int count, bool shared)
{
	bool flushes = shared && wave->kernel->target->flushes_float_atomics;

	if (op->detail == ATOMIC_ADD && op->bytes == 4)
		apply((struct rule){ ATOMIC_ADD, 4, false }, updates, count, shared);
	else
		apply((struct rule){ op->detail, op->bytes, flushes }, updates, count, shared);
}
