// SPDX-License-Identifier: MIT
/* Sampling of waves' program counters, which only AMD's out-of-tree driver has. */
#pragma once

#include "kfd/profile.h"
#include "topology/node_table.h"

struct pc_sampling {
	atomic_bool is_present; /* a probe has shown that, so no other is needed */
};

/* 0 if the driver has it, -ENOTTY if not. */
int pc_sampling_probe(struct pc_sampling *sampling, const struct node_table *nodes);

/* Stops the session first, if it is running. */
int pc_sampling_destroy(const struct node *gpu, uint32_t trace_id);

int pc_sampling_start(const struct node *gpu, uint32_t trace_id);
int pc_sampling_stop(const struct node *gpu, uint32_t trace_id);
