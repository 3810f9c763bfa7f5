// SPDX-License-Identifier: MIT
/* The constants of decoded instructions, spread over rows once so that no execution has to. */
#pragma once

#include "isa/core/row.h"

#define MAX_CONSTANTS 256

struct constants {
	unsigned int count; /* setting it to 0 ends them all */
	uint64_t values[MAX_CONSTANTS];
	row_t rows[MAX_CONSTANTS][2];
};

/* Two rows that have @value in each lane, or NULL if there is no room. */
const uint32_t *constant_rows(struct constants *constants, uint64_t value);
