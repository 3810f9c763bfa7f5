// SPDX-License-Identifier: MIT
#include "kfd/share.h"

#include <amdgpu_drm.h>

#include "base/user.h"
#include "kfd/memory.h"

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

static int get_dmabuf_info(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_dmabuf_info_args *args = data;
	struct storage *storage;
	int err = process->device_count
			  ? storage_import(&process->mm->arena, args->dmabuf_fd, &storage)
			  : -EINVAL;

	if (err)
		return err;
	err = describe_dmabuf(storage, args);
	storage_put(storage);
	return err;
}

static int import_dmabuf(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_import_dmabuf_args *args = data;
	struct storage *storage;
	struct device *device;
	int err = device_find_bound(process, args->gpu_id, -ENODEV, &device);

	if (!err)
		err = storage_import(&process->mm->arena, args->dmabuf_fd, &storage);
	if (err)
		return err;

	/* Linux 6.1 takes only amdgpu's own buffers, and only on the GPU that made them. */
	if (storage->info.gpu_id == device->id ? !(storage->info.domains & DEVICE_DOMAINS)
					       : process->driver->release == LINUX_6_1) {
		storage_put(storage);
		return -EINVAL;
	}
	args->handle = buffer_import(device, storage, args->va_addr)->handle;
	return 0;
}

static int find_exportable(const struct kfd_process *process, uint64_t handle,
			   struct storage **storage)
{
	const struct buffer *buffer = buffer_find(process, handle);

	if (!buffer)
		return -EINVAL;
	*storage = buffer->slot.storage;
	return *storage ? 0 : -EPERM;
}

static int export_dmabuf(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_export_dmabuf_args *args = data;
	struct storage *storage;
	int result = find_exportable(process, args->handle, &storage);

	if (!result)
		result = storage_export(storage, args->flags);
	if (result < 0)
		return result;
	args->dmabuf_fd = result;
	return 0;
}

static int ipc_export(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_ipc_export_handle_args *args = data;
	struct storage_notes notes;
	struct storage *storage;
	struct device *device;
	int err = device_find_bound(process, args->gpu_id, -ENODEV, &device);

	/* The GPU is the one in the argument, whatever the handle's upper half says. */
	if (!err)
		err = find_exportable(process, (uint64_t)device->id << 32 | (uint32_t)args->handle,
				      &storage);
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

static int ipc_import(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_ipc_import_handle_args *args = data;
	struct storage_notes notes;
	struct storage *storage;
	struct device *device;
	int err = device_find_bound(process, args->gpu_id, -ENODEV, &device);

	if (!err)
		err = storage_look_up(&process->mm->arena, args->share_handle, &storage);
	if (err)
		return err;

	storage_read_notes(storage, &notes);
	if (memcmp(notes.ipc_handle, args->share_handle, sizeof(notes.ipc_handle)) != 0) {
		storage_put(storage);
		return -EINVAL;
	}

	const struct buffer *buffer = buffer_import(device, storage, args->va_addr);

	args->handle = buffer->handle;
	args->mmap_offset = mmap_slot_offset(&buffer->slot);
	args->flags = notes.ipc_flags;
	return 0;
}

const struct kfd_ioctl share_ioctls[] = {
	IOCTL(GET_DMABUF_INFO, get_dmabuf_info), IOCTL(IMPORT_DMABUF, import_dmabuf),
	IOCTL(EXPORT_DMABUF, export_dmabuf),	 IOCTL(IPC_EXPORT_HANDLE, ipc_export),
	IOCTL(IPC_IMPORT_HANDLE, ipc_import),	 { 0 },
};
