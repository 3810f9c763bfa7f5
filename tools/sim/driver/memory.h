// SPDX-License-Identifier: MIT
/* Buffers that the process holds through /dev/kfd, and its SVM ranges. */
#pragma once

#include "driver/render.h"

#define BUFFER_FLAG(name) ((uint32_t)KFD_IOC_ALLOC_MEM_FLAGS_##name)

struct buffer {
	struct gpu *gpu;
	uint64_t handle;
	uint64_t address;
	uint64_t requested_size;
	uint64_t size; /* of its pages: half the range of an AQL queue */
	uint64_t userptr;
	uint32_t flags;
	bool imported;
	struct mmap_slot slot; /* holds the reference to the storage */
	struct attachment *attachments;
};

struct buffer *buffer_find(uint64_t handle);

/* Makes a buffer of another's @storage, and takes over the caller's reference. */
struct buffer *buffer_import(struct gpu *gpu, struct storage *storage, uint64_t address);

/* Whether the driver would let the process pin @size more bytes of system memory. */
bool system_memory_fits(uint64_t size);

/* svm.c */

bool svm_overlaps(uint64_t address, uint64_t size);

/* The bytes that SVM ranges keep resident. */
uint64_t svm_resident_bytes(void);

/* What SVM lets @gpu do at @address, if the CPU's own protection allows it too. */
unsigned int svm_access(const struct gpu *gpu, uint64_t address);
