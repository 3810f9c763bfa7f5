// SPDX-License-Identifier: MIT
/*
 * Parsers for the driver's "properties" files, whose lines are a name and a decimal. Each fills its
 * structure and returns NULL, or returns the name of a property that is unreadable or missing.
 */
#pragma once

#include <stdint.h>

#include "hsakmt/hsakmttypes.h"

#define PROPS_ABSENT UINT32_MAX

/* A node's properties, with those that the public structure holds in another form or not at all. */
struct node_props {
	HsaNodeProperties hsa;
	uint32_t banks;
	uint32_t caches;
	uint32_t io_links;
	uint32_t p2p_links; /* PROPS_ABSENT if the driver leaves indirect links to us */
	uint32_t array_count;
	uint32_t gfx_target_version;
	uint32_t fw_version;
	uint32_t sdma_fw_version;
	uint32_t cwsr_size;
	uint32_t ctl_stack_size;
};

/* HsaCacheProperties in a sixteenth of the space, since one GPU can have over 600 of them. */
struct cache {
	uint32_t processor_id_low;
	uint32_t level;
	uint32_t size;
	uint32_t line_size;
	uint32_t lines_per_tag;
	uint32_t associativity;
	uint32_t latency;
	HsaCacheType type;
	uint64_t siblings[HSA_CPU_SIBLINGS / 64];
};

const char *props_parse_system(const char *text, HsaSystemProperties *system);
const char *props_parse_node(const char *text, struct node_props *node);
const char *props_parse_bank(const char *text, HsaMemoryProperties *bank);
const char *props_parse_cache(const char *text, struct cache *cache);
const char *props_parse_link(const char *text, HsaIoLinkProperties *link);

/* Ignores a sibling that the public structure has no room for. */
void cache_add_sibling(struct cache *cache, uint32_t sibling);

void caches_expand(const struct cache *caches, uint32_t count, HsaCacheProperties *props);
