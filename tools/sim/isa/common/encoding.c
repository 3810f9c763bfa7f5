// SPDX-License-Identifier: MIT
#include "isa/common/encoding.h"

#include <stdio.h>
#include <string.h>

const struct layout *find_layout(const struct layout *layouts,
				 const uint32_t words[INSTRUCTION_MAX_WORDS],
				 struct instruction *inst)
{
	const struct layout *layout = layouts;

	while ((words[0] & layout->mask) != layout->match)
		layout++;
	memset(inst, 0, sizeof(*inst));
	inst->format = layout->format;
	inst->size = layout->size;
	inst->literal = words[layout->size / 4];
	inst->number =
		layout->base + bit_field(words[0], layout->opcode_first, layout->opcode_bits);
	return layout;
}

const struct operation *find_operation(const struct opcode_run *opcodes, enum isa_target target,
				       unsigned int number)
{
	static const struct operation *_Atomic known[ISA_TARGETS][OPCODE_NUMBERS];

	if (!known[target][number])
		known[target][number] = opcode_operation(opcodes, target, number);
	return known[target][number];
}

void name_instruction(const struct layout *layouts, const struct opcode_run *opcodes,
		      enum isa_target target, const struct instruction *inst, char *name,
		      size_t size)
{
	const struct layout *layout = layouts;
	const char *mnemonic = NULL;
	int length;

	while (layout->format != inst->format)
		layout++;
	if (layout->decode)
		mnemonic = opcode_mnemonic(opcodes, target, inst->number, &length);
	if (mnemonic)
		snprintf(name, size, "%s%.*s", layout->prefix, length, mnemonic);
	else
		snprintf(name, size, "%s opcode %u", layout->name, inst->number - layout->base);
}

bool is_readable(unsigned int operand)
{
	return operand <= OPERAND_MINUS_16 || operand_is_special(operand) ||
	       (operand >= OPERAND_HALF && operand <= OPERAND_INVERSE_2PI) ||
	       operand >= OPERAND_LITERAL;
}

static bool has_sign_modifier(const struct instruction *inst, int index)
{
	return inst->src[index].negate || inst->src[index].absolute || inst->upper[index].negate;
}

bool finish_sources(struct instruction *inst)
{
	bool has_literal = false;

	for (int i = 0; i < 3 && inst->op->src[i]; i++) {
		unsigned int operand = inst->src[i].operand;

		if (!is_readable(operand) || (inst->op->src[i] == TYPE_BIT && operand >= REG_VGPR))
			return false;
		if (!(inst->op->src[i] & TYPE_FLOAT) && has_sign_modifier(inst, i))
			return false;
		has_literal |= operand == OPERAND_LITERAL;
	}
	if (has_literal && (inst->has_dpp || inst->has_sdwa))
		return false;
	inst->size += 4 * has_literal;
	return true;
}

void place_literal(const struct operation *op, struct source sources[3])
{
	if (op->flags & LITERAL_C)
		sources[2] = whole(OPERAND_LITERAL);
	if (op->flags & LITERAL_B) {
		sources[2] = sources[1];
		sources[1] = whole(OPERAND_LITERAL);
	}
}

bool decode_scalar(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	inst->dst = bit_field(bits, 16, 7);
	inst->src[0].operand = bit_field(bits, 0, 8);
	inst->src[1].operand = bit_field(bits, 8, 8);
	return finish_sources(inst);
}

/* The register is both source and destination, and the immediate is the second source. */
bool decode_immediate(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	inst->dst = bit_field(bits, 16, 7);
	inst->immediate = bits;
	inst->src[0].operand = inst->dst;
	inst->src[1].operand = OPERAND_LITERAL;
	inst->literal = inst->op->src[1] & TYPE_SIGNED ? (uint32_t)(int16_t)bits : (uint16_t)bits;
	if (inst->op->flags & LITERAL_B) {
		inst->src[0].operand = OPERAND_LITERAL;
		inst->literal = bits >> 32;
		inst->size = 8;
	}
	return true;
}

static bool set_vector_destination(struct instruction *inst, unsigned int number)
{
	const struct operation *op = inst->op;

	inst->dst_part = PART_DWORD;
	if (op->dst == TYPE_BIT || (op->flags & TO_SCALAR)) {
		inst->dst = number;
		return number < SCALAR_REGS;
	}
	inst->dst = number + (op->flags & TO_ACC ? REG_AGPR : REG_VGPR);
	if (op->flags & ACCUM)
		inst->src[2] = whole(inst->dst);
	if ((op->flags & FROM_ACC) && inst->src[0].operand >= REG_VGPR)
		inst->src[0].operand += REG_AGPR - REG_VGPR;
	return true;
}

