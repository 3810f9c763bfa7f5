// SPDX-License-Identifier: MIT
/*
 * Each matrix instruction against a plain loop. The places of the elements are worked out here from
 * matrix to register, as AMD's manuals give them; the interpreter goes the other way.
 */
#include <stdlib.h>
#include <string.h>

#include "isa/core/matrix.h"
#include "isa/core/wave.h"
#include "isa/gfx9/gfx9.h"
#include "rig.h"

/* The first registers of the operands, which are also their rows of the rig's data. */
enum {
	A = 4,
	B = 8,
	POSITIONS = 12,
	SUMS = 16,
	REGISTERS = 48,
};

struct modifiers {
	unsigned int cbsz, abid, blgp, neg;
};

static const struct matrix_shape *shape;
static const struct operation *op;
static uint32_t (*const registers)[MAX_LANES] = (void *)rig.memory.data;
static uint64_t random_state;

struct place {
	unsigned int item, lane;
};

static unsigned int factor_run(void)
{
	return shape->depth / (64 / (shape->size * shape->blocks));
}

static struct place factor_place(unsigned int block, unsigned int index, unsigned int k)
{
	return (struct place){ k % factor_run(),
			       index + shape->size * (block + shape->blocks * (k / factor_run())) };
}

static struct place sum_place(unsigned int block, unsigned int i, unsigned int j)
{
	if (shape->a == ELEMENT_F64)
		return shape->size == 4 ? (struct place){ 0, 16 * i + 4 * block + j }
					: (struct place){ i / 4, 16 * (i % 4) + j };
	if (shape->size == 4)
		return (struct place){ i, 4 * block + j };
	if (shape->size == 16)
		return (struct place){ 4 * block + i % 4, 16 * (i / 4) + j };
	return (struct place){ 16 * block + 4 * (i / 8) + i % 4, 32 * (i / 4 % 2) + j };
}

/* For the integers from -4 to 4, which every format holds. */
static uint64_t encode(int value, enum element element)
{
	static const uint8_t fp8[] = { 0, 0x40, 0x48, 0x4c, 0x50 };
	static const uint8_t bf8[] = { 0, 0x40, 0x44, 0x46, 0x48 };
	const uint8_t sign = value < 0 ? 0x80 : 0;

	switch (element) {
	case ELEMENT_F64:
		return double_bits(value);
	case ELEMENT_XF32: /* with bits that must not count */
		return float_bits(value) | (value ? 0x1fff : 0);
	case ELEMENT_F16:
		return half_bits(value);
	case ELEMENT_BF16:
		return float_bits(value) >> 16;
	case ELEMENT_FP8:
		return sign | fp8[abs(value)];
	case ELEMENT_BF8:
		return sign | bf8[abs(value)];
	case ELEMENT_I8:
		return (uint8_t)value;
	default:
		return float_bits(value);
	}
}

static uint64_t encode_sum(int value)
{
	return op->dst == TYPE_I32   ? (uint32_t)value
	       : op->dst == TYPE_F64 ? double_bits(value)
				     : float_bits(value);
}

static void store(unsigned int first, struct place place, unsigned int bits, uint64_t value)
{
	const unsigned int reg = first + place.item * bits / 32;

	registers[reg][place.lane] |= value << place.item * bits % 32;
	if (bits == 64)
		registers[reg + 1][place.lane] = value >> 32;
}

static int small_number(void)
{
	return (int)(next_random(&random_state) % 9) - 4;
}

static int a[16][MAX_LANES], b[16][MAX_LANES], c[32][MAX_LANES];

/* A sparse lane keeps two of each four elements, and says which in the set that abid names. */
static void store_a(unsigned int lane, struct modifiers modifiers)
{
	const unsigned int bits = element_bits(shape->a), run = factor_run();

	for (unsigned int item = 0; item < run >> shape->is_sparse; item++) {
		unsigned int position = 2 * (item % 2) + next_random(&random_state) % 2;
		unsigned int k = shape->is_sparse ? item / 2 * 4 + position : item;

		a[k][lane] = small_number();
		store(A, (struct place){ item, lane }, bits, encode(a[k][lane], shape->a));
		if (shape->is_sparse)
			registers[POSITIONS][lane] |= position << (modifiers.abid * run + 2 * item);
	}
}

