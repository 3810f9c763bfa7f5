// SPDX-License-Identifier: MIT
/* Scalar memory instructions. */
#include <string.h>

#include "isa/core/atomic.h"
#include "isa/core/memory.h"

#define MAX_DWORDS 16

static bool update(struct wave *wave, const struct instruction *inst, uint64_t address)
{
	const struct operation *op = inst->op;
	const struct isa_span *span = memory_span(wave->runner, address, ISA_READ | ISA_WRITE);
	struct update update = {
		.data = wave_pair(wave, inst->dst),
		.second = wave_pair(wave, inst->dst + op->bytes / 4),
	};

	if (!span)
		return false;
	update.host = span_host(span, address);
	atomic_apply(wave, op, &update, 1, true);
	if (inst->returns)
		memcpy(&wave->sgpr[inst->dst], &update.old, op->bytes);
	return true;
}

/* Moves the first @size bytes; a load gets zeros for the rest. */
static bool transfer(struct wave *wave, const struct instruction *inst, uint64_t address,
		     unsigned int size)
{
	uint32_t loaded[MAX_DWORDS] = { 0 }, *registers = &wave->sgpr[inst->dst];

	if (inst->op->flags & STORES)
		return memory_copy(wave->runner, address, registers, size, ISA_WRITE);
	if (!memory_copy(wave->runner, address, loaded, size, ISA_READ))
		return false;
	memcpy(registers, loaded, inst->op->bytes);
	return true;
}

/* The hardware drops the two low bits from each part of the address, and not from their sum. */
static enum step scalar_access(struct wave *wave, const struct instruction *inst)
{
	const struct operation *op = inst->op;
	int64_t offset = (int64_t)(inst->offset & ~3) +
			 ((uint32_t)wave_scalar(wave, inst->scalar_offset, TYPE_U32, 0) & ~3U);
	uint64_t address = wave_pair(wave, inst->base);
	unsigned int size = op->bytes;

	if (op->flags & BUFFER) {
		struct buffer_resource buffer =
			wave_generation(wave)->buffer(&wave->sgpr[inst->base], inst);
		int64_t room = buffer.records * larger(buffer.stride, 1) - offset;

		address = buffer.base;
		size = offset < 0 ? 0 : clamped(room, 0, size) & ~3;
	}
	address = (address & ~3ULL) + offset;
	if (memory_is_violation(op, address))
		return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);
	if (operation_is_atomic(op) ? !update(wave, inst, address)
				    : !transfer(wave, inst, address, size))
		return STEP_FAILED;
	return memory_check_watch_points(wave, op, address);
}

static enum step read_clock(struct wave *wave, const struct instruction *inst)
{
	const struct isa_env *env = wave->runner->env;

	wave_set_pair(wave, inst->dst, env->clock(env->context));
	return STEP_NEXT;
}

#define MOVE(name, size, op_flags) \
	{ #name, .bytes = (size), .flags = (op_flags), .execute = scalar_access }

const struct operation isa_smem_operations[] = {
	MOVE(s_load_dword, 4, LOADS),
	MOVE(s_load_dwordx2, 8, LOADS),
	MOVE(s_load_dwordx4, 16, LOADS),
	MOVE(s_load_dwordx8, 32, LOADS),
	MOVE(s_load_dwordx16, 64, LOADS),
	MOVE(s_buffer_load_dword, 4, LOADS | BUFFER),
	MOVE(s_buffer_load_dwordx2, 8, LOADS | BUFFER),
	MOVE(s_buffer_load_dwordx4, 16, LOADS | BUFFER),
	MOVE(s_buffer_load_dwordx8, 32, LOADS | BUFFER),
	MOVE(s_buffer_load_dwordx16, 64, LOADS | BUFFER),
	MOVE(s_store_dword, 4, STORES),
	MOVE(s_store_dwordx2, 8, STORES),
	MOVE(s_store_dwordx4, 16, STORES),
	MOVE(s_buffer_store_dword, 4, STORES | BUFFER),
	MOVE(s_buffer_store_dwordx2, 8, STORES | BUFFER),
	MOVE(s_buffer_store_dwordx4, 16, STORES | BUFFER),
	{ "s_memtime", TYPE_U64, .execute = read_clock },
	ATOMIC_ROWS("s_atomic_", "", 4, scalar_access),
	ATOMIC_ROWS("s_atomic_", "_x2", 8, scalar_access),
	{ 0 },
};
