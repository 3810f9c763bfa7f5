// SPDX-License-Identifier: MIT
#include "generate.h"

#include <string.h>

#include "isa/core/number.h"
#include "rig.h"

enum kind {
	SMALL = 1, /* integers that C promotes */
	WORD = 2,
	HALF = 4,
	REAL = 8,
	INTEGER_PAIR = 16,
	FLOAT_PAIR = 32,

	INTEGER = SMALL | WORD,
	FLOAT = HALF | REAL,
	SCALAR = INTEGER | FLOAT,
	ANY = SCALAR | INTEGER_PAIR | FLOAT_PAIR,
};

/* The types that matter most are here twice. */
static const struct value_type types[] = {
	{ "u8", SMALL, 8, NULL },
	{ "i8", SMALL, 8, NULL },
	{ "u16", SMALL, 16, NULL },
	{ "i16", SMALL, 16, NULL },
	{ "u32", WORD, 32, NULL },
	{ "i32", WORD, 32, NULL },
	{ "u32", WORD, 32, NULL },
	{ "i32", WORD, 32, NULL },
	{ "u64", WORD, 64, NULL },
	{ "i64", WORD, 64, NULL },
	{ "f16", HALF, 16, NULL },
	{ "f32", REAL, 32, NULL },
	{ "f32", REAL, 32, NULL },
	{ "f64", REAL, 64, NULL },
	{ "f64", REAL, 64, NULL },
	{ "u16x2", INTEGER_PAIR, 16, "u16" },
	{ "i16x2", INTEGER_PAIR, 16, "i16" },
	{ "f16x2", FLOAT_PAIR, 16, "f16" },
	{ "f32x2", FLOAT_PAIR, 32, "f32" },
};

/*
 * In a form, % and a letter stand for: a, an operand of the result's type; i and f, one of any
 * integer or float type; e, one of a pair's element type; c, a condition; T, the type's
 * name; W, its width; n, a number below that; F, the suffix of its maths functions.
 */
static const struct rule {
	unsigned int kinds;
	const char *form;
} rules[] = {
	{ ANY, "%a + %a" },
	{ ANY, "%a - %a" },
	{ ANY, "%a * %a" },
	{ ANY, "%a * %a + %a" },
	{ ANY, "-%a" },
	{ ANY, "%c ? %a : %a" },
	{ SCALAR, "%i" },
	{ SCALAR, "loop_%T(%a, %a, %i)" },
	{ SCALAR, "((%T[8]){ %a, 1, 2, %a, 3, %a })[%i & 7]" },
	{ INTEGER | INTEGER_PAIR, "%a & %a" },
	{ INTEGER | INTEGER_PAIR, "%a | ~%a" },
	{ INTEGER | INTEGER_PAIR, "%a ^ %a" },
	{ INTEGER | INTEGER_PAIR, "%a << (%a & (%W - 1))" },
	{ INTEGER | INTEGER_PAIR, "%a >> (%a & (%W - 1))" },
	{ INTEGER, "~(%a ^ %a)" },
	{ INTEGER, "%a + %a + %a" },
	{ INTEGER, "(%a << %n) + %a" },
	{ INTEGER, "%a << %n | %a" },
	{ INTEGER, "%a >> %n & ((1ULL << %n) - 1)" },
	{ INTEGER, "(%T)(%a << %n) >> %n" },
	{ INTEGER, "%a + %c" },
	{ INTEGER, "%a - %c" },
	{ INTEGER, "div_%T(%a, %a)" },
	{ INTEGER, "rem_%T(%a, %a)" },
	{ INTEGER, "%a / (%n + 3)" },
	{ INTEGER, "min_%T(%a, %a)" },
	{ INTEGER, "max_%T(max_%T(%a, %a), %a)" },
	{ INTEGER, "min_%T(max_%T(%a, %n), 100)" },
	{ INTEGER, "abs_%T(%a)" },
	{ INTEGER, "distance_%T(%a, %a) + %a" },
	{ INTEGER, "select_%T(%a, %a, %a)" },
	{ INTEGER, "carry_%T(%a, %a)" },
	{ INTEGER, "overflow_%T(%a, %a)" },
	{ INTEGER, "__builtin_rotateleft%W(%a, %i)" },
	{ INTEGER, "__builtin_bitreverse%W(%a)" },
	{ INTEGER, "__builtin_popcountg((u%W)%a)" },
	{ INTEGER, "__builtin_clzg((u%W)%a, %W)" },
	{ INTEGER, "__builtin_ctzg((u%W)%a, -1)" },
	{ INTEGER, "to_i32_f32(%f)" },
	{ INTEGER, "to_u32_f64(%f)" },
	{ INTEGER, "to_i32_f64(%f) + to_u32_f32(%f)" },
	{ INTEGER, "to_integer_f16(%f, -30000, 30000)" },
	{ WORD, "to_integer_f32(%f, -1e18, 1e18) ^ to_integer_f64(%f, -1e18, 1e18)" },
	{ WORD, "__builtin_bswap%W(%a)" },
	{ WORD, "((u32)%a >> 8) * ((u32)%a >> 8) + %a" },
	{ WORD, "(i64)(i32)%a * (i32)%a >> %n" },
	{ WORD, "(u64)(u32)%a * (u32)%a + %a" },
	{ WORD, "(unsigned __int128)%a * %a >> %W" },
	{ WORD, "(u8)%i | (u8)%i << 8 | (u32)(u16)%i << 16" },
	{ WORD, "(i8)(%a >> 8) * (i16)(%a >> 16)" },
	{ WORD | INTEGER_PAIR, "__builtin_elementwise_add_sat(%a, %a)" },
	{ WORD | INTEGER_PAIR, "__builtin_elementwise_sub_sat(%a, %a)" },
	{ INTEGER_PAIR, "MIN(%a, MAX(%a, %a))" },
	{ INTEGER_PAIR | FLOAT_PAIR, "%a.yx" },
	{ INTEGER_PAIR | FLOAT_PAIR, "(%T){ %e, %e }" },
	{ FLOAT, "%f" },
	{ FLOAT, "fma_%T(%a, %a, %a)" },
	{ FLOAT, "saturate_%T(%a)" },
	{ FLOAT, "__builtin_elementwise_sqrt(%a)" },
	{ FLOAT, "__builtin_elementwise_copysign(%a, known_sign_%T(%a))" },
	{ FLOAT | FLOAT_PAIR, "__builtin_elementwise_abs(%a)" },
	{ FLOAT | FLOAT_PAIR, "__builtin_elementwise_floor(%a) + __builtin_elementwise_ceil(%a)" },
	{ FLOAT | FLOAT_PAIR, "__builtin_elementwise_trunc(%a) + __builtin_elementwise_rint(%a)" },
	{ FLOAT | FLOAT_PAIR, "MIN(%a, %a) + (%T)0" }, /* C leaves the sign of a zero open */
	{ FLOAT | FLOAT_PAIR, "MAX(MAX(%a, %a), %a) + (%T)0" },
	{ REAL, "%a / %a" },
	{ REAL, "%a / %a" },
	{ REAL, "__builtin_round%F(%a)" },
	{ REAL, "__builtin_ldexp%F(%a, (i8)%i)" },
	{ REAL, "__builtin_frexp%F(%a, &(int){ 0 })" },
	{ REAL, "fma_%T((f16)%f, (f16)%f, %a)" },
};

