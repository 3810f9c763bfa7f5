// SPDX-License-Identifier: MIT
/*
 * A thread's decoded instructions, and the loop that executes them. Code may be overwritten or
 * unmapped at any time, so the first use of an instruction in each epoch compares it with memory.
 * Each time slice is an epoch.
 */
#pragma once

#include "isa/core/wave.h"

#define CODE_CAPACITY 16384
#define CODE_INDICES  32768

struct decoded {
	executor *execute;
	uint64_t pc;
	uint64_t epoch;
	uint32_t words[INSTRUCTION_MAX_WORDS];
	unsigned int run;    /* this many, from this one on, lie side by side here as in memory */
	unsigned int stride; /* to the next of them that does anything, or else to the last */
	struct instruction inst;
};

struct code {
	const struct target *target;
	uint64_t epoch;
	unsigned int count;
	uint16_t indices[CODE_INDICES]; /* by the low bits of the address */
	struct decoded decoded[CODE_CAPACITY];
};

void code_start_epoch(struct code *code, const struct target *target);

/* Runs the wave until it stops by itself or has used up @budget, which it counts down. */
enum step code_run(struct wave *wave, unsigned int *budget);
