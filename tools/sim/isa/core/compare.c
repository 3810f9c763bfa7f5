// SPDX-License-Identifier: MIT
/* Vector comparisons. Each has a set of relations that make it true. */
#include "isa/core/lane_loop.h"

enum relation {
	LESS = 1,
	EQUAL = 2,
	GREATER = 4,
	UNORDERED = 8,
};

#define ORDER(a, b)	  ((a) < (b) ? LESS : (a) == (b) ? EQUAL : GREATER)
#define FLOAT_ORDER(a, b) (isunordered(a, b) ? UNORDERED : ORDER(a, b))

VECTOR_LOOP(compare_i16, BIT, I16, I16, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_u16, BIT, U16, U16, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_i32, BIT, I32, I32, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_u32, BIT, U32, U32, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_i64, BIT, I64, I64, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_u64, BIT, U64, U64, NIL, ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_f16, BIT, F16, F16, NIL, FLOAT_ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_f32, BIT, F32, F32, NIL, FLOAT_ORDER(a, b) & in.detail)
VECTOR_LOOP(compare_f64, BIT, F64, F64, NIL, FLOAT_ORDER(a, b) & in.detail)
VECTOR_LOOP(class_f16, BIT, U16, U32, NIL, is_in_class(a, 16, b))
VECTOR_LOOP(class_f32, BIT, U32, U32, NIL, is_in_class(a, 32, b))
VECTOR_LOOP(class_f64, BIT, U64, U32, NIL, is_in_class(a, 64, b))

#define ROWS(name, A, B, relations, op_flags, function)                                       \
	VECTOR_ROW("v_cmp_" name, BIT, A, B, NIL, .detail = (relations), .flags = (op_flags), \
		   .loop = (function)),                                                       \
		VECTOR_ROW("v_cmpx_" name, BIT, A, B, NIL, .detail = (relations),             \
			   .flags = (op_flags) | SETS_EXEC, .loop = (function))

#define TEST(type, T, name, relations) ROWS(#name "_" #type, T, T, relations, 0, compare_##type)

#define COMMON_TESTS(type, T)                                                                  \
	TEST(type, T, f, 0), TEST(type, T, lt, 1), TEST(type, T, eq, 2), TEST(type, T, le, 3), \
		TEST(type, T, gt, 4), TEST(type, T, ge, 6)
#define INTEGER_TESTS(type, T) COMMON_TESTS(type, T), TEST(type, T, ne, 5), TEST(type, T, t, 7)
#define FLOAT_TESTS(type, T)                                                                   \
	COMMON_TESTS(type, T), TEST(type, T, lg, 5), TEST(type, T, o, 7), TEST(type, T, u, 8), \
		TEST(type, T, nge, 9), TEST(type, T, nlg, 10), TEST(type, T, ngt, 11),         \
		TEST(type, T, nle, 12), TEST(type, T, neq, 13), TEST(type, T, nlt, 14),        \
		TEST(type, T, tru, 15), ROWS("class_" #type, T, U32, 0, NO_FLUSH, class_##type)

const struct operation isa_compare_operations[] = {
	FLOAT_TESTS(f16, F16),	 FLOAT_TESTS(f32, F32),
	FLOAT_TESTS(f64, F64),	 INTEGER_TESTS(i16, I16),
	INTEGER_TESTS(u16, U16), INTEGER_TESTS(i32, I32),
	INTEGER_TESTS(u32, U32), INTEGER_TESTS(i64, I64),
	INTEGER_TESTS(u64, U64), { 0 },
};
