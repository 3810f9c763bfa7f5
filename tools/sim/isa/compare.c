// SPDX-License-Identifier: MIT
/* Vector comparisons. An opcode's low bits are the set of relations that make it true. */
#include "lane_values.h"

enum relation {
	LESS = 1,
	EQUAL = 2,
	GREATER = 4,
	UNORDERED = 8,
};

#define ORDER(a, b)	  (((a) < (b)) * LESS | ((a) == (b)) * EQUAL | ((a) > (b)) * GREATER)
#define FLOAT_ORDER(a, b) (ORDER(a, b) | isunordered(a, b) * UNORDERED)

LANE_FUNCTION(compare_i16, BIT, I16, I16, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_u16, BIT, U16, U16, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_i32, BIT, I32, I32, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_u32, BIT, U32, U32, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_i64, BIT, I64, I64, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_u64, BIT, U64, U64, NIL, ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_f16, BIT, F16, F16, NIL, FLOAT_ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_f32, BIT, F32, F32, NIL, FLOAT_ORDER(a, b) & in->detail)
LANE_FUNCTION(compare_f64, BIT, F64, F64, NIL, FLOAT_ORDER(a, b) & in->detail)
LANE_FUNCTION(class_f16, BIT, U16, U32, NIL, isa_is_class(a, 16, b))
LANE_FUNCTION(class_f32, BIT, U32, U32, NIL, isa_is_class(a, 32, b))
LANE_FUNCTION(class_f64, BIT, U64, U32, NIL, isa_is_class(a, 64, b))

#define ROW(name, number, A, B, relations, op_flags, function)                                  \
	{                                                                                       \
		name, VOPC + (number), TYPE_BIT, { TYPE_##A, TYPE_##B },                        \
			.detail = (relations), .flags = (op_flags), .execute = wave_vector_alu, \
			.vector = (function)                                                    \
	}

#define CLASS(number, type, T)                                                            \
	ROW("v_cmp_class_" #type, number, T, U32, 0, NO_FLUSH, class_##type),             \
		ROW("v_cmpx_class_" #type, (number) + 1, T, U32, 0, NO_FLUSH | SETS_EXEC, \
		    class_##type)

#define TEST(base, type, T, name, relations)                                                     \
	ROW("v_cmp_" #name "_" #type, (base) + (relations), T, T, relations, 0, compare_##type), \
		ROW("v_cmpx_" #name "_" #type, (base) + 16 + (relations), T, T, relations,       \
		    SETS_EXEC, compare_##type)

#define COMMON_TESTS(base, type, T)                                                        \
	TEST(base, type, T, f, 0), TEST(base, type, T, lt, 1), TEST(base, type, T, eq, 2), \
		TEST(base, type, T, le, 3), TEST(base, type, T, gt, 4), TEST(base, type, T, ge, 6)
#define INTEGER_TESTS(base, type, T) \
	COMMON_TESTS(base, type, T), TEST(base, type, T, ne, 5), TEST(base, type, T, t, 7)
#define FLOAT_TESTS(base, type, T)                                                          \
	COMMON_TESTS(base, type, T), TEST(base, type, T, lg, 5), TEST(base, type, T, o, 7), \
		TEST(base, type, T, u, 8), TEST(base, type, T, nge, 9),                     \
		TEST(base, type, T, nlg, 10), TEST(base, type, T, ngt, 11),                 \
		TEST(base, type, T, nle, 12), TEST(base, type, T, neq, 13),                 \
		TEST(base, type, T, nlt, 14), TEST(base, type, T, tru, 15)

const struct opcode isa_compare_opcodes[] = {
	CLASS(0x10, f32, F32),
	CLASS(0x12, f64, F64),
	CLASS(0x14, f16, F16),
	FLOAT_TESTS(0x20, f16, F16),
	FLOAT_TESTS(0x40, f32, F32),
	FLOAT_TESTS(0x60, f64, F64),
	INTEGER_TESTS(0xa0, i16, I16),
	INTEGER_TESTS(0xa8, u16, U16),
	INTEGER_TESTS(0xc0, i32, I32),
	INTEGER_TESTS(0xc8, u32, U32),
	INTEGER_TESTS(0xe0, i64, I64),
	INTEGER_TESTS(0xe8, u64, U64),
	{ 0 },
};
