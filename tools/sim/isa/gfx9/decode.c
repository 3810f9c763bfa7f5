// SPDX-License-Identifier: MIT
/* The bit layouts of the instruction formats. */
#include <stdio.h>
#include <string.h>

#include "isa/core/matrix.h"
#include "isa/gfx9/gfx9.h"

#define NO_SCALAR_ADDRESS 0x7f
#define FIRST_LDS_LOAD	  (VMEM + 38)
#define LAST_LDS_LOAD	  (VMEM + 42)

/* Fills in the operands of an instruction whose opcode is known; false if they are unusable. */
typedef bool operand_decoder(enum isa_target target, uint64_t bits, struct instruction *inst);

static const struct operation *find_operation(enum isa_target target, unsigned int number)
{
	static const struct operation *_Atomic known[ISA_TARGETS][OPCODE_NUMBERS];

	if (!known[target][number])
		known[target][number] = opcode_operation(gfx9_opcodes, target, number);
	return known[target][number];
}

static bool is_readable(unsigned int operand)
{
	return operand <= OPERAND_MINUS_16 || operand_is_special(operand) ||
	       (operand >= OPERAND_HALF && operand <= OPERAND_INVERSE_2PI) ||
	       operand >= OPERAND_LITERAL;
}

static bool has_sign_modifier(const struct instruction *inst, int index)
{
	return inst->src[index].negate || inst->src[index].absolute || inst->upper[index].negate;
}

/* Checks the sources that the opcode has. A literal is the second word, if that is still free. */
static bool finish_sources(uint64_t bits, struct instruction *inst)
{
	bool has_room = inst->size == 4;

	for (int i = 0; i < 3; i++) {
		unsigned int operand = inst->src[i].operand;

		if (!inst->op->src[i])
			continue;
		if (!is_readable(operand) || (inst->op->src[i] == TYPE_BIT && operand >= REG_VGPR))
			return false;
		if (!(inst->op->src[i] & TYPE_FLOAT) && has_sign_modifier(inst, i))
			return false;
		if (operand == OPERAND_LITERAL) {
			if (!has_room)
				return false;
			inst->literal = bits >> 32;
			inst->size = 8;
		}
	}
	return true;
}

static bool decode_scalar(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	inst->dst = bit_field(bits, 16, 7);
	inst->src[0].operand = bit_field(bits, 0, 8);
	inst->src[1].operand = bit_field(bits, 8, 8);
	return finish_sources(bits, inst);
}

/* The register is both source and destination, and the immediate is the second source. */
static bool decode_immediate(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	const unsigned int s_setreg_imm32_b32 = SOPK + 20;

	inst->dst = bit_field(bits, 16, 7);
	inst->immediate = bits;
	inst->src[0].operand = inst->dst;
	inst->src[1].operand = OPERAND_LITERAL;
	inst->literal = inst->op->src[1] & TYPE_SIGNED ? (uint32_t)(int16_t)bits : (uint16_t)bits;
	if (inst->number == s_setreg_imm32_b32) {
		inst->src[0].operand = OPERAND_LITERAL;
		inst->literal = bits >> 32;
		inst->size = 8;
	}
	return true;
}