static const char *const conditions[] = {
	"%a < %a",
	"%a <= %a",
	"%a == %a",
	"%a != %a",
	"%a > %a",
	"!(%a >= %a)",
	"!(%a < %a)",
	"%a < %a && %c",
	"%a > %a || %c",
	"%i >> 3 & 1",
	"__builtin_isfpclass(%f, 0x2a8)",
	"__builtin_isinf(%f)",
	"__builtin_isnormal(%f)",
};

struct generator {
	FILE *out;
	uint64_t *random;
};

static unsigned int below(uint64_t *random, unsigned int limit)
{
	return next_random(random) % limit;
}

static const struct value_type *pick_type(uint64_t *random, unsigned int kinds)
{
	const struct value_type *type;

	do
		type = &types[below(random, ARRAY_SIZE(types))];
	while (!(type->kind & kinds));
	return type;
}

static const struct value_type *element_type(const struct value_type *pair)
{
	const struct value_type *type = types;

	while (strcmp(type->name, pair->element) != 0)
		type++;
	return type;
}

/* Numbers near zero, near powers of two, and of every length. */
static uint64_t random_integer(uint64_t *random)
{
	uint64_t sign = -(uint64_t)below(random, 2);

	switch (below(random, 4)) {
	case 0:
		return below(random, 70) ^ sign;
	case 1:
		return ((1ULL << (8 * below(random, 8) + 7)) + below(random, 3) - 1) ^ sign;
	case 2:
		return next_random(random) >> below(random, 64) ^ sign;
	default:
		return next_random(random);
	}
}

/* Half are of ordinary size; the rest come from the whole range and its ends. NaNs are quiet. */
static uint64_t random_float(uint64_t *random, unsigned int width, unsigned int fraction_bits)
{
	uint64_t top = low_bits(width - 1 - fraction_bits);
	uint64_t exponents[] = { 0,
				 top,
				 below(random, 3),
				 top - 1 - below(random, 3),
				 below(random, top),
				 below(random, top) };
	unsigned int choice = below(random, 2 * ARRAY_SIZE(exponents));
	uint64_t exponent = choice < ARRAY_SIZE(exponents) ? exponents[choice]
							   : top / 2 - 3 + below(random, 12);
	uint64_t fraction = next_random(random) & low_bits(fraction_bits);

	if (below(random, 2))
		fraction &= ~low_bits(fraction_bits - below(random, 4));
	if (exponent == top && fraction)
		fraction |= 1ULL << (fraction_bits - 1);
	return (uint64_t)below(random, 2) << (width - 1) | exponent << fraction_bits | fraction;
}

