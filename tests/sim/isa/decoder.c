// SPDX-License-Identifier: MIT
/*
 * Compares the decoder with LLVM's disassembler. From each opcode's plainest encodings, a random
 * walk flips one bit after another, and keeps to what LLVM accepts.
 */
#include <inttypes.h>
#include <string.h>

#include "isa/core/matrix.h"
#include "print.h"
#include "rig.h"

#define STEPS	  150
#define TEXT_SIZE 256

#define SECOND(word) ((uint64_t)(word) << 32)
#define SDWA	     (0xf9 | SECOND(0x06060000))
#define DPP	     (0xfa | SECOND(0xff010100))

static const struct family {
	uint64_t first;
	unsigned int opcode_shift;
	unsigned int opcodes;
} families[] = {
	{ 0x80000000, 23, 96 },	 /* SOP2 */
	{ 0xb0000000, 23, 29 },	 /* SOPK */
	{ 0xbe800000, 8, 256 },	 /* SOP1 */
	{ 0xbf000000, 16, 128 }, /* SOPC */
	{ 0xbf800000, 16, 128 }, /* SOPP */
	{ 0xc0000000, 18, 256 }, /* SMEM */
	{ 0x00000100, 25, 62 },	 /* VOP2 */
	{ SDWA, 25, 62 },
	{ DPP, 25, 62 },
	{ 0x7e000100, 9, 256 }, /* VOP1 */
	{ 0x7e0000f9 | SECOND(0x00060000), 9, 256 },
	{ 0x7e000000 | DPP, 9, 256 },
	{ 0x7c000000, 17, 256 }, /* VOPC */
	{ 0x7c000000 | SDWA, 17, 256 },
	{ 0xd0000000 | SECOND(0x100), 16, 896 }, /* VOP3 */
	{ 0xd0000000, 16, 896 },
	{ 0xd3804000 | SECOND(0x18000100), 16, 128 }, /* VOP3P */
	{ 0xd3800000 | SECOND(0x04020100), 16, 128 }, /* matrices */
	{ 0xd8000000, 17, 256 },		      /* DS */
	{ 0xd8010000, 17, 256 },
	{ 0xdc000000, 18, 128 }, /* FLAT */
	{ 0xdc004000 | SECOND(0x7f0000), 18, 128 },
	{ 0xdc008000 | SECOND(0x7f0000), 18, 128 },
	{ 0xe0000000, 18, 128 }, /* MUBUF */
};

static const struct {
	uint64_t mask;
	uint64_t match;
} avoided[] = {
	/* SDWA's reserved selectors, on which LLVM 19 crashes */
	{ 0x800001ff | SECOND(0x00000700), 0xf9 | SECOND(0x00000700) },
	{ 0x800001ff | SECOND(0x00001800), 0xf9 | SECOND(0x00001800) },
	{ 0x800001ff | SECOND(0x00070000), 0xf9 | SECOND(0x00070000) },
	{ 0x800001ff | SECOND(0x07000000), 0xf9 | SECOND(0x07000000) },
	/* v_nop with SDWA, of which it reads only half */
	{ 0xfe01ffff, 0x7e0000f9 },
	/* Bits that LLVM prints although they mean nothing: op_sel for a 32-bit operand... */
	{ 0xffff4000, 0xd2a04000 },
	{ 0xffff2000, 0xd1f12000 },
	{ 0xffff4000, 0xd1f14000 },
	{ 0xffff2000, 0xd1f22000 },
	{ 0xffff4000, 0xd1f24000 },
	{ 0xfffe0800, 0xd2a20800 },
	{ 0xfffe1000, 0xd2a21000 },
	{ 0xfffe2000, 0xd2a22000 },
	{ 0xfffe0800, 0xd2a40800 },
	{ 0xfffe1000, 0xd2a41000 },
	{ 0xfffc0800 | SECOND(0x08000000), 0xd3a00800 },
	{ 0xfffc1000 | SECOND(0x10000000), 0xd3a01000 },
	{ 0xfffc6000, 0xd3a02000 },
	/* ...and a flat offset's sign */
	{ 0xfc00d000, 0xdc001000 },
};

struct walk {
	enum isa_target target;
	LLVMDisasmContextRef llvm;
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

/* Doubles have no use for these, and a sparse A only asks whether cbsz is 0. */
static void drop_ignored_modifiers(char *text, const struct instruction *inst)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	static const char *const ignored[] = { " cbsz:", " abid:", " blgp:" };

	if (shape->a != ELEMENT_F64 && !(shape->is_sparse && strstr(text, " cbsz:")))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++) {
		char *start = strstr(text, ignored[i]);
		const char *end = start ? start + 1 + strcspn(start + 1, " ") : NULL;

		if (start)
			memmove(start, end, strlen(end) + 1);
	}
}

