// SPDX-License-Identifier: MIT
/* The instruction set of GCN 5 and CDNA. */
#pragma once

#include "isa/common/encoding.h"

/* These follow those of enum opcode_base. */
enum {
	LDS_LOADS =
		VMEM + 0x80, /* gfx942's global and scratch opcodes that buffers use for others */
	VOP1 = VOP3 + 0x140,
	VOP3P = VOP3 + 0x380,
};

extern const struct generation gfx9;
extern const struct opcode_run gfx9_opcodes[];

bool gfx9_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		 struct instruction *inst);
void gfx9_name(enum isa_target target, const struct instruction *inst, char *name, size_t size);
