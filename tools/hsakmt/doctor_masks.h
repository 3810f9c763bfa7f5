// SPDX-License-Identifier: MIT
/* Which GPUs the variables that select devices leave, by the rules of ROCm 7. */
#pragma once

#include "system.h"

/* The GPUs that a runtime shows, in its order. */
struct view {
	const struct node **gpus; /* for the caller to free */
	uint32_t count;
	const char *variable; /* the one that chose them, or NULL */
	struct label fault;   /* why the list ends before the variable does, or empty */
};

struct view view_of_rocr(const struct system *system);

/* HIP chooses among the GPUs that ROCr shows. */
struct view view_of_hip(const struct view *rocr);
