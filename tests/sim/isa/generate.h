// SPDX-License-Identifier: MIT
/* Random C expressions whose value the language defines exactly, and operands for them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "inputs.h"

struct value_type {
	const char *name;
	unsigned int kind;
	unsigned int bits;   /* of one element */
	const char *element; /* of a pair */
};

/* Writes one line, which prelude.inc makes into the function expression@number. */
const struct value_type *generate_expression(FILE *out, unsigned int number, uint64_t *random);

void generate_inputs(struct inputs *inputs, uint64_t *random);

/* Equal bits, except that any NaN is as good as another. */
bool same_value(const struct value_type *type, uint64_t a, uint64_t b);
