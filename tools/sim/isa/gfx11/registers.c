// SPDX-License-Identifier: MIT
/* The layouts of gfx11's hardware registers, messages and buffer descriptors. */
#include "isa/common/registers.h"

#include "isa/gfx11/gfx11.h"

enum hardware_register {
	HW_TRAPSTS = 3,
	HW_FLAT_SCRATCH_LOW = 20,
	HW_FLAT_SCRATCH_HIGH = 21,
	HW_ID1 = 23,
	HW_SHADER_CYCLES = 29,
};

enum message {
	MESSAGE_INTERRUPT = 1,
	MESSAGE_FREE_VGPRS = 3,
	MESSAGE_GET_DOORBELL = 128,
	MESSAGE_GET_REALTIME = 131,
};

/* What a buffer's accesses are checked against. */
enum bounds {
	BOUNDS_STRUCTURED,
	BOUNDS_INDEX,
	BOUNDS_NONE,
	BOUNDS_RAW,
};

#define RSRC1_WGP_MODE	  (1U << 29)
#define ARRAYS_PER_ENGINE 2
#define CYCLE_BITS	  20

/* These bits of TRAPSTS lie lower here than the core has them. */
#define TRAP_EVENTS	 (TRAPSTS_HOST_TRAP | TRAPSTS_WAVE_START | TRAPSTS_WAVE_END)
#define TRAP_EVENTS_DROP 6

static uint32_t swap_trap_events(uint32_t trapsts)
{
	uint32_t differing = (trapsts ^ trapsts << TRAP_EVENTS_DROP) & TRAP_EVENTS;

	return trapsts ^ differing ^ differing >> TRAP_EVENTS_DROP;
}

static void start_wave(struct wave *wave, unsigned int next_sgpr, uint32_t scratch_offset)
{
	wave_set_pair(wave, REG_HIDDEN_SCRATCH, wave->kernel->scratch_address + scratch_offset);
	if (wave->kernel->rsrc2 & RSRC2_GROUP_INFO)
		wave->sgpr[next_sgpr - 1] |= wave->index << 20;
	identify_wave(wave, false);
}

static void enter_trap(struct wave *wave, unsigned int cause)
{
	save_for_trap(wave, cause, 11);
}

/*
 * A work-group processor is two compute units of two SIMDs each. A group's waves are dealt to all
 * four in that processor's mode, and otherwise to the two of one unit.
 */
static uint32_t hardware_id(const struct wave *wave)
{
	unsigned int engines = larger(wave->runner->env->shader_engines, 1);
	unsigned int unit = compute_unit(wave), processor = unit / 2, index = wave->index;
	unsigned int place = wave->kernel->rsrc1 & RSRC1_WGP_MODE ? index : 2 * index + unit % 2;

	return place / 4 | place % 4 << 8 | (processor / engines / ARRAYS_PER_ENGINE & 0xf) << 10 |
	       processor / engines % ARRAYS_PER_ENGINE << 16 | processor % engines << 18;
}

static bool read_register(const struct wave *wave, unsigned int id, uint32_t *value)
{
	const struct isa_env *env = wave->runner->env;

	switch (id) {
	case HW_FLAT_SCRATCH_LOW:
	case HW_FLAT_SCRATCH_HIGH:
		*value = wave->sgpr[REG_HIDDEN_SCRATCH + id - HW_FLAT_SCRATCH_LOW];
		return true;
	case HW_TRAPSTS:
		*value = swap_trap_events(wave->trapsts);
		return true;
	case HW_ID1:
		*value = hardware_id(wave);
		return true;
	case HW_SHADER_CYCLES:
		*value = bit_field(env->clock(env->context), 0, CYCLE_BITS);
		return true;
	default:
		return read_common_register(wave, id, value);
	}
}

static void write_register(struct wave *wave, unsigned int id, uint32_t value)
{
	if (id == HW_FLAT_SCRATCH_LOW || id == HW_FLAT_SCRATCH_HIGH)
		wave->sgpr[REG_HIDDEN_SCRATCH + id - HW_FLAT_SCRATCH_LOW] = value;
	else
		write_common_register(wave, id, id == HW_TRAPSTS ? swap_trap_events(value) : value);
	wave->mode &= ~MODE_INDEX_VGPRS; /* that bit has another use here */
}

static enum step answer(struct wave *wave, const struct instruction *inst, uint64_t value)
{
	if (!inst->op->dst)
		return wave_unmodelled(wave, inst);
	if (type_is_wide(inst->op->dst))
		wave_set_pair(wave, inst->dst, value);
	else
		wave->sgpr[inst->dst] = value;
	return STEP_NEXT;
}

static enum step send_message(struct wave *wave, const struct instruction *inst)
{
	const struct isa_env *env = wave->runner->env;

	switch (inst->immediate & 0xff) {
	case MESSAGE_INTERRUPT:
		return send_interrupt(wave);
	case MESSAGE_FREE_VGPRS:
		return STEP_NEXT;
	case MESSAGE_GET_DOORBELL:
		return answer(wave, inst, env->doorbell_id);
	case MESSAGE_GET_REALTIME:
		return answer(wave, inst, env->clock(env->context));
	default:
		return wave_unmodelled(wave, inst);
	}
}

static struct buffer_resource buffer(const uint32_t words[4], const struct instruction *inst)
{
	struct buffer_resource buffer = unbounded_buffer(words);
	unsigned int swizzle = bit_field(words[1], 30, 2);
	enum bounds bounds = bit_field(words[3], 28, 2);
	bool is_unbound = !bit_field(words[3], 12, 6) && !buffer.adds_lane;

	buffer.swizzled = swizzle;
	buffer.is_unmodelled = swizzle > 1; /* elements of 16 bytes */
	if (bounds == BOUNDS_RAW && swizzle && buffer.stride)
		bounds = BOUNDS_STRUCTURED;

	if (is_unbound || !buffer.records)
		buffer.index_limit = 0;
	else if (bounds == BOUNDS_RAW)
		buffer.offset_limit = buffer.records;
	else if (bounds != BOUNDS_NONE)
		buffer.index_limit = buffer.records;
	if (bounds == BOUNDS_STRUCTURED)
		buffer.offset_limit = buffer.stride;
	return buffer;
}

const struct generation gfx11 = {
	.has_wave32 = true,
	.counts_scratch_by_engine = true,
	.scratch_granule = 256,
	.scratch_register = REG_HIDDEN_SCRATCH,
	.decode = gfx11_decode,
	.name = gfx11_name,
	.start_wave = start_wave,
	.enter_trap = enter_trap,
	.read_register = read_register,
	.write_register = write_register,
	.send_message = send_message,
	.buffer = buffer,
};