static unsigned int sum_count(void)
{
	return shape->size * shape->size * shape->blocks / 64;
}

static void fill_operands(struct modifiers modifiers)
{
	memset(registers, 0, REGISTERS * sizeof(*registers));
	memset(a, 0, sizeof(a));
	for (unsigned int lane = 0; lane < 64; lane++) {
		store_a(lane, modifiers);
		for (unsigned int item = 0; item < factor_run(); item++) {
			b[item][lane] = small_number();
			store(B, (struct place){ item, lane }, element_bits(shape->b),
			      encode(b[item][lane], shape->b));
		}
		for (unsigned int item = 0; item < sum_count(); item++) {
			c[item][lane] = 1000 + small_number();
			store(SUMS, (struct place){ item, lane }, 8 * (op->dst & TYPE_SIZE),
			      encode_sum(c[item][lane]));
		}
	}
}

static unsigned int shuffled(unsigned int lane, unsigned int blgp)
{
	return blgp == 1   ? lane % 32
	       : blgp == 2 ? 32 + lane % 32
	       : blgp == 3 ? (lane + 16) % 64
	       : blgp >= 4 ? 16 * (blgp - 4) + lane % 16
			   : lane;
}

static int plain_sum(unsigned int block, unsigned int i, unsigned int j, struct modifiers modifiers)
{
	const unsigned int sharing = 1U << modifiers.cbsz;
	const unsigned int a_block = block - block % sharing + modifiers.abid % sharing;
	const struct place place = sum_place(block, i, j);
	int product = 0;

	for (unsigned int k = 0; k < shape->depth; k++) {
		struct place left = factor_place(a_block, i, k), right = factor_place(block, j, k);

		product += a[left.item][left.lane] *
			   b[right.item][shuffled(right.lane, modifiers.blgp)];
	}
	return (__builtin_parity(modifiers.neg & 3) ? -product : product) +
	       (modifiers.neg & 4 ? -1 : 1) * c[place.item][place.lane];
}

/* The instruction goes in as words, since LLVM's syntax differs from one kind to the next. */
static void assemble_product(unsigned int opcode, struct modifiers modifiers, char sums_file)
{
	const unsigned int third = REG_VGPR + (shape->is_sparse ? POSITIONS : SUMS);
	char *source;
	size_t size;
	FILE *out = open_memstream(&source, &size);

	fputs("v_lshlrev_b32 v0, 2, v0;", out);
	for (int reg = A; reg < REGISTERS; reg++)
		fprintf(out, "v_add_u32 v1, %d, v0; global_load_dword %c%d, v1, s[0:1];", 256 * reg,
			reg < SUMS ? 'v' : sums_file, reg);
	fprintf(out, "s_mov_b64 exec, 1; .long %#x, %#x; s_mov_b64 exec, -1;",
		0xd3800000 | opcode << 16 | (sums_file == 'a') << 15 | modifiers.abid << 11 |
			modifiers.cbsz << 8 | SUMS,
		(modifiers.blgp | modifiers.neg) << 29 | third << 18 | (REG_VGPR + B) << 9 |
			(REG_VGPR + A));
	for (int reg = SUMS; reg < REGISTERS; reg++)
		fprintf(out, "v_add_u32 v1, %d, v0; global_store_dword v1, %c%d, s[0:1];",
			256 * reg, sums_file, reg);
	fputs("s_endpgm", out);
	fclose(out);
	rig_assemble(source);
	free(source);
}

