// SPDX-License-Identifier: MIT
#include "print.h"

#include <stdlib.h>
#include <string.h>

#include "isa/core/matrix.h"
#include "isa/targets.h"

/* Of the instruction that is being printed. LLVM takes gfx11's waves to have 32 lanes. */
static bool is_gfx11;

static unsigned int size_of(enum type type)
{
	return type == TYPE_BIT && is_gfx11 ? 4 : type & TYPE_SIZE;
}

static void print_range(FILE *out, const char *file, unsigned int first, unsigned int count)
{
	if (count > 1)
		fprintf(out, "%s[%u:%u]", file, first, first + count - 1);
	else
		fprintf(out, "%s%u", file, first);
}

static void print_named(FILE *out, unsigned int operand, unsigned int count)
{
	static const char *const pairs[SCALAR_REGS] = {
		[REG_FLAT_SCRATCH] = "flat_scratch",
		[104] = "xnack_mask",
		[REG_VCC] = "vcc",
		[REG_EXEC] = "exec",
	};
	static const char *const singles[REG_VGPR] = {
		[REG_M0] = "m0",
		[125] = "null",
		[OPERAND_SHARED_BASE] = "src_shared_base",
		"src_shared_limit",
		"src_private_base",
		"src_private_limit",
		[OPERAND_HALF] = "0.5",
		"-0.5",
		"1.0",
		"-1.0",
		"2.0",
		"-2.0",
		"4.0",
		"-4.0",
		"0.15915494",
		[OPERAND_VCCZ] = "src_vccz",
		"src_execz",
		"src_scc",
	};

	if (singles[operand])
		fputs(singles[operand], out);
	else
		fprintf(out, "%s%s", pairs[operand & ~1],
			count > 1     ? ""
			: operand & 1 ? "_hi"
				      : "_lo");
}

static void print_bare(FILE *out, unsigned int operand, unsigned int bytes)
{
	unsigned int count = (bytes + 3) / 4;

	if (operand >= REG_AGPR)
		print_range(out, "a", operand - REG_AGPR, count);
	else if (operand >= REG_VGPR)
		print_range(out, "v", operand - REG_VGPR, count);
	else if (operand < (is_gfx11 ? REG_VCC : REG_FLAT_SCRATCH))
		print_range(out, "s", operand, count);
	else if (operand >= REG_TTMP && operand < REG_M0)
		print_range(out, "ttmp", operand - REG_TTMP, count);
	else if (operand >= OPERAND_ZERO && operand <= OPERAND_MINUS_16)
		fprintf(out, "%d",
			operand <= OPERAND_64 ? (int)operand - OPERAND_ZERO
					      : OPERAND_64 - (int)operand);
	else
		print_named(out, operand, count);
}

static void print_operand(FILE *out, unsigned int operand, unsigned int bytes)
{
	fputc(' ', out);
	if (operand == OPERAND_NONE)
		fputs("off", out);
	else
		print_bare(out, operand, bytes);
}

/* The number of a half, in one of gfx11's short formats, has a suffix in place of op_sel. */
static void print_half(FILE *out, const struct instruction *inst, enum part part)
{
	if (is_gfx11 && part == PART_WORD1 && inst->format >= FORMAT_VOP2 &&
	    inst->format < FORMAT_VOP3)
		fputs(".h", out);
}

static void print_destination(FILE *out, unsigned int operand, unsigned int bytes)
{
	print_operand(out, operand == REG_DISCARD ? OPERAND_ZERO : operand, bytes);
}

static void print_source(FILE *out, const struct instruction *inst, int index)
{
	const struct source *source = &inst->src[index];
	bool is_packed = inst->op->flags & PACKED;
	unsigned int bytes = size_of(inst->op->src[index]) << is_packed;
	bool is_float = source->operand >= OPERAND_HALF && source->operand <= OPERAND_INVERSE_2PI;
	bool is_short = inst->format == FORMAT_SOPK || (inst->op->flags & MIXED) ||
			(bytes == 2 && !(inst->op->flags & (LITERAL_B | LITERAL_C)));
	/* LLVM writes a constant as its bits where it sees a 16-bit integer. */
	bool is_integer = !(inst->op->src[index] & TYPE_FLOAT) || strstr(inst->op->name, "_b16") ||
			  inst->format == FORMAT_SOPC;
	bool negate = source->negate && !is_packed;

	fprintf(out, " %s%s%s", source->sign_extend ? "sext" : "", negate ? "-" : "",
		source->absolute ? "|" : "");
	if (source->operand == OPERAND_LITERAL)
		fprintf(out, "0x%x", inst->literal & (is_short ? 0xffff : ~0U));
	else if (is_float && bytes == 2 && is_integer)
		fprintf(out, "0x%x",
			(unsigned int)wave_rare_scalar(NULL, source->operand, TYPE_F16, 0));
	else
		print_bare(out, source->operand, bytes);
	print_half(out, inst, source->part);
	fputs(source->absolute ? "|" : "", out);
}

