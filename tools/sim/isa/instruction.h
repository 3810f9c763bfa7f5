// SPDX-License-Identifier: MIT
/* The opcode tables' rows, and instructions as the decoder leaves them. */
#pragma once

#include <stddef.h>

#include "isa.h"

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
	VMEM = 0x500, /* flat, global, scratch and buffer instructions */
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

/* An operand's size in bytes, and how to read them. */
enum type {
	TYPE_SIZE = 0x0f,
	TYPE_SIGNED = 0x10,
	TYPE_FLOAT = 0x20,

	TYPE_NIL = 0,
	TYPE_U16 = 2,
	TYPE_U32 = 4,
	TYPE_U64 = 8,
	TYPE_I16 = 2 | TYPE_SIGNED,
	TYPE_I32 = 4 | TYPE_SIGNED,
	TYPE_I64 = 8 | TYPE_SIGNED,
	TYPE_F16 = 2 | TYPE_FLOAT,
	TYPE_F32 = 4 | TYPE_FLOAT,
	TYPE_F64 = 8 | TYPE_FLOAT,
	TYPE_BIT = 8 | 0x40, /* a pair of scalar registers, with a bit for each lane */
};

enum opcode_flag {
	GFX900 = 1 << 0, /* on this target alone */
	GFX90A = 1 << 1,
	SETS_EXEC = 1 << 2,

	/* Scalar arithmetic */
	NONZERO = 1 << 3, /* SCC tells whether the result is */

	/* Vector arithmetic */
	CARRY = 1 << 4,	     /* has a second result, of one bit a lane */
	ACCUM = 1 << 5,	     /* the destination is also the third source */
	LITERAL_B = 1 << 6,  /* this source is a constant that follows the instruction */
	LITERAL_C = 1 << 7,  /* likewise */
	HALVES = 1 << 8,     /* op_sel picks halves of registers, and the other half is kept */
	FLUSH = 1 << 9,	     /* takes denormals for zero in every mode */
	NO_FLUSH = 1 << 10,  /* in no mode */
	PACKED = 1 << 11,    /* works on both halves of its operands */
	MIXED = 1 << 12,     /* each source is single or half precision, as op_sel_hi says */
	TO_SCALAR = 1 << 13, /* the destination is a scalar register */
	FROM_ACC = 1 << 14,  /* the source is an accumulation register */
	TO_ACC = 1 << 15,

	/* Memory */
	LOADS = 1 << 16, /* an atomic both loads and stores */
	STORES = 1 << 17,
	SIGNED = 1 << 18,
	LOW = 1 << 19, /* moves only this half of the register */
	HIGH = 1 << 20,
	RETURNS = 1 << 21, /* an LDS atomic that gives back the old value */
	TWICE = 1 << 22,   /* two LDS accesses, with an offset each */
	STRIDE64 = 1 << 23,
	BUFFER = 1 << 24, /* a scalar access through a buffer descriptor */
};

enum atomic {
	ATOMIC_SWAP,
	ATOMIC_CMPSWAP,
	ATOMIC_ADD,
	ATOMIC_SUB,
	ATOMIC_SMIN,
	ATOMIC_UMIN,
	ATOMIC_SMAX,
	ATOMIC_UMAX,
	ATOMIC_AND,
	ATOMIC_OR,
	ATOMIC_XOR,
	ATOMIC_INC,
	ATOMIC_DEC,
	ATOMIC_CMPSTORE, /* a compare-and-swap with its operands the other way round */
	ATOMIC_RSUB,
	ATOMIC_MSKOR,
	ATOMIC_FADD,
	ATOMIC_FMIN,
	ATOMIC_FMAX,
	ATOMIC_PK_FADD,
};

/* What became of an instruction. */
enum step {
	STEP_NEXT,
	STEP_YIELD,   /* done, and so is the wave's turn */
	STEP_SLEEP,   /* likewise, and the wave is in no hurry for another */
	STEP_BLOCKED, /* not done: try it again later */
	STEP_FAILED,  /* not done, and the dispatch's report says why */
};

struct wave;
struct instruction;
struct lane_inputs;
struct lane_results;

