// SPDX-License-Identifier: MIT
/* What the generations' encodings have in common: how formats are told apart, and many fields. */
#pragma once

#include "isa/core/wave.h"

/*
 * A generation's opcodes share one numbering: a format's base plus the number that the ISA manual
 * gives. The vector formats overlap as they do in the 64-bit encoding, which can express them all.
 */
enum opcode_base {
	SOP2 = 0x000,
	SOPK = 0x080,
	SOP1 = 0x100,
	SOPC = 0x200,
	SOPP = 0x280,
	SMEM = 0x300,
	DS = 0x400,
	VMEM = 0x500, /* flat, global, scratch and buffer instructions */
	VOP3 = 0x600,
	VOPC = VOP3,
	VOP2 = VOP3 + 0x100,
	OPCODE_NUMBERS = VOP3 + 0x500,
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
	FORMAT_VOPD,
	FORMAT_DS,
	FORMAT_FLAT,
	FORMAT_SCRATCH,
	FORMAT_GLOBAL,
	FORMAT_MUBUF,
	FORMAT_MTBUF,
	FORMAT_MIMG,
};

/*
 * Fills in the operands of an instruction whose opcode is known; false if they are unusable. It
 * finds the word after the format's own in inst->literal, and adds to inst->size if that counts.
 */
typedef bool operand_decoder(enum isa_target target, uint64_t bits, struct instruction *inst);

struct layout {
	uint32_t mask;
	uint32_t match;
	enum format format;
	uint8_t size;
	uint16_t base;
	uint8_t opcode_first;
	uint8_t opcode_bits;
	operand_decoder *decode;
	const char *name;
	const char *prefix;
};

/* Starts @inst afresh, from the first of @layouts that matches the first word. */
const struct layout *find_layout(const struct layout *layouts,
				 const uint32_t words[INSTRUCTION_MAX_WORDS],
				 struct instruction *inst);

/* As opcode_operation(), but it remembers. */
const struct operation *find_operation(const struct opcode_run *opcodes, enum isa_target target,
				       unsigned int number);

void name_instruction(const struct layout *layouts, const struct opcode_run *opcodes,
		      enum isa_target target, const struct instruction *inst, char *name,
		      size_t size);

operand_decoder decode_scalar, decode_immediate;

/* These leave the sources unchecked, so that a generation can go on with its own modifiers. */
bool start_short_vector(uint64_t bits, struct instruction *inst);
bool start_vop3(uint64_t bits, bool has_halves, struct instruction *inst);
bool start_vop3p(uint64_t bits, struct instruction *inst);

/* Checks the sources that the opcode has, and makes room for a literal. */
bool finish_sources(struct instruction *inst);

/* Puts the literal of an operation such as v_fmamk_f32 among its two other sources. */
void place_literal(const struct operation *op, struct source sources[3]);

/* The first source and its pattern. Only the short vector formats have their signs here. */
void decode_dpp(uint32_t word, struct instruction *inst);

void set_ds_operands(uint64_t bits, unsigned int registers, struct instruction *inst);
void set_vmem_data(struct instruction *inst, unsigned int first);

bool is_readable(unsigned int operand);

static inline struct source whole(unsigned int operand)
{
	return (struct source){ .operand = operand, .part = PART_DWORD };
}

static inline enum part half(bool upper)
{
	return upper ? PART_WORD1 : PART_WORD0;
}
