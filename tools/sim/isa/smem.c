// SPDX-License-Identifier: MIT
/* Scalar memory instructions. */
#include <string.h>

#include "access.h"
#include "number.h"

#define MAX_DWORDS 16

static enum step update(struct wave *wave, const struct instruction *inst, uint64_t address)
{
	const struct opcode *op = inst->op;
	void *host = isa_translate(wave->dispatch, address, ISA_READ | ISA_WRITE);
	uint64_t old;

	if (!host)
		return STEP_FAILED;
	old = isa_atomic(op, host, wave_pair(wave, inst->dst),
			 wave_pair(wave, inst->dst + op->bytes / 4));
	if (inst->returns)
		memcpy(&wave->sgpr[inst->dst], &old, op->bytes);
	return STEP_NEXT;
}

/* Moves the first @size bytes; a load gets zeros for the rest. */
static enum step transfer(struct wave *wave, const struct instruction *inst, uint64_t address,
			  unsigned int size)
{
	uint32_t loaded[MAX_DWORDS] = { 0 }, *registers = &wave->sgpr[inst->dst];

	if (inst->op->flags & STORES)
		return wave_copy(wave, address, registers, size, ISA_WRITE) ? STEP_NEXT
									    : STEP_FAILED;
	if (!wave_copy(wave, address, loaded, size, ISA_READ))
		return STEP_FAILED;
	memcpy(registers, loaded, inst->op->bytes);
	return STEP_NEXT;
}

static enum step scalar_access(struct wave *wave, const struct instruction *inst)
{
	const struct opcode *op = inst->op;
	int64_t offset = (int64_t)inst->offset +
			 (uint32_t)wave_scalar(wave, inst->scalar_offset, TYPE_U32, 0);
	uint64_t address = wave_pair(wave, inst->base);
	unsigned int size = op->bytes;
	enum step step;

	if (op->flags & BUFFER) {
		struct buffer_resource buffer = wave_buffer_resource(wave, inst->base);

		address = buffer.base;
		size = clamped(buffer.records * larger(buffer.stride, 1) - offset, 0, size) & ~3;
	}
	address = (address + offset) & ~3ULL;
	if (isa_is_violation(op, address))
		return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);

	step = opcode_is_atomic(op) ? update(wave, inst, address)
				    : transfer(wave, inst, address, size);
	if (step == STEP_NEXT)
		wave_check_watch_points(wave, op, address);
	return step;
}

static enum step read_clock(struct wave *wave, const struct instruction *inst)
{
	const struct isa_env *env = wave->dispatch->env;

	wave_set_pair(wave, inst->dst, env->clock(env->context));
	return STEP_NEXT;
}

#define MOVE(number, name, size, op_flags)                                    \
	{                                                                     \
#name, SMEM + (number), .bytes = (size), .flags = (op_flags), \
					.execute = scalar_access              \
	}

const struct opcode isa_smem_opcodes[] = {
	MOVE(0, s_load_dword, 4, LOADS),
	MOVE(1, s_load_dwordx2, 8, LOADS),
	MOVE(2, s_load_dwordx4, 16, LOADS),
	MOVE(3, s_load_dwordx8, 32, LOADS),
	MOVE(4, s_load_dwordx16, 64, LOADS),
	MOVE(8, s_buffer_load_dword, 4, LOADS | BUFFER),
	MOVE(9, s_buffer_load_dwordx2, 8, LOADS | BUFFER),
	MOVE(10, s_buffer_load_dwordx4, 16, LOADS | BUFFER),
	MOVE(11, s_buffer_load_dwordx8, 32, LOADS | BUFFER),
	MOVE(12, s_buffer_load_dwordx16, 64, LOADS | BUFFER),
	MOVE(16, s_store_dword, 4, STORES),
	MOVE(17, s_store_dwordx2, 8, STORES),
	MOVE(18, s_store_dwordx4, 16, STORES),
	MOVE(24, s_buffer_store_dword, 4, STORES | BUFFER),
	MOVE(25, s_buffer_store_dwordx2, 8, STORES | BUFFER),
	MOVE(26, s_buffer_store_dwordx4, 16, STORES | BUFFER),
	{ "s_dcache_inv", SMEM + 32, .execute = wave_flush_cache },
	{ "s_dcache_wb", SMEM + 33, .execute = wave_flush_cache },
	{ "s_dcache_inv_vol", SMEM + 34, .execute = wave_flush_cache },
	{ "s_dcache_wb_vol", SMEM + 35, .execute = wave_flush_cache },
	{ "s_memtime", SMEM + 36, TYPE_U64, .execute = read_clock },
	{ "s_memrealtime", SMEM + 37, TYPE_U64, .execute = read_clock },
	ATOMIC_ROWS("s_atomic_", "", SMEM + 128, 4, scalar_access),
	ATOMIC_ROWS("s_atomic_", "_x2", SMEM + 160, 8, scalar_access),
	{ 0 },
};
