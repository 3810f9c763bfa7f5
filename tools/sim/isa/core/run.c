// SPDX-License-Identifier: MIT
#include "isa/core/run.h"

#include "isa/core/code.h"
#include "isa/core/plain.h"

static enum step take_pending_trap(struct wave *wave)
{
	uint32_t traps = wave->pending_traps, host_trap = wave->host_trap;

	if (traps) {
		wave->pending_traps = 0;
		return wave_exception(wave, traps);
	}
	wave->host_trap = 0;
	return wave_trap(wave, host_trap);
}

static void conclude(struct wave *wave, const struct decoded *at, enum step step)
{
	if (step == STEP_NEXT || step == STEP_YIELD || step == STEP_SLEEP)
		wave->pc = at->pc + at->inst.size;
}

static const struct decoded *following(const struct decoded *at, const struct decoded *last)
{
	return __builtin_expect(at->next > last, false) ? last : at->next;
}

/* Executes instructions for as long as each leads to the one after it. */
static enum step run_straight(struct wave *wave, unsigned int *budget)
{
	const struct decoded *first = code_find(wave->runner, wave->pc), *at = first, *last;
	enum step step;

	if (!first)
		return STEP_FAILED;
	last = first + smaller(first->run, *budget) - 1;
	while ((step = at->execute(wave, &at->inst)) == STEP_NEXT && at < last) {
		at = following(at, last);
		wave->pc = at->pc;
	}
	*budget -= at - first + (step != STEP_FAILED);
	conclude(wave, at, step);
	return step;
}

enum step run_wave(struct wave *wave, unsigned int *budget)
{
	enum step step = STEP_NEXT;

	while ((step == STEP_NEXT || step == STEP_JUMP) && *budget) {
		if (wave->halted && !wave->in_trap)
			return STEP_BLOCKED;
		if ((wave->pending_traps | wave->host_trap) && !wave->in_trap)
			step = take_pending_trap(wave);
		else
			step = run_straight(wave, budget);
	}
	return step == STEP_JUMP ? STEP_NEXT : step;
}

static bool run_joined(struct twins *twins, const struct decoded *at)
{
	const struct wave *even = twins->each[0], *odd = twins->each[1];

	if (!at->execute_joined || even->mode != odd->mode || !has_plain_mode(even, &at->inst))
		return false;
	twins->both.mode = even->mode;
	wave_set_pair(&twins->both, REG_EXEC,
		      even->sgpr[REG_EXEC] | (uint64_t)odd->sgpr[REG_EXEC] << 32);
	wave_set_pair(&twins->both, REG_VCC,
		      even->sgpr[REG_VCC] | (uint64_t)odd->sgpr[REG_VCC] << 32);
	at->execute_joined(&twins->both, &at->inst);
	return true;
}

/* As run_straight(). Of the twins' last steps, it returns the one that matters more. */
static enum step run_abreast(struct twins *twins, unsigned int *budget)
{
	struct wave *even = twins->each[0], *odd = twins->each[1];
	const struct decoded *first = code_find(even->runner, even->pc), *at = first, *last;
	enum step steps[2] = { STEP_NEXT, STEP_NEXT };

	if (!first)
		return STEP_FAILED;
	last = first + smaller(first->run, *budget) - 1;
	for (;; at = following(at, last)) {
		if (!run_joined(twins, at)) {
			even->pc = odd->pc = at->pc;
			steps[0] = at->execute(even, &at->inst);
			steps[1] =
				steps[0] == STEP_FAILED ? STEP_FAILED : at->execute(odd, &at->inst);
		}
		if (steps[0] != STEP_NEXT || steps[1] != STEP_NEXT || at == last)
			break;
	}
	*budget -= at - first + 1;
	conclude(even, at, steps[0]);
	conclude(odd, at, steps[1]);
	return larger(steps[0], steps[1]);
}

static enum step catch_up(struct wave *wave, uint64_t other_pc, unsigned int *budget)
{
	const struct decoded *first = code_find(wave->runner, wave->pc);
	unsigned int count = 1, left;
	enum step step;

	if (!first)
		return STEP_FAILED;
	while (count < smaller(first->run, *budget) && first[count].pc < other_pc)
		count++;
	left = count;
	step = run_straight(wave, &left);
	*budget -= count - left;
	return step;
}

static bool needs_attention(const struct wave *wave)
{
	return wave->halted | wave->pending_traps | wave->host_trap;
}

enum step run_twins(struct wave *even, struct wave *odd, unsigned int *budget, bool *met)
{
	struct twins *twins = &even->runner->twins;
	enum step step = STEP_NEXT;

	twins->each[0] = even;
	twins->each[1] = odd;
	twins->both.runner = even->runner;
	twins->both.rows = even->rows;
	twins->both.lanes = MAX_LANES;
	*met = false;
	while (step <= STEP_JUMP && *budget && !needs_attention(even) && !needs_attention(odd)) {
		*met |= even->pc == odd->pc;
		step = even->pc == odd->pc  ? run_abreast(twins, budget)
		       : even->pc < odd->pc ? catch_up(even, odd->pc, budget)
					    : catch_up(odd, even->pc, budget);
	}
	return step == STEP_JUMP ? STEP_NEXT : step;
}
