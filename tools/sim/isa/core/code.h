// SPDX-License-Identifier: MIT
/*
 * A thread's decoded instructions. Code may be overwritten or unmapped at any time, so the first
 * use of an instruction in each epoch compares it with memory. Each time slice is an epoch.
 */
#pragma once

#include "isa/core/constants.h"
#include "isa/core/wave.h"

#define CODE_CAPACITY 16384
#define CODE_INDICES  32768

struct decoded {
	executor *execute;
	executor *execute_joined;   /* for twins, or NULL */
	const struct decoded *next; /* in the run, that does anything; or else its last */
	uint64_t pc;
	uint64_t epoch;
	uint32_t words[INSTRUCTION_MAX_WORDS];
	unsigned int run; /* this many, from this one on, lie side by side here as in memory */
	struct instruction inst;
};

struct code {
	const struct target *target;
	uint64_t epoch;
	unsigned int count;
	uint16_t indices[CODE_INDICES]; /* by the low bits of the address */
	struct decoded decoded[CODE_CAPACITY];
	struct constants constants;
};

void code_start_epoch(struct code *code, const struct target *target);

const struct decoded *code_fetch(struct isa_runner *runner, uint64_t pc);

/* Returns the instruction at @pc, or NULL after recording a fault. */
static inline const struct decoded *code_find(struct isa_runner *runner, uint64_t pc)
{
	const struct code *code = runner->code;
	const struct decoded *known = &code->decoded[code->indices[pc / 4 % CODE_INDICES]];

	return known->pc == pc && known->epoch == code->epoch ? known : code_fetch(runner, pc);
}
