// SPDX-License-Identifier: MIT
/* Divides the address space into apertures, once for each process. */
#pragma once

#include "fmm/aliases.h"
#include "topology/node_table.h"
#include "util/config.h"

struct layout {
	/* GPU memory comes from these two: both are @shared, or they divide one reservation. */
	struct aperture *coarse;
	struct aperture *fine;

	struct aperture shared;
	struct aperture reserved_coarse;
	struct aperture reserved_fine;
	struct aperture tokens;
	struct alias_space aliases;
	struct aperture
		*private_vram; /* by slot; absent where the GPU's buffers have CPU addresses */
	bool reservation_dropped;
};

/* @private_vram is zeroed room for each slot. */
void layout_init(struct layout *layout, struct aperture *private_vram);

/* Lays out whichever apertures @nodes need and do not have yet. */
int layout_extend(struct layout *layout, const struct node_table *nodes,
		  const struct config *config);

/* In a forked child. Unless it has only @just_forked, it may own parts of the reservation. */
void layout_drop_reservation(struct layout *layout, bool just_forked);

static inline struct aperture *layout_vram(struct layout *layout, const struct node *gpu)
{
	struct aperture *private_vram = &layout->private_vram[gpu->slot];

	return private_vram->kind ? private_vram : layout->coarse;
}
