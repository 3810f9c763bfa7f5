// SPDX-License-Identifier: MIT
/* Scalar instructions that steer a wave: branches, barriers, messages and hardware registers. */
#include <stdatomic.h>

#include "number.h"
#include "wave.h"

enum hardware_register {
	HW_MODE = 1,
	HW_STATUS = 2,
	HW_TRAPSTS = 3,
	HW_ID = 4,
	HW_IB_STS = 7,
	HW_MEM_BASES = 15,
};

enum message {
	MESSAGE_INTERRUPT = 1,
	MESSAGE_GET_DOORBELL = 10,
};

#define INTERRUPT_PAYLOAD_BITS 24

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

static enum step branch_if(struct wave *wave, const struct instruction *inst, bool taken)
{
	if (taken)
		wave->next_pc += 4 * sign_extend(inst->literal, 16);
	return STEP_NEXT;
}

static enum step branch(struct wave *wave, const struct instruction *inst)
{
	return branch_if(wave, inst, true);
}

/* Conditional branches come in pairs, of which the odd one is taken when the value is set. */
static enum step branch_on_scc(struct wave *wave, const struct instruction *inst)
{
	return branch_if(wave, inst, wave->scc == (inst->number & 1));
}

static enum step branch_on_vcc(struct wave *wave, const struct instruction *inst)
{
	return branch_if(wave, inst, !!wave_pair(wave, REG_VCC) == (inst->number & 1));
}

static enum step branch_on_exec(struct wave *wave, const struct instruction *inst)
{
	return branch_if(wave, inst, !!wave_exec(wave) == (inst->number & 1));
}

static enum step call(struct wave *wave, const struct instruction *inst)
{
	wave_set_pair(wave, inst->dst, wave->next_pc);
	return branch(wave, inst);
}

/* Reads the program counter, sets it, or both. */
static enum step exchange_pc(struct wave *wave, const struct instruction *inst)
{
	uint64_t following = wave->next_pc;

	if (inst->op->src[0])
		wave->next_pc = first_source(wave, inst) & low_bits(ADDRESS_BITS) & ~3ULL;
	if (inst->op->dst)
		wave_set_pair(wave, inst->dst, following);
	return STEP_NEXT;
}

static enum step trap(struct wave *wave, const struct instruction *inst)
{
	return wave_trap(wave, inst->literal & 0xff);
}

static enum step return_from_trap(struct wave *wave, const struct instruction *inst)
{
	wave->in_trap = false;
	exchange_pc(wave, inst);
	return STEP_YIELD;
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
	if ((wave->dispatch->env->debug.traps & ISA_TRAP_ON_WAVE_END) && !wave->in_trap &&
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
	wave->halted = inst->literal & 1;
	return STEP_YIELD;
}

static enum step doze(struct wave *wave, const struct instruction *inst)
{
	return STEP_SLEEP;
}

static enum step forget_code(struct wave *wave, const struct instruction *inst)
{
	wave->dispatch->slice++;
	return STEP_NEXT;
}

static enum step send_message(struct wave *wave, const struct instruction *inst)
{
	const struct isa_env *env = wave->dispatch->env;

	switch (inst->literal & 0xf) {
	case MESSAGE_INTERRUPT:
		env->interrupt(env->context,
			       bit_field(wave->sgpr[REG_M0], 0, INTERRUPT_PAYLOAD_BITS),
			       wave->in_trap);
		return STEP_NEXT;
	case MESSAGE_GET_DOORBELL:
		wave->sgpr[REG_EXEC] = env->doorbell_id;
		return STEP_NEXT;
	default:
		return wave_unmodelled(wave, inst);
	}
}

static bool read_hardware_register(const struct wave *wave, unsigned int id, uint32_t *value)
{
	const struct isa_env *env = wave->dispatch->env;

	switch (id) {
	case HW_MODE:
		*value = wave->mode;
		return true;
	case HW_STATUS:
		*value = wave_status(wave);
		return true;
	case HW_TRAPSTS:
		*value = wave->trapsts;
		return true;
	case HW_ID:
		*value = wave->hw_id;
		return true;
	case HW_IB_STS: /* no access is ever outstanding */
		*value = 0;
		return true;
	case HW_MEM_BASES:
		*value = env->lds_aperture >> ADDRESS_BITS << 16 |
			 env->scratch_aperture >> ADDRESS_BITS;
		return true;
	default:
		return false;
	}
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
	struct register_field field = register_field(inst->literal);
	uint32_t value;

	if (!read_hardware_register(wave, field.id, &value))
		return wave_unmodelled(wave, inst);
	wave->sgpr[inst->dst] = (value & field.mask) >> field.first;
	return STEP_NEXT;
}

static enum step set_register(struct wave *wave, const struct instruction *inst)
{
	/* Where the literal is the value, the decoder leaves the immediate in the second source. */
	struct register_field field =
		register_field(inst->size == 8 ? inst->src[1].operand : inst->literal);
	uint32_t value;

