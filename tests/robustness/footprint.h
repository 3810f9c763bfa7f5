// SPDX-License-Identifier: MIT
/* Everything that the library can leak. */
#pragma once

#include "support/harness.h"

struct footprint {
	struct sim_objects driver;
	uint64_t descriptors;
	uint64_t address_bytes;
	uint64_t heap_blocks;
};

/* Addresses and heap blocks count from this call on. It uses the trace of the simulator. */
void footprint_start(void);
struct footprint footprint_take(void);

/* Names what @now has more of than @limit, or returns NULL. */
const char *footprint_excess(const struct footprint *now, const struct footprint *limit);