/* Takes out what print_instruction() leaves out, and LLVM's other ways to write the same thing. */
static void normalise(char *text, const struct instruction *inst)
{
	static const char *const dropped[] = {
		"\t",	"_e32", "_e64", "_sdwa", "_dpp", " slc",
		" scc", " nt",	" sc1", ",",	 ")",	 "309189532"
	};

	for (size_t i = 0; i < ARRAY_SIZE(dropped); i++)
		replace(text, dropped[i], "");
	replace(text, " sc0", " glc");
	replace(text, "neg(", "-");
	replace(text, "sext(", "sext");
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
	}
	for (size_t end = strlen(text); end && text[end - 1] == ' '; end--)
		text[end - 1] = '\0';
}

/* LLVM prints these, with a remark, for encodings that its assembler would never make. */
static bool is_malformed(const char *text)
{
	return strchr(text, ';') || strstr(text, "/*") || strstr(text, "null");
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
	if (inst->op->flags & MATRIX) /* a scalar factor, or a broadcast among too few blocks */
		return strstr(text, "src_") ||
		       1U << inst->matrix.broadcast_bits > matrix_shape(inst->op)->blocks;
	if (strstr(text, " lds") && inst->op->bytes > 4)
		return true;
	if (inst->format == FORMAT_DS && bit_field(bits, 16, 1))
		return true; /* the global data share */
	if (inst->dst >= SCALAR_REGS && inst->dst < REG_VGPR)
		return true; /* a constant for a destination */
	return strstr(text, "v_dot") && (strstr(text, "op_sel") || strstr(text, "neg_"));
}

/* Immediates that LLVM spells out, as in hwreg(HW_REG_MODE), are tested by running them. */
static bool matches(const char *ours, const char *theirs, const struct instruction *inst)
{
	bool is_control = inst->format == FORMAT_SOPP || strstr(theirs, "s_getreg") ||
			  strstr(theirs, "s_call") || strstr(theirs, "gpr_idx");

	if (strstr(theirs, "s_setreg") || strstr(theirs, "swizzle(") || !inst->op)
		return !strncmp(ours, theirs, strcspn(theirs, " ")) &&
		       strcspn(ours, " ") == strcspn(theirs, " ");
	return is_control ? !strncmp(ours, theirs, strlen(ours)) : !strcmp(ours, theirs);
}

static bool agrees(enum isa_target target, uint64_t bits, char *theirs, size_t size, char *ours)
{
	const uint32_t words[INSTRUCTION_MAX_WORDS] = { bits, bits >> 32 };
	struct instruction inst;
	bool usable = gfx9_decode(target, words, &inst);
	FILE *out;

	gfx9_name(target, &inst, ours, TEXT_SIZE);
	if (inst.op && !usable)
		return has_unmodelled_operand(theirs, bits, &inst);
	if (usable) {
		out = fmemopen(ours, TEXT_SIZE, "w");
		print_instruction(out, target, &inst);
		fclose(out);
	}
	normalise(theirs, &inst);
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

static bool is_avoided(uint64_t bits)
{
	for (size_t i = 0; i < ARRAY_SIZE(avoided); i++) {
		if ((bits & avoided[i].mask) == avoided[i].match)
			return true;
	}
	return has_small_literal(bits);
}

/* Returns whether LLVM takes @bits for an instruction. */
static bool visit(struct walk *walk, uint64_t bits)
{
	char theirs[TEXT_SIZE], ours[TEXT_SIZE];
	size_t size;

	if (is_avoided(bits))
		return false;
	size = LLVMDisasmInstruction(walk->llvm, (uint8_t *)&bits, sizeof(bits), 0, theirs,
				     sizeof(theirs));
	if (!size || is_malformed(theirs))
		return false;
	walk->compared++;
	if (!agrees(walk->target, bits, theirs, size, ours) && walk->differences++ < 20)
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
	struct walk walk = { .target = _i, .llvm = disassembler_create(_i) };

	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		for (unsigned int opcode = 0; opcode < families[i].opcodes; opcode++)
			walk_from(&walk, &families[i], opcode);
	}
	LLVMDisasmDispose(walk.llvm);
	printf("%s: %u encodings compared\n", target_name(_i), walk.compared);
	ck_assert_uint_eq(walk.differences, 0);
	ck_assert_uint_gt(walk.compared, 100000);
}
END_TEST

static bool has_opcode(const struct operation *op)
{
	for (const struct opcode_run *run = gfx9_opcodes; run->mnemonics; run++) {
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
			ck_assert_msg(has_opcode(op), "no opcode stands for %s", op->name);
	}
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("decoder");

	tcase_add_loop_test(add_case(suite, "llvm"), the_decoder_agrees_with_llvm, ISA_GFX900,
			    ISA_GFX942 + 1);
	tcase_add_test(add_case(suite, "tables"), every_operation_has_an_opcode);
	return suite;
}
