// SPDX-License-Identifier: MIT
/* Buffers that the process holds through /dev/kfd, and their mappings on GPUs. */
#pragma once

#include "kfd/process.h"
#include "mm/limits.h"

struct buffer {
	struct device *device;
	uint64_t handle;
	uint64_t address;
	uint64_t requested_size;
	uint64_t size; /* of its pages: half the range of an AQL queue */
	uint64_t userptr;
	uint32_t flags;
	bool imported;
	struct mmap_slot slot;
	struct attachment *attachments;
};

extern const struct kfd_ioctl memory_ioctls[];

struct buffer *buffer_find(const struct kfd_process *process, uint64_t handle);

/* Makes a buffer of another's @storage, and takes over the caller's reference. */
struct buffer *buffer_import(struct device *device, struct storage *storage, uint64_t address);

bool buffer_is_mapped(const struct buffer *buffer, const struct device *device);

/* Takes the buffer @handle as the event page, which can never be freed, and gives its bytes. */
int buffer_claim_event_page(struct kfd_process *process, uint64_t handle, void **bytes,
			    uint64_t *size);
