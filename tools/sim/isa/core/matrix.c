// SPDX-License-Identifier: MIT
/*
 * Matrix instructions. They use all lanes, whatever EXEC says, and round to the nearest.
 *
 * The lanes form groups of one for each column of B and D, or row of A. A group of A or B holds a
 * run of neighbouring k for one block, and the blocks take turns. A group of D likewise holds a run
 * of rows, which is four long, or one for doubles. What the groups cannot hold goes into further
 * registers: first a block's other rows, then other blocks.
 *
 * A COPIED shape is simpler. Each group has all of A and B, and the rows of D are dealt to the
 * groups in turn. A 16-bit element of C or D takes half of a register.
 */
#include "isa/core/matrix.h"

#include <float.h>
#include <string.h>

#include "isa/core/host.h"
#include "isa/core/narrow_float.h"
#include "isa/core/wave.h"

#define LONGEST_RUN   16
#define MOST_RESULTS  32
#define RESULT_RUN    4
#define QUARTER_LANES 16

/* A or B, unpacked: each lane's run of elements, as floats or as integers. */
union factor {
	_Alignas(64) float singles[LONGEST_RUN][MAX_LANES];
	uint32_t integers[LONGEST_RUN][MAX_LANES];
	double doubles[1][MAX_LANES];
};

static unsigned int run_length(const struct matrix_shape *shape)
{
	return shape->depth * shape->size * shape->blocks / MAX_LANES;
}

static uint32_t flushed_bits(uint32_t bits, uint32_t smallest_normal)
{
	return (bits & 0x7fffffff) < smallest_normal ? bits & 0x80000000 : bits;
}

/* Takes the element in the low bits of @word. */
static uint32_t widened(uint32_t word, enum element element)
{
	switch (element) {
	case ELEMENT_XF32:
		return word & ~0x1fffU;
	case ELEMENT_F16:
		return float_bits(half_from(word));
	case ELEMENT_BF16:
		return float_bits(bfloat_from(word));
	case ELEMENT_FP8:
		return float_bits(quarter_from(word, FP8));
	case ELEMENT_BF8:
		return float_bits(quarter_from(word, BF8));
	case ELEMENT_I8:
		return (int32_t)(word << 24) >> 24;
	case ELEMENT_U8:
		return word & 0xff;
	case ELEMENT_I4:
		return (int32_t)(word << 28) >> 28;
	case ELEMENT_U4:
		return word & 0xf;
	default:
		return word;
	}
}

static inline void unpack_as(union factor *factor, const uint32_t *rows, enum element element,
			     unsigned int count)
{
	const unsigned int bits = element_bits(element);

	for (unsigned int item = 0; item < count; item++) {
		const uint32_t *row = rows + item * bits / 32 * MAX_LANES;

		for_all_lanes(lane, MAX_LANES) factor->integers[item][lane] =
			widened(row[lane] >> item * bits % 32, element);
	}
}

/* Each kind gets a loop of its own, which then vectorises. */
static void unpack(union factor *factor, const uint32_t *rows, enum element element,
		   unsigned int count)
{
#define CASE(kind)                                    \
	case kind:                                    \
		unpack_as(factor, rows, kind, count); \
		break;

	switch (element) {
	case ELEMENT_I32:
		CASE(ELEMENT_F32)
		CASE(ELEMENT_XF32)
		CASE(ELEMENT_F16)
		CASE(ELEMENT_BF16)
		CASE(ELEMENT_FP8)
		CASE(ELEMENT_BF8)
		CASE(ELEMENT_I8)
		CASE(ELEMENT_U8)
		CASE(ELEMENT_I4)
		CASE(ELEMENT_U4)
	case ELEMENT_F64:
		for_all_lanes(lane, MAX_LANES) factor->doubles[0][lane] =
			double_from(row_pair(rows, lane));
	}
#undef CASE
}

static void flush_rows(uint32_t *rows, unsigned int count, float smallest_normal)
{
	for (uint32_t *row = rows; row < rows + count * MAX_LANES; row += MAX_LANES)
		for_all_lanes(lane, MAX_LANES) row[lane] =
			flushed_bits(row[lane], float_bits(smallest_normal));
}

/* Two bits of @positions say where in its four each of a pair of elements belongs. */
__attribute__((noinline)) static void spread_sparse(union factor *a, const uint32_t *positions,
						    unsigned int first_bit, unsigned int run)
{
	for (unsigned int lane = 0; lane < MAX_LANES; lane++) {
		uint32_t dense[LONGEST_RUN] = { 0 };

		for (unsigned int item = 0; item < run / 2; item++)
			dense[item / 2 * 4 + bit_field(positions[lane], first_bit + 2 * item, 2)] =
				a->integers[item][lane];
		for (unsigned int item = 0; item < run; item++)
			a->integers[item][lane] = dense[item];
	}
}

