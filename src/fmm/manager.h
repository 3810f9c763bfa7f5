// SPDX-License-Identifier: MIT
/* The memory manager's state, and what its files offer each other. */
#pragma once

#include "fmm/fmm.h"
#include "fmm/index.h"

struct fmm_gpu {
	bool vm_acquired;
	void *mmio;
	struct aperture private_vram; /* only where the driver's aperture has no CPU addresses */
	atomic_bool has_scratch;
};

struct fmm {
	struct index index;
	_Atomic(const struct node_table *) nodes;
	const struct config *config;
	atomic_bool always_executable, userptr_first, registers_allocations;

	/* GPU memory comes from these two: both are @shared, or both are parts of @reservation. */
	struct aperture *coarse;
	struct aperture *fine;

	struct aperture shared;
	struct aperture reserved_coarse;
	struct aperture reserved_fine;
	struct aperture aliases; /* for small registrations, which then need no mmap */
	struct aperture tokens;	 /* for memory without an address */
	struct mapping reservation;

	_Atomic(struct object *) orphans; /* internal buffers that the driver would not yet free */
	uint32_t gpu_slots;
	struct fmm_gpu gpus[];
};

/* layout.c */

/* Lays out whichever apertures @nodes need and do not have yet. */
int layout_apertures(struct fmm *fmm, const struct node_table *nodes);
struct aperture *vram_aperture(struct fmm *fmm, const struct node *gpu);

/* flags.c */

uint32_t flags_to_driver(HsaMemFlags flags, bool vram, bool disable_cache);
HsaMemFlags flags_from_driver(uint32_t flags);

/* alloc.c */

struct placement_request {
	struct fmm_request request;
	const struct node *gpu; /* that the driver makes the buffer on */
	bool internal;
};

int alloc_memory(struct fmm *fmm, const struct placement_request *placed, void **address);

/* pages.c */

/* Applies @flags' NUMA policy for @node, keeps the pages from children, and asks for huge ones. */
int pages_prepare(struct fmm *fmm, const struct node *node, HsaMemFlags flags, uint64_t address,
		  uint64_t size);

/* Makes an APU's "VRAM" from host pages near it. */
int pages_import_udmabuf(struct fmm *fmm, struct object *obj);

/* map.c: the caller has acquired @obj. */

/* Maps it on @gpus as well, or on its default ones. A failure maps it on none of them. */
int map_also(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus);
int unmap_everywhere(struct fmm *fmm, struct object *obj);
int unmap_and_destroy(struct fmm *fmm, struct object *obj);

/* userptr.c */

/* Balances one map or registration of @obj, which was found at @address, and releases @obj. */
int userptr_undo(struct fmm *fmm, struct object *obj, uint64_t address, enum gpu_set what);

/* scratch.c: the caller has acquired @scratch. */

int scratch_map(struct fmm *fmm, struct object *scratch, uint64_t address, uint64_t size);
int scratch_unmap(struct fmm *fmm, struct object *scratch, uint64_t address);
int scratch_free(struct fmm *fmm, struct object *scratch);