static void print_scalar(FILE *out, const struct instruction *inst)
{
	const struct operation *op = inst->op;

	if (op->dst && op->dst != TYPE_BIT)
		print_destination(out, inst->dst, op->dst & TYPE_SIZE);
	for (int i = inst->format == FORMAT_SOPK && op->dst; i < (op->flags & ACCUM ? 2 : 3); i++) {
		if (op->src[i])
			print_source(out, inst, i);
	}
}

/* Lists such as op_sel:[0,1], which LLVM leaves out while they are at their default. */
static void print_list(FILE *out, const char *name, unsigned int bits, int count, bool usual)
{
	if (bit_field(bits, 0, count) == bit_field(-(uint64_t)usual, 0, count))
		return;
	fprintf(out, " %s:[", name);
	for (int i = 0; i < count; i++)
		fprintf(out, "%u", bits >> i & 1);
	fputc(']', out);
}

static void print_selections(FILE *out, const struct instruction *inst)
{
	unsigned int op_sel = 0, op_sel_hi = 0, neg_lo = 0, neg_hi = 0, flags = inst->op->flags;
	int count = 0;

	for (; count < 3 && inst->op->src[count]; count++) {
		const struct source *lower = &inst->src[count], *upper = &inst->upper[count];

		op_sel |= (lower->part == PART_WORD1 &&
			   !(count == 2 && (flags & (ACCUM | PACKED)) == ACCUM))
			  << count;
		op_sel_hi |= (flags & MIXED ? lower->is_half : upper->part == PART_WORD1) << count;
		neg_lo |= lower->negate << count;
		neg_hi |= upper->negate << count;
	}
	if (flags & TO_BYTE)
		print_list(out, "op_sel", inst->dst_part << 2, 4, 0);
	if (flags & PERMUTES)
		print_list(out, "op_sel", inst->dpp.reads_inactive | inst->dpp.zero_fill << 1, 2,
			   0);
	if (is_gfx11 ? inst->format == FORMAT_VOP3 : flags & HALVES)
		print_list(out, "op_sel", op_sel | (inst->dst_part == PART_WORD1) << count,
			   count + 1, 0);
	if (flags & (PACKED | MIXED)) {
		print_list(out, "op_sel", op_sel, count, 0);
		print_list(out, "op_sel_hi", op_sel_hi, count, flags & PACKED);
	}
	if (flags & PACKED) {
		print_list(out, "neg_lo", neg_lo, count, 0);
		print_list(out, "neg_hi", neg_hi, count, 0);
	}
}

static void print_sdwa(FILE *out, const struct instruction *inst)
{
	static const char *const parts[] = { "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
					     "WORD_0", "WORD_1", "DWORD" };
	static const char *const rests[] = { "PAD", "SEXT", "PRESERVE" };

	if (inst->format != FORMAT_VOPC)
		fprintf(out, " dst_sel:%s dst_unused:UNUSED_%s", parts[inst->dst_part],
			rests[inst->dst_rest]);
	for (int i = 0; i < 2 && inst->op->src[i]; i++)
		fprintf(out, " src%d_sel:%s", i, parts[inst->src[i].part]);
}

static void print_dpp(FILE *out, const struct dpp *dpp)
{
	static const char *const families[] = { "row_shl", "row_shr", "row_ror", [5] = "row_share",
						"row_xmask" };
	static const char *const others[] = {
		[0x0] = "wave_shl:1", [0x4] = "wave_rol:1",  [0x8] = "wave_shr:1",
		[0xc] = "wave_ror:1", [0x10] = "row_mirror", "row_half_mirror",
		"row_bcast:15",	      "row_bcast:31",
	};
	unsigned int control = dpp->control, family = bit_field(control, 4, 4);

	if (dpp->in_eights) {
		fputs(" dpp8:[", out);
		for (int i = 0; i < 8; i++)
			fprintf(out, "%u", bit_field(control, 3 * i, 3));
		fprintf(out, "]%s", dpp->reads_inactive ? " fi:1" : "");
		return;
	}
	if (control < 0x100)
		fprintf(out, " quad_perm:[%u%u%u%u]", control & 3, control >> 2 & 3,
			control >> 4 & 3, control >> 6);
	else if (families[family])
		fprintf(out, " %s:%u", families[family], control & 15);
	else
		fprintf(out, " %s", others[control - 0x130]);
	fprintf(out, " row_mask:0x%x bank_mask:0x%x%s%s", dpp->row_mask, dpp->bank_mask,
		dpp->zero_fill ? " bound_ctrl:1" : "", dpp->reads_inactive ? " fi:1" : "");
}