/* Gives each quarter of the lanes the elements of the quarter that @pattern names for it. */
static void shuffle_quarters(union factor *b, unsigned int pattern, unsigned int run)
{
	static const uint8_t sources[][4] = { { 0, 1, 2, 3 }, { 0, 1, 0, 1 }, { 2, 3, 2, 3 },
					      { 1, 2, 3, 0 }, { 0, 0, 0, 0 }, { 1, 1, 1, 1 },
					      { 2, 2, 2, 2 }, { 3, 3, 3, 3 } };
	uint32_t old[4][QUARTER_LANES];

	for (unsigned int item = 0; item < run; item++) {
		memcpy(old, b->integers[item], sizeof(old));
		for (unsigned int quarter = 0; quarter < 4; quarter++)
			memcpy(&b->integers[item][quarter * QUARTER_LANES],
			       old[sources[pattern][quarter]], sizeof(old[0]));
	}
}

/* Where one row of a block of D lies, and where its factors start. */
struct line {
	unsigned int lane; /* its first in D */
	unsigned int a_lane;
	unsigned int b_lane;
};

struct product {
	union factor a, b;
	unsigned int run;
	unsigned int stride; /* the lanes from one run of k to the next */
};

/* Defines a function that adds, in the order of k, to @width neighbouring elements of @sums. */
#define ACCUMULATE(name, type, member, add_product)                                                \
	static inline void name(type sums[restrict], const struct product *product,                \
				struct line line, unsigned int width)                              \
	{                                                                                          \
		type partial[QUARTER_LANES];                                                       \
                                                                                                   \
		memcpy(partial, sums + line.lane, width * sizeof(type));                           \
		for (unsigned int first = 0; first < MAX_LANES; first += product->stride) {        \
			for (unsigned int item = 0; item < product->run; item++) {                 \
				const type a = product->a.member[item][first + line.a_lane];       \
				const type *b = &product->b.member[item][first + line.b_lane];     \
                                                                                                   \
				KEEP_AS_LOOP for (unsigned int j = 0; j < width; j++) partial[j] = \
					add_product(a, b[j], partial[j]);                          \
			}                                                                          \
		}                                                                                  \
		memcpy(sums + line.lane, partial, width * sizeof(type));                           \
	}

/* Unrolled first, it would be left scalar. */
#define KEEP_AS_LOOP	      _Pragma("GCC unroll 1")
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

ACCUMULATE(add_singles, float, singles, fmaf)
ACCUMULATE(add_doubles, double, doubles, fma)
ACCUMULATE(add_integers, uint32_t, integers, MULTIPLY_ADD)

union sums {
	_Alignas(64) float singles[MAX_LANES];
	uint32_t integers[MAX_LANES];
	double doubles[MAX_LANES];
};

static inline void add_line(union sums *sums, const struct product *product, struct line line,
			    enum element element, unsigned int width)
{
	if (element == ELEMENT_F64)
		add_doubles(sums->doubles, product, line, width);
	else if (element >= ELEMENT_I8)
		add_integers(sums->integers, product, line, width);
	else
		add_singles(sums->singles, product, line, width);
}

/* Adds to the @index'th element of each lane of D. */
static void add_products(union sums *sums, const struct product *product,
			 const struct instruction *inst, const struct matrix_shape *shape,
			 unsigned int index)
{
	const unsigned int size = shape->size, groups = MAX_LANES >> __builtin_ctz(size);
	const unsigned int run_bits = shape->a == ELEMENT_F64 ? 0 : __builtin_ctz(RESULT_RUN);
	/* How many runs of rows, and how many blocks, lie side by side in the lanes. */
	const unsigned int runs = smaller(groups, size >> run_bits);
	const unsigned int block_bits = __builtin_ctz(groups) - __builtin_ctz(runs);
	const unsigned int rows = (index >> run_bits) * runs << run_bits;
	const unsigned int first_row = rows % size + bit_field(index, 0, run_bits);
	const unsigned int first_block = rows >> __builtin_ctz(size) << block_bits;
	const unsigned int shared = low_bits(inst->matrix.broadcast_bits);

	for (unsigned int group = 0; group < groups; group++) {
		const unsigned int block = first_block + bit_field(group, 0, block_bits);
		const unsigned int a_block = (block & ~shared) | (inst->matrix.chosen & shared);
		struct line line = {
			.lane = group * size,
			.a_lane = a_block * size + first_row + (group >> block_bits << run_bits),
			.b_lane = block * size,
		};

		if (size < QUARTER_LANES)
			add_line(sums, product, line, shape->a, 4);
		for (unsigned int left = size; left >= QUARTER_LANES; left -= QUARTER_LANES) {
			add_line(sums, product, line, shape->a, QUARTER_LANES);
			line.lane += QUARTER_LANES;
			line.b_lane += QUARTER_LANES;
		}
	}
}

