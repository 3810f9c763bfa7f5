// SPDX-License-Identifier: MIT
/* Buffers that pass between drivers and processes: dma-bufs, udmabufs and IPC handles. */
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/core.h"
#include "driver/memory.h"

#define DEVICE_DOMAINS (AMDGPU_GEM_DOMAIN_VRAM | AMDGPU_GEM_DOMAIN_GTT)

static int describe_dmabuf(const struct storage *storage,
			   struct kfd_ioctl_get_dmabuf_info_args *args)
{
	const struct storage_info *info = &storage->info;
	uint32_t room = args->metadata_size;
	struct storage_notes notes;

	if (!(info->domains & DEVICE_DOMAINS))
		return -EINVAL;
	storage_read_notes(storage, &notes);
	args->size = info->size;
	args->metadata_size = notes.metadata_size;
	if (notes.metadata_size > room)
		return -EINVAL;

	args->gpu_id = info->gpu_id;
	args->flags = info->domains & AMDGPU_GEM_DOMAIN_VRAM ? BUFFER_FLAG(VRAM) : BUFFER_FLAG(GTT);
	if (info->create_flags & AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED)
		args->flags |= BUFFER_FLAG(PUBLIC);
	if (!args->metadata_ptr)
		return 0;
	return copy_to_user(args->metadata_ptr, notes.metadata, notes.metadata_size);
}

static int get_dmabuf_info(void *data)
{
	struct kfd_ioctl_get_dmabuf_info_args *args = data;
	struct storage *storage;
	int err = process.gpu_count ? storage_import(args->dmabuf_fd, &storage) : -EINVAL;

	if (err)
		return err;
	err = describe_dmabuf(storage, args);
	storage_put(storage);
	return err;
}

static int find_bound_gpu(uint32_t gpu_id, struct gpu **gpu)
{
	*gpu = gpu_find(gpu_id);
	if (!*gpu)
		return -EINVAL;
	return (*gpu)->vm ? 0 : -ENODEV;
}

static int import_dmabuf(void *data)
{
	struct kfd_ioctl_import_dmabuf_args *args = data;
	struct storage *storage;
	struct gpu *gpu;
	int err = find_bound_gpu(args->gpu_id, &gpu);

	if (!err)
		err = storage_import(args->dmabuf_fd, &storage);
	if (err)
		return err;

	/* Linux 6.1 takes only amdgpu's own buffers, and only on the GPU that made them. */
	if (storage->info.gpu_id == gpu->id ? !(storage->info.domains & DEVICE_DOMAINS)
					    : settings.version == DRIVER_1_11) {
		storage_put(storage);
		return -EINVAL;
	}
	args->handle = buffer_import(gpu, storage, args->va_addr)->handle;
	return 0;
}

static int find_exportable(uint64_t handle, struct storage **storage)
{
	const struct buffer *buffer = buffer_find(handle);

	if (!buffer)
		return -EINVAL;
	*storage = buffer->slot.storage;
	return *storage ? 0 : -EPERM;
}

static int export_dmabuf(void *data)
{
	struct kfd_ioctl_export_dmabuf_args *args = data;
	struct storage *storage;
	int result = find_exportable(args->handle, &storage);

	if (!result)
		result = storage_export(storage, args->flags);
	if (result < 0)
		return result;
	args->dmabuf_fd = result;
	return 0;
}

static int ipc_export(void *data)
{
	struct kfd_ioctl_ipc_export_handle_args *args = data;
	struct storage_notes notes;
	struct storage *storage;
	struct gpu *gpu;
	int err = find_bound_gpu(args->gpu_id, &gpu);

	/* The GPU is the one in the argument, whatever the handle's upper half says. */
	if (!err)
		err = find_exportable((uint64_t)gpu->id << 32 | (uint32_t)args->handle, &storage);
	if (err)
		return err;

	storage_read_notes(storage, &notes);
	if (!notes.ipc_handle[0]) {
		notes.ipc_flags = args->flags;
		err = storage_publish(storage, notes.ipc_handle);
		if (!err)
			err = storage_write_notes(storage, &notes);
	}
	memcpy(args->share_handle, notes.ipc_handle, sizeof(notes.ipc_handle));
	return err;
}

static int ipc_import(void *data)
{
	struct kfd_ioctl_ipc_import_handle_args *args = data;
	struct storage_notes notes;
	struct storage *storage;
	struct gpu *gpu;
	int err = find_bound_gpu(args->gpu_id, &gpu);

	if (!err)
		err = storage_look_up(args->share_handle, &storage);
	if (err)
		return err;

	storage_read_notes(storage, &notes);
	if (memcmp(notes.ipc_handle, args->share_handle, sizeof(notes.ipc_handle)) != 0) {
		storage_put(storage);
		return -EINVAL;
	}

	const struct buffer *buffer = buffer_import(gpu, storage, args->va_addr);

	args->handle = buffer->handle;
	args->mmap_offset = mmap_slot_offset(&buffer->slot);
	args->flags = notes.ipc_flags;
	return 0;
}

int udmabuf_ioctl(unsigned long request, uint64_t argument)
{
	struct udmabuf_create create;
	struct stat status;

	if (request == UDMABUF_CREATE_LIST)
		driver_report("UDMABUF_CREATE_LIST is not modelled");
	if (request != UDMABUF_CREATE)
		return -ENOTTY;
	if (copy_from_user(&create, argument, sizeof(create)))
		return -EFAULT;
	if (!create.size || (create.offset | create.size) % settings.page_size)
		return -EINVAL;

	int seals = fcntl(create.memfd, F_GET_SEALS);

	if (seals < 0 || fstat(create.memfd, &status))
		return -EBADFD;
	if (!(seals & F_SEAL_SHRINK) || seals & F_SEAL_WRITE ||
	    create.offset + create.size > (uint64_t)status.st_size)
		return -EINVAL;
	return storage_export_file(create.memfd, create.offset, create.size,
				   create.flags & UDMABUF_FLAGS_CLOEXEC ? O_CLOEXEC : 0);
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(GET_DMABUF_INFO, get_dmabuf_info, DRIVER_1_11),
	IOCTL(IMPORT_DMABUF, import_dmabuf, DRIVER_1_11),
	IOCTL(EXPORT_DMABUF, export_dmabuf, DRIVER_1_17),
	IOCTL(IPC_EXPORT_HANDLE, ipc_export, DRIVER_DKMS),
	IOCTL(IPC_IMPORT_HANDLE, ipc_import, DRIVER_DKMS),
};

DRIVER_GROUP(share, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls));
