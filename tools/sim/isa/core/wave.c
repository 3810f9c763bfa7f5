// SPDX-License-Identifier: MIT
/* A wave's first state, and its traps and failures. */
#include "isa/core/wave.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "isa/core/host.h"

#define RSRC1_DX10_CLAMP (1U << 21)
#define RSRC1_IEEE	 (1U << 23)
#define RSRC2_GROUP_ID_X (1U << 7) /* then y and z */

/* Returns how many it has set. */
static unsigned int set_scalar_registers(struct wave *wave)
{
	const struct kernel *kernel = wave->kernel;
	unsigned int next = bit_field(kernel->rsrc2, 1, 5);

	memcpy(wave->sgpr, kernel->user_sgprs, sizeof(kernel->user_sgprs));
	memset(&wave->sgpr[next], 0, (SCALAR_REGS - next) * sizeof(uint32_t));
	for (int axis = 0; axis < 3; axis++) {
		if (kernel->rsrc2 & RSRC2_GROUP_ID_X << axis)
			wave->sgpr[next++] = wave->group->id[axis];
	}
	if (kernel->rsrc2 & RSRC2_GROUP_INFO)
		wave->sgpr[next++] = (uint32_t)(wave->index == 0) << 31 | wave->group->wave_count;
	return next;
}

/* Exact for the sizes that a group can have, and unlike a division it vectorises. */
static uint32_t quotient(uint32_t value, uint32_t reciprocal)
{
	return value * reciprocal >> 20;
}

VECTORISED(static, void, set_work_item_ids, (struct wave * wave), (wave))
{
	const uint32_t *size = wave->group->size, width = size[0], height = size[1];
	uint32_t by_width = (1U << 20) / width + 1, by_height = (1U << 20) / height + 1;
	uint32_t last_axis = bit_field(wave->kernel->rsrc2, 11, 2),
		 first = wave->index * wave->lanes;
	uint32_t y_mask = last_axis >= 1 ? UINT32_MAX : 0, z_mask = last_axis >= 2 ? UINT32_MAX : 0;
	uint32_t packed = wave->kernel->target->packs_work_item_ids ? UINT32_MAX : 0;
	uint32_t *rows = wave->rows;

	for_all_lanes(lane, wave->lanes)
	{
		uint32_t item = first + (uint32_t)lane, line = quotient(item, by_width);
		uint32_t plane = quotient(line, by_height);
		uint32_t y = (line - plane * height) & y_mask, z = plane & z_mask;

		rows[lane] = (item - line * width) | ((y << 10 | z << 20) & packed);
		rows[MAX_LANES + lane] = y & ~packed;
		rows[2 * MAX_LANES + lane] = z & ~packed;
	}
	wave_set_mask(wave, REG_EXEC,
		      low_bits(smaller(width * height * size[2] - first, wave->lanes)));
}

void wave_start(struct wave *wave, unsigned int scratch_slot)
{
	const struct isa_debug *debug = &wave->runner->env->debug;
	const struct kernel *kernel = wave->kernel;

	wave->state = WAVE_READY;
	wave->lanes = kernel->lanes;
	wave->pc = kernel->entry;
	wave->scc = wave->in_trap = wave->at_gws_barrier = false;
	wave->halted = debug->halt_new_waves;
	wave->mode = bit_field(kernel->rsrc1, 12, 8) |
		     (kernel->rsrc1 & RSRC1_DX10_CLAMP ? MODE_DX10_CLAMP : 0) |
		     (kernel->rsrc1 & RSRC1_IEEE ? MODE_IEEE : 0) |
		     (debug->traps & ISA_TRAP_ON_WATCH ? MODE_TRAP_ON_WATCH : 0);
	wave->trapsts = wave->host_trap = 0;
	wave->pending_traps = debug->traps & ISA_TRAP_ON_WAVE_START ? TRAPSTS_WAVE_START : 0;
	wave_generation(wave)->start_wave(wave, set_scalar_registers(wave),
					  scratch_slot * kernel->scratch_wave_bytes);
	set_work_item_ids(wave);
}

enum isa_status isa_fail(struct isa_report *report, enum isa_status status, uint64_t address,
			 const char *format, ...)
{
	va_list args;

	*report = (struct isa_report){ .address = address };
	va_start(args, format);
	vsnprintf(report->message, sizeof(report->message), format, args);
	va_end(args);
	return status;
}

enum step wave_unmodelled(struct wave *wave, const struct instruction *inst)
{
	struct isa_runner *runner = wave->runner;
	char name[48];

	wave_generation(wave)->name(wave->kernel->target->id, inst, name, sizeof(name));
	runner->status = isa_fail(runner->report, ISA_ILLEGAL, wave->pc,
				  "%s at 0x%" PRIx64 " is not modelled%s", name, wave->pc,
				  inst->op ? " with these operands" : "");
	runner->report->descriptor = wave->kernel->descriptor;
	return STEP_FAILED;
}

enum step wave_trap(struct wave *wave, unsigned int cause)
{
	if (!wave->runner->env->trap_handler || wave->in_trap)
		return STEP_NEXT;
	wave_generation(wave)->enter_trap(wave, cause);
	wave->in_trap = true;
	return wave_jump(wave, wave->runner->env->trap_handler);
}

enum step wave_exception(struct wave *wave, uint32_t trapsts)
{
	struct isa_runner *runner = wave->runner;

	wave->trapsts |= trapsts;
	if (wave_trap(wave, 0) == STEP_JUMP)
		return STEP_JUMP;
	runner->status = isa_fail(runner->report, ISA_TRAPPED, wave->pc,
				  "%s at 0x%" PRIx64 ", with no trap handler to take it",
				  trapsts & TRAPSTS_MEMORY_VIOLATION ? "memory violation"
								     : "debug exception",
				  wave->pc);
	return STEP_FAILED;
}
