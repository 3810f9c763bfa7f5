// SPDX-License-Identifier: MIT
/* The memory manager is the sum of its parts. */
#pragma once

#include "fmm/fmm.h"
#include "fmm/index.h"
#include "fmm/layout.h"

struct fmm {
	struct index index;
	struct layout layout;
	_Atomic(const struct roster *) roster;
	const struct config *config;

	/* See struct fmm_habits. */
	atomic_bool always_executable, userptr_first, registers_allocations;

	/* What the process has found out so far: */
	atomic_bool userptrs_refused; /* by the driver, for any memory */
	atomic_bool has_svm_ranges;

	/* The library's own memory: */
	_Atomic(struct object *) orphans;   /* that the driver would not yet free */
	void *_Atomic mmio_pages[MAX_GPUS]; /* by slot */

	atomic_bool has_scratch[MAX_GPUS]; /* by slot */
	uint32_t slot_count;
	struct aperture private_vram[]; /* room for the layout */
};

static inline const struct node_table *fmm_nodes(struct fmm *fmm)
{
	const struct roster *roster = fmm->roster;

	return roster->nodes;
}
