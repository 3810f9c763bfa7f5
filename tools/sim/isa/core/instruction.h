// SPDX-License-Identifier: MIT
/* Operations, and instructions as any decoder leaves them. Nothing here is an encoding's. */
#pragma once

#include <stddef.h>

#include "isa/isa.h"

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
	TYPE_BIT = 8 | 0x40, /* a mask, in scalar registers */
};

static inline bool type_is_wide(enum type type)
{
	return (type & TYPE_SIZE) == 8;
}

static inline bool type_is_half(enum type type)
{
	return (type & TYPE_SIZE) == 2;
}

enum operation_flag {
	LEAVES = 1 << 0, /* never leads to the instruction after it */
	IDLE = 1 << 1,	 /* does nothing, and so may be passed over */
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
	MATRIX = 1 << 25,   /* see matrix.h */
	TO_BYTE = 1 << 26,  /* op_sel picks a byte of the destination, and the rest is kept */
	PERMUTES = 1 << 27, /* op_sel says how to treat inactive lanes, as a struct dpp does */
	BY_LANE = 1 << 28,  /* the result depends on the lane's number */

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
	ATOMIC_CSUB, /* stops at zero */
	ATOMIC_MSKOR,
	ATOMIC_FADD,
	ATOMIC_FMIN,
	ATOMIC_FMAX,
	ATOMIC_PK_FADD,
	ATOMIC_PK_BFADD,
};

/* What became of an instruction. */
enum step {
	STEP_NEXT,
	STEP_JUMP,    /* done, and it has set the program counter */
	STEP_YIELD,   /* done, and so is the wave's turn */
	STEP_SLEEP,   /* likewise, and the wave is in no hurry for another */
	STEP_BLOCKED, /* not done: try it again later */
	STEP_FAILED,  /* not done, and the runner's status says why */
};

struct wave;
struct instruction;
struct operation;

typedef enum step executor(struct wave *wave, const struct instruction *inst);

/*
 * Computes the row @d, which may be one of the sources; a 64-bit type has two rows. It returns
 * STEP_NEXT, so that an executor can end by jumping to it.
 */
typedef enum step lane_loop(uint32_t *d, const uint32_t *a, const uint32_t *b, const uint32_t *c,
			    const struct wave *wave, const struct operation *op);

/* What an instruction does. It is named after the first instruction set here that had it. */
struct operation {
	const char *name; /* NULL ends a table */
	uint8_t dst;	  /* enum type */
	uint8_t src[3];
	uint8_t bytes;	/* that one lane moves to or from memory */
	uint8_t detail; /* an enum atomic, the relations that a comparison accepts, and the like */
	uint32_t flags;
	executor *execute;
	lane_loop *loop; /* for vector_execute() */
	lane_loop
		*saturated; /* in its place under the clamp modifier, if an integer can overflow */
};

/* Ends with NULL. */
extern const struct operation *const isa_operation_tables[];

/* Operands have the numbers that most generations share, and a decoder translates its others. */
enum operand {
	REG_FLAT_SCRATCH = 102,
	REG_VCC = 106,
	REG_TTMP = 108,
	REG_M0 = 124,
	REG_EXEC = 126,
	SCALAR_REGS = 128,
	/* Scalar registers that no encoding names. As sources, these numbers are constants. */
	REG_DISCARD = 144, /* room for the widest result */
	REG_HIDDEN_SCRATCH = 160,
	ALL_SCALAR_REGS = 162,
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
	REG_SPARE = OPERAND_NONE, /* vector registers that no kernel owns */
};

/* Neither a register nor a constant, but some state of the wave or the process. */
static inline bool operand_is_special(unsigned int operand)
{
	return (operand >= OPERAND_SHARED_BASE && operand <= OPERAND_PRIVATE_LIMIT) ||
	       (operand >= OPERAND_VCCZ && operand <= OPERAND_SCC);
}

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
	uint32_t control; /* or with @in_eights, three bits for each lane of eight */
	uint8_t row_mask;
	uint8_t bank_mask;
	bool zero_fill; /* a lane with nothing to read gets zero, instead of being left out */
	bool reads_inactive;
	bool in_eights;
};

/* Where the rows of unmodified sources are: at @offset plus the wave's rows & @in_wave. */
struct plain_sources {
	intptr_t offset[3];
	int8_t in_wave[3];
	uint8_t scalars; /* a bit for each source that must first be spread over its row */
};

struct matrix_modifiers {
	uint8_t broadcast_bits; /* each 2^N blocks share the A of one of them */
	uint8_t chosen;		/* which one; or for a sparse A, which set of positions */
	uint8_t pattern;	/* in which the lanes of B are shuffled */
};

/* How a vector memory instruction forms its addresses. */
enum space {
	SPACE_FLAT,
	SPACE_SCRATCH,
	SPACE_GLOBAL,
	SPACE_BUFFER,
};

struct instruction {
	const struct operation *op; /* NULL if it is not modelled */
	uint8_t size;
	uint8_t format; /* this and the opcode's number are for the decoder's own use */
	uint16_t number;
	uint16_t dst;
	uint16_t immediate; /* of a control instruction */
	uint32_t literal;
	union {
		struct {
			struct source src[3];
			struct source
				upper[3]; /* for the upper result of a PACKED opcode, or @partner */
			const struct operation *partner; /* issued together with @op */
			uint16_t partner_dst;
			uint16_t carry;
			uint8_t dst_part;
			uint8_t dst_rest;
			uint8_t scale; /* the omod field */
			bool clamp;
			bool is_scalar; /* a vector operation, done once on scalar registers */
			bool has_sdwa;
			bool has_dpp;
			struct dpp dpp;
			struct matrix_modifiers matrix;
			/* From plain_prepare(): */
			uint32_t mode_mask; /* no mode applies while these bits are @plain_mode */
			uint32_t plain_mode;
			struct plain_sources plain[2]; /* of @op and of @partner */
		};
		struct {
			uint16_t address; /* the vector register that holds it, or a part of it */
			uint16_t base;	  /* the scalar ones: an address or a descriptor */
			uint16_t scalar_offset;
			uint16_t data[2];
			int32_t offset;
			uint8_t space;
			bool returns;
			bool to_lds;
			bool has_index;
			bool has_offset; /* in a vector register */
		};
	};
};

#define INSTRUCTION_MAX_WORDS 3

static inline bool operation_is_atomic(const struct operation *op)
{
	return (op->flags & LOADS) && (op->flags & STORES);
}
