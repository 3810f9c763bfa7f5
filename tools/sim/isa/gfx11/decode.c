// SPDX-License-Identifier: MIT
/* The bit layouts of the instruction formats. */
#include "isa/core/matrix.h"
#include "isa/core/vector.h"
#include "isa/gfx11/gfx11.h"
#include "isa/gfx11/opcodes.h"

/* Where the numbers of operands differ from the core's. */
enum {
	ENCODED_NULL = 124,
	ENCODED_M0 = 125,
	ENCODED_DPP8 = 233,
	ENCODED_DPP8_INACTIVE = 234,
};

#define UPPER_HALF 0x80 /* in a short format, of the number of a 16-bit vector register */

#define S_CVT_HI_F32_F16 (SOP1 + 106)
#define V_DOT4_I32_IU8	 (VOP3P + 22)
#define V_DOT8_I32_IU4	 (VOP3P + 24)

static unsigned int source_number(unsigned int encoded)
{
	return encoded == ENCODED_NULL ? OPERAND_ZERO : encoded == ENCODED_M0 ? REG_M0 : encoded;
}

static unsigned int destination_number(unsigned int encoded)
{
	return encoded == ENCODED_NULL ? REG_DISCARD : encoded == ENCODED_M0 ? REG_M0 : encoded;
}

static void renumber(struct instruction *inst)
{
	for (int i = 0; i < 3; i++) {
		inst->src[i].operand = source_number(inst->src[i].operand);
		inst->upper[i].operand = source_number(inst->upper[i].operand);
	}
	inst->dst = destination_number(inst->dst);
	inst->carry = destination_number(inst->carry);
}

/* Scalar floating-point instructions stand for the vector operations. */
static bool decode_scalar_float(uint64_t bits, struct instruction *inst)
{
	inst->is_scalar = true;
	inst->dst = bit_field(bits, 16, 7);
	inst->dst_part = PART_DWORD;
	inst->src[0] = whole(bit_field(bits, 0, 8));
	inst->src[1] = whole(bit_field(bits, 8, 8));
	inst->src[2] = whole(inst->dst);
	place_literal(inst->op, inst->src);
	if (inst->number == S_CVT_HI_F32_F16)
		inst->src[0].part = PART_WORD1;
	return finish_sources(inst);
}

static bool decode_scalar_alu(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	inst->immediate = bit_field(bits, 0, 8); /* s_sendmsg_rtn's message */
	return inst->op->execute == vector_execute ? decode_scalar_float(bits, inst)
						   : decode_scalar(target, bits, inst);
}

/* The controls that reach across a whole wave are gone. */
static bool is_row_control(unsigned int control)
{
	return control < 0x130 || control == 0x140 || control == 0x141 || control >= 0x150;
}

/* Any vector format can have its first source in a further word, with a pattern of lanes. */
static bool decode_lane_pattern(struct instruction *inst)
{
	unsigned int first = inst->src[0].operand;
	uint32_t word = inst->literal;

	if (first == OPERAND_DPP) {
		decode_dpp(word, inst);
		inst->dpp.reads_inactive = bit_field(word, 18, 1);
	} else if (first == ENCODED_DPP8 || first == ENCODED_DPP8_INACTIVE) {
		decode_dpp(bit_field(word, 0, 8), inst);
		inst->dpp = (struct dpp){ word >> 8,
					  0xf,
					  0xf,
					  .zero_fill = true,
					  .in_eights = true,
					  .reads_inactive = first == ENCODED_DPP8_INACTIVE };
	}
	return !inst->has_dpp || (inst->op->execute == vector_execute &&
				  (inst->dpp.in_eights || is_row_control(inst->dpp.control)));
}

static bool finish_vector(struct instruction *inst)
{
	/* Such a comparison writes nothing else. */
	if (inst->op->flags & SETS_EXEC)
		inst->dst = REG_EXEC;
	return finish_sources(inst);
}

static bool names_upper_half(unsigned int operand)
{
	return operand >= REG_VGPR && (operand & UPPER_HALF);
}

/* The short formats reach both halves of the first 128 registers, and keep the other half. */
static void choose_halves(struct instruction *inst)
{
	const struct operation *op = inst->op;

	for (int i = 0; i < 3; i++) {
		/* v_cmp_class_f16's classes are a half too. */
		enum type type = op->src[op->dst == TYPE_BIT ? 0 : i];

		if (type_is_half(type) && names_upper_half(inst->src[i].operand)) {
			inst->src[i].operand -= UPPER_HALF;
			inst->src[i].part = PART_WORD1;
		}
	}
	if (type_is_half(op->dst)) {
		inst->dst_part = half(names_upper_half(inst->dst));
		inst->dst_rest = REST_KEEP;
		inst->dst &= ~UPPER_HALF;
	}
}

static bool decode_short_vector(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	if (!start_short_vector(bits, inst) || !decode_lane_pattern(inst))
		return false;
	if (!(inst->op->flags & PACKED))
		choose_halves(inst);
	return finish_vector(inst);
}

