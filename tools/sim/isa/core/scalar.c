// SPDX-License-Identifier: MIT
/* Scalar operands and arithmetic. */
#include <stdlib.h>

#include "isa/core/wave.h"

static uint64_t float_constant(unsigned int operand, enum type type)
{
	/* The last is 1/(2 pi), which the hardware has one unit short of the nearest double. */
	static const double values[] = { 0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3 };
	double value = values[operand - OPERAND_HALF];

	if (type == TYPE_F16)
		return half_bits(value);
	return type_is_wide(type) ? double_bits(value) : float_bits(value);
}

static uint64_t special_operand(const struct wave *wave, unsigned int operand)
{
	const struct isa_env *env = wave->runner->env;

	switch (operand) {
	case OPERAND_SHARED_BASE:
		return env->lds_aperture;
	case OPERAND_SHARED_LIMIT:
		return env->lds_aperture + APERTURE_SIZE - 1;
	case OPERAND_PRIVATE_BASE:
		return env->scratch_aperture;
	case OPERAND_PRIVATE_LIMIT:
		return env->scratch_aperture + APERTURE_SIZE - 1;
	case OPERAND_VCCZ:
		return !wave_mask(wave, REG_VCC);
	case OPERAND_EXECZ:
		return !wave_exec(wave);
	default:
		return wave->scc;
	}
}

uint64_t wave_rare_scalar(const struct wave *wave, unsigned int operand, enum type type,
			  uint32_t literal)
{
	if (operand <= OPERAND_MINUS_16)
		return (int64_t)OPERAND_64 - operand;
	if (operand >= OPERAND_HALF && operand <= OPERAND_INVERSE_2PI)
		return float_constant(operand, type);
	if (operand != OPERAND_LITERAL)
		return special_operand(wave, operand);
	if (type == TYPE_F64)
		return (uint64_t)literal << 32;
	return type == TYPE_I64 ? (uint64_t)sign_extend(literal, 32) : literal;
}

static uint64_t source(const struct wave *wave, const struct instruction *inst, int index,
		       enum type type)
{
	return type ? wave_scalar(wave, inst->src[index].operand, type, inst->literal) : 0;
}

static void put(struct wave *wave, unsigned int reg, enum type type, uint64_t value)
{
	if (type_is_wide(type))
		wave_set_pair(wave, reg, value);
	else if (type)
		wave->sgpr[reg] = value;
}

static enum step finish(struct wave *wave, const struct instruction *inst, enum type type,
			unsigned int flags, uint64_t old, uint64_t result)
{
	put(wave, inst->dst, type, flags & SETS_EXEC ? old : result);
	if (flags & SETS_EXEC)
		put(wave, REG_EXEC, type, result);
	if (flags & NONZERO)
		wave->scc = type_is_wide(type) ? result : (uint32_t)result;
	return STEP_NEXT;
}

static int64_t carried(int64_t result, bool *scc)
{
	*scc = result != (uint32_t)result;
	return result;
}

static int64_t overflowed(int64_t result, bool *scc)
{
	*scc = result != (int32_t)result;
	return result;
}

static uint64_t whole_quads(uint64_t lanes)
{
	return ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111111111111111) * 0xf;
}

static uint64_t doubled_bits(uint32_t bits)
{
	uint64_t result = 0;

	for_each_lane(bit, bits)
		result |= 3ULL << 2 * bit;
	return result;
}

#define AS_NIL uint32_t
#define AS_U32 uint32_t
#define AS_I32 int32_t
#define AS_U64 uint64_t
#define AS_I64 int64_t

#define OP(name, D, A, B, flags, result)                                                      \
	__attribute__((flatten)) static enum step name(struct wave *wave,                     \
						       const struct instruction *inst)        \
	{                                                                                     \
		__attribute__((unused)) const AS_##A a = source(wave, inst, 0, TYPE_##A);     \
		__attribute__((unused)) const AS_##B b = source(wave, inst, 1, TYPE_##B);     \
		__attribute__((unused)) bool *scc = &wave->scc;                               \
		unsigned int reg = (flags) & SETS_EXEC ? REG_EXEC : inst->dst;                \
		uint64_t d = type_is_wide(TYPE_##D) ? wave_pair(wave, reg) : wave->sgpr[reg]; \
                                                                                              \
		return finish(wave, inst, TYPE_##D, flags, d, (result));                      \
	}
#include "isa/core/scalar.def"
#undef OP

#define OP(name, D, A, B, op_flags, result) \
	{ #name, TYPE_##D, { TYPE_##A, TYPE_##B }, .flags = (op_flags), .execute = (name) },

const struct operation isa_scalar_operations[] = {
#include "isa/core/scalar.def"
	{ 0 },
};
