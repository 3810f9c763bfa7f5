// SPDX-License-Identifier: MIT
/*
 * Compares the decoder with LLVM's disassembler. From each opcode's plainest encodings, a random
 * walk flips one bit after another, and keeps to what LLVM accepts.
 */
#include <inttypes.h>
#include <string.h>

#include "families.h"
#include "isa/core/matrix.h"
#include "isa/core/vector.h"
#include "isa/targets.h"
#include "print.h"
#include "rig.h"

#define STEPS	  150
#define TEXT_SIZE 256

struct walk {
	enum isa_target target;
	bool is_gfx11;
	LLVMDisasmContextRef llvm;
	uint32_t third; /* the word after the 64 bits */
	unsigned int compared;
	unsigned int differences;
};

static void replace(char *text, const char *old, const char *shorter)
{
	size_t length = strlen(old), kept = strlen(shorter);

	while ((text = strstr(text, old))) {
		memmove(mempcpy(text, shorter, kept), text + length, strlen(text + length) + 1);
	}
}

static void drop_modifier(char *text, const char *name)
{
	char *start = strstr(text, name);
	const char *end = start ? start + 1 + strcspn(start + 1, " ") : NULL;

	if (start)
		memmove(start, end, strlen(end) + 1);
}

/* Doubles have no use for these, and a sparse A only asks whether cbsz is 0. */
static void drop_ignored_modifiers(char *text, const struct instruction *inst)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	static const char *const ignored[] = { " cbsz:", " abid:", " blgp:" };

	if (shape->a != ELEMENT_F64 && !(shape->is_sparse && strstr(text, " cbsz:")))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		drop_modifier(text, ignored[i]);
}

/* Takes out what print_instruction() leaves out, and LLVM's other ways to write the same thing. */
static void normalise(char *text, const struct instruction *inst)
{
	static const char *const dropped[] = { "\t",   "_e32", "_e64", "_sdwa",	   "_dpp",
					       " slc", " scc", " dlc", ".l",	   " nt",
					       " sc1", ",",    ")",    "309189532" };

	for (size_t i = 0; i < ARRAY_SIZE(dropped); i++)
		replace(text, dropped[i], "");
	replace(text, "row_newbcast", "row_share");
	replace(text, " sc0", " glc");
	replace(text, "null", "0");
	replace(text, "neg(", "-");
	replace(text, "sext(", "sext");
	if (strstr(text, "v_dot"))
		replace(text, " op_sel_hi:[110]", "");
	if (strstr(text, "v_wmma"))
		drop_modifier(text, " op_sel_hi:");
	if (!inst->op)
		return;
	if (inst->op->flags & MATRIX)
		drop_ignored_modifiers(text, inst);
	if (!operation_is_atomic(inst->op))
		replace(text, " glc", "");
	if (inst->format == FORMAT_DS && !inst->op->bytes)
		replace(text, " gds", "");
	if (inst->format == FORMAT_SMEM && !inst->offset) {
		replace(text, " offset:0x0", "");
		replace(text, " 0x0", "");
		if (inst->scalar_offset == OPERAND_ZERO && strrchr(text, ' ') &&
		    !strcmp(strrchr(text, ' '), " 0"))
			*strrchr(text, ' ') = '\0';
	}
	for (size_t end = strlen(text); end && text[end - 1] == ' '; end--)
		text[end - 1] = '\0';
}

/* LLVM prints these, with a remark, for encodings that its assembler would never make. */
static bool is_malformed(const struct walk *walk, const char *text)
{
	return strchr(text, ';') || strstr(text, "/*") || (!walk->is_gfx11 && strstr(text, "null"));
}

/* What the decoder refuses although it knows the opcode. */
static bool has_unmodelled_operand(const char *text, uint64_t bits, const struct instruction *inst)
{
	static const char *const marks[] = { " tfe", "lds_direct", "pops_exiting" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (strstr(text, marks[i]))
			return true;
	}
	for (int i = 0; i < 3 && inst->op->src[i]; i++) {
		if (!(inst->op->src[i] & TYPE_FLOAT) &&
		    (inst->src[i].negate || inst->src[i].absolute || inst->upper[i].negate))
			return true;
	}
	if (strstr(text, "v_wmma_i32") && strstr(text, " neg_hi"))
		return true;
	if (inst->op->flags & MATRIX) /* a scalar factor, or a broadcast among too few blocks */
		return strstr(text, "src_") ||
		       1U << inst->matrix.broadcast_bits > matrix_shape(inst->op)->blocks;
	if (inst->has_dpp && inst->op->execute != vector_execute)
		return true;
	if (strstr(text, " lds") && inst->op->bytes > 4)
		return true;
	if (strstr(text, " gds") || (bits & 0xfc010000) == 0xd8010000)
		return true; /* the global data share */
	if (inst->dst >= SCALAR_REGS && inst->dst < REG_VGPR)
		return true; /* a constant for a destination */
	return strstr(text, "v_dot") && (strstr(text, "op_sel") || strstr(text, "neg_"));
}

/* Immediates that LLVM spells out, as in hwreg(HW_REG_MODE), are tested by running them. */
static bool matches(const char *ours, const char *theirs, const struct instruction *inst)
{
	bool is_control = inst->format == FORMAT_SOPP || strstr(theirs, "s_getreg") ||
			  strstr(theirs, "s_call") || strstr(theirs, "gpr_idx") ||
			  strstr(theirs, "s_sendmsg") || strstr(theirs, "s_waitcnt") ||
			  strstr(theirs, "s_version");

	if (strstr(theirs, "s_setreg") || strstr(theirs, "swizzle(") || !inst->op)
		return !strncmp(ours, theirs, strcspn(theirs, " ")) &&
		       strcspn(ours, " ") == strcspn(theirs, " ");
	return is_control ? !strncmp(ours, theirs, strlen(ours)) : !strcmp(ours, theirs);
}

