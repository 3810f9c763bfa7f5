// SPDX-License-Identifier: MIT
/* The bit layouts of the instruction formats. */
#include "isa/core/matrix.h"
#include "isa/gfx9/gfx9.h"

#define LONGEST_INSTRUCTION 8
#define NO_SCALAR_ADDRESS   0x7f
#define FIRST_LDS_LOAD	    (VMEM + 38)
#define LAST_LDS_LOAD	    (VMEM + 42)

static bool decode_sdwa(uint32_t word, struct instruction *inst)
{
	inst->has_sdwa = true;
	inst->size += 4;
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

static bool decode_short_vector(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	unsigned int first = bit_field(bits, 0, 9);

	if (!start_short_vector(bits, inst))
		return false;
	if (first == OPERAND_SDWA && !decode_sdwa(inst->literal, inst))
		return false;
	if (first == OPERAND_DPP)
		decode_dpp(inst->literal, inst);
	return finish_sources(inst);
}

static bool decode_vop3(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	if (!start_vop3(bits, inst->op->flags & HALVES, inst))
		return false;
	if (inst->op->flags & TO_BYTE) {
		inst->dst_part = PART_BYTE0 + bit_field(bits, 13, 2);
		inst->dst_rest = REST_KEEP;
	}
	return finish_sources(inst);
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
	if (inst->op->flags & MATRIX)
		return decode_matrix(target, bits, inst);
	return start_vop3p(bits, inst) && finish_sources(inst);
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
	bool global_data_share = bit_field(bits, 16, 1);

	set_ds_operands(bits, data_registers(target, bits, 25), inst);
	return !(global_data_share && inst->op->bytes);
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

static const struct layout layouts[] = {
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
	const struct layout *layout = find_layout(layouts, words, inst);

	if (!layout->decode)
		return false;
	if (layout->decode == decode_flat && inst->number >= FIRST_LDS_LOAD &&
	    inst->number <= LAST_LDS_LOAD)
		inst->number += LDS_LOADS - FIRST_LDS_LOAD;
	inst->op = find_operation(gfx9_opcodes, target, inst->number);
	return inst->op && layout->decode(target, words[0] | (uint64_t)words[1] << 32, inst) &&
	       inst->size <= LONGEST_INSTRUCTION;
}

void gfx9_name(enum isa_target target, const struct instruction *inst, char *name, size_t size)
{
	name_instruction(layouts, gfx9_opcodes, target, inst, name, size);
}