void decode_dpp(uint32_t word, struct instruction *inst)
{
	inst->has_dpp = true;
	inst->size += 4;
	inst->src[0].operand = REG_VGPR + bit_field(word, 0, 8);
	for (int i = 0; i < 2 && inst->format < FORMAT_VOP3; i++) {
		inst->src[i].negate = inst->upper[i].negate = bit_field(word, 20 + 2 * i, 1);
		inst->src[i].absolute = inst->upper[i].absolute = bit_field(word, 21 + 2 * i, 1);
	}
	inst->upper[0].operand = inst->src[0].operand;
	inst->dpp = (struct dpp){
		.control = bit_field(word, 8, 9),
		.zero_fill = bit_field(word, 19, 1),
		.bank_mask = bit_field(word, 24, 4),
		.row_mask = bit_field(word, 28, 4),
	};
}

/* VOP1, VOP2 and VOPC, where VCC stands in for the operands that have no field. */
bool start_short_vector(uint64_t bits, struct instruction *inst)
{
	inst->src[0] = whole(bit_field(bits, 0, 9));
	inst->src[1] = whole(REG_VGPR + bit_field(bits, 9, 8));
	inst->src[2] = whole(REG_VCC);
	place_literal(inst->op, inst->src);
	inst->carry = REG_VCC;
	if (!set_vector_destination(inst,
				    inst->format == FORMAT_VOPC ? REG_VCC : bit_field(bits, 17, 8)))
		return false;
	for (int i = 0; i < 3 && (inst->op->flags & PACKED); i++)
		inst->upper[i] =
			(struct source){ .operand = inst->src[i].operand, .part = PART_WORD1 };
	return true;
}

bool start_vop3(uint64_t bits, bool has_halves, struct instruction *inst)
{
	const struct operation *op = inst->op;

	for (int i = 0; i < 3; i++) {
		inst->src[i] = whole(bit_field(bits, 32 + 9 * i, 9));
		inst->src[i].negate = bit_field(bits, 61 + i, 1);
		inst->src[i].absolute = !(op->flags & CARRY) && bit_field(bits, 8 + i, 1);
		if (has_halves && type_is_half(op->src[i]) && bit_field(bits, 11 + i, 1))
			inst->src[i].part = PART_WORD1;
	}
	inst->carry = bit_field(bits, 8, 7);
	inst->clamp = bit_field(bits, 15, 1);
	inst->scale = bit_field(bits, 59, 2);
	if (!set_vector_destination(inst, bit_field(bits, 0, 8)))
		return false;
	if (has_halves && type_is_half(op->dst)) {
		inst->dst_part = half(bit_field(bits, 14, 1));
		inst->dst_rest = REST_KEEP;
		if (op->flags & ACCUM)
			inst->src[2].part = inst->dst_part;
	}
	return !(op->flags & (LITERAL_B | LITERAL_C | PACKED));
}

bool start_vop3p(uint64_t bits, struct instruction *inst)
{
	const struct operation *op = inst->op;
	unsigned int op_sel_hi = bit_field(bits, 59, 2) | bit_field(bits, 14, 1) << 2;

	for (int i = 0; i < 3 && op->src[i]; i++) {
		struct source *lower = &inst->src[i], *upper = &inst->upper[i];

		*lower = *upper = whole(bit_field(bits, 32 + 9 * i, 9));
		lower->part = half(bit_field(bits, 11 + i, 1));
		lower->negate = bit_field(bits, 61 + i, 1);
		upper->part = half(bit_field(op_sel_hi, i, 1));
		upper->negate = bit_field(bits, 8 + i, 1);
		if (op->flags & PACKED)
			continue;

		if (op->flags & MIXED) {
			lower->is_half = upper->part == PART_WORD1;
			lower->absolute = upper->negate;
		} else if (lower->part != PART_WORD0 || (i < 2 && upper->part != PART_WORD1) ||
			   has_sign_modifier(inst, i)) {
			return false; /* dot products are modelled without modifiers */
		}
		if (!lower->is_half)
			lower->part = PART_DWORD;
	}
	inst->clamp = bit_field(bits, 15, 1);
	set_vector_destination(inst, bit_field(bits, 0, 8));
	if (op->flags & (LOW | HIGH)) {
		inst->dst_part = half(op->flags & HIGH);
		inst->dst_rest = REST_KEEP;
	}
	return true;
}

void set_ds_operands(uint64_t bits, unsigned int registers, struct instruction *inst)
{
	inst->offset = bit_field(bits, 0, 16);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->data[0] = registers + bit_field(bits, 40, 8);
	inst->data[1] = registers + bit_field(bits, 48, 8);
	inst->dst = registers + bit_field(bits, 56, 8);
	inst->returns = inst->op->flags & RETURNS;
}

/* A compare-and-swap has the new value first, and then the one to compare with. */
void set_vmem_data(struct instruction *inst, unsigned int first)
{
	inst->data[0] = first;
	inst->data[1] = first + inst->op->bytes / 4;
}
