// SPDX-License-Identifier: MIT
#include "isa/core/constants.h"

const uint32_t *constant_rows(struct constants *constants, uint64_t value)
{
	unsigned int index = 0;

	while (index < constants->count && constants->values[index] != value)
		index++;
	if (index == MAX_CONSTANTS)
		return NULL;
	if (index == constants->count) {
		constants->values[constants->count++] = value;
		row_fill(constants->rows[index][0], value, MAX_LANES);
		row_fill(constants->rows[index][1], value >> 32, MAX_LANES);
	}
	return constants->rows[index][0];
}
