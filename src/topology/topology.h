// SPDX-License-Identifier: MIT
/* A consistent reading of the machine. Its users hold the lifecycle mutex. */
#pragma once

#include "topology/node_table.h"
#include "topology/override.h"
#include "topology/props.h"

#define MAX_BANKS  256
#define MAX_CACHES 16384

/* What only the property queries need. The node's properties give the arrays' lengths. */
struct node_details {
	uint32_t sysfs_id;
	uint32_t array_count;
	HsaMemoryProperties *banks;
	struct cache *caches;
	HsaIoLinkProperties *links;
};

struct snapshot {
	HsaSystemProperties system;
	struct node *nodes;	      /* system.NumNodes of them */
	struct node_details *details; /* likewise */
	uint32_t numa_count;
	bool bad_override; /* reported already; acquiring must fail */

	/* What it was made from: */
	const char *root;
	uint32_t generation;
	struct overrides overrides;
};

/*
 * Reads the topology under @root, and opens the render nodes. A GPU that is unusable, or is not
 * among @apertures, is left out with a finding. -EACCES if every GPU is denied.
 */
int snapshot_take(const char *root, const struct kfd_apertures *apertures,
		  struct snapshot **snapshot);

/* Whether the driver's generation and the gfx overrides are still the snapshot's. */
bool snapshot_is_current(const struct snapshot *snapshot);

/* Accepts NULL. */
void snapshot_free(struct snapshot *snapshot);
