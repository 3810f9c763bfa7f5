// SPDX-License-Identifier: MIT
/* The caller's memory where GPUs reach it at its own address: in SVM ranges, or on an APU. */
#pragma once

#include "fmm/state.h"

/* Whole pages. */
struct span {
	uint64_t start;
	uint64_t size;
};

static inline struct span span_of(uint64_t address, uint64_t size)
{
	uint64_t start = align_down(address, page_size);

	return (struct span){ start, align_up(address + size, page_size) - start };
}

/* Makes @pages an SVM range, with the coherence that @flags ask for. */
int in_place_register(struct fmm *fmm, struct span pages, HsaMemFlags flags);

/* Like fmm_map(), for memory that has no buffer. */
int in_place_map(struct fmm *fmm, uint64_t address, uint64_t size, gpu_set gpus,
		 uint64_t *gpu_address);

/* Whether some of @pages are surely in an SVM range. Those with default attributes may be missed.
 */
bool in_place_has_svm_range(struct fmm *fmm, struct span pages);