	if (!read_hardware_register(wave, field.id, &value))
		return wave_unmodelled(wave, inst);
	value = (value & ~field.mask) | (first_source(wave, inst) << field.first & field.mask);

	if (field.id == HW_MODE)
		wave->mode = value;
	else if (field.id == HW_TRAPSTS)
		wave->trapsts = value;
	else if (field.id == HW_STATUS && wave->in_trap)
		wave_set_status(wave, value);
	return STEP_NEXT;
}

/* M0 holds the index for vector registers in bits 0 to 7, and which operands it moves in 12 to 15.
 */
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
	return index_operands(wave, inst->literal);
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

const struct opcode isa_control_opcodes[] = {
	{ "s_getreg_b32", SOPK + 17, TYPE_U32, .execute = get_register },
	{ "s_setreg_b32", SOPK + 18, .src = { TYPE_U32 }, .execute = set_register },
	{ "s_setreg_imm32_b32", SOPK + 20, .src = { TYPE_U32 }, .execute = set_register },
	{ "s_call_b64", SOPK + 21, TYPE_U64, .execute = call },
	{ "s_getpc_b64", SOP1 + 28, TYPE_U64, .execute = exchange_pc },
	{ "s_setpc_b64", SOP1 + 29, .src = { TYPE_U64 }, .execute = exchange_pc },
	{ "s_swappc_b64", SOP1 + 30, TYPE_U64, { TYPE_U64 }, .execute = exchange_pc },
	{ "s_rfe_b64", SOP1 + 31, .src = { TYPE_U64 }, .execute = return_from_trap },
	{ "s_movrels_b32", SOP1 + 42, TYPE_U32, { TYPE_U32 }, .execute = move_relative },
	{ "s_movrels_b64", SOP1 + 43, TYPE_U64, { TYPE_U64 }, .execute = move_relative },
	{ "s_movreld_b32",
	  SOP1 + 44,
	  TYPE_U32,
	  { TYPE_U32 },
	  .detail = 1,
	  .execute = move_relative },
	{ "s_movreld_b64",
	  SOP1 + 45,
	  TYPE_U64,
	  { TYPE_U64 },
	  .detail = 1,
	  .execute = move_relative },
	{ "s_set_gpr_idx_idx", SOP1 + 50, .src = { TYPE_U32 }, .execute = set_index },
	{ "s_set_gpr_idx_on", SOPC + 17, .src = { TYPE_U32 }, .execute = start_indexing },
	{ "s_nop", SOPP + 0, .execute = nothing },
	{ "s_endpgm", SOPP + 1, .execute = end_program },
	{ "s_branch", SOPP + 2, .execute = branch },
	{ "s_wakeup", SOPP + 3, .execute = nothing },
	{ "s_cbranch_scc0", SOPP + 4, .execute = branch_on_scc },
	{ "s_cbranch_scc1", SOPP + 5, .execute = branch_on_scc },
	{ "s_cbranch_vccz", SOPP + 6, .execute = branch_on_vcc },
	{ "s_cbranch_vccnz", SOPP + 7, .execute = branch_on_vcc },
	{ "s_cbranch_execz", SOPP + 8, .execute = branch_on_exec },
	{ "s_cbranch_execnz", SOPP + 9, .execute = branch_on_exec },
	{ "s_barrier", SOPP + 10, .execute = barrier },
	{ "s_waitcnt", SOPP + 12, .execute = wait_for_memory },
	{ "s_sethalt", SOPP + 13, .execute = set_halt },
	{ "s_sleep", SOPP + 14, .execute = doze },
	{ "s_setprio", SOPP + 15, .execute = nothing },
	{ "s_sendmsg", SOPP + 16, .execute = send_message },
	{ "s_trap", SOPP + 18, .execute = trap },
	{ "s_icache_inv", SOPP + 19, .execute = forget_code },
	{ "s_incperflevel", SOPP + 20, .execute = nothing },
	{ "s_decperflevel", SOPP + 21, .execute = nothing },
	{ "s_ttracedata", SOPP + 22, .execute = nothing },
	{ "s_set_gpr_idx_off", SOPP + 28, .execute = stop_indexing },
	{ "s_set_gpr_idx_mode", SOPP + 29, .execute = set_index_mode },
	{ "v_nop", VOP1 + 0, .execute = nothing },
	{ 0 },
};
