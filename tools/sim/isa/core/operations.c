// SPDX-License-Identifier: MIT
/* Finds the operation that an opcode stands for. */
#include <string.h>

#include "isa/core/target.h"

extern const struct operation isa_scalar_operations[], isa_control_operations[],
	isa_integer_operations[], isa_float_operations[], isa_compare_operations[],
	isa_lane_operations[], isa_smem_operations[], isa_vmem_operations[], isa_lds_operations[],
	isa_matrix_operations[], isa_quarter_operations[];

const struct operation *const isa_operation_tables[] = {
	isa_scalar_operations, isa_control_operations, isa_integer_operations,
	isa_float_operations,  isa_compare_operations, isa_lane_operations,
	isa_smem_operations,   isa_vmem_operations,    isa_lds_operations,
	isa_matrix_operations, isa_quarter_operations, NULL,
};

const char *opcode_mnemonic(const struct opcode_run *table, enum isa_target target,
			    unsigned int number, int *length)
{
	for (const struct opcode_run *run = table; run->mnemonics; run++) {
		const char *word = run->mnemonics;

		if (number < run->first || !(run->targets >> target & 1))
			continue;
		for (unsigned int at = run->first; at < number && *word; at++)
			word = strchr(word, ' ') + 1;
		*length = strcspn(word, "= ");
		if (*length)
			return word;
	}
	return NULL;
}

const struct operation *opcode_operation(const struct opcode_run *table, enum isa_target target,
					 unsigned int number)
{
	int length;
	const char *name = opcode_mnemonic(table, target, number, &length);

	if (!name)
		return NULL;
	if (name[length] == '=') {
		name += length + 1;
		length = strcspn(name, " ");
	}
	for (const struct operation *const *rows = isa_operation_tables; *rows; rows++) {
		for (const struct operation *op = *rows; op->name; op++) {
			if (!strncmp(op->name, name, length) && !op->name[length])
				return op;
		}
	}
	return NULL;
}