static const uint32_t *factor_rows(struct wave *wave, const struct instruction *inst, int index)
{
	return wave_row(wave, inst->src[index].operand);
}

/* Inputs below this are taken for zero, and if it is not 0, so are denormal sums. */
static float smallest_input(const struct wave *wave, enum element element)
{
	if (element == ELEMENT_F32)
		return bit_field(wave->mode, MODE_DENORMALS_SINGLE, 2) ? 0 : FLT_MIN;
	if (element_bits(element) != 16 || !wave->kernel->target->flushes_half_matrices)
		return 0;
	return element == ELEMENT_F16 ? 0x1p-14F : FLT_MIN;
}

static void read_factors(struct wave *wave, const struct instruction *inst,
			 const struct matrix_shape *shape, struct product *product)
{
	const unsigned int run = run_length(shape);
	const float smallest = smallest_input(wave, shape->a);

	product->run = run;
	product->stride = shape->size * shape->blocks;
	unpack(&product->a, factor_rows(wave, inst, 0), shape->a, run >> shape->is_sparse);
	unpack(&product->b, factor_rows(wave, inst, 1), shape->b, run);
	if (shape->is_sparse)
		spread_sparse(&product->a, factor_rows(wave, inst, 2),
			      inst->matrix.chosen * run % 32, run);
	if (inst->matrix.pattern)
		shuffle_quarters(&product->b, inst->matrix.pattern, run);
	if (smallest != 0) {
		flush_rows(product->a.integers[0], run, smallest);
		flush_rows(product->b.integers[0], run, smallest);
	}
	/* Only doubles have these modifiers. */
	for_all_lanes(lane, inst->src[0].negate != inst->src[1].negate ? MAX_LANES : 0)
		product->a.doubles[0][lane] *= -1;
}

static void read_sums(struct wave *wave, const struct instruction *inst, unsigned int operand,
		      unsigned int index, union sums *sums)
{
	const enum type type = inst->op->dst;
	const uint64_t sign = (uint64_t)inst->src[2].negate << 63;

	if (operand < REG_VGPR && type_is_wide(type)) {
		const double value = double_from(wave_scalar(wave, operand, type, 0) ^ sign);

		for_all_lanes(lane, MAX_LANES) sums->doubles[lane] = value;
	} else if (operand < REG_VGPR) {
		row_fill(sums->integers, wave_scalar(wave, operand, type, 0), MAX_LANES);
	} else if (type_is_wide(type)) {
		const uint32_t *rows = wave_row(wave, operand + 2 * index);

		for_all_lanes(lane, MAX_LANES) sums->doubles[lane] =
			double_from(row_pair(rows, lane) ^ sign);
	} else {
		memcpy(sums->integers, wave_row(wave, operand + index), sizeof(row_t));
	}
}

static void write_sums(struct wave *wave, const struct instruction *inst, unsigned int index,
		       const union sums *sums)
{
	const bool is_wide = type_is_wide(inst->op->dst);
	uint32_t *rows = wave_row(wave, inst->dst + (index << is_wide));

	if (is_wide)
		for_all_lanes(lane, MAX_LANES)
			row_set_pair(rows, lane, double_bits(sums->doubles[lane]));
	else
		for_all_lanes(lane, wave->lanes) rows[lane] = sums->integers[lane];
}

VECTORISED_EXECUTOR(static, multiply)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	const unsigned int count = shape->size * shape->size * shape->blocks / MAX_LANES;
	const unsigned int addend = shape->is_sparse ? inst->dst : inst->src[2].operand;
	const bool flushes = smallest_input(wave, shape->a) != 0;
	union sums sums[MOST_RESULTS];
	struct product product;

	/* D may overlap any source, so nothing is written before all is read. */
	read_factors(wave, inst, shape, &product);
	for (unsigned int index = 0; index < count; index++) {
		read_sums(wave, inst, addend, index, &sums[index]);
		add_products(&sums[index], &product, inst, shape, index);
		flush_rows(sums[index].integers, flushes, FLT_MIN);
	}
	for (unsigned int index = 0; index < count; index++)
		write_sums(wave, inst, index, &sums[index]);
	return STEP_NEXT;
}

#define SIGN_BIT (1U << 31)

/* Integers are signed if the source says so. Of floats, the even and the odd can be negated. */
static void read_copied_factor(struct wave *wave, const struct instruction *inst, int index,
			       union factor *factor)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	const bool is_unsigned = shape->sum == ELEMENT_I32 && !inst->src[index].sign_extend;

	unpack(factor, factor_rows(wave, inst, index), shape->a + is_unsigned, shape->depth);
	for (unsigned int item = 0; item < shape->depth; item++) {
		const bool negates = item % 2 ? inst->upper[index].negate : inst->src[index].negate;

		for_all_lanes(lane, negates ? wave->lanes : 0) factor->integers[item][lane] ^=
			SIGN_BIT;
	}
}

