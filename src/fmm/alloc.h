// SPDX-License-Identifier: MIT
/* Allocates memory of every kind but scratch. */
#pragma once

#include "fmm/state.h"

struct placement_request {
	struct fmm_request request;
	const struct node *gpu; /* that the driver makes the buffer on */
	bool internal;
};

int alloc_memory(struct fmm *fmm, const struct placement_request *placed, void **address);