struct opcode {
	const char *name; /* in VMEM, without the format's prefix; NULL ends a table */
	uint16_t number;
	uint8_t dst; /* enum type */
	uint8_t src[3];
	uint8_t bytes;	/* that one lane moves to or from memory */
	uint8_t detail; /* an enum atomic, or the relations that a comparison accepts */
	uint32_t flags;
	/* NULL for an opcode that is known by name but not modelled. */
	enum step (*execute)(struct wave *wave, const struct instruction *inst);
	union {
		uint64_t (*scalar)(uint64_t s0, uint64_t s1, uint64_t d, bool *scc);
		void (*vector)(const struct lane_inputs *in, struct lane_results *out);
	};
};

extern const struct opcode isa_scalar_opcodes[], isa_control_opcodes[], isa_arithmetic_opcodes[],
	isa_compare_opcodes[], isa_lane_opcodes[], isa_smem_opcodes[], isa_vmem_opcodes[],
	isa_lds_opcodes[], isa_unmodelled_opcodes[];

/* Operands are numbered as in the encodings, with the accumulation registers added at the end. */
enum operand {
	REG_FLAT_SCRATCH = 102,
	REG_VCC = 106,
	REG_TTMP = 108,
	REG_M0 = 124,
	REG_EXEC = 126,
	SCALAR_REGS = 128,
	OPERAND_ZERO = 128, /* then 1 to 64, and -1 to -16 */
	OPERAND_64 = 192,
	OPERAND_MINUS_16 = 208,
	OPERAND_SHARED_BASE = 235,
	OPERAND_SHARED_LIMIT,
	OPERAND_PRIVATE_BASE,
	OPERAND_PRIVATE_LIMIT,
	OPERAND_HALF = 240, /* then the other floating-point constants */
	OPERAND_INVERSE_2PI = 248,
	OPERAND_SDWA,
	OPERAND_DPP,
	OPERAND_VCCZ,
	OPERAND_EXECZ,
	OPERAND_SCC,
	OPERAND_LITERAL = 255,
	REG_VGPR = 256,
	REG_AGPR = 512,
	OPERAND_NONE = 768,
};

/* A part of a register, numbered as SDWA does. */
enum part {
	PART_BYTE0,
	PART_WORD0 = 4,
	PART_WORD1,
	PART_DWORD,
};

/* What happens to the rest of the register when a part is written. */
enum rest {
	REST_ZERO,
	REST_SIGN,
	REST_KEEP,
};

struct source {
	uint16_t operand;
	uint8_t part;
	bool sign_extend : 1;
	bool absolute : 1;
	bool negate : 1;
	bool is_half : 1; /* of a MIXED opcode */
};

struct dpp {
	uint16_t control;
	uint8_t row_mask;
	uint8_t bank_mask;
	bool zero_fill; /* a lane with nothing to read gets zero, instead of being left out */
};

struct instruction {
	const struct opcode *op;
	uint8_t format;
	uint8_t size;
	uint16_t number;
	uint16_t dst;
	uint32_t literal; /* or the 16-bit immediate */
	union {
		struct {
			struct source src[3];
			struct source upper[3]; /* for the upper result of a PACKED opcode */
			uint16_t carry;
			uint8_t dst_part;
			uint8_t dst_rest;
			uint8_t scale; /* the omod field */
			bool clamp;
			bool has_sdwa;
			bool has_dpp;
			struct dpp dpp;
		};
		struct {
			uint16_t address; /* the vector register that holds it, or a part of it */
			uint16_t base;	  /* the scalar ones: an address or a descriptor */
			uint16_t scalar_offset;
			uint16_t data[2];
			int32_t offset;
			bool returns;
			bool has_index;
			bool has_offset;
		};
	};
};

#define INSTRUCTION_MAX_WORDS 2

/*
 * Returns false for an instruction that cannot be executed, with as much of @inst filled in as is
 * known. The second word matters only if inst->size comes out as 8.
 */
bool isa_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		struct instruction *inst);

/* The mnemonic, or failing that the format and the opcode's number. */
void isa_name(const struct instruction *inst, char *name, size_t size);

static inline uint32_t bit_field(uint64_t value, unsigned int first, unsigned int count)
{
	return (value >> first) & ((1ULL << count) - 1);
}

static inline int64_t sign_extend(uint64_t value, unsigned int bits)
{
	return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline bool opcode_is_atomic(const struct opcode *op)
{
	return (op->flags & LOADS) && (op->flags & STORES);
}
