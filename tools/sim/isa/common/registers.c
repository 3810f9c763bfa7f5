// SPDX-License-Identifier: MIT
#include "isa/common/registers.h"

enum hardware_register {
	HW_MODE = 1,
	HW_STATUS = 2,
	HW_TRAPSTS = 3,
	HW_IB_STS = 7,
	HW_MEM_BASES = 15,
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

static uint32_t status(const struct wave *wave)
{
	return STATUS_VALID | STATUS_TRAP_EN | (wave->scc ? STATUS_SCC : 0) |
	       (wave->in_trap ? STATUS_PRIV : 0) | (wave_exec(wave) ? 0 : STATUS_EXECZ) |
	       (wave_mask(wave, REG_VCC) ? 0 : STATUS_VCCZ) | (wave->halted ? STATUS_HALT : 0);
}

bool read_common_register(const struct wave *wave, unsigned int id, uint32_t *value)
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

void write_common_register(struct wave *wave, unsigned int id, uint32_t value)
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

void identify_wave(struct wave *wave, bool shares_register)
{
	uint32_t packet_index = bit_field(wave->kernel->packet_index, 0, 25);
	uint32_t *ttmp = &wave->sgpr[REG_TTMP];

	for (int axis = 0; axis < 3; axis++)
		ttmp[8 + axis] = wave->group->id[axis];
	ttmp[11] = wave->index;
	if (shares_register)
		ttmp[11] |= packet_index << 6;
	else
		ttmp[6] = packet_index;
}

void save_for_trap(struct wave *wave, unsigned int cause, unsigned int flags_ttmp)
{
	const struct isa_env *env = wave->runner->env;
	uint32_t *ttmp = &wave->sgpr[REG_TTMP], *flags = &ttmp[flags_ttmp];

	wave_set_pair(wave, REG_TTMP, wave->pc | (uint64_t)cause << ADDRESS_BITS);
	*flags = (*flags & ~TTMP_DEBUGGED) | (env->debug.attached ? TTMP_DEBUGGED : 0);
	ttmp[12] = status(wave);
	wave_set_pair(wave, REG_TTMP + 14, env->trap_memory);
}

enum step send_interrupt(struct wave *wave)
{
	const struct isa_env *env = wave->runner->env;

	env->interrupt(env->context, bit_field(wave->sgpr[REG_M0], 0, INTERRUPT_PAYLOAD_BITS),
		       wave->in_trap);
	return STEP_YIELD; /* the thread may have been preempted meanwhile */
}

unsigned int compute_unit(const struct wave *wave)
{
	uint64_t units = wave->runner->env->cu_mask ? wave->runner->env->cu_mask : 1;

	for (unsigned int skip = wave->group->number % __builtin_popcountll(units); skip; skip--)
		units &= units - 1;
	return lowest_one(units);
}

struct buffer_resource unbounded_buffer(const uint32_t words[4])
{
	return (struct buffer_resource){
		.base = words[0] | (uint64_t)bit_field(words[1], 0, 16) << 32,
		.stride = bit_field(words[1], 16, 14),
		.records = words[2],
		.index_stride = 8U << bit_field(words[3], 21, 2),
		.adds_lane = bit_field(words[3], 23, 1),
		.index_limit = UINT32_MAX,
		.offset_limit = UINT32_MAX,
	};
}