void generate_inputs(struct inputs *inputs, uint64_t *random)
{
	for (int i = 0; i < INPUTS_PER_TYPE; i++) {
		inputs->integers[i] = random_integer(random);
		inputs->doubles[i] = double_from(random_float(random, 64, 52));
		inputs->singles[i] = float_from(random_float(random, 32, 23));
		inputs->halves[i] = random_float(random, 16, 10);
	}
}

static void write_operand(struct generator *generator, const struct value_type *type, int depth);

static void write_leaf(struct generator *generator, const struct value_type *type)
{
	static const char *const reals[] = { "0.5", "-1", "2", "-4", "0.1", "3", "1000" };
	unsigned int index = below(generator->random, INPUTS_PER_TYPE);
	bool constant = below(generator->random, 6) == 0;
	FILE *out = generator->out;

	if (constant && (type->kind & (FLOAT | FLOAT_PAIR)))
		fputs(reals[below(generator->random, ARRAY_SIZE(reals))], out);
	else if (constant)
		fprintf(out, "(%s)%#llx", type->element ? type->element : type->name,
			(unsigned long long)random_integer(generator->random));
	else if (type->kind & (INTEGER | INTEGER_PAIR))
		fprintf(out, "BITS(%s, in->integers[%u])", type->name, index);
	else if (type->kind == FLOAT_PAIR)
		fprintf(out,
			type->bits == 16
				? "(f16x2){ BITS(f16, in->halves[%u]), BITS(f16, in->halves[%u]) }"
				: "(f32x2){ in->singles[%u], in->singles[%u] }",
			index, index ^ 1);
	else
		fprintf(out,
			type->bits == 16   ? "BITS(f16, in->halves[%u])"
			: type->bits == 32 ? "in->singles[%u]"
					   : "in->doubles[%u]",
			index);
}

static void write_form(struct generator *generator, const char *form, const struct value_type *type,
		       int depth);

static void write_placeholder(struct generator *generator, char letter,
			      const struct value_type *type, int depth)
{
	uint64_t *random = generator->random;
	const char *condition;

	switch (letter) {
	case 'a':
		write_operand(generator, type, depth);
		break;
	case 'i':
	case 'f':
		write_operand(generator, pick_type(random, letter == 'i' ? INTEGER : FLOAT), depth);
		break;
	case 'e':
		write_operand(generator, element_type(type), depth);
		break;
	case 'c':
		condition = conditions[below(random, ARRAY_SIZE(conditions))];
		write_form(generator, condition, pick_type(random, SCALAR), depth - 1);
		break;
	case 'T':
		fputs(type->name, generator->out);
		break;
	case 'F':
		fputs(type->bits == 32 ? "f" : "", generator->out);
		break;
	default:
		fprintf(generator->out, "%u",
			letter == 'W' ? type->bits : below(random, type->bits));
	}
}

static void write_form(struct generator *generator, const char *form, const struct value_type *type,
		       int depth)
{
	fputc('(', generator->out);
	for (; *form; form++) {
		if (*form == '%')
			write_placeholder(generator, *++form, type, depth);
		else
			fputc(*form, generator->out);
	}
	fputc(')', generator->out);
}

static void write_operand(struct generator *generator, const struct value_type *type, int depth)
{
	const struct rule *rule;

	fprintf(generator->out, "((%s)", type->name);
	if (depth <= 0) {
		write_leaf(generator, type);
	} else {
		do
			rule = &rules[below(generator->random, ARRAY_SIZE(rules))];
		while (!(rule->kinds & type->kind));
		write_form(generator, rule->form, type, depth - 1);
	}
	fputc(')', generator->out);
}

const struct value_type *generate_expression(FILE *out, unsigned int number, uint64_t *random)
{
	const struct value_type *type = pick_type(random, ANY);
	struct generator generator = { out, random };

	fprintf(out, "EXPRESSION(%u, %s, ", number, type->name);
	write_operand(&generator, type, 1 + below(random, 3));
	fputs(")\n", out);
	return type;
}

static bool is_nan(uint64_t bits, unsigned int width)
{
	uint64_t infinity = width == 16 ? 0x7c00 : width == 32 ? 0x7f800000 : 0x7ffULL << 52;

	return (bits & low_bits(width - 1)) > infinity;
}

bool same_value(const struct value_type *type, uint64_t a, uint64_t b)
{
	for (unsigned int first = 0; first < 64; first += type->bits) {
		uint64_t x = unsigned_field(a, first, type->bits);
		uint64_t y = unsigned_field(b, first, type->bits);

		if (x != y && !((type->kind & (FLOAT | FLOAT_PAIR)) && is_nan(x, type->bits) &&
				is_nan(y, type->bits)))
			return false;
	}
	return true;
}
