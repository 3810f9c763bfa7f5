// SPDX-License-Identifier: MIT
/* One work-item's operands. The GPU's compiler reads this too, and has no C library. */
#pragma once

#define INPUTS_PER_TYPE 4

struct inputs {
	unsigned long long integers[INPUTS_PER_TYPE];
	double doubles[INPUTS_PER_TYPE];
	float singles[INPUTS_PER_TYPE];
	unsigned short halves[INPUTS_PER_TYPE];
};
