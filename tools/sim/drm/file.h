// SPDX-License-Identifier: MIT
/* An open render node: one address space on one GPU, and the objects that it has handles for. */
#pragma once

#include <amdgpu_drm.h>

#include "base/heap.h"
#include "base/lock.h"
#include "mm/vm.h"

/* The ends of an address space, which the driver keeps for itself. */
#define VM_RESERVED_BOTTOM 0x10000
#define VM_RESERVED_TOP	   0x410000

/* Addresses from here up to its negative are not valid; higher ones are the space's upper half. */
static inline uint64_t hole_start(const struct gpu *gpu)
{
	return MAX(gpu->vm_size / 2, 1ULL << 47);
}

struct drm_file {
	struct vm vm;
	struct id_table handles;
	struct id_table contexts;
	struct id_table buffer_lists;
	struct id_table syncobjs;
	struct waitqueue syncobj_waiters;
};

/* Handles of all kinds count from 1. */
static inline void *handle_find(const struct id_table *table, uint32_t number)
{
	return id_find(table, number - 1ULL);
}

static inline int handle_free(struct id_table *table, uint32_t number)
{
	void *item = handle_find(table, number);

	if (!item)
		return -EINVAL;
	id_remove(table, number - 1);
	heap_free(item);
	return 0;
}

/* A table of these ends with an empty entry. */
struct drm_ioctl {
	unsigned long request;
	int (*run)(struct drm_file *file, void *args);
	const char *name;
};

#define DRM_HANDLER(name, run) { DRM_IOCTL_##name, run, #name }
