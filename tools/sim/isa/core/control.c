// SPDX-License-Identifier: MIT
/* Scalar instructions that steer a wave: branches, barriers, messages and hardware registers. */
#include "isa/core/code.h"

static uint64_t first_source(const struct wave *wave, const struct instruction *inst)
{
	return wave_scalar(wave, inst->src[0].operand, inst->op->src[0], inst->literal);
}

static enum step nothing(struct wave *wave, const struct instruction *inst)
{
	return STEP_NEXT;
}

/* Accesses finish at once, but the host's processor might still reorder them. */
static enum step wait_for_memory(struct wave *wave, const struct instruction *inst)
{
	atomic_thread_fence(memory_order_acq_rel);
	return STEP_NEXT;
}

static uint64_t following(const struct wave *wave, const struct instruction *inst)
{
	return wave->pc + inst->size;
}

static enum step branch(struct wave *wave, const struct instruction *inst)
{
	return wave_jump(wave, following(wave, inst) + 4 * sign_extend(inst->immediate, 16));
}

/* The operation's detail is the value for which the branch is taken. */
static enum step branch_on(struct wave *wave, const struct instruction *inst, bool value)
{
	return value == inst->op->detail ? branch(wave, inst) : STEP_NEXT;
}

static enum step branch_on_scc(struct wave *wave, const struct instruction *inst)
{
	return branch_on(wave, inst, wave->scc);
}

static enum step branch_on_vcc(struct wave *wave, const struct instruction *inst)
{
	return branch_on(wave, inst, wave_mask(wave, REG_VCC));
}

static enum step branch_on_exec(struct wave *wave, const struct instruction *inst)
{
	return branch_on(wave, inst, wave_exec(wave));
}

static enum step call(struct wave *wave, const struct instruction *inst)
{
	wave_set_pair(wave, inst->dst, following(wave, inst));
	return branch(wave, inst);
}

/* Reads the program counter, sets it, or both. */
static enum step exchange_pc(struct wave *wave, const struct instruction *inst)
{
	uint64_t target = inst->op->src[0] ? first_source(wave, inst) : following(wave, inst);

	if (inst->op->dst)
		wave_set_pair(wave, inst->dst, following(wave, inst));
	return wave_jump(wave, target & low_bits(ADDRESS_BITS) & ~3ULL);
}

static enum step trap(struct wave *wave, const struct instruction *inst)
{
	return wave_trap(wave, inst->immediate & 0xff);
}

static enum step return_from_trap(struct wave *wave, const struct instruction *inst)
{
	wave->in_trap = false;
	return exchange_pc(wave, inst);
}

static void release_barrier_if_full(struct group *group)
{
	if (group->waiting_waves < group->live_waves)
		return;
	group->waiting_waves = 0;
	for (unsigned int i = 0; i < group->wave_count; i++) {
		if (group->waves[i]->state == WAVE_AT_BARRIER)
			group->waves[i]->state = WAVE_READY;
	}
}

static enum step barrier(struct wave *wave, const struct instruction *inst)
{
	wave->state = WAVE_AT_BARRIER;
	wave->group->waiting_waves++;
	release_barrier_if_full(wave->group);
	return STEP_YIELD;
}

static enum step end_program(struct wave *wave, const struct instruction *inst)
{
	if ((wave->runner->env->debug.traps & ISA_TRAP_ON_WAVE_END) && !wave->in_trap &&
	    !(wave->trapsts & TRAPSTS_WAVE_END))
		return wave_exception(wave, TRAPSTS_WAVE_END);

	/* A barrier does not wait for waves that have ended. */
	wave->state = WAVE_ENDED;
	wave->group->live_waves--;
	release_barrier_if_full(wave->group);
	return STEP_YIELD;
}

static enum step set_halt(struct wave *wave, const struct instruction *inst)
{
	wave->halted = inst->immediate & 1;
	return STEP_YIELD;
}

static enum step doze(struct wave *wave, const struct instruction *inst)
{
	return STEP_SLEEP;
}

static enum step forget_code(struct wave *wave, const struct instruction *inst)
{
	code_start_epoch(wave->runner->code, wave->kernel->target);
	return wave_jump(wave, following(wave, inst));
}

static enum step send_message(struct wave *wave, const struct instruction *inst)
{
	return wave_generation(wave)->send_message(wave, inst);
}

/* The immediate of s_getreg and s_setreg names a register and a field of it. */
struct register_field {
	unsigned int id;
	unsigned int first;
	uint32_t mask;
};

static struct register_field register_field(uint32_t immediate)
{
	unsigned int first = bit_field(immediate, 6, 5);

	return (struct register_field){ bit_field(immediate, 0, 6), first,
					low_bits(bit_field(immediate, 11, 5) + 1) << first };
}

static enum step get_register(struct wave *wave, const struct instruction *inst)
{
	struct register_field field = register_field(inst->immediate);
	uint32_t value;

	if (!wave_generation(wave)->read_register(wave, field.id, &value))
		return wave_unmodelled(wave, inst);
	wave->sgpr[inst->dst] = (value & field.mask) >> field.first;
	return STEP_NEXT;
}

static enum step set_register(struct wave *wave, const struct instruction *inst)
{
	struct register_field field = register_field(inst->immediate);
	uint32_t value;

	if (!wave_generation(wave)->read_register(wave, field.id, &value))
		return wave_unmodelled(wave, inst);
	value = (value & ~field.mask) | (first_source(wave, inst) << field.first & field.mask);
	wave_generation(wave)->write_register(wave, field.id, value);
	return STEP_NEXT;
}

