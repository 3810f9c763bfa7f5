// SPDX-License-Identifier: MIT
/* The steps of taking a snapshot, and what they share. Only this directory includes it. */
#pragma once

#include "topology/topology.h"
#include "util/finding.h"
#include "util/util.h"

/* What a step returns for a node that it has left out and reported. The snapshot goes on. */
#define LEFT_OUT 1

#define ERR_TOPOLOGY_CHANGED EAGAIN /* while it was being read */
#define ERR_NOT_A_NUMBER     EBADMSG

struct reader {
	struct snapshot *snapshot;
	const struct kfd_apertures *apertures;
	int root; /* the topology's directory */
	bool has_p2p_links;
	bool saw_damage;
	bool saw_denial;
	bool is_bound[MAX_GPUS]; /* by slot */
	bool saw_refusal;	 /* of an address space */
	/* The file last read. The longest is a list of every other one of 8,192 CPUs. */
	char text[32 * KIB];
};

/* Reads a file that holds one decimal. -ERR_NOT_A_NUMBER if it holds anything else. */
int read_number(int dir, const char *path, uint32_t *number);

/*
 * Reports that @file, in the directory of the driver's node @sysfs_id, has @fault and so costs us
 * the @loser, a "node" or a "link". Returns LEFT_OUT or -ERR_TOPOLOGY_CHANGED.
 */
int report_damage(struct reader *reader, uint32_t sysfs_id, const char *file, const char *fault,
		  const char *loser);
int report_bad_property(struct reader *reader, uint32_t sysfs_id, const char *file,
			const char *property, const char *loser);

/* Writes @name, as far as it fits, to the node's marketing name. */
void set_marketing_name(HsaNodeProperties *props, const char *name);

/* Appends the driver's node @sysfs_id to the snapshot. Returns 0, LEFT_OUT or -errno. */
int node_read(struct reader *reader, uint32_t sysfs_id);

void node_details_free(struct node_details *details);

/* Checks a GPU, opens its render node and works out what it is. Returns as node_read() does. */
int gpu_admit(struct reader *reader, uint32_t sysfs_id, const struct node_props *props,
	      struct node *gpu);

/* Adds to the nodes with CPUs what the driver leaves out: names, caches and NUMA numbers. */
int cpus_describe(struct reader *reader);
