// SPDX-License-Identifier: MIT
/* The instruction set of RDNA 3 and 3.5. */
#pragma once

#include "isa/common/encoding.h"

extern const struct generation gfx11;
extern const struct opcode_run gfx11_opcodes[];

bool gfx11_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		  struct instruction *inst);
void gfx11_name(enum isa_target target, const struct instruction *inst, char *name, size_t size);
