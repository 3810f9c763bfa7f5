/* SPDX-License-Identifier: MIT */
/*
 * Makes the loops, and the table OPERATIONS, for the rows in the file DEFINITIONS. A row has a
 * name, the types of the result and the three sources, flags, and an expression for one lane:
 *
 *   OP      is vectorised.
 *   SERIAL  goes lane by lane.
 *   EXACT   is vectorised, and its 64-bit value is also what the clamp modifier saturates.
 *   AS      names another row to share the loop of; AS_EXACT does so for an EXACT row.
 */
#define SATURATE_U16(value) clamped(value, 0, UINT16_MAX)
#define SATURATE_I16(value) clamped(value, INT16_MIN, INT16_MAX)
#define SATURATE_U32(value) clamped(value, 0, UINT32_MAX)
#define SATURATE_I32(value) clamped(value, INT32_MIN, INT32_MAX)

#define OP(name, D, A, B, C, flags, result)     VECTOR_LOOP(name, D, A, B, C, result)
#define SERIAL(name, D, A, B, C, flags, result) SERIAL_LOOP(name, D, A, B, C, result)
#define EXACT(name, D, A, B, C, flags, result) \
	VECTOR_LOOP(name, D, A, B, C, result)  \
	SERIAL_LOOP(name##_saturated, D, A, B, C, SATURATE_##D(result))
#define AS(...)
#define AS_EXACT(...)
#include DEFINITIONS
#undef OP
#undef SERIAL
#undef EXACT
#undef AS
#undef AS_EXACT

#define AS(name, D, A, B, C, op_flags, other) \
	VECTOR_ROW(#name, D, A, B, C, .flags = (op_flags), .loop = (other)),
#define AS_EXACT(name, D, A, B, C, op_flags, other) \
	VECTOR_ROW(#name, D, A, B, C, .flags = (op_flags), .loop = (other), .saturated = other##_saturated),
#define OP(name, D, A, B, C, flags, result)     AS(name, D, A, B, C, flags, name)
#define SERIAL(name, D, A, B, C, flags, result) AS(name, D, A, B, C, flags, name)
#define EXACT(name, D, A, B, C, flags, result)  AS_EXACT(name, D, A, B, C, flags, name)

const struct operation OPERATIONS[] = {
#include DEFINITIONS
	{ 0 },
};
