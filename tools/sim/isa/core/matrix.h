// SPDX-License-Identifier: MIT
/* The shapes of the operations that have the flag MATRIX. */
#pragma once

#include "isa/core/instruction.h"

enum element {
	ELEMENT_F64,
	ELEMENT_F32,
	ELEMENT_I32,
	ELEMENT_XF32, /* stored as an F32, of whose fraction ten bits count */
	ELEMENT_F16,
	ELEMENT_BF16,
	ELEMENT_FP8,
	ELEMENT_BF8,
	ELEMENT_I8,
	ELEMENT_U8,
	ELEMENT_I4, /* each unsigned kind follows the signed one */
	ELEMENT_U4,
};

struct matrix_shape {
	uint8_t size; /* rows and columns of a block of C and D */
	uint8_t depth;
	uint8_t blocks;
	uint8_t a, b; /* enum element */
	bool is_sparse;
	uint8_t sum; /* of a COPIED shape, the enum element of C and D */
};

const struct matrix_shape *matrix_shape(const struct operation *op);

static inline unsigned int element_bits(enum element element)
{
	return element == ELEMENT_F64	 ? 64
	       : element <= ELEMENT_XF32 ? 32
	       : element <= ELEMENT_BF16 ? 16
	       : element <= ELEMENT_U8	 ? 8
					 : 4;
}
