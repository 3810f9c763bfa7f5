// SPDX-License-Identifier: MIT
/* What the core asks of an instruction set, and how an instruction set names its opcodes. */
#pragma once

#include "isa/core/instruction.h"

/* A buffer resource descriptor, as one instruction sees it. */
struct buffer_resource {
	uint64_t base;
	uint32_t stride;
	uint32_t records;
	uint32_t index_limit; /* UINT32_MAX if that is not checked */
	uint32_t offset_limit;
	uint32_t index_stride;
	bool swizzled;
	bool adds_lane;
	bool is_unmodelled;
};

/* The encodings of a generation of GPUs: of instructions, hardware registers and descriptors. */
struct generation {
	bool has_wave32; /* and then even a wave of 64 permutes through the LDS in halves */
	bool counts_scratch_by_engine; /* COMPUTE_TMPRING_SIZE gives each shader engine's waves */
	unsigned int scratch_granule;  /* and a wave's share in units of this many bytes */
	unsigned int scratch_register; /* the pair that holds a wave's scratch address */

	/*
	 * Returns false for an instruction that cannot be executed, with as much of @inst filled in
	 * as is known. Words that are not yet fetched are zero; it is called again with as many as
	 * inst->size asks for.
	 */
	bool (*decode)(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		       struct instruction *inst);
	/* The mnemonic, or failing that the format and the opcode's number. */
	void (*name)(enum isa_target target, const struct instruction *inst, char *name,
		     size_t size);
	/* Sets what is left of a new wave's state. @next_sgpr is the first that is still unset. */
	void (*start_wave)(struct wave *wave, unsigned int next_sgpr, uint32_t scratch_offset);
	/* Saves the wave's state where the trap handler expects it. */
	void (*enter_trap)(struct wave *wave, unsigned int cause);
	/* For s_getreg and s_setreg. Reading fails for a register that is not modelled. */
	bool (*read_register)(const struct wave *wave, unsigned int id, uint32_t *value);
	void (*write_register)(struct wave *wave, unsigned int id, uint32_t value);
	executor *send_message; /* an operation with a destination wants an answer */
	struct buffer_resource (*buffer)(const uint32_t words[4], const struct instruction *inst);
};

struct target {
	enum isa_target id;
	uint32_t gfx_version;
	const struct generation *generation;
	unsigned int waves_per_unit;
	bool packs_work_item_ids;   /* all three axes are in v0 */
	bool flushes_float_atomics; /* a single-precision add in memory knows no denormals */
	bool flushes_half_matrices; /* nor does a product of 16-bit matrices */
	bool preloads_arguments;    /* a kernel may ask for its first arguments in registers */
	bool sets_flat_scratch; /* a wave starts with its scratch address, and not with an offset */
};

#define ALL_TARGETS (~0U)

/*
 * Opcodes with consecutive numbers. A mnemonic stands for the operation of that name, and
 * "mnemonic=name" for another. One that the core has no operation for is not modelled.
 */
struct opcode_run {
	uint16_t first;
	unsigned int targets;  /* a bit for each enum isa_target that has them */
	const char *mnemonics; /* each followed by a space; NULL ends a table */
};

/* Finds the mnemonic, of @length characters, in the first run that has the opcode; or NULL. */
const char *opcode_mnemonic(const struct opcode_run *table, enum isa_target target,
			    unsigned int number, int *length);

/* Searches at length, so a decoder remembers the answers. NULL if the opcode is not modelled. */
const struct operation *opcode_operation(const struct opcode_run *table, enum isa_target target,
					 unsigned int number);
