// SPDX-License-Identifier: MIT
/* Where the comparison with LLVM starts for each generation, and where it must not go. */
#pragma once

#include "isa/isa.h"

/* The plainest encoding of a format's first opcode. One with no opcodes ends a table. */
struct family {
	uint64_t first;
	unsigned int opcode_shift;
	unsigned int opcodes;
};

/* One with no mask ends a table. */
struct pattern {
	uint64_t mask;
	uint64_t match;
};

extern const struct family gfx9_families[], gfx11_families[];
extern const struct pattern gfx9_avoided[], gfx11_avoided[];
