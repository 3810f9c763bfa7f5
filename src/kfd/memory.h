// SPDX-License-Identifier: MIT
/* The driver's address spaces and buffers. GPUs are named by gpu_id. */
#pragma once

#include "kfd/kfd.h"

#define MAX_GPUS 128

/* The GPUs that the driver lets this process use. It fixes them at the first open. */
struct kfd_apertures {
	uint32_t count;
	struct kfd_process_device_apertures gpus[MAX_GPUS];
};

int kfd_get_apertures(struct kfd_apertures *apertures);
int kfd_acquire_vm(uint32_t gpu_id, int render_fd);
int kfd_set_scratch_base(uint32_t gpu_id, uint64_t address);
int kfd_available_memory(uint32_t gpu_id, uint64_t *bytes);

struct kfd_cache_policy {
	bool coherent;
	bool alternate_coherent;
	bool precise_mfma;
	uint64_t alternate_base;
	uint64_t alternate_size;
};

int kfd_set_cache_policy(uint32_t gpu_id, const struct kfd_cache_policy *policy);

struct kfd_buffer {
	uint32_t gpu_id;
	uint32_t flags; /* KFD_IOC_ALLOC_MEM_FLAGS_* */
	uint64_t gpu_address;
	uint64_t size;
	uint64_t cpu_address; /* of a userptr */
	uint64_t handle;      /* out */
	uint64_t mmap_offset; /* out */
};

int kfd_alloc(struct kfd_buffer *buffer);
int kfd_free(uint64_t handle);

/* The driver undoes nothing when these fail: @done tells how many GPUs it got through. */
int kfd_map(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, uint32_t *done);
int kfd_unmap(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, uint32_t *done);

/* Fills in the GPU, flags and size. The caller frees @metadata, which is never NULL. */
int kfd_describe_dmabuf(int fd, struct kfd_buffer *buffer, void **metadata,
			uint32_t *metadata_size);
int kfd_import_dmabuf(int fd, struct kfd_buffer *buffer);
int kfd_export_dmabuf(uint64_t handle, int *fd);

/* Only AMD's out-of-tree driver has these, and it passes on @flags unread. Others give -ENOTTY. */
int kfd_export_ipc(uint64_t handle, uint32_t gpu_id, uint32_t flags, uint32_t name[4]);
int kfd_import_ipc(const uint32_t name[4], struct kfd_buffer *buffer, uint32_t *flags);
