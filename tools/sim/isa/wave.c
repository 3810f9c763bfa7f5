// SPDX-License-Identifier: MIT
/* A wave's first state, and the loop that fetches and executes its instructions. */
#include <inttypes.h>
#include <string.h>

#include "access.h"
#include "number.h"

#define RSRC1_DX10_CLAMP (1U << 21)
#define RSRC1_IEEE	 (1U << 23)
#define RSRC2_GROUP_ID_X (1U << 7) /* then y and z */
#define RSRC2_GROUP_INFO (1U << 10)

static void set_scalar_registers(struct wave *wave, unsigned int index, unsigned int scratch_slot)
{
	const struct kernel *kernel = &wave->dispatch->kernel;
	const struct group *group = wave->group;
	unsigned int next = bit_field(kernel->rsrc2, 1, 5);
	uint32_t *ttmp = &wave->sgpr[REG_TTMP];

	memset(wave->sgpr, 0, sizeof(wave->sgpr));
	memcpy(wave->sgpr, kernel->user_sgprs, next * sizeof(uint32_t));
	for (int axis = 0; axis < 3; axis++) {
		if (kernel->rsrc2 & RSRC2_GROUP_ID_X << axis)
			wave->sgpr[next++] = group->id[axis];
		ttmp[8 + axis] = group->id[axis];
	}
	if (kernel->rsrc2 & RSRC2_GROUP_INFO)
		wave->sgpr[next++] = (uint32_t)(index == 0) << 31 | group->wave_count;
	if (kernel->rsrc2 & RSRC2_SCRATCH)
		wave->sgpr[next] = scratch_slot * kernel->scratch_wave_bytes;
	ttmp[6] = bit_field(kernel->packet_index, 0, 25);
	ttmp[11] = index;
}

/* gfx900 has a register for each axis; gfx90a packs all three into the first. */
static void set_work_item_ids(struct wave *wave, unsigned int index, const uint32_t size[3])
{
	unsigned int last_axis = bit_field(wave->dispatch->kernel.rsrc2, 11, 2);
	bool packed = wave->dispatch->env->target == ISA_GFX90A;
	unsigned int first = index * LANES;
	unsigned int count = smaller(size[0] * size[1] * size[2] - first, LANES);
	uint32_t x = first % size[0], y = first / size[0] % size[1], z = first / size[0] / size[1];

	for (unsigned int lane = 0; lane < count; lane++) {
		uint32_t shown_y = last_axis >= 1 ? y : 0, shown_z = last_axis >= 2 ? z : 0;

		wave->vgpr[0][lane] = packed ? x | shown_y << 10 | shown_z << 20 : x;
		wave->vgpr[1][lane] = packed ? 0 : shown_y;
		wave->vgpr[2][lane] = packed ? 0 : shown_z;
		if (++x == size[0]) {
			x = 0;
			if (++y == size[1]) {
				y = 0;
				z++;
			}
		}
	}
	wave_set_pair(wave, REG_EXEC, low_bits(count));
}

/* Work-groups are dealt to the queue's compute units in turn, and waves to a unit's four SIMDs. */
static uint32_t hardware_id(const struct isa_dispatch *dispatch, unsigned int index)
{
	uint64_t units = dispatch->env->cu_mask ? dispatch->env->cu_mask : 1;
	unsigned int engines = larger(dispatch->env->shader_engines, 1), unit;

	for (unsigned int skip = dispatch->launched % __builtin_popcountll(units); skip; skip--)
		units &= units - 1;
	unit = lowest_one(units);
	return index / 4 | index % 4 << 4 | (unit / engines & 0xf) << 8 | unit % engines << 13;
}

