// SPDX-License-Identifier: MIT
#include "kfd/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

#define USUAL_METADATA_SIZE 64

int kfd_get_apertures(struct kfd_apertures *apertures)
{
	struct kfd_ioctl_get_process_apertures_new_args args = { 0 };
	int err;

	/* The driver refuses room for more GPUs than it has nodes, so ask how many there are. */
	err = kfd_ioctl(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW, &args);
	if (!err && args.num_of_nodes) {
		args.num_of_nodes = MIN(args.num_of_nodes, MAX_GPUS);
		args.kfd_process_device_apertures_ptr = (uintptr_t)apertures->gpus;
		err = kfd_ioctl(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW, &args);
	}
	apertures->count = err ? 0 : args.num_of_nodes;
	return err;
}

int kfd_acquire_vm(uint32_t gpu_id, int render_fd)
{
	struct kfd_ioctl_acquire_vm_args args = { .drm_fd = render_fd, .gpu_id = gpu_id };

	return kfd_ioctl(AMDKFD_IOC_ACQUIRE_VM, &args);
}

int kfd_set_scratch_base(uint32_t gpu_id, uint64_t address)
{
	struct kfd_ioctl_set_scratch_backing_va_args args = {
		.va_addr = address >> 16,
		.gpu_id = gpu_id,
	};

	return kfd_ioctl(AMDKFD_IOC_SET_SCRATCH_BACKING_VA, &args);
}

int kfd_available_memory(uint32_t gpu_id, uint64_t *bytes)
{
	struct kfd_ioctl_get_available_memory_args args = { .gpu_id = gpu_id };
	int err = kfd_ioctl(AMDKFD_IOC_AVAILABLE_MEMORY, &args);

	if (!err)
		*bytes = args.available;
	return err;
}

static uint32_t policy_number(bool coherent)
{
	return coherent ? KFD_IOC_CACHE_POLICY_COHERENT : KFD_IOC_CACHE_POLICY_NONCOHERENT;
}

int kfd_set_cache_policy(uint32_t gpu_id, const struct kfd_cache_policy *policy)
{
	struct kfd_ioctl_set_memory_policy_args args = {
		.alternate_aperture_base = policy->alternate_base,
		.alternate_aperture_size = policy->alternate_size,
		.gpu_id = gpu_id,
		.default_policy = policy_number(policy->coherent),
		.alternate_policy = policy_number(policy->alternate_coherent),
		.misc_process_flag = policy->precise_mfma,
	};

	return kfd_ioctl(AMDKFD_IOC_SET_MEMORY_POLICY, &args);
}

int kfd_alloc(struct kfd_buffer *buffer)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args args = {
		.va_addr = buffer->gpu_address,
		.size = buffer->size,
		.mmap_offset = buffer->cpu_address,
		.gpu_id = buffer->gpu_id,
		.flags = buffer->flags | KFD_IOC_ALLOC_MEM_FLAGS_NO_SUBSTITUTE,
	};
	int err = kfd_ioctl(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &args);

	buffer->handle = err ? 0 : args.handle;
	buffer->mmap_offset = args.mmap_offset;
	return err;
}

int kfd_free(uint64_t handle)
{
	struct kfd_ioctl_free_memory_of_gpu_args args = { .handle = handle };

	return kfd_ioctl(AMDKFD_IOC_FREE_MEMORY_OF_GPU, &args);
}

/* The two requests take structures of one layout. */
static int change_mappings(unsigned long request, uint64_t handle, const uint32_t *gpu_ids,
			   uint32_t count, uint32_t *done)
{
	struct kfd_ioctl_map_memory_to_gpu_args args = {
		.handle = handle,
		.device_ids_array_ptr = (uintptr_t)gpu_ids,
		.n_devices = count,
	};
	int err = count ? kfd_ioctl(request, &args) : 0;

	*done = err ? MIN(args.n_success, count) : count;
	return err;
}

int kfd_map(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, uint32_t *done)
{
	return change_mappings(AMDKFD_IOC_MAP_MEMORY_TO_GPU, handle, gpu_ids, count, done);
}

int kfd_unmap(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, uint32_t *done)
{
	return change_mappings(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, handle, gpu_ids, count, done);
}

int kfd_describe_dmabuf(int fd, struct kfd_buffer *buffer, void **metadata, uint32_t *metadata_size)
{
	struct kfd_ioctl_get_dmabuf_info_args args = {
		.metadata_size = USUAL_METADATA_SIZE,
		.dmabuf_fd = fd,
	};
	uint32_t room;
	int err;

	/* With too little room the driver fails, and says how much it needs. */
	do {
		room = args.metadata_size;
		*metadata = calloc(1, room);
		if (!*metadata)
			return -ENOMEM;
		args.metadata_ptr = (uintptr_t)*metadata;
		err = kfd_ioctl(AMDKFD_IOC_GET_DMABUF_INFO, &args);
		if (err)
			free(*metadata);
	} while (err && args.metadata_size > room);

	buffer->gpu_id = args.gpu_id;
	buffer->flags = args.flags;
	buffer->size = args.size;
	*metadata_size = args.metadata_size;
	return err;
}

int kfd_import_dmabuf(int fd, struct kfd_buffer *buffer)
{
	struct kfd_ioctl_import_dmabuf_args args = {
		.va_addr = buffer->gpu_address,
		.gpu_id = buffer->gpu_id,
		.dmabuf_fd = fd,
	};
	int err = kfd_ioctl(AMDKFD_IOC_IMPORT_DMABUF, &args);

	buffer->handle = err ? 0 : args.handle;
	return err;
}

int kfd_export_dmabuf(uint64_t handle, int *fd)
{
	struct kfd_ioctl_export_dmabuf_args args = { .handle = handle, .flags = O_CLOEXEC };
	int err = kfd_ioctl(AMDKFD_IOC_EXPORT_DMABUF, &args);

	if (!err)
		*fd = args.dmabuf_fd;
	return err;
}

int kfd_export_ipc(uint64_t handle, uint32_t gpu_id, uint32_t flags, uint32_t name[4])
{
	struct kfd_ioctl_ipc_export_handle_args args = {
		.handle = handle,
		.gpu_id = gpu_id,
		.flags = flags,
	};
	int err = kfd_ioctl(AMDKFD_IOC_IPC_EXPORT_HANDLE, &args);

	memcpy(name, args.share_handle, sizeof(args.share_handle));
	return err;
}

int kfd_import_ipc(const uint32_t name[4], struct kfd_buffer *buffer, uint32_t *flags)
{
	struct kfd_ioctl_ipc_import_handle_args args = {
		.va_addr = buffer->gpu_address,
		.gpu_id = buffer->gpu_id,
	};
	int err;

	memcpy(args.share_handle, name, sizeof(args.share_handle));
	err = kfd_ioctl(AMDKFD_IOC_IPC_IMPORT_HANDLE, &args);
	buffer->gpu_id = args.gpu_id;
	buffer->handle = err ? 0 : args.handle;
	buffer->mmap_offset = args.mmap_offset;
	*flags = args.flags;
	return err;
}
