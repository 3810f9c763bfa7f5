// SPDX-License-Identifier: MIT
/* What calls need to know of the nodes without taking a lock. A table never changes or ends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"
#include "kfd/memory.h"
#include "os/backend.h"
#include "topology/gfx.h"
#include "topology/traits.h"

#define MAX_NUMA_NODES 1024 /* the most that Linux can be configured for */
#define MAX_NODES      (MAX_NUMA_NODES + MAX_GPUS)
#define NO_NODE	       UINT32_MAX

/* Plain data, zeroed before it is filled, so that two can be compared with memcmp. */
struct node {
	uint32_t id;
	uint32_t gpu_id;	 /* 0 if it is no GPU */
	uint32_t numa_node;	 /* Linux's number for the one that holds its CPUs, or NO_NODE */
	HsaNodeProperties props; /* NumMemoryBanks counts only those of sysfs */

	/* GPUs only: */
	uint32_t slot;	   /* its place in struct kfd_apertures; indexes state kept for each GPU */
	uint32_t gfx;	   /* its real version, whatever the override */
	uint32_t near_cpu; /* the directly linked CPU node, if that has memory, or NO_NODE */
	uint32_t peer_count;
	uint32_t peers[MAX_GPUS]; /* this node, then each other GPU that has a link to it */
	struct gpu_traits traits;
	struct kfd_process_device_apertures apertures;
	struct drm_gpu drm;
};

struct node_table {
	const struct node_table *older; /* kept, since a call may still be reading it */
	uint32_t count;
	uint32_t gpu_count;
	uint32_t numa_count; /* of Linux's NUMA nodes; 0 without NUMA */
	bool has_dgpu;	     /* some node has SIMDs and no CPU cores */
	bool has_svm;	     /* every GPU supports the SVM ioctl */
	const struct node *gpus[MAX_GPUS];
	struct node nodes[];
};

/* Returns @current, which may be NULL, if it says the same; else a new table, or NULL. */
const struct node_table *node_table_update(const struct node_table *current,
					   const struct node *nodes, uint32_t count,
					   uint32_t numa_count);

/* These return NULL if there is no such node. */

static inline const struct node *node_get(const struct node_table *table, uint32_t id)
{
	return id < table->count ? &table->nodes[id] : NULL;
}

static inline const struct node *node_get_gpu(const struct node_table *table, uint32_t id)
{
	return id < table->count && table->nodes[id].gpu_id ? &table->nodes[id] : NULL;
}

const struct node *node_find_gpu(const struct node_table *table, uint32_t gpu_id);

/* Whether the GPU's buffers have CPU addresses. Only the APUs before gfx9 do without. */
static inline bool node_shares_addresses(const struct node_table *table, const struct node *gpu)
{
	return table->has_dgpu || !gpu->traits.shares_only_beside_dgpu;
}
