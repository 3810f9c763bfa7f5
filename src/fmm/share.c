// SPDX-License-Identifier: MIT
/* Passes buffers to other processes and drivers, as dma-bufs. */
#include "fmm/share.h"

#include "fmm/manager.h"

/* Enough for any tiling of an image. */
#define IMAGE_ALIGNMENT (256 * KIB)

struct object *share_acquire_buffer(struct fmm *fmm, uint64_t address, uint64_t size)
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
	struct object *obj = share_acquire_buffer(fmm, (uintptr_t)address, size);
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
