// SPDX-License-Identifier: MIT
/* Passes buffers to other processes and drivers, as dmabufs or IPC handles. */
#include <string.h>

#include "fmm/manager.h"
#include "util/log.h"

/* Enough for any tiling of an image. */
#define IMAGE_ALIGNMENT (256 * KIB)

enum ipc_aperture {
	IPC_COARSE = 1,
	IPC_FINE = 2,
	IPC_PRIVATE_VRAM = 3,
	IPC_TOKEN = 5,
};

/* Processes with other thunks read this too, and ROCr borrows the top bits of @pages. */
struct ipc_handle {
	uint32_t name[4];
	uint32_t aperture;
	uint32_t gpu_index; /* of a private aperture */
	uint32_t pages;
	uint32_t gpu_id;
};

_Static_assert(sizeof(struct ipc_handle) == sizeof(HsaSharedMemoryHandle), "a wire format");

static struct object *acquire_buffer(struct fmm *fmm, uint64_t address, uint64_t size)
{
	struct object *obj =
		object_acquire(fmm, (struct object_key){ MATCH_WITHIN, .address = address });

	if (obj && (!obj->handles[0] || size > obj->range.start + obj->range.size - address)) {
		object_release(obj);
		return NULL;
	}
	return obj;
}

int fmm_export_dmabuf(struct fmm *fmm, const void *address, uint64_t size, int *fd,
		      uint64_t *offset)
{
	struct object *obj = acquire_buffer(fmm, (uintptr_t)address, size);
	int err;

	if (!obj)
		return -ENOENT;
	err = kfd_export_dmabuf(obj->handles[0], fd);
	if (!err)
		*offset = (uintptr_t)address - obj->range.start;
	object_release(obj);
	return err;
}

static int fill_from_dmabuf(struct fmm *fmm, struct object *obj, int fd, bool needs_address,
			    HsaGraphicsResourceInfo *info)
{
	struct kfd_buffer buffer;
	void *metadata;
	int err = kfd_describe_dmabuf(fd, &buffer, &metadata, &info->MetadataSizeInBytes);

	if (err)
		return err;
	info->Metadata = obj->metadata = metadata;
	info->SizeInBytes = buffer.size;

	obj->gpu = node_find_gpu(fmm->nodes, buffer.gpu_id);
	if (!obj->gpu)
		return -ENODEV;
	info->NodeId = obj->node_id = obj->gpu->id;
	obj->flags = flags_from_driver(buffer.flags);
	obj->flags.ui32.CoarseGrain = 1;

	err = range_hold(&obj->range, needs_address ? vram_aperture(fmm, obj->gpu) : &fmm->tokens,
			 0, buffer.size, IMAGE_ALIGNMENT);
	if (err)
		return err;

	buffer.gpu_address = object_gpu_address(fmm, obj);
	err = kfd_import_dmabuf(fd, &buffer);
	obj->handles[0] = buffer.handle;
	return err;
}

int fmm_import_dmabuf(struct fmm *fmm, int fd, const struct gpu_list *gpus, bool needs_address,
		      HsaGraphicsResourceInfo *info)
{
	struct object *obj = object_new(fmm, OBJECT_DMABUF, 0);
	HsaGraphicsResourceInfo imported = { 0 };
	void *address;
	int err;

	if (!obj)
		return -ENOMEM;
	object_add_gpus(obj, GPUS_REGISTERED, gpus);

	err = fill_from_dmabuf(fmm, obj, fd, needs_address || gpus->count, &imported);
	err = object_publish(fmm, obj, err, &address);
	if (!err) {
		*info = imported;
		info->MemoryAddress = address;
	}
	return err;
}

static int explain_ipc(int err)
{
	if (err == -ENOTTY)
		log_error("IPC handles need AMD's out-of-tree driver; share a dmabuf instead");
	return err;
}

