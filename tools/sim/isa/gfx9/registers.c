// SPDX-License-Identifier: MIT
/* The layouts of gfx9's hardware registers, messages and buffer descriptors. */
#include "isa/gfx9/gfx9.h"

enum hardware_register {
	HW_MODE = 1,
	HW_STATUS = 2,
	HW_TRAPSTS = 3,
	HW_ID = 4,
	HW_IB_STS = 7,
	HW_MEM_BASES = 15,
	HW_XCC_ID = 20,
};

enum message {
	MESSAGE_INTERRUPT = 1,
	MESSAGE_GET_DOORBELL = 10,
};

#define INTERRUPT_PAYLOAD_BITS 24

#define STATUS_SCC     (1U << 0)
#define STATUS_PRIV    (1U << 5)
#define STATUS_TRAP_EN (1U << 6)
#define STATUS_EXECZ   (1U << 9)
#define STATUS_VCCZ    (1U << 10)
#define STATUS_HALT    (1U << 13)
#define STATUS_VALID   (1U << 16)

#define TTMP_DEBUGGED (1U << 23)

/* It keeps other things in the trap registers. */
static bool is_gfx942(const struct wave *wave)
{
	return wave->kernel->target->id == ISA_GFX942;
}

static void start_wave(struct wave *wave, unsigned int next_sgpr, uint32_t scratch_offset)
{
	const struct kernel *kernel = wave->kernel;
	uint32_t packet_index = bit_field(kernel->packet_index, 0, 25);
	uint32_t *ttmp = &wave->sgpr[REG_TTMP];

	if (kernel->target->sets_flat_scratch)
		wave_set_pair(wave, REG_FLAT_SCRATCH, kernel->scratch_address + scratch_offset);
	else if (kernel->rsrc2 & RSRC2_SCRATCH)
		wave->sgpr[next_sgpr] = scratch_offset;
	for (int axis = 0; axis < 3; axis++)
		ttmp[8 + axis] = wave->group->id[axis];
	ttmp[11] = wave->index;
	if (is_gfx942(wave))
		ttmp[11] |= packet_index << 6;
	else
		ttmp[6] = packet_index;
}

static uint32_t status(const struct wave *wave)
{
	return STATUS_VALID | STATUS_TRAP_EN | (wave->scc ? STATUS_SCC : 0) |
	       (wave->in_trap ? STATUS_PRIV : 0) | (wave_exec(wave) ? 0 : STATUS_EXECZ) |
	       (wave_mask(wave, REG_VCC) ? 0 : STATUS_VCCZ) | (wave->halted ? STATUS_HALT : 0);
}

/*
 * On hardware the driver's own handler runs first and passes on to the process's. This leaves the
 * registers as that hand-over does.
 */
static void enter_trap(struct wave *wave, unsigned int cause)
{
	const struct isa_env *env = wave->runner->env;
	uint32_t *ttmp = &wave->sgpr[REG_TTMP], *flags = &ttmp[is_gfx942(wave) ? 13 : 11];

	if (is_gfx942(wave) && (cause & HOST_TRAP))
		wave->trapsts |= TRAPSTS_HOST_TRAP;
	wave_set_pair(wave, REG_TTMP, wave->pc | (uint64_t)cause << ADDRESS_BITS);
	*flags = (*flags & ~TTMP_DEBUGGED) | (env->debug.attached ? TTMP_DEBUGGED : 0);
	ttmp[12] = status(wave);
	wave_set_pair(wave, REG_TTMP + 14, env->trap_memory);
}

/* Work-groups are dealt to the queue's compute units in turn, and waves to a unit's four SIMDs. */
static uint32_t hardware_id(const struct wave *wave)
{
	const struct isa_env *env = wave->runner->env;
	uint64_t units = env->cu_mask ? env->cu_mask : 1;
	unsigned int engines = larger(env->shader_engines, 1), index = wave->index, unit;

	for (unsigned int skip = wave->group->number % __builtin_popcountll(units); skip; skip--)
		units &= units - 1;
	unit = lowest_one(units);
	return index / 4 | index % 4 << 4 | (unit / engines & 0xf) << 8 | unit % engines << 13;
}

static bool read_register(const struct wave *wave, unsigned int id, uint32_t *value)
{
	const struct isa_env *env = wave->runner->env;

	switch (id) {
	case HW_MODE:
		*value = wave->mode;
		return true;
	case HW_STATUS:
		*value = status(wave);
		return true;
	case HW_TRAPSTS:
		*value = wave->trapsts;
		return true;
	case HW_ID:
		*value = hardware_id(wave);
		return true;
	case HW_XCC_ID:
		*value = wave->group->number % larger(env->xccs, 1);
		return is_gfx942(wave);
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

static void write_register(struct wave *wave, unsigned int id, uint32_t value)
{
	if (id == HW_MODE) {
		wave->mode = value;
	} else if (id == HW_TRAPSTS) {
		wave->trapsts = value;
	} else if (id == HW_STATUS && wave->in_trap) {
		wave->scc = value & STATUS_SCC;
		wave->halted = value & STATUS_HALT;
	}
}

static enum step send_message(struct wave *wave, const struct instruction *inst)
{
	const struct isa_env *env = wave->runner->env;

	switch (inst->immediate & 0xf) {
	case MESSAGE_INTERRUPT:
		env->interrupt(env->context,
			       bit_field(wave->sgpr[REG_M0], 0, INTERRUPT_PAYLOAD_BITS),
			       wave->in_trap);
		return STEP_YIELD; /* the thread may have been preempted meanwhile */
	case MESSAGE_GET_DOORBELL:
		wave->sgpr[REG_EXEC] = env->doorbell_id;
		return STEP_NEXT;
	default:
		return wave_unmodelled(wave, inst);
	}
}

static struct buffer_resource buffer(const uint32_t words[4], const struct instruction *inst)
{
	unsigned int data_format = bit_field(words[3], 15, 4);
	struct buffer_resource buffer = {
		.base = words[0] | (uint64_t)bit_field(words[1], 0, 16) << 32,
		.stride = bit_field(words[1], 16, 14),
		.swizzled = bit_field(words[1], 31, 1),
		.records = words[2],
		.index_stride = 8U << bit_field(words[3], 21, 2),
		.adds_lane = bit_field(words[3], 23, 1),
		.index_limit = UINT32_MAX,
		.offset_limit = UINT32_MAX,
	};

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
	.decode = gfx9_decode,
	.name = gfx9_name,
	.start_wave = start_wave,
	.enter_trap = enter_trap,
	.read_register = read_register,
	.write_register = write_register,
	.send_message = send_message,
	.buffer = buffer,
};
