// SPDX-License-Identifier: MIT
/* The machine as the library sees it. */
#pragma once

#include "hsakmt/hsakmt.h"
#include "text.h"

/* Caches that differ only in who uses them. */
struct cache_kind {
	uint32_t level;
	const char *type;
	uint64_t bytes;
	uint32_t line_bytes;
	uint32_t count;
};

struct node {
	uint32_t id;
	HsaNodeProperties props;
	HsaMemoryProperties *banks;
	HsaIoLinkProperties *links;
	struct cache_kind *caches;
	uint32_t cache_count;
};

struct system {
	bool opened;
	HsaVersionInfo version;
	struct node *nodes;
	uint32_t node_count;
	uint32_t gpu_count;
};

#define for_each_node(each, system)                       \
	for (const struct node *(each) = (system)->nodes; \
	     (each) != (system)->nodes + (system)->node_count; (each)++)

/* Opens the library and reads all that it knows. Call system_close() even after a failure. */
HSAKMT_STATUS system_open(struct system *system);
void system_close(struct system *system);

static inline bool system_exports_dma_bufs(const struct system *system)
{
	return system->version.KernelInterfaceMinorVersion >= 12;
}

bool system_is_simulated(void);
uint64_t page_bytes(void);

static inline bool node_is_gpu(const struct node *node)
{
	return node->props.KFDGpuID;
}

uint32_t node_compute_units(const struct node *node);

/* Its system memory and its VRAM, together or the latter alone. */
uint64_t node_memory(const struct node *node);
uint64_t node_vram(const struct node *node);

/* False only for a simulated GPU whose instruction set the simulator lacks. */
bool node_runs_kernels(const struct node *gpu);

/* NULL if there is none. */
const HsaMemoryProperties *node_bank(const struct node *node, HSA_HEAPTYPE type);
const HsaIoLinkProperties *node_link(const struct node *from, uint32_t to);
const HsaIoLinkProperties *node_nearest_cpu(const struct system *system, const struct node *gpu);

/* Numbers the XGMI hives from 1, as their ids are long and identify the hardware. 0 for none. */
uint32_t node_hive(const struct system *system, const struct node *node);

const char *link_name(const HsaIoLinkProperties *link);

/* NULL for an address range that is no memory. */
const char *bank_name(const HsaMemoryProperties *bank);

const char *status_text(HSAKMT_STATUS status);
