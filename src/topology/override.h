// SPDX-License-Identifier: MIT
/* HSA_OVERRIDE_GFX_VERSION and its forms for one node, which make a GPU pass for another. */
#pragma once

#include "topology/node_table.h"

/* Plain data, so that two can be compared with memcmp. */
struct overrides {
	uint32_t global; /* or 0 */
	uint32_t count;
	struct {
		uint32_t node_id;
		uint32_t gfx;
	} nodes[2 * MAX_GPUS];
	char unreadable[128]; /* one such NAME=value, or empty */
};

/* Accepts "9.0.10", "9.0.a", "10.3", "gfx90a" and "90a", in either case. */
bool override_parse(const char *text, uint32_t *gfx);

void overrides_read(struct overrides *overrides);

/* The override for a GPU whose own version is @gfx, or 0 if there is none. */
uint32_t overrides_choose(const struct overrides *overrides, uint32_t node_id, uint32_t gfx);

/* Reports each override that is unreadable, or that does less than its author will expect. */
void overrides_report(const struct overrides *overrides, const struct node *nodes, uint32_t count);