/* Sets the four bits of MODE that start at the operation's detail. */
static enum step set_float_mode(struct wave *wave, const struct instruction *inst)
{
	unsigned int first = inst->op->detail;

	wave->mode = (wave->mode & ~(0xfU << first)) | (inst->immediate & 0xfU) << first;
	return STEP_NEXT;
}

/* Bits 0 to 7 of M0 are an index for vector registers, and 12 to 15 say for which operands. */
static enum step set_index(struct wave *wave, const struct instruction *inst)
{
	wave->sgpr[REG_M0] = (wave->sgpr[REG_M0] & ~0xffU) | (first_source(wave, inst) & 0xff);
	return STEP_NEXT;
}

static enum step index_operands(struct wave *wave, unsigned int operands)
{
	wave->sgpr[REG_M0] = (wave->sgpr[REG_M0] & ~0xf000U) | (operands & 0xf) << 12;
	return STEP_NEXT;
}

static enum step set_index_mode(struct wave *wave, const struct instruction *inst)
{
	return index_operands(wave, inst->immediate);
}

static enum step start_indexing(struct wave *wave, const struct instruction *inst)
{
	wave->mode |= MODE_INDEX_VGPRS;
	set_index(wave, inst);
	return index_operands(wave, inst->src[1].operand);
}

static enum step stop_indexing(struct wave *wave, const struct instruction *inst)
{
	wave->mode &= ~MODE_INDEX_VGPRS;
	return STEP_NEXT;
}

/* A move with M0 added to one register's number. Past the last register, that one is s0. */
static enum step move_relative(struct wave *wave, const struct instruction *inst)
{
	bool moves_destination = inst->op->detail;
	unsigned int from = inst->src[0].operand, to = inst->dst;
	unsigned int *moved = moves_destination ? &to : &from;
	uint64_t number = (uint64_t)*moved + wave->sgpr[REG_M0], value;

	if (number >= SCALAR_REGS && moves_destination)
		return STEP_NEXT;
	*moved = number < SCALAR_REGS ? number : 0;
	value = wave_scalar(wave, from, inst->op->src[0], inst->literal);
	if (inst->op->dst == TYPE_U64)
		wave_set_pair(wave, to, value);
	else
		wave->sgpr[to] = value;
	return STEP_NEXT;
}

const struct operation isa_control_operations[] = {
	{ "s_getreg_b32", TYPE_U32, .execute = get_register },
	{ "s_setreg_b32", .src = { TYPE_U32 }, .execute = set_register },
	{ "s_setreg_imm32_b32", .src = { TYPE_U32 }, .flags = LITERAL_B, .execute = set_register },
	{ "s_call_b64", TYPE_U64, .flags = LEAVES, .execute = call },
	{ "s_getpc_b64", TYPE_U64, .execute = exchange_pc },
	{ "s_setpc_b64", .src = { TYPE_U64 }, .flags = LEAVES, .execute = exchange_pc },
	{ "s_swappc_b64", TYPE_U64, { TYPE_U64 }, .flags = LEAVES, .execute = exchange_pc },
	{ "s_rfe_b64", .src = { TYPE_U64 }, .flags = LEAVES, .execute = return_from_trap },
	{ "s_movrels_b32", TYPE_U32, { TYPE_U32 }, .execute = move_relative },
	{ "s_movrels_b64", TYPE_U64, { TYPE_U64 }, .execute = move_relative },
	{ "s_movreld_b32", TYPE_U32, { TYPE_U32 }, .detail = 1, .execute = move_relative },
	{ "s_movreld_b64", TYPE_U64, { TYPE_U64 }, .detail = 1, .execute = move_relative },
	{ "s_set_gpr_idx_idx", .src = { TYPE_U32 }, .execute = set_index },
	{ "s_set_gpr_idx_on", .src = { TYPE_U32 }, .execute = start_indexing },
	{ "s_nop", .flags = IDLE, .execute = nothing },
	{ "s_endpgm", .flags = LEAVES, .execute = end_program },
	{ "s_branch", .flags = LEAVES, .execute = branch },
	{ "s_cbranch_scc0", .execute = branch_on_scc },
	{ "s_cbranch_scc1", .detail = 1, .execute = branch_on_scc },
	{ "s_cbranch_vccz", .execute = branch_on_vcc },
	{ "s_cbranch_vccnz", .detail = 1, .execute = branch_on_vcc },
	{ "s_cbranch_execz", .execute = branch_on_exec },
	{ "s_cbranch_execnz", .detail = 1, .execute = branch_on_exec },
	{ "s_barrier", .execute = barrier },
	{ "s_waitcnt", .execute = wait_for_memory },
	{ "s_sethalt", .execute = set_halt },
	{ "s_sleep", .execute = doze },
	{ "s_sendmsg", .execute = send_message },
	{ "s_sendmsg_rtn_b32", TYPE_U32, .execute = send_message },
	{ "s_sendmsg_rtn_b64", TYPE_U64, .execute = send_message },
	{ "s_round_mode", .detail = MODE_ROUND_SINGLE, .execute = set_float_mode },
	{ "s_denorm_mode", .detail = MODE_DENORMALS_SINGLE, .execute = set_float_mode },
	{ "s_trap", .execute = trap },
	{ "s_icache_inv", .execute = forget_code },
	{ "s_set_gpr_idx_off", .execute = stop_indexing },
	{ "s_set_gpr_idx_mode", .execute = set_index_mode },
	{ 0 },
};