static void read_copied_sums(struct wave *wave, const struct instruction *inst, unsigned int index,
			     union sums *sums)
{
	const struct source *source = &inst->src[2];
	const enum element element = matrix_shape(inst->op)->sum;
	const uint32_t cleared = source->absolute ? SIGN_BIT : 0,
		       flipped = source->negate ? SIGN_BIT : 0;
	/* A constant is of single precision, whatever the elements are. */
	const enum element stored = source->operand < REG_VGPR ? ELEMENT_F32 : element;
	const unsigned int shift =
		element_bits(stored) == 16 && inst->dst_part == PART_WORD1 ? 16 : 0;

	if (source->operand < REG_VGPR)
		row_fill(sums->integers, wave_scalar(wave, source->operand, TYPE_U32, 0),
			 wave->lanes);
	else
		memcpy(sums->integers, wave_row(wave, source->operand + index), sizeof(row_t));
	for_all_lanes(lane, wave->lanes) sums->integers[lane] =
		(widened(sums->integers[lane] >> shift, stored) & ~cleared) ^ flipped;
}

/* The products alone never overflow, so they can be taken out of a sum that did. */
static void saturate(union sums *sums, const union sums *addends, unsigned int lanes)
{
	for_all_lanes(lane, lanes)
	{
		const int32_t products = sums->integers[lane] - addends->integers[lane];

		sums->integers[lane] = clamped((int64_t)(int32_t)addends->integers[lane] + products,
					       INT32_MIN, INT32_MAX);
	}
}

static void write_copied_sums(struct wave *wave, const struct instruction *inst, unsigned int index,
			      const union sums *sums)
{
	const enum element element = matrix_shape(inst->op)->sum;
	uint32_t *row = wave_row(wave, inst->dst + index);

	if (element_bits(element) == 32) {
		write_sums(wave, inst, index, sums);
		return;
	}
	for_all_lanes(lane, wave->lanes)
	{
		const float sum = sums->singles[lane];
		const uint16_t bits = element == ELEMENT_F16 ? half_bits(sum) : bfloat_bits(sum);

		row[lane] = inst->dst_part == PART_WORD1 ? packed(row[lane], bits)
							 : packed(bits, row[lane] >> 16);
	}
}

VECTORISED_EXECUTOR(static, multiply_copied)
{
	const struct matrix_shape *shape = matrix_shape(inst->op);
	const unsigned int groups = wave->lanes / QUARTER_LANES, count = shape->size / groups;
	union sums sums[MOST_RESULTS], addends;
	struct product product;

	product.run = shape->depth;
	product.stride = MAX_LANES;
	read_copied_factor(wave, inst, 0, &product.a);
	read_copied_factor(wave, inst, 1, &product.b);
	for (unsigned int index = 0; index < count; index++) {
		read_copied_sums(wave, inst, index, &addends);
		sums[index] = addends;
		for (unsigned int group = 0; group < groups; group++) {
			const unsigned int first = group * QUARTER_LANES;

			add_line(&sums[index], &product,
				 (struct line){ first, first + index * groups + group, first },
				 shape->a, QUARTER_LANES);
		}
		saturate(&sums[index], &addends, inst->clamp ? wave->lanes : 0);
	}
	for (unsigned int index = 0; index < count; index++)
		write_copied_sums(wave, inst, index, &sums[index]);
	return STEP_NEXT;
}

#define DENSE(...)  ROW(false, multiply, __VA_ARGS__, F32)
#define SPARSE(...) ROW(true, multiply, __VA_ARGS__, F32)
#define COPIED(...) ROW(false, multiply_copied, __VA_ARGS__)

#define ROW(is_sparse, function, name, size, depth, blocks, A, B, D) \
	{ size, depth, blocks, ELEMENT_##A, ELEMENT_##B, is_sparse, ELEMENT_##D },
static const struct matrix_shape shapes[] = {
#include "isa/core/matrix.def"
};
#undef ROW

#define SUM_TYPE(A) \
	(ELEMENT_##A == ELEMENT_F64 ? TYPE_F64 : ELEMENT_##A >= ELEMENT_I8 ? TYPE_I32 : TYPE_F32)
#define ROW(is_sparse, function, name, size, depth, blocks, A, B, D) \
	{ #name, SUM_TYPE(A), .flags = MATRIX, .execute = (function) },
const struct operation isa_matrix_operations[] = {
#include "isa/core/matrix.def"
	{ 0 },
};

const struct matrix_shape *matrix_shape(const struct operation *op)
{
	return &shapes[op - isa_matrix_operations];
}