static bool agrees(const struct walk *walk, uint64_t bits, char *theirs, size_t size, char *ours)
{
	const uint32_t words[INSTRUCTION_MAX_WORDS] = { bits, bits >> 32, walk->third };
	const enum isa_target target = walk->target;
	struct instruction inst;
	bool usable = isa_targets[target].generation->decode(target, words, &inst);
	FILE *out;

	isa_targets[target].generation->name(target, &inst, ours, TEXT_SIZE);
	if (inst.op && !usable)
		return has_unmodelled_operand(theirs, bits, &inst);
	if (usable) {
		out = fmemopen(ours, TEXT_SIZE, "w");
		print_instruction(out, target, &inst);
		fclose(out);
	}
	normalise(theirs, &inst);
	/* LLVM 19 knows the halves of only some of gfx11's 16-bit operations. */
	if (walk->is_gfx11 && inst.format == FORMAT_VOP3 && !strstr(theirs, " op_sel:"))
		drop_modifier(ours, " op_sel:");
	return matches(ours, theirs, &inst) && (!usable || inst.size == size);
}

/* LLVM writes such a literal as it does the constant of the same value. */
static bool has_small_literal(uint64_t bits)
{
	bool is_scalar = bit_field(bits, 30, 2) == 2,
	     is_short = is_scalar || !bit_field(bits, 31, 1);
	int16_t low = bits >> 32;

	return is_short &&
	       (bit_field(bits, 0, 8) == OPERAND_LITERAL ||
		(is_scalar && bit_field(bits, 8, 8) == OPERAND_LITERAL)) &&
	       ((low >= -16 && low <= 64) || !(low & 0x3ff));
}

static bool is_avoided(const struct walk *walk, uint64_t bits)
{
	for (const struct pattern *at = walk->is_gfx11 ? gfx11_avoided : gfx9_avoided; at->mask;
	     at++) {
		if ((bits & at->mask) == at->match)
			return true;
	}
	return has_small_literal(bits);
}

/* Returns whether LLVM takes @bits for an instruction. */
static bool visit(struct walk *walk, uint64_t bits)
{
	uint32_t words[] = { bits, bits >> 32, walk->third };
	char theirs[TEXT_SIZE], ours[TEXT_SIZE];
	size_t size;

	if (is_avoided(walk, bits))
		return false;
	size = LLVMDisasmInstruction(walk->llvm, (uint8_t *)words, sizeof(words), 0, theirs,
				     sizeof(theirs));
	if (!size || is_malformed(walk, theirs))
		return false;
	walk->compared++;
	if (!agrees(walk, bits, theirs, size, ours) && walk->differences++ < 20)
		fprintf(stderr, "%016" PRIx64 " LLVM: %s | ours: %s\n", bits, theirs, ours);
	return true;
}

static void walk_from(struct walk *walk, const struct family *family, unsigned int opcode)
{
	uint64_t bits = family->first + ((uint64_t)opcode << family->opcode_shift), random = bits;
	/* VOP1 and SOP1 have their destination above the opcode; the rest have only the format
	 * there. */
	uint32_t fixed = family->opcode_shift == 9   ? 0xfe01fe00
			 : family->opcode_shift == 8 ? 0xff80ff00
						     : ~0U << family->opcode_shift;

	/* No constant has such a value, and as a pattern of lanes it is a valid one. */
	walk->third = (next_random(&random) & 0xff0c7fff) | 0x81;
	if (!visit(walk, bits))
		return;
	for (int step = 0; step < STEPS; step++) {
		unsigned int bit = next_random(&random) % 64;

		if (!((uint64_t)fixed >> bit & 1) && visit(walk, bits ^ 1ULL << bit))
			bits ^= 1ULL << bit;
	}
}

START_TEST(the_decoder_agrees_with_llvm)
{
	struct walk walk = { .target = _i,
			     .is_gfx11 = isa_targets[_i].generation == &gfx11,
			     .llvm = disassembler_create(_i) };

	for (const struct family *family = walk.is_gfx11 ? gfx11_families : gfx9_families;
	     family->opcodes; family++) {
		for (unsigned int opcode = 0; opcode < family->opcodes; opcode++)
			walk_from(&walk, family, opcode);
	}
	LLVMDisasmDispose(walk.llvm);
	printf("%s: %u encodings compared\n", target_name(_i), walk.compared);
	ck_assert_uint_eq(walk.differences, 0);
	ck_assert_uint_gt(walk.compared, 100000);
}
END_TEST

static bool has_opcode(const struct opcode_run *opcodes, const struct operation *op)
{
	for (const struct opcode_run *run = opcodes; run->mnemonics; run++) {
		for (const char *at = run->mnemonics; (at = strstr(at, op->name)); at++) {
			if (at[strlen(op->name)] == ' ' &&
			    (at == run->mnemonics || at[-1] == ' ' || at[-1] == '='))
				return true;
		}
	}
	return false;
}

/* Names tie the two together, so a misspelt one would leave an opcode unmodelled. */
START_TEST(every_operation_has_an_opcode)
{
	for (const struct operation *const *table = isa_operation_tables; *table; table++) {
		for (const struct operation *op = *table; op->name; op++)
			ck_assert_msg(has_opcode(gfx9_opcodes, op) || has_opcode(gfx11_opcodes, op),
				      "no opcode stands for %s", op->name);
	}
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("decoder");

	tcase_add_loop_test(add_case(suite, "llvm"), the_decoder_agrees_with_llvm, ISA_GFX900,
			    ISA_TARGETS);
	tcase_add_test(add_case(suite, "tables"), every_operation_has_an_opcode);
	return suite;
}
