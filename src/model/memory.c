// SPDX-License-Identifier: MIT
/* A model's buffers. A handle is the address of one. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/model.h"
#include "os/sys.h"

struct model_buffer {
	struct model_gpu *owner;
	uint64_t address;
	uint64_t size;
	uint64_t offset; /* in the file */
	uint64_t mapped; /* a bit for each GPU */
	uint32_t flags;
};

int model_grow_file(struct model *model, uint64_t size, uint64_t *offset)
{
	uint64_t end = align_up(model->file_size + size, MAX(page_size, MODEL_DOORBELLS_SIZE));

	if (ftruncate(model->file, end))
		return -errno;
	*offset = model->file_size;
	model->file_size = end;
	return 0;
}

/* An AQL ring's memory appears twice, back to back. */
static uint64_t backing_size(const struct model_buffer *buffer)
{
	return buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_AQL_QUEUE_MEM ? buffer->size / 2
								     : buffer->size;
}

static uint64_t vram_size(const struct model_buffer *buffer)
{
	return buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM ? backing_size(buffer) : 0;
}

static int find_backing(struct model *model, struct model_buffer *buffer)
{
	struct model_gpu *gpu = buffer->owner;

	if (buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL) {
		buffer->offset = gpu->doorbell_offset;
		return 0;
	}
	if (vram_size(buffer) > gpu->vram_size - gpu->vram_used)
		return -ENOMEM;
	return model_grow_file(model, backing_size(buffer), &buffer->offset);
}

int model_alloc(struct model *model, void *data)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args *args = data;
	struct model_gpu *gpu = model_find_gpu(model, args->gpu_id);
	struct model_buffer *buffer;
	int err;

	if (!gpu || args->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR || !args->size ||
	    args->size > MODEL_WINDOW_SIZE || args->va_addr > MODEL_WINDOW_SIZE - args->size)
		return -EINVAL;

	buffer = malloc(sizeof(*buffer));
	if (!buffer)
		return -ENOMEM;
	*buffer = (struct model_buffer){ gpu, args->va_addr, args->size, .flags = args->flags };
	err = find_backing(model, buffer);
	if (err) {
		free(buffer);
		return err;
	}

	gpu->vram_used += vram_size(buffer);
	if (buffer->address)
		model->functions->alloced_memory(gpu->device, (void *)buffer->address, buffer->size,
						 buffer->flags);
	args->handle = (uintptr_t)buffer;
	args->mmap_offset = buffer->offset;
	return 0;
}

int model_free(struct model *model, void *data)
{
	struct kfd_ioctl_free_memory_of_gpu_args *args = data;
	struct model_buffer *buffer = (void *)args->handle;

	if (buffer->mapped)
		return -EBUSY;
	if (buffer->address)
		model->functions->freed_memory(buffer->owner->device, (void *)buffer->address,
					       buffer->size);

	/* Offsets are never reused, so a file system without holes only wastes space. */
	if (!(buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL))
		fallocate(model->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, buffer->offset,
			  backing_size(buffer));
	buffer->owner->vram_used -= vram_size(buffer);
	free(buffer);
	return 0;
}

static int show(struct model *model, const struct model_buffer *buffer, uint64_t window)
{
	bool writable = buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE;
	struct mapping mapping = {
		.address = window + buffer->address,
		.size = backing_size(buffer),
		.prot = PROT_READ | (writable ? PROT_WRITE : 0),
		.placement = PLACE_OVER,
		.offset = buffer->offset,
	};
	int err = sys_map(&mapping, model->file);

	if (err || mapping.size == buffer->size)
		return err;
	mapping.address += mapping.size;
	return sys_map(&mapping, model->file);
}

static int hide(const struct model_buffer *buffer, uint64_t window)
{
	struct mapping mapping = {
		.address = window + buffer->address,
		.size = buffer->size,
		.placement = PLACE_OVER,
	};

	return sys_map(&mapping, -1);
}

/* The two requests take structures of one layout. */
static int set_mapped(struct model *model, struct kfd_ioctl_map_memory_to_gpu_args *args,
		      bool mapped)
{
	struct model_buffer *buffer = (void *)args->handle;
	const uint32_t *gpu_ids = (void *)args->device_ids_array_ptr;

	for (; args->n_success < args->n_devices; args->n_success++) {
		struct model_gpu *gpu = model_find_gpu(model, gpu_ids[args->n_success]);
		uint64_t bit;
		int err;

		if (!gpu || !buffer->address)
			return -EINVAL;
		err = mapped ? show(model, buffer, gpu->window) : hide(buffer, gpu->window);
		if (err)
			return err;
		bit = 1ULL << (gpu - model->gpus);
		buffer->mapped = mapped ? buffer->mapped | bit : buffer->mapped & ~bit;
	}
	return 0;
}

int model_map(struct model *model, void *args)
{
	return set_mapped(model, args, true);
}

int model_unmap(struct model *model, void *args)
{
	return set_mapped(model, args, false);
}

int model_available_memory(struct model *model, void *data)
{
	struct kfd_ioctl_get_available_memory_args *args = data;
	struct model_gpu *gpu = model_find_gpu(model, args->gpu_id);

	if (!gpu)
		return -EINVAL;
	args->available = gpu->vram_size - gpu->vram_used;
	return 0;
}
