// SPDX-License-Identifier: MIT
/* Executes the vector operations that work lane by lane. */
#pragma once

#include "isa/core/wave.h"

/* What an operation's loop gets besides its rows. */
struct lane_context {
	uint64_t exec;
	uint64_t vcc;
	uint32_t *carry;
	unsigned int detail;
	bool ieee;
};

executor vector_execute;

/* Works out, once, when a decoded instruction can go without modifiers. */
void vector_prepare(struct instruction *inst);