static bool decode_vop3(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	if (!start_vop3(bits, true, inst) || !decode_lane_pattern(inst))
		return false;
	if (inst->op->flags & PERMUTES) {
		inst->dpp = (struct dpp){ 0, 0xf, 0xf, .zero_fill = bit_field(bits, 12, 1),
					  .reads_inactive = bit_field(bits, 11, 1) };
		if (inst->src[0].operand < REG_VGPR)
			return false;
	}
	return finish_vector(inst);
}

/* For integers, the bit that would negate a factor says that it is signed. */
static bool decode_matrix(uint64_t bits, struct instruction *inst)
{
	bool is_float = inst->op->dst & TYPE_FLOAT;

	for (int i = 0; i < 3; i++) {
		inst->src[i] = whole(bit_field(bits, 32 + 9 * i, 9));
		inst->src[i].sign_extend = !is_float && bit_field(bits, 61 + i, 1);
		inst->src[i].negate = is_float && bit_field(bits, 61 + i, 1);
		inst->upper[i].negate = bit_field(bits, 8 + i, 1);
	}
	if (!is_float && bit_field(bits, 8, 3))
		return false;
	inst->src[2].absolute = inst->upper[2].negate;
	inst->dst = REG_VGPR + bit_field(bits, 0, 8);
	inst->dst_part = half(bit_field(bits, 13, 1));
	inst->clamp = !is_float && bit_field(bits, 15, 1);
	return inst->src[0].operand >= REG_VGPR && inst->src[1].operand >= REG_VGPR &&
	       is_readable(inst->src[2].operand) && inst->src[2].operand >= OPERAND_ZERO &&
	       inst->src[2].operand != OPERAND_LITERAL;
}

static bool decode_vop3p(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	if (inst->op->flags & MATRIX)
		return decode_matrix(bits, inst);
	if (inst->number == V_DOT4_I32_IU8 || inst->number == V_DOT8_I32_IU4) {
		inst->number =
			SIGNED_DOTS + 4 * (inst->number == V_DOT8_I32_IU4) + bit_field(bits, 61, 2);
		inst->op = find_operation(gfx11_opcodes, target, inst->number);
		bits &= ~(3ULL << 61);
	}
	return start_vop3p(bits, inst) && decode_lane_pattern(inst) && finish_sources(inst);
}

/* Sets one operation's sources in a pair. Returns false if they are unusable. */
static bool set_paired_sources(uint32_t word, const struct operation *op, unsigned int dst,
			       struct source sources[3], bool *has_literal)
{
	sources[0] = whole(bit_field(word, 0, 9));
	sources[1] = whole(REG_VGPR + bit_field(word, 9, 8));
	sources[2] = whole(op->flags & ACCUM ? dst : REG_VCC);
	place_literal(op, sources);
	*has_literal |=
		sources[0].operand == OPERAND_LITERAL || (op->flags & (LITERAL_B | LITERAL_C));
	return is_readable(sources[0].operand);
}

/* Two operations at once. One destination is even and the other odd, and they share a literal. */
static bool decode_vopd(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	bool has_literal = false;

	inst->partner = find_operation(gfx11_opcodes, target, VOPD + bit_field(bits, 17, 5));
	inst->dst = REG_VGPR + bit_field(bits, 56, 8);
	inst->partner_dst = REG_VGPR + 2 * bit_field(bits, 49, 7) + !(inst->dst % 2);
	inst->dst_part = PART_DWORD;
	if (!inst->partner ||
	    !set_paired_sources(bits, inst->op, inst->dst, inst->src, &has_literal) ||
	    !set_paired_sources(bits >> 32, inst->partner, inst->partner_dst, inst->upper,
				&has_literal))
		return false;
	inst->size += 4 * has_literal;
	return true;
}

static bool decode_smem(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	inst->base = 2 * bit_field(bits, 0, 6);
	inst->dst = destination_number(bit_field(bits, 6, 7));
	inst->offset = sign_extend(bits >> 32, 21);
	inst->scalar_offset = source_number(bit_field(bits, 57, 7));
	return true;
}

static bool decode_ds(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	bool global_data_share = bit_field(bits, 17, 1);

	set_ds_operands(bits, REG_VGPR, inst);
	return !(global_data_share && inst->op->bytes);
}

static bool decode_flat(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	unsigned int base = bit_field(bits, 48, 7);
	bool is_flat = inst->format == FORMAT_FLAT;

	inst->space = bit_field(bits, 16, 2);
	inst->offset = is_flat ? bit_field(bits, 0, 12) : sign_extend(bits, 13);
	inst->returns = bit_field(bits, 14, 1);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->base = is_flat || base == ENCODED_NULL ? OPERAND_NONE : source_number(base);
	inst->has_offset = bit_field(bits, 55, 1);
	inst->dst = REG_VGPR + bit_field(bits, 56, 8);
	set_vmem_data(inst, REG_VGPR + bit_field(bits, 40, 8));
	return inst->op->bytes;
}

