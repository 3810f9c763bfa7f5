// SPDX-License-Identifier: MIT
/* Performance counters and traces of them. Callers hold the lifecycle mutex. */
#pragma once

#include "topology/node_table.h"

#define MAX_TRACE_COUNTERS 512

struct counters {
	/* By slot. Made on first use and then kept, so they can be read without the mutex. */
	_Atomic(HsaCounterProperties *) properties[MAX_GPUS];
	void *traces; /* a tree for tsearch(), by id */
};

/* -EOPNOTSUPP if the GPU's counters are not known. */
int counters_describe(struct counters *counters, const struct node *gpu,
		      HsaCounterProperties **properties);

/* How many counters of this block can count at once; 0 if there is no such block. */
uint32_t counters_block_slots(const HsaCounterProperties *properties, uint32_t block_index);