static struct source whole(unsigned int operand)
{
	return (struct source){ .operand = operand, .part = PART_DWORD };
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

static bool decode_sdwa(uint32_t word, struct instruction *inst)
{
	inst->has_sdwa = true;
	inst->src[0].operand = REG_VGPR + bit_field(word, 0, 8);
	for (int i = 0; i < 2 && inst->op->src[i]; i++) {
		uint32_t fields = bit_field(word, 16 + 8 * i, 8);
		struct source *source = &inst->src[i];

		source->part = bit_field(fields, 0, 3);
		source->sign_extend = bit_field(fields, 3, 1);
		source->negate = bit_field(fields, 4, 1);
		source->absolute = bit_field(fields, 5, 1);
		if (source->part > PART_DWORD || source->operand < REG_VGPR)
			return false;
		if (bit_field(fields, 7, 1))
			source->operand -= REG_VGPR;
	}
	if (inst->format == FORMAT_VOPC) {
		if (bit_field(word, 15, 1))
			inst->dst = bit_field(word, 8, 7);
		return true;
	}
	inst->dst_part = bit_field(word, 8, 3);
	inst->dst_rest = bit_field(word, 11, 2);
	inst->clamp = bit_field(word, 13, 1);
	inst->scale = bit_field(word, 14, 2);
	return inst->dst_part <= PART_DWORD && inst->dst_rest <= REST_KEEP;
}

static void decode_dpp(uint32_t word, struct instruction *inst)
{
	inst->has_dpp = true;
	inst->src[0].operand = REG_VGPR + bit_field(word, 0, 8);
	for (int i = 0; i < 2; i++) {
		inst->src[i].negate = bit_field(word, 20 + 2 * i, 1);
		inst->src[i].absolute = bit_field(word, 21 + 2 * i, 1);
	}
	inst->dpp = (struct dpp){
		.control = bit_field(word, 8, 9),
		.zero_fill = bit_field(word, 19, 1),
		.bank_mask = bit_field(word, 24, 4),
		.row_mask = bit_field(word, 28, 4),
	};
}

/* VOP1, VOP2 and VOPC, where VCC stands in for the operands that have no field. */
static bool decode_short_vector(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	unsigned int first = bit_field(bits, 0, 9);

	inst->src[0] = whole(first);
	inst->src[1] = whole(REG_VGPR + bit_field(bits, 9, 8));
	inst->src[2] = whole(inst->op->flags & LITERAL_C ? OPERAND_LITERAL : REG_VCC);
	if (inst->op->flags & LITERAL_B) {
		inst->src[2] = inst->src[1];
		inst->src[1] = whole(OPERAND_LITERAL);
	}
	inst->carry = REG_VCC;
	if (!set_vector_destination(inst,
				    inst->format == FORMAT_VOPC ? REG_VCC : bit_field(bits, 17, 8)))
		return false;

	if (first == OPERAND_SDWA || first == OPERAND_DPP)
		inst->size = 8;
	if (first == OPERAND_SDWA && !decode_sdwa(bits >> 32, inst))
		return false;
	if (first == OPERAND_DPP)
		decode_dpp(bits >> 32, inst);
	return finish_sources(bits, inst);
}

static enum part half(bool upper)
{
	return upper ? PART_WORD1 : PART_WORD0;
}

static bool decode_vop3(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	const struct operation *op = inst->op;

	for (int i = 0; i < 3; i++) {
		inst->src[i] = whole(bit_field(bits, 32 + 9 * i, 9));
		inst->src[i].negate = bit_field(bits, 61 + i, 1);
		inst->src[i].absolute = !(op->flags & CARRY) && bit_field(bits, 8 + i, 1);
		if ((op->flags & HALVES) && (op->src[i] & TYPE_SIZE) == 2)
			inst->src[i].part = half(bit_field(bits, 11 + i, 1));
	}
	inst->carry = bit_field(bits, 8, 7);
	inst->clamp = bit_field(bits, 15, 1);
	inst->scale = bit_field(bits, 59, 2);
	if (!set_vector_destination(inst, bit_field(bits, 0, 8)))
		return false;
	if ((op->flags & HALVES) && (op->dst & TYPE_SIZE) == 2) {
		inst->dst_part = half(bit_field(bits, 14, 1));
		inst->dst_rest = REST_KEEP;
	}
	if (op->flags & TO_BYTE) {
		inst->dst_part = PART_BYTE0 + bit_field(bits, 13, 2);
		inst->dst_rest = REST_KEEP;
	}
	return !(op->flags & (LITERAL_B | LITERAL_C)) && finish_sources(bits, inst);
}

static unsigned int matrix_operand(unsigned int operand, bool is_accumulator)
{
	return is_accumulator && operand >= REG_VGPR ? operand + REG_AGPR - REG_VGPR : operand;
}

static bool decode_matrix(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	bool sums_in_accumulators = bit_field(bits, 15, 1);
	unsigned int third = bit_field(bits, 50, 9), broadcast_bits = bit_field(bits, 8, 3);

	for (int i = 0; i < 2; i++) {
		inst->src[i].operand =
			matrix_operand(bit_field(bits, 32 + 9 * i, 9), bit_field(bits, 59 + i, 1));
		if (inst->src[i].operand < REG_VGPR)
			return false;
	}
	inst->src[2].operand = matrix_operand(third, sums_in_accumulators && !shape->is_sparse);
	inst->dst = matrix_operand(REG_VGPR + bit_field(bits, 0, 8), sums_in_accumulators);

	if (shape->is_sparse) {
		inst->matrix.chosen = broadcast_bits ? 0 : bit_field(bits, 11, 4);
		return third >= REG_VGPR;
	}
	if (shape->a != ELEMENT_F64)
		inst->matrix = (struct matrix_modifiers){ broadcast_bits, bit_field(bits, 11, 4),
							  bit_field(bits, 61, 3) };
	else if (target == ISA_GFX942)
		for (int i = 0; i < 3; i++)
			inst->src[i].negate = bit_field(bits, 61 + i, 1);
	return 1U << inst->matrix.broadcast_bits <= shape->blocks && is_readable(third) &&
	       third >= OPERAND_ZERO && third != OPERAND_LITERAL;
}

static bool decode_vop3p(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	const struct operation *op = inst->op;
	unsigned int op_sel_hi = bit_field(bits, 59, 2) | bit_field(bits, 14, 1) << 2;

	if (op->flags & MATRIX)
		return decode_matrix(target, bits, inst);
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
		} else if (lower->part != PART_WORD0 || upper->part != PART_WORD1 ||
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
	return finish_sources(bits, inst);
}

static bool decode_smem(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	bool has_immediate = bit_field(bits, 17, 1);

	inst->base = 2 * bit_field(bits, 0, 6);
	inst->dst = inst->data[0] = bit_field(bits, 6, 7);
	inst->returns = bit_field(bits, 16, 1);
	inst->offset = has_immediate ? sign_extend(bits >> 32, 21) : 0;
	if (bit_field(bits, 14, 1))
		inst->scalar_offset = bit_field(bits, 57, 7);
	else
		inst->scalar_offset = has_immediate ? OPERAND_ZERO : bit_field(bits, 32, 7);
	return true;
}

/* From gfx90a on, one bit moves an access's data to the accumulation registers. */
static unsigned int data_registers(enum isa_target target, uint64_t bits, unsigned int acc_bit)
{
	return target != ISA_GFX900 && bit_field(bits, acc_bit, 1) ? REG_AGPR : REG_VGPR;
}

static bool decode_ds(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	unsigned int registers = data_registers(target, bits, 25);
	bool global_data_share = bit_field(bits, 16, 1);

	inst->offset = bit_field(bits, 0, 16);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->data[0] = registers + bit_field(bits, 40, 8);
	inst->data[1] = registers + bit_field(bits, 48, 8);
	inst->dst = registers + bit_field(bits, 56, 8);
	inst->returns = inst->op->flags & RETURNS;
	return !(global_data_share && inst->op->bytes);
}

/* A compare-and-swap has the new value first, and then the one to compare with. */
static void set_vmem_data(struct instruction *inst, unsigned int first)
{
	inst->data[0] = first;
	inst->data[1] = first + inst->op->bytes / 4;
}

/* A load of up to a dword can go to the LDS in place of a register. */
static bool can_use_lds_bit(const struct instruction *inst)
{
	return (inst->op->flags & ~SIGNED) == LOADS && inst->op->bytes <= 4 &&
	       inst->space != SPACE_FLAT;
}

static bool decode_flat(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	unsigned int registers = data_registers(target, bits, 55);
	unsigned int base = bit_field(bits, 48, 7);
	bool is_flat = inst->format == FORMAT_FLAT;

	inst->space = bit_field(bits, 14, 2);
	inst->to_lds = bit_field(bits, 13, 1);
	inst->offset = is_flat ? bit_field(bits, 0, 12) : sign_extend(bits, 13);
	inst->returns = bit_field(bits, 16, 1);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->base = is_flat || base == NO_SCALAR_ADDRESS ? OPERAND_NONE : base;
	inst->has_offset = inst->base == OPERAND_NONE;
	/* On gfx942 the LDS has opcodes of its own, and its bit says that scratch has an offset. */
	if (target == ISA_GFX942) {
		inst->has_offset = inst->to_lds;
		inst->to_lds = inst->number >= LDS_LOADS;
	}
	inst->dst = registers + bit_field(bits, 56, 8);
	set_vmem_data(inst, registers + bit_field(bits, 40, 8));
	return inst->op->bytes && (!inst->to_lds || can_use_lds_bit(inst));
}

static bool decode_mubuf(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	bool reports_residency = target == ISA_GFX900 && bit_field(bits, 55, 1);

	if (!inst->op->bytes)
		return true;
	inst->space = SPACE_BUFFER;
	inst->to_lds = bit_field(bits, 16, 1);
	inst->offset = bit_field(bits, 0, 12);
	inst->has_offset = bit_field(bits, 12, 1);
	inst->has_index = bit_field(bits, 13, 1);
	inst->returns = bit_field(bits, 14, 1);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->base = 4 * bit_field(bits, 48, 5);
	inst->scalar_offset = bit_field(bits, 56, 8);
	inst->dst = data_registers(target, bits, 55) + bit_field(bits, 40, 8);
	set_vmem_data(inst, inst->dst);
	return (!inst->to_lds || can_use_lds_bit(inst)) && !reports_residency &&
	       is_readable(inst->scalar_offset) && inst->scalar_offset != OPERAND_LITERAL;
}

/* The first row that matches the first word gives the format. */
static const struct layout {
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
} layouts[] = {
	{ 0xfe010000, 0x7e000000, FORMAT_VOP1, 4, VOP1, 9, 7, decode_short_vector, "VOP1", "" },
	{ 0xfe000000, 0x7e000000, FORMAT_UNKNOWN, 4, 0, 9, 8, NULL, "unknown", "" },
	{ 0xfe000000, 0x7c000000, FORMAT_VOPC, 4, VOPC, 17, 8, decode_short_vector, "VOPC", "" },
	{ 0x80000000, 0x00000000, FORMAT_VOP2, 4, VOP2, 25, 6, decode_short_vector, "VOP2", "" },
	{ 0xff800000, 0xbe800000, FORMAT_SOP1, 4, SOP1, 8, 8, decode_scalar, "SOP1", "" },
	{ 0xff800000, 0xbf000000, FORMAT_SOPC, 4, SOPC, 16, 7, decode_scalar, "SOPC", "" },
	{ 0xff800000, 0xbf800000, FORMAT_SOPP, 4, SOPP, 16, 7, decode_immediate, "SOPP", "" },
	{ 0xf0000000, 0xb0000000, FORMAT_SOPK, 4, SOPK, 23, 5, decode_immediate, "SOPK", "" },
	{ 0xc0000000, 0x80000000, FORMAT_SOP2, 4, SOP2, 23, 7, decode_scalar, "SOP2", "" },
	{ 0xfc000000, 0xc0000000, FORMAT_SMEM, 8, SMEM, 18, 8, decode_smem, "SMEM", "" },
	{ 0xff800000, 0xd3800000, FORMAT_VOP3P, 8, VOP3P, 16, 7, decode_vop3p, "VOP3P", "" },
	{ 0xfc000000, 0xd0000000, FORMAT_VOP3, 8, VOP3, 16, 10, decode_vop3, "VOP3", "" },
	{ 0xfc000000, 0xd8000000, FORMAT_DS, 8, DS, 17, 8, decode_ds, "DS", "" },
	{ 0xfc00c000, 0xdc000000, FORMAT_FLAT, 8, VMEM, 18, 7, decode_flat, "FLAT", "flat_" },
	{ 0xfc00c000, 0xdc004000, FORMAT_SCRATCH, 8, VMEM, 18, 7, decode_flat, "FLAT", "scratch_" },
	{ 0xfc00c000, 0xdc008000, FORMAT_GLOBAL, 8, VMEM, 18, 7, decode_flat, "FLAT", "global_" },
	{ 0xfc000000, 0xe0000000, FORMAT_MUBUF, 8, VMEM, 18, 7, decode_mubuf, "MUBUF", "buffer_" },
	{ 0xfc000000, 0xe8000000, FORMAT_MTBUF, 8, 0, 15, 4, NULL, "typed buffer", "" },
	{ 0xfc000000, 0xf0000000, FORMAT_MIMG, 8, 0, 18, 7, NULL, "image", "" },
	{ 0, 0, FORMAT_UNKNOWN, 4, 0, 26, 6, NULL, "unknown", "" },
};

bool gfx9_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		 struct instruction *inst)
{
	const struct layout *layout = layouts;

	while ((words[0] & layout->mask) != layout->match)
		layout++;

	memset(inst, 0, sizeof(*inst));
	inst->format = layout->format;
	inst->size = layout->size;
	inst->number =
		layout->base + bit_field(words[0], layout->opcode_first, layout->opcode_bits);
	if (!layout->decode)
		return false;
	if (layout->decode == decode_flat && inst->number >= FIRST_LDS_LOAD &&
	    inst->number <= LAST_LDS_LOAD)
		inst->number += LDS_LOADS - FIRST_LDS_LOAD;
	inst->op = find_operation(target, inst->number);
	return inst->op && layout->decode(target, words[0] | (uint64_t)words[1] << 32, inst);
}

void gfx9_name(enum isa_target target, const struct instruction *inst, char *name, size_t size)
{
	const struct layout *layout = layouts;
	const char *mnemonic = NULL;
	int length;

	while (layout->format != inst->format)
		layout++;
	if (layout->decode)
		mnemonic = opcode_mnemonic(gfx9_opcodes, target, inst->number, &length);
	if (mnemonic)
		snprintf(name, size, "%s%.*s", layout->prefix, length, mnemonic);
	else
		snprintf(name, size, "%s opcode %u", layout->name, inst->number - layout->base);
}