static void print_vector(FILE *out, const struct instruction *inst)
{
	static const char *const scales[] = { "", " mul:2", " mul:4", " div:2" };
	const struct operation *op = inst->op;

	if (op->dst && !(is_gfx11 && (op->flags & SETS_EXEC) && inst->dst == REG_EXEC))
		print_destination(out, inst->dst, size_of(op->dst) << !!(op->flags & PACKED));
	print_half(out, inst, inst->dst_part);
	if (op->flags & CARRY)
		print_destination(out, inst->carry, size_of(TYPE_BIT));
	for (int i = 0; i < (op->flags & ACCUM ? 2 : 3) && op->src[i]; i++)
		print_source(out, inst, i);
	print_selections(out, inst);
	if (is_gfx11 && strstr(op->name, "v_dot") && op->dst == TYPE_I32) /* which are signed */
		print_list(out, "neg_lo", inst->number % 4, 3, 0);
	fprintf(out, "%s%s", inst->clamp ? " clamp" : "", scales[inst->scale]);
	if (inst->has_sdwa && op->dst)
		print_sdwa(out, inst);
	if (inst->has_dpp)
		print_dpp(out, &inst->dpp);
}

static bool has_two_data(const struct operation *op)
{
	return operation_is_atomic(op) &&
	       (op->detail == ATOMIC_CMPSWAP || op->detail == ATOMIC_CMPSTORE ||
		op->detail == ATOMIC_MSKOR);
}

static bool has_result(const struct instruction *inst)
{
	return operation_is_atomic(inst->op) ? inst->returns : inst->op->flags & LOADS;
}

static void print_offset(FILE *out, const char *name, int offset)
{
	if (offset)
		fprintf(out, " %s:%d", name, offset);
}

static void print_matrix(FILE *out, const struct instruction *inst)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	unsigned int sums = shape->size * shape->size * shape->blocks * (inst->op->dst & TYPE_SIZE);
	unsigned int factor =
		shape->size * shape->depth * shape->blocks * element_bits(shape->a) / 8;

	print_operand(out, inst->dst, sums / MAX_LANES);
	print_operand(out, inst->src[0].operand, factor / MAX_LANES >> shape->is_sparse);
	print_operand(out, inst->src[1].operand, factor / MAX_LANES);
	print_operand(out, inst->src[2].operand, shape->is_sparse ? 4 : sums / MAX_LANES);
	print_offset(out, "cbsz", inst->matrix.broadcast_bits);
	print_offset(out, "abid", inst->matrix.chosen);
	print_offset(out, "blgp", inst->matrix.pattern);
	print_list(out, "neg",
		   inst->src[0].negate | inst->src[1].negate << 1 | inst->src[2].negate << 2, 3, 0);
}

static void print_copied_matrix(FILE *out, const struct instruction *inst)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	unsigned int neg_lo = 0, neg_hi = 0;

	print_operand(out, inst->dst, 32);
	for (int i = 0; i < 3; i++) {
		print_operand(out, inst->src[i].operand, i < 2 ? 2 * element_bits(shape->a) : 32);
		neg_lo |= (inst->src[i].negate | inst->src[i].sign_extend) << i;
		neg_hi |= inst->upper[i].negate << i;
	}
	print_list(out, "op_sel",
		   (element_bits(shape->sum) == 16 && inst->dst_part == PART_WORD1) << 2, 3, 0);
	print_list(out, "neg_lo", neg_lo, 3, 0);
	print_list(out, "neg_hi", neg_hi, 3, 0);
	fputs(inst->clamp ? " clamp" : "", out);
}

static void print_paired(FILE *out, const struct instruction *inst)
{
	const struct operation *op = inst->op;

	print_operand(out, inst->dst, 4);
	for (int i = 0; i < (op->flags & (LITERAL_B | LITERAL_C) ? 3 : 2) && op->src[i]; i++)
		print_source(out, inst, i);
}