static void name_aperture(struct fmm *fmm, const struct object *obj, struct ipc_handle *handle)
{
	const struct aperture *aperture = obj->range.aperture;
	const struct node_table *nodes = fmm->nodes;

	if (aperture == &fmm->tokens)
		handle->aperture = IPC_TOKEN;
	else if (aperture->kind == APERTURE_NO_CPU)
		handle->aperture = IPC_PRIVATE_VRAM;
	else
		handle->aperture = aperture == &fmm->reserved_fine ? IPC_FINE : IPC_COARSE;

	for (uint32_t i = 0; handle->aperture == IPC_PRIVATE_VRAM && i < nodes->gpu_count; i++)
		if (nodes->gpus[i]->gpu_id == obj->gpu->gpu_id)
			handle->gpu_index = i;
}

int fmm_export_ipc(struct fmm *fmm, const void *address, uint64_t size,
		   HsaSharedMemoryHandle handle)
{
	struct object *obj = acquire_buffer(fmm, (uintptr_t)address, size);
	struct ipc_handle made = { 0 };
	int err = -ENOENT;

	if (!obj)
		return err;

	/* The driver shares the whole buffer, so the importer must make room for all of it. */
	if (obj->range.start == (uintptr_t)address && obj->range.size / page_size <= UINT32_MAX) {
		name_aperture(fmm, obj, &made);
		made.pages = obj->range.size / page_size;
		made.gpu_id = obj->gpu->gpu_id;
		err = kfd_export_ipc(obj->handles[0], made.gpu_id, obj->flags.Value, made.name);
	}
	object_release(obj);

	if (!err)
		memcpy(handle, &made, sizeof(made));
	return explain_ipc(err);
}

static struct aperture *named_aperture(struct fmm *fmm, const struct ipc_handle *handle)
{
	const struct node_table *nodes = fmm->nodes;

	/* With no GPU there is no aperture, and only the driver can say why the import fails. */
	if (!nodes->gpu_count)
		return &fmm->tokens;

	switch (handle->aperture) {
	case IPC_COARSE:
		return fmm->coarse;
	case IPC_FINE:
		return fmm->fine;
	case IPC_PRIVATE_VRAM:
		if (handle->gpu_index >= nodes->gpu_count)
			return NULL;
		return vram_aperture(fmm, nodes->gpus[handle->gpu_index]);
	case IPC_TOKEN:
		return &fmm->tokens;
	default:
		return NULL;
	}
}

static int fill_from_ipc(struct fmm *fmm, struct object *obj, const struct ipc_handle *handle)
{
	struct kfd_buffer buffer = {
		.gpu_id = handle->gpu_id,
		.gpu_address = object_gpu_address(fmm, obj),
	};
	int err = kfd_import_ipc(handle->name, &buffer, &obj->flags.Value);

	if (err)
		return explain_ipc(err);

	obj->handles[0] = buffer.handle;
	obj->gpu = node_find_gpu(fmm->nodes, buffer.gpu_id);
	if (!obj->gpu)
		return -ENODEV;
	obj->node_id = obj->gpu->id;

	if (!buffer.mmap_offset || obj->range.aperture->kind == APERTURE_NO_CPU)
		return 0;
	return object_map_to_cpu(obj, obj->range.size, true, buffer.mmap_offset);
}

int fmm_import_ipc(struct fmm *fmm, const HsaSharedMemoryHandle handle, const struct gpu_list *gpus,
		   void **address, uint64_t *size)
{
	struct aperture *aperture;
	struct ipc_handle given;
	struct object *obj;
	int err;

	memcpy(&given, handle, sizeof(given));
	aperture = named_aperture(fmm, &given);
	if (!aperture || !given.pages)
		return -EBADMSG;

	obj = object_new(fmm, OBJECT_IPC, 0);
	if (!obj)
		return -ENOMEM;
	object_add_gpus(obj, GPUS_REGISTERED, gpus);

	err = range_hold(&obj->range, aperture, 0, given.pages * page_size, 0);
	if (!err)
		err = fill_from_ipc(fmm, obj, &given);
	err = object_publish(fmm, obj, err, address);
	if (!err)
		*size = given.pages * page_size;
	return err;
}
