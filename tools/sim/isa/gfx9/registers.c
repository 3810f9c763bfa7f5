// SPDX-License-Identifier: MIT
/* The layouts of gfx9's hardware registers, messages and buffer descriptors. */
#include "isa/common/registers.h"
#include "isa/gfx9/gfx9.h"

enum hardware_register {
	HW_ID = 4,
	HW_XCC_ID = 20,
};

enum message {
	MESSAGE_INTERRUPT = 1,
	MESSAGE_GET_DOORBELL = 10,
};

/* It keeps other things in the trap registers. */
static bool is_gfx942(const struct wave *wave)
{
	return wave->kernel->target->id == ISA_GFX942;
}

static void start_wave(struct wave *wave, unsigned int next_sgpr, uint32_t scratch_offset)
{
	const struct kernel *kernel = wave->kernel;

	if (kernel->target->sets_flat_scratch)
		wave_set_pair(wave, REG_FLAT_SCRATCH, kernel->scratch_address + scratch_offset);
	else if (kernel->rsrc2 & RSRC2_SCRATCH)
		wave->sgpr[next_sgpr] = scratch_offset;
	identify_wave(wave, is_gfx942(wave));
}

static void enter_trap(struct wave *wave, unsigned int cause)
{
	if (is_gfx942(wave) && (cause & HOST_TRAP))
		wave->trapsts |= TRAPSTS_HOST_TRAP;
	save_for_trap(wave, cause, is_gfx942(wave) ? 13 : 11);
}

/* A work-group's waves are dealt to its unit's four SIMDs. */
static uint32_t hardware_id(const struct wave *wave)
{
	unsigned int engines = larger(wave->runner->env->shader_engines, 1);
	unsigned int index = wave->index, unit = compute_unit(wave);

	return index / 4 | index % 4 << 4 | (unit / engines & 0xf) << 8 | unit % engines << 13;
}

static bool read_register(const struct wave *wave, unsigned int id, uint32_t *value)
{
	switch (id) {
	case HW_ID:
		*value = hardware_id(wave);
		return true;
	case HW_XCC_ID:
		*value = wave->group->number % larger(wave->runner->env->xccs, 1);
		return is_gfx942(wave);
	default:
		return read_common_register(wave, id, value);
	}
}

static enum step send_message(struct wave *wave, const struct instruction *inst)
{
	switch (inst->immediate & 0xf) {
	case MESSAGE_INTERRUPT:
		return send_interrupt(wave);
	case MESSAGE_GET_DOORBELL:
		wave->sgpr[REG_EXEC] = wave->runner->env->doorbell_id;
		return STEP_NEXT;
	default:
		return wave_unmodelled(wave, inst);
	}
}

static struct buffer_resource buffer(const uint32_t words[4], const struct instruction *inst)
{
	unsigned int data_format = bit_field(words[3], 15, 4);
	struct buffer_resource buffer = unbounded_buffer(words);

	buffer.swizzled = bit_field(words[1], 31, 1);
	/* With the lane added, the format's bits extend the stride. Otherwise 0 means "unbound". */
	if (buffer.adds_lane)
		buffer.stride |= data_format << 14;
	if (!buffer.adds_lane && !data_format)
		buffer.index_limit = 0;
	else if (buffer.stride && inst->has_index)
		buffer.index_limit = buffer.records;
	else if (!buffer.adds_lane || inst->has_index) /* scratch memory has no bounds */
		buffer.offset_limit = buffer.records;
	return buffer;
}

const struct generation gfx9 = {
	.scratch_register = REG_FLAT_SCRATCH,
	.scratch_granule = 1024,
	.decode = gfx9_decode,
	.name = gfx9_name,
	.start_wave = start_wave,
	.enter_trap = enter_trap,
	.read_register = read_register,
	.write_register = write_common_register,
	.send_message = send_message,
	.buffer = buffer,
};
