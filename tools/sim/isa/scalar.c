// SPDX-License-Identifier: MIT
/* Scalar operands and arithmetic. */
#include <stdlib.h>

#include "number.h"
#include "wave.h"

static uint64_t float_constant(unsigned int operand, enum type type)
{
	/* The last is 1/(2 pi), which the hardware has one unit short of the nearest double. */
	static const double values[] = { 0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3 };
	double value = values[operand - OPERAND_HALF];

	if (type == TYPE_F16)
		return isa_half_bits(value);
	return (type & TYPE_SIZE) == 8 ? double_bits(value) : float_bits(value);
}

static uint64_t special_operand(const struct wave *wave, unsigned int operand)
{
	const struct isa_env *env = wave->dispatch->env;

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
		return !wave_pair(wave, REG_VCC);
	case OPERAND_EXECZ:
		return !wave_exec(wave);
	default:
		return wave->scc;
	}
}

uint64_t wave_scalar(const struct wave *wave, unsigned int operand, enum type type,
		     uint32_t literal)
{
	if (operand < SCALAR_REGS)
		return wave_pair(wave, operand);
	if (operand <= OPERAND_64)
		return operand - OPERAND_ZERO;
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

static enum step scalar_alu(struct wave *wave, const struct instruction *inst)
{
	const struct opcode *op = inst->op;
	uint64_t old = wave_pair(wave, op->flags & SETS_EXEC ? REG_EXEC : inst->dst);
	uint64_t sources[2] = { 0 }, result;

	for (int i = 0; i < 2; i++) {
		if (op->src[i])
			sources[i] =
				wave_scalar(wave, inst->src[i].operand, op->src[i], inst->literal);
	}
	result = op->scalar(sources[0], sources[1], old, &wave->scc);

	if (op->flags & SETS_EXEC) {
		wave_set_pair(wave, inst->dst, old);
		wave_set_pair(wave, REG_EXEC, result);
	} else if ((op->dst & TYPE_SIZE) == 8) {
		wave_set_pair(wave, inst->dst, result);
	} else if (op->dst) {
		result = wave->sgpr[inst->dst] = result;
	}
	if (op->flags & NONZERO)
		wave->scc = result;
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

#define OP(number, name, D, A, B, flags, result)                              \
	static uint64_t name(uint64_t s0, uint64_t s1, uint64_t d, bool *scc) \
	{                                                                     \
		__attribute__((unused)) const AS_##A a = s0;                  \
		__attribute__((unused)) const AS_##B b = s1;                  \
                                                                              \
		return (result);                                              \
	}
#include "scalar.def"
#undef OP

#define OP(number, name, D, A, B, op_flags, result) \
	{ #name,                                    \
	  (number),                                 \
	  TYPE_##D,                                 \
	  { TYPE_##A, TYPE_##B },                   \
	  .flags = (op_flags),                      \
	  .execute = scalar_alu,                    \
	  .scalar = (name) },

const struct opcode isa_scalar_opcodes[] = {
#include "scalar.def"
	{ 0 },
};
