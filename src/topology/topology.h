// SPDX-License-Identifier: MIT
/* A consistent reading of the machine. Its users hold the lifecycle mutex. */
#pragma once

#include "topology/node_table.h"

struct snapshot {
	HsaSystemProperties system;
	struct node *nodes; /* system.NumNodes of them */
	uint32_t numa_count;
	bool bad_override; /* reported already; acquiring must fail */
};

/*
 * Reads the topology under @root, and opens the render nodes. A GPU that is unusable, or is not
 * among @apertures, is left out with a finding. -EACCES if every GPU is denied.
 */
int snapshot_take(const char *root, const struct kfd_apertures *apertures,
		  struct snapshot **snapshot);

/* Whether the driver's generation is still the snapshot's. */
bool snapshot_is_current(const struct snapshot *snapshot);

/* Accepts NULL. */
void snapshot_free(struct snapshot *snapshot);
