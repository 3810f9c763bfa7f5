// SPDX-License-Identifier: MIT
/* The instruction set of GCN 5 and CDNA. */
#pragma once

#include "isa/core/wave.h"

/*
 * All opcodes share one numbering: a format's base plus the number that the ISA manual gives. The
 * vector formats overlap as they do in the 64-bit encoding, which can express them all.
 */
enum opcode_base {
	SOP2 = 0x000,
	SOPK = 0x080,
	SOP1 = 0x100,
	SOPC = 0x200,
	SOPP = 0x280,
	SMEM = 0x300,
	DS = 0x400,
	VMEM = 0x500,	   /* flat, global, scratch and buffer instructions */
	LDS_LOADS = 0x580, /* gfx942's global and scratch opcodes that buffers use for others */
	VOP3 = 0x600,
	VOPC = VOP3,
	VOP2 = VOP3 + 0x100,
	VOP1 = VOP3 + 0x140,
	VOP3P = VOP3 + 0x380,
	OPCODE_NUMBERS = VOP3 + 0x400,
};

enum format {
	FORMAT_UNKNOWN,
	FORMAT_SOP2,
	FORMAT_SOPK,
	FORMAT_SOP1,
	FORMAT_SOPC,
	FORMAT_SOPP,
	FORMAT_SMEM,
	FORMAT_VOP2,
	FORMAT_VOP1,
	FORMAT_VOPC,
	FORMAT_VOP3,
	FORMAT_VOP3P,
	FORMAT_DS,
	FORMAT_FLAT,
	FORMAT_SCRATCH,
	FORMAT_GLOBAL,
	FORMAT_MUBUF,
	FORMAT_MTBUF,
	FORMAT_MIMG,
};

extern const struct generation gfx9;
extern const struct opcode_run gfx9_opcodes[];

bool gfx9_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		 struct instruction *inst);
void gfx9_name(enum isa_target target, const struct instruction *inst, char *name, size_t size);
