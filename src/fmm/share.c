// SPDX-License-Identifier: MIT
/* Passes buffers to other processes and drivers, as dma-bufs. */
#include "fmm/flags.h"
#include "fmm/state.h"

/* Enough for any tiling of an image. */
#define IMAGE_ALIGNMENT (256 * KIB)

int fmm_export_dmabuf(struct fmm *fmm, const void *address, uint64_t size, int *fd,
		      uint64_t *offset)
{
	struct object *obj = index_acquire_buffer(&fmm->index, address, size);
	int err;

	if (!obj)
		return -ERR_UNKNOWN_ADDRESS;
	err = kfd_export_dmabuf(obj->handle, fd);
	if (!err)
		*offset = (uintptr_t)address - obj->range.start;
	index_release(&fmm->index, obj);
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
	info->Metadata = obj->extra = metadata;
	info->SizeInBytes = buffer.size;

	obj->gpu = node_find_gpu(fmm_nodes(fmm), buffer.gpu_id);
	if (!obj->gpu)
		return -ENODEV;
	info->NodeId = obj->node_id = obj->gpu->id;
	obj->flags = flags_from_driver(buffer.flags);
	obj->flags.ui32.CoarseGrain = 1;

	err = range_hold(&obj->range,
			 needs_address ? layout_vram(&fmm->layout, obj->gpu) : &fmm->layout.tokens,
			 0, buffer.size, IMAGE_ALIGNMENT);
	if (err)
		return err;

	buffer.gpu_address = object_gpu_address(obj);
	err = kfd_import_dmabuf(fd, &buffer);
	obj->handle = buffer.handle;
	return err;
}

int fmm_import_dmabuf(struct fmm *fmm, int fd, gpu_set gpus, bool needs_address,
		      HsaGraphicsResourceInfo *info)
{
	struct object *obj = object_new(OBJECT_DMABUF);
	HsaGraphicsResourceInfo imported = { 0 };
	void *address;
	int err;

	if (!obj)
		return -ENOMEM;

	err = gpu_lists_init(&obj->gpus, fmm->roster, gpus);
	if (!err)
		err = fill_from_dmabuf(fmm, obj, fd, needs_address || gpus, &imported);
	err = index_publish(&fmm->index, obj, err, &address);
	if (!err) {
		*info = imported;
		info->MemoryAddress = address;
	}
	return err;
}