static unsigned int wrong_sums(struct modifiers modifiers)
{
	unsigned int wrong = 0;

	for (unsigned int block = 0; block < shape->blocks; block++) {
		for (unsigned int at = 0; at < shape->size * shape->size; at++) {
			const unsigned int i = at / shape->size, j = at % shape->size;
			const struct place place = sum_place(block, i, j);
			const uint64_t got =
				op->dst == TYPE_F64
					? row_pair(registers[SUMS + 2 * place.item], place.lane)
					: registers[SUMS + place.item][place.lane];

			wrong += got != encode_sum(plain_sum(block, i, j, modifiers));
		}
	}
	return wrong;
}

static void check_product(unsigned int opcode, struct modifiers modifiers, char sums_file)
{
	assemble_product(opcode, modifiers, sums_file);
	for (enum isa_vectors vectors = ISA_BASELINE; rig_use_vectors(vectors); vectors++) {
		fill_operands(modifiers);
		rig_run();
		ck_assert_msg(!wrong_sums(modifiers), "%s, with cbsz %u abid %u blgp %u neg %u",
			      op->name, modifiers.cbsz, modifiers.abid, modifiers.blgp,
			      modifiers.neg);
	}
}

static struct modifiers some_modifiers(enum isa_target target, unsigned int opcode)
{
	const unsigned int cbsz = smaller(__builtin_ctz(shape->blocks), 1 + opcode % 3);

	if (shape->is_sparse)
		return (struct modifiers){ .abid = 32 / factor_run() - 1 };
	if (shape->a == ELEMENT_F64)
		return (struct modifiers){ .neg = target == ISA_GFX942 ? 5 + opcode % 2 : 0 };
	return (struct modifiers){ cbsz, cbsz ? 1 : 0, 1 + opcode % 7, 0 };
}

START_TEST(each_layout_agrees_with_a_plain_loop)
{
	unsigned int tested = 0;

	rig_init(_i);
	for (unsigned int opcode = 0; opcode < 128; opcode++) {
		op = opcode_operation(gfx9_opcodes, _i, VOP3P + opcode);
		if (!op || !(op->flags & MATRIX))
			continue;
		shape = matrix_shape(op);
		check_product(opcode, (struct modifiers){ 0 }, 'a');
		check_product(opcode, some_modifiers(_i, opcode), 'v');
		tested++;
	}
	ck_assert_uint_eq(tested, _i == ISA_GFX90A ? 27 : 46);
}
END_TEST

#define PRODUCT(instruction, a, b, operands)                       \
	"v_mov_b32 v2, " #a "; v_mov_b32 v3, 0; v_mov_b32 v4, " #b \
	"; v_mov_b32 v5, 0;" #instruction " v[8:11], " operands "; v_mov_b32 v1, v8"

static const struct {
	enum isa_target target;
	uint32_t result;
	const char *code;
} products[] = {
	{ ISA_GFX90A, 0x40e00000,
	  PRODUCT(v_mfma_f32_4x4x1f32, 0x40000000, 0x40400000, "v2, v4, 1.0") },
	/* The smallest half, times 1. */
	{ ISA_GFX90A, 0, PRODUCT(v_mfma_f32_4x4x4f16, 1, 0x3c00, "v[2:3], v[4:5], 0") },
	{ ISA_GFX942, 0x33800000,
	  PRODUCT(v_mfma_f32_4x4x4_16b_f16, 1, 0x3c00, "v[2:3], v[4:5], 0") },
	{ ISA_GFX942, -16256 - 1, PRODUCT(v_mfma_i32_4x4x4_16b_i8, 0x80, 0x7f, "v2, v4, -1") },
};

START_TEST(constants_and_extremes_go_through)
{
	rig_run_fragment(products[_i].target, products[_i].code);
	ck_assert_uint_eq(rig.memory.data[63], products[_i].result);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("matrices");
	TCase *tcase = add_case(suite, "matrices");

	tcase_add_loop_test(tcase, each_layout_agrees_with_a_plain_loop, ISA_GFX90A,
			    ISA_GFX942 + 1);
	add_table_test(tcase, constants_and_extremes_go_through, products);
	return suite;
}