static bool decode_mubuf(enum isa_target target, uint64_t bits, struct instruction *inst)
{
	bool reports_residency = bit_field(bits, 53, 1);

	if (!inst->op->bytes)
		return true;
	inst->space = SPACE_BUFFER;
	inst->offset = bit_field(bits, 0, 12);
	inst->returns = bit_field(bits, 14, 1);
	inst->address = REG_VGPR + bit_field(bits, 32, 8);
	inst->dst = REG_VGPR + bit_field(bits, 40, 8);
	inst->base = 4 * bit_field(bits, 48, 5);
	inst->has_offset = bit_field(bits, 54, 1);
	inst->has_index = bit_field(bits, 55, 1);
	inst->scalar_offset = source_number(bit_field(bits, 56, 8));
	set_vmem_data(inst, inst->dst);
	return !reports_residency && is_readable(inst->scalar_offset) &&
	       inst->scalar_offset != OPERAND_LITERAL;
}

static const struct layout layouts[] = {
	{ 0xfe010000, 0x7e000000, FORMAT_VOP1, 4, VOP1, 9, 7, decode_short_vector, "VOP1", "" },
	{ 0xfe000000, 0x7e000000, FORMAT_UNKNOWN, 4, 0, 9, 8, NULL, "unknown", "" },
	{ 0xfe000000, 0x7c000000, FORMAT_VOPC, 4, VOPC, 17, 8, decode_short_vector, "VOPC", "" },
	{ 0x80000000, 0x00000000, FORMAT_VOP2, 4, VOP2, 25, 6, decode_short_vector, "VOP2", "" },
	{ 0xff800000, 0xbe800000, FORMAT_SOP1, 4, SOP1, 8, 8, decode_scalar_alu, "SOP1", "" },
	{ 0xff800000, 0xbf000000, FORMAT_SOPC, 4, SOPC, 16, 7, decode_scalar_alu, "SOPC", "" },
	{ 0xff800000, 0xbf800000, FORMAT_SOPP, 4, SOPP, 16, 7, decode_immediate, "SOPP", "" },
	{ 0xf0000000, 0xb0000000, FORMAT_SOPK, 4, SOPK, 23, 5, decode_immediate, "SOPK", "" },
	{ 0xc0000000, 0x80000000, FORMAT_SOP2, 4, SOP2, 23, 7, decode_scalar_alu, "SOP2", "" },
	{ 0xfc000000, 0xf4000000, FORMAT_SMEM, 8, SMEM, 18, 8, decode_smem, "SMEM", "" },
	{ 0xfc000000, 0xc8000000, FORMAT_VOPD, 8, VOPD, 22, 4, decode_vopd, "VOPD", "" },
	{ 0xff000000, 0xcc000000, FORMAT_VOP3P, 8, VOP3P, 16, 7, decode_vop3p, "VOP3P", "" },
	{ 0xfc000000, 0xd4000000, FORMAT_VOP3, 8, VOP3, 16, 10, decode_vop3, "VOP3", "" },
	{ 0xfc000000, 0xd8000000, FORMAT_DS, 8, DS, 18, 8, decode_ds, "DS", "" },
	{ 0xfc030000, 0xdc000000, FORMAT_FLAT, 8, VMEM, 18, 7, decode_flat, "FLAT", "flat_" },
	{ 0xfc030000, 0xdc010000, FORMAT_SCRATCH, 8, VMEM, 18, 7, decode_flat, "FLAT", "scratch_" },
	{ 0xfc030000, 0xdc020000, FORMAT_GLOBAL, 8, VMEM, 18, 7, decode_flat, "FLAT", "global_" },
	{ 0xfc000000, 0xe0000000, FORMAT_MUBUF, 8, VMEM, 18, 8, decode_mubuf, "MUBUF", "buffer_" },
	{ 0xfc000000, 0xe8000000, FORMAT_MTBUF, 8, 0, 15, 4, NULL, "typed buffer", "" },
	{ 0xfc000000, 0xf0000000, FORMAT_MIMG, 8, 0, 18, 8, NULL, "image", "" },
	{ 0, 0, FORMAT_UNKNOWN, 4, 0, 26, 6, NULL, "unknown", "" },
};

bool gfx11_decode(enum isa_target target, const uint32_t words[INSTRUCTION_MAX_WORDS],
		  struct instruction *inst)
{
	const struct layout *layout = find_layout(layouts, words, inst);

	if (!layout->decode)
		return false;
	inst->op = find_operation(gfx11_opcodes, target, inst->number);
	if (!inst->op || !layout->decode(target, words[0] | (uint64_t)words[1] << 32, inst))
		return false;
	if (inst->format != FORMAT_SMEM && inst->format < FORMAT_DS)
		renumber(inst);
	return true;
}

void gfx11_name(enum isa_target target, const struct instruction *inst, char *name, size_t size)
{
	name_instruction(layouts, gfx11_opcodes, target, inst, name, size);
}
