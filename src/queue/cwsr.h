// SPDX-License-Identifier: MIT
/* A compute queue's save area, where the GPU puts the waves that it preempts (CWSR). */
#pragma once

#include "fmm/fmm.h"

/* The area holds each XCC's context, and after the last of those each XCC's debug memory. */
struct cwsr_layout {
	uint32_t xccs;
	uint32_t context_size; /* a header, the control stack, then the waves' registers and LDS */
	uint32_t stack_size;   /* with the header */
	uint32_t debug_size;
};

#define CWSR_MAX_LAYOUTS 2

/*
 * The driver accepts only the sizes that it computes itself. Lists those that it may want for @gpu,
 * likeliest first, and returns how many: 0 if the GPU cannot save waves, -ERANGE if its properties
 * make no sense.
 */
int cwsr_layouts(const struct node *gpu, struct cwsr_layout layouts[CWSR_MAX_LAYOUTS]);

/* How the GPU's trap handler reports an exception in a queue. Both may be zero. */
struct cwsr_alarm {
	volatile HSAint64 *reason;
	uint32_t event_id;
};

/* The area is for fmm_free_internal(). */
int cwsr_alloc(struct fmm *fmm, const struct node *gpu, const struct cwsr_layout *layout,
	       struct cwsr_alarm alarm, void **area);