static void print_pair(FILE *out, enum isa_target target, const struct instruction *inst)
{
	struct instruction second = *inst;
	char name[48];

	second.op = inst->partner;
	second.dst = inst->partner_dst;
	memcpy(second.src, inst->upper, sizeof(second.src));
	for (second.number = inst->number & ~31;
	     find_operation(gfx11_opcodes, target, second.number) != second.op;)
		second.number++;
	gfx11_name(target, &second, name, sizeof(name));
	print_paired(out, inst);
	fprintf(out, " :: %s", name);
	print_paired(out, &second);
}

static void print_smem(FILE *out, const struct instruction *inst)
{
	const struct operation *op = inst->op;

	if (op->dst || op->bytes)
		print_destination(out, inst->dst, (op->dst | op->bytes) << has_two_data(op));
	if (!op->bytes)
		return;
	print_operand(out, inst->base, op->flags & BUFFER ? 16 : 8);
	if (inst->scalar_offset != OPERAND_ZERO)
		print_operand(out, inst->scalar_offset, 4);
	if (inst->offset)
		fprintf(out, " %s%s%#x", inst->scalar_offset == OPERAND_ZERO ? "" : "offset:",
			inst->offset < 0 ? "-" : "", abs(inst->offset));
}

static void print_ds(FILE *out, const struct instruction *inst)
{
	const struct operation *op = inst->op;
	bool twice = op->flags & TWICE;

	if (op->dst || has_result(inst))
		print_operand(out, inst->dst, (op->dst | op->bytes) << twice);
	if (!strstr(op->name, "sema"))
		print_operand(out, inst->address, 4);
	if (op->src[0] || (op->flags & STORES))
		print_operand(out, inst->data[0], op->bytes);
	if (has_two_data(op) || (twice && (op->flags & STORES)))
		print_operand(out, inst->data[1], op->bytes);
	print_offset(out, twice ? "offset0" : "offset", twice ? inst->offset & 0xff : inst->offset);
	print_offset(out, "offset1", twice ? inst->offset >> 8 : 0);
}

static void print_flat(FILE *out, const struct instruction *inst)
{
	bool is_scratch = inst->format == FORMAT_SCRATCH, has_base = inst->base != OPERAND_NONE;
	const struct operation *op = inst->op;

	if (has_result(inst) && !inst->to_lds)
		print_operand(out, inst->dst, op->bytes);
	print_operand(out, is_scratch && !inst->has_offset ? OPERAND_NONE : inst->address,
		      is_scratch || has_base ? 4 : 8);
	if (op->flags & STORES)
		print_operand(out, inst->data[0], op->bytes << has_two_data(op));
	if (inst->format != FORMAT_FLAT)
		print_operand(out, inst->base, is_scratch ? 4 : 8);
	print_offset(out, "offset", inst->offset);
}

static void print_mubuf(FILE *out, const struct instruction *inst)
{
	unsigned int address_bytes = 4 * (inst->has_index + inst->has_offset);

	if (!inst->op->bytes)
		return;
	if (!inst->to_lds)
		print_operand(out, inst->dst, inst->op->bytes << has_two_data(inst->op));
	print_operand(out, address_bytes ? inst->address : OPERAND_NONE, address_bytes);
	print_operand(out, inst->base, 16);
	print_operand(out, inst->scalar_offset, 4);
	fprintf(out, "%s%s", inst->has_index ? " idxen" : "", inst->has_offset ? " offen" : "");
	print_offset(out, "offset", inst->offset);
}

void print_instruction(FILE *out, enum isa_target target, const struct instruction *inst)
{
	char name[48];

	is_gfx11 = isa_targets[target].generation == &gfx11;
	isa_targets[target].generation->name(target, inst, name, sizeof(name));
	fputs(name, out);
	if (inst->format < FORMAT_SMEM)
		print_scalar(out, inst);
	else if (inst->format == FORMAT_SMEM)
		print_smem(out, inst);
	else if (inst->format == FORMAT_VOPD)
		print_pair(out, target, inst);
	else if (is_gfx11 && (inst->op->flags & MATRIX))
		print_copied_matrix(out, inst);
	else if (inst->op->flags & MATRIX)
		print_matrix(out, inst);
	else if (inst->format < FORMAT_DS)
		print_vector(out, inst);
	else if (inst->format == FORMAT_DS)
		print_ds(out, inst);
	else if (inst->format == FORMAT_MUBUF)
		print_mubuf(out, inst);
	else
		print_flat(out, inst);
	if (operation_is_atomic(inst->op) && inst->returns && inst->format != FORMAT_DS)
		fputs(" glc", out);
	if (inst->format >= FORMAT_FLAT && inst->to_lds && !strstr(name, "_lds_"))
		fputs(" lds", out);
}
