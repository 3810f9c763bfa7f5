// SPDX-License-Identifier: MIT
/* A consistent reading of the machine. Callers of these functions hold the lifecycle mutex. */
#pragma once

#include <errno.h>

#include "topology/node_table.h"
#include "topology/override.h"
#include "topology/props.h"

#define ERR_ALL_GPUS_DENIED EACCES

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
	uint32_t bound_gpus; /* whose address spaces the driver has, left out or not */
	bool bad_override;   /* reported already; acquiring must fail */

	/* Queries take no lock, so all of the above lasts for ever once it is lent to them. */
	bool was_lent;
	struct snapshot *older;

	/* What it was made from: */
	struct sources {
		uint32_t generation;
		struct overrides overrides;
		bool saw_fault; /* which cost a node or a link, and may pass */
		uint32_t closed_count;
		uint16_t closed_minors[MAX_GPUS]; /* render nodes that would not open */
	} sources;
	const char *root;
	char generation_path[];
};

/*
 * Reads the topology under @root, opens the render nodes and gives the driver their address
 * spaces. A GPU that is unusable, or is not among @apertures, is left out with a finding.
 */
int snapshot_take(const char *root, const struct kfd_apertures *apertures,
		  struct snapshot **snapshot);

/* Whether the driver's generation and the gfx overrides are still the snapshot's. */
bool snapshot_is_current(const struct snapshot *snapshot);

/* Whether what was left out may be usable now. It tries the render nodes again. */
bool snapshot_may_gain_nodes(const struct snapshot *snapshot);

/* Takes over both, of which @old may be NULL, and returns the one to use. */
struct snapshot *snapshot_replace(struct snapshot *old, struct snapshot *fresh);

/* For one that was never lent. Accepts NULL. */
void snapshot_free(struct snapshot *snapshot);
