// SPDX-License-Identifier: MIT
/* What differs between families of GPUs. Code asks for a trait, and never compares versions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The families whose performance counters are known, as bits. */
enum counter_family {
	COUNTERS_KAVERI = 1 << 0,
	COUNTERS_HAWAII = 1 << 1,
	COUNTERS_CARRIZO = 1 << 2,
	COUNTERS_FIJI = 1 << 3,
	COUNTERS_POLARIS = 1 << 4,
	COUNTERS_GFX9 = 1 << 5,
	COUNTERS_GFX10 = 1 << 6,
};

/* Sizes are in bytes. */
struct gpu_traits {
	/* The registers of one compute unit: */
	uint32_t vgpr_size;
	uint32_t sgpr_size;
	uint32_t other_registers_size;

	/* What the driver counts on when it sizes a queue's save area: */
	uint32_t waves_per_cu;	       /* 0 if the GPU cannot save waves */
	uint32_t max_waves_per_engine; /* 0 for no limit */
	uint32_t stack_size_per_wave;
	uint32_t max_stack_size;       /* 0 for no limit */
	uint32_t underrated_vgpr_size; /* what some kernels insist on instead, or 0 */
	bool saves_actual_lds;	       /* else 64 KiB, whatever the GPU has */

	/* Queues: */
	bool has_narrow_doorbells;   /* of 32 bits, placed by the queue's id */
	bool cannot_reach_doorbells; /* a fault in its TLB rules them out of its page tables */
	bool aql_needs_no_eop;
	uint32_t eop_size;

	/* Memory: */
	uint32_t min_alignment;	      /* of buffers, or 0 for a page */
	bool prefers_1gib_alignment;  /* of large buffers, rather than 2 MiB */
	bool shares_only_beside_dgpu; /* on an APU alone, its buffers have no CPU addresses */
	bool has_unlisted_vram;	      /* which is not among the driver's banks */
	bool has_settable_cache_policy;
	bool has_precise_mfma;

	uint32_t counter_family; /* 0 if its counters are not known */
};

/* @gfx is a GFX() value. An unknown version has the traits of the nearest one below it. */
const struct gpu_traits *traits_of(uint32_t gfx);
