// SPDX-License-Identifier: MIT
/* An open render node: one address space on one GPU, and the buffers that it may map. */
#pragma once

#include <amdgpu_drm.h>

#include "driver/storage.h"
#include "driver/vm.h"

/* The ends of an address space, which the driver keeps for itself. */
#define VM_RESERVED_BOTTOM 0x10000
#define VM_RESERVED_TOP	   0x410000

struct drm_file {
	struct gpu *gpu;
	bool acquired; /* by this process or an ancestor */

	/* From here on it is zero in a forked child. */
	struct range_tree mappings;
	struct id_table handles;
	struct id_table contexts;
	struct id_table buffer_lists;
};

/* The file whose ioctl is running. */
extern struct drm_file *current_file;

#define DRM_HANDLER(name, run)                            \
	{                                                 \
		DRM_IOCTL_##name, run, #name, DRIVER_1_11 \
	}

/* Both end with an empty entry. */
extern const struct ioctl_handler gem_ioctls[];
extern const struct ioctl_handler submit_ioctls[];

/* Whether @handle names a buffer of the current file. */
bool gem_exists(uint32_t handle);

/* Drop what a file holds as it closes. */
void gem_release(struct drm_file *file);
void submit_release(struct drm_file *file);

/* A buffer's place among the offsets that a render node can map. */
struct mmap_slot {
	struct drm_file *file;
	struct storage *storage; /* NULL for a userptr */
	uint32_t id;
};

void mmap_slot_add(struct mmap_slot *slot, struct drm_file *file, struct storage *storage);
void mmap_slot_remove(struct mmap_slot *slot);
uint64_t mmap_slot_offset(const struct mmap_slot *slot);

/* Enters @mapping in the page table, unless it is misaligned, out of range or in the way. */
int vm_insert(struct drm_file *vm, struct mapping *mapping);

/* The mapping that holds @address, or NULL. */
struct mapping *vm_lookup(struct drm_file *vm, uint64_t address);