void wave_start(struct wave *wave, unsigned int index, const uint32_t size[3],
		unsigned int scratch_slot)
{
	const struct isa_debug *debug = &wave->dispatch->env->debug;
	const struct kernel *kernel = &wave->dispatch->kernel;

	wave->state = WAVE_READY;
	wave->pc = kernel->entry;
	wave->scc = wave->in_trap = wave->at_gws_barrier = false;
	wave->halted = debug->halt_new_waves;
	wave->mode = bit_field(kernel->rsrc1, 12, 8) |
		     (kernel->rsrc1 & RSRC1_DX10_CLAMP ? MODE_DX10_CLAMP : 0) |
		     (kernel->rsrc1 & RSRC1_IEEE ? MODE_IEEE : 0) |
		     (debug->traps & ISA_TRAP_ON_WATCH ? MODE_TRAP_ON_WATCH : 0);
	wave->trapsts = 0;
	wave->host_trap = wave->dispatch->host_trap;
	wave->dispatch->host_trap = 0;
	wave->pending_traps = debug->traps & ISA_TRAP_ON_WAVE_START ? TRAPSTS_WAVE_START : 0;
	wave->hw_id = hardware_id(wave->dispatch, index);
	set_scalar_registers(wave, index, scratch_slot);
	set_work_item_ids(wave, index, size);
}

enum step wave_unmodelled(struct wave *wave, const struct instruction *inst)
{
	struct isa_dispatch *dispatch = wave->dispatch;
	char name[48];

	isa_name(inst, name, sizeof(name));
	dispatch->failure = isa_fail(dispatch->report, ISA_ILLEGAL, wave->pc,
				     "%s at 0x%" PRIx64 " is not modelled%s", name, wave->pc,
				     inst->op && inst->op->execute ? " with these operands" : "");
	return STEP_FAILED;
}

static bool fetch_word(struct wave *wave, uint64_t address, uint32_t *word)
{
	const uint32_t *host = isa_translate(wave->dispatch, address, ISA_EXECUTE);

	if (host)
		*word = *host;
	return host;
}

/* The second word is fetched only when it is needed, since it may lie on an unmapped page. */
static bool fetch(struct wave *wave, struct instruction *inst)
{
	enum isa_target target = wave->dispatch->env->target;
	uint32_t words[INSTRUCTION_MAX_WORDS] = { 0 };
	bool usable;

	if (!fetch_word(wave, wave->pc, &words[0]))
		return false;
	usable = isa_decode(target, words, inst);
	if (inst->size == 8) {
		if (!fetch_word(wave, wave->pc + 4, &words[1]))
			return false;
		usable = isa_decode(target, words, inst);
	}
	if (!usable)
		wave_unmodelled(wave, inst);
	return usable;
}

static enum step take_pending_trap(struct wave *wave)
{
	uint32_t traps = wave->pending_traps, host_trap = wave->host_trap;

	wave->next_pc = wave->pc;
	if (traps) {
		wave->pending_traps = 0;
		return wave_exception(wave, traps);
	}
	wave->host_trap = 0;
	return wave_trap(wave, host_trap);
}

static enum step execute_next(struct wave *wave)
{
	struct isa_dispatch *dispatch = wave->dispatch;
	struct decoded *cached = &dispatch->decoded[wave->pc / 4 % DECODED_CACHE_SIZE];

	if ((wave->pending_traps | wave->host_trap) && !wave->in_trap)
		return take_pending_trap(wave);
	if (cached->pc != wave->pc || cached->slice != dispatch->slice) {
		cached->slice = 0;
		if (!fetch(wave, &cached->inst))
			return STEP_FAILED;
		cached->pc = wave->pc;
		cached->slice = dispatch->slice;
	}
	wave->next_pc = wave->pc + cached->inst.size;
	return cached->inst.op->execute(wave, &cached->inst);
}

enum step wave_run(struct wave *wave, unsigned int *budget)
{
	enum step step = STEP_NEXT;

	if (wave->state != WAVE_READY || (wave->halted && !wave->in_trap))
		return STEP_BLOCKED;
	for (; step == STEP_NEXT && *budget; --*budget) {
		step = execute_next(wave);
		if (step != STEP_BLOCKED && step != STEP_FAILED)
			wave->pc = wave->next_pc;
	}
	return step;
}
