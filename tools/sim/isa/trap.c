// SPDX-License-Identifier: MIT
/*
 * Entering the trap handler. On hardware the driver's own handler runs first and passes on to the
 * process's; this file leaves the registers as that hand-over does.
 */
#include <inttypes.h>

#include "wave.h"

#define STATUS_SCC     (1U << 0)
#define STATUS_PRIV    (1U << 5)
#define STATUS_TRAP_EN (1U << 6)
#define STATUS_EXECZ   (1U << 9)
#define STATUS_VCCZ    (1U << 10)
#define STATUS_HALT    (1U << 13)
#define STATUS_VALID   (1U << 16)

#define TTMP11_DEBUGGED (1U << 23)

uint32_t wave_status(const struct wave *wave)
{
	return STATUS_VALID | STATUS_TRAP_EN | (wave->scc ? STATUS_SCC : 0) |
	       (wave->in_trap ? STATUS_PRIV : 0) | (wave_exec(wave) ? 0 : STATUS_EXECZ) |
	       (wave_pair(wave, REG_VCC) ? 0 : STATUS_VCCZ) | (wave->halted ? STATUS_HALT : 0);
}

void wave_set_status(struct wave *wave, uint32_t status)
{
	wave->scc = status & STATUS_SCC;
	wave->halted = status & STATUS_HALT;
}

static void enter_handler(struct wave *wave, uint64_t cause)
{
	const struct isa_env *env = wave->dispatch->env;
	uint32_t *ttmp = &wave->sgpr[REG_TTMP];

	wave_set_pair(wave, REG_TTMP, wave->pc | cause << ADDRESS_BITS);
	ttmp[11] = (ttmp[11] & ~TTMP11_DEBUGGED) | (env->debug.attached ? TTMP11_DEBUGGED : 0);
	ttmp[12] = wave_status(wave);
	wave_set_pair(wave, REG_TTMP + 14, env->trap_memory);
	wave->in_trap = true;
	wave->next_pc = env->trap_handler;
}

static bool can_enter_handler(const struct wave *wave)
{
	return wave->dispatch->env->trap_handler && !wave->in_trap;
}

enum step wave_trap(struct wave *wave, unsigned int cause)
{
	if (can_enter_handler(wave))
		enter_handler(wave, cause);
	return STEP_NEXT;
}

enum step wave_exception(struct wave *wave, uint32_t trapsts)
{
	struct isa_dispatch *dispatch = wave->dispatch;

	wave->trapsts |= trapsts;
	if (can_enter_handler(wave)) {
		enter_handler(wave, 0);
		return STEP_NEXT;
	}
	dispatch->failure = isa_fail(dispatch->report, ISA_TRAPPED, wave->pc,
				     "%s at 0x%" PRIx64 ", with no trap handler to take it",
				     trapsts & TRAPSTS_MEMORY_VIOLATION ? "memory violation"
									: "debug exception",
				     wave->pc);
	return STEP_FAILED;
}
