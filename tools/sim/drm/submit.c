// SPDX-License-Identifier: MIT
#include "drm/submit.h"

#include "base/heap.h"
#include "base/report.h"
#include "base/user.h"

struct context {
	uint64_t submissions;
};

static int manage_context(struct drm_file *file, void *data)
{
	union drm_amdgpu_ctx *args = data;
	struct id_table *contexts = &file->contexts;

	if (args->in.op == AMDGPU_CTX_OP_FREE_CTX)
		return handle_free(contexts, args->in.ctx_id);
	if (args->in.op != AMDGPU_CTX_OP_ALLOC_CTX) {
		driver_report("context operation %u is not modelled", args->in.op);
		return -EINVAL;
	}
	args->out.alloc.ctx_id = id_add(contexts, heap_alloc(sizeof(struct context))) + 1;
	return 0;
}

static int check_buffer_list(const struct drm_file *file, const struct drm_amdgpu_bo_list_in *list)
{
	for (uint64_t i = 0; i < list->bo_number; i++) {
		uint32_t handle;

		if (copy_from_user(&handle, list->bo_info_ptr + i * list->bo_info_size,
				   sizeof(handle)))
			return -EFAULT;
		if (!handle_find(&file->handles, handle))
			return -ENOENT;
	}
	return 0;
}

static int manage_buffer_list(struct drm_file *file, void *data)
{
	union drm_amdgpu_bo_list *args = data;
	struct id_table *lists = &file->buffer_lists;
	uint32_t number = args->in.list_handle;
	int err = check_buffer_list(file, &args->in);

	if (err)
		return err;
	if (args->in.operation == AMDGPU_BO_LIST_OP_CREATE) {
		number = id_add(lists, heap_alloc(1)) + 1;
	} else if (args->in.operation == AMDGPU_BO_LIST_OP_DESTROY) {
		handle_free(lists, number);
		number = 0;
	} else if (args->in.operation != AMDGPU_BO_LIST_OP_UPDATE || !handle_find(lists, number)) {
		return -EINVAL;
	}
	memset(args, 0, sizeof(*args));
	args->out.list_handle = number;
	return 0;
}

static int check_commands(const struct drm_file *file, uint64_t chunk_data)
{
	struct drm_amdgpu_cs_chunk_ib commands;

	if (copy_from_user(&commands, chunk_data, sizeof(commands)))
		return -EFAULT;

	uint64_t address = commands.va_start % (2 * hole_start(file->vm.gpu));
	const struct mapping *mapping = vm_lookup(&file->vm, address);
	const uint8_t *host = mapping && mapping->storage ? storage_view(mapping->storage) : NULL;

	if (!host || address + commands.ib_bytes > mapping->range.end)
		return -EINVAL;
	host += mapping->offset + (address - mapping->range.start);
	for (uint32_t i = 0; i < commands.ib_bytes; i++) {
		if (commands.ip_type != AMDGPU_HW_IP_DMA || host[i]) {
			driver_report(
				"of the render node's commands, only SDMA no-ops are modelled");
			return -EINVAL;
		}
	}
	return 0;
}

static int check_chunk(const struct drm_file *file, uint64_t pointer)
{
	struct drm_amdgpu_bo_list_in list;
	struct drm_amdgpu_cs_chunk chunk;
	uint64_t address;

	if (copy_from_user(&address, pointer, sizeof(address)) ||
	    copy_from_user(&chunk, address, sizeof(chunk)))
		return -EFAULT;
	if (chunk.chunk_id == AMDGPU_CHUNK_ID_IB)
		return check_commands(file, chunk.chunk_data);
	if (chunk.chunk_id != AMDGPU_CHUNK_ID_BO_HANDLES) {
		driver_report("submission chunk %u is not modelled", chunk.chunk_id);
		return -EINVAL;
	}
	if (copy_from_user(&list, chunk.chunk_data, sizeof(list)))
		return -EFAULT;
	return check_buffer_list(file, &list);
}

static int submit(struct drm_file *file, void *data)
{
	union drm_amdgpu_cs *args = data;
	struct context *context = handle_find(&file->contexts, args->in.ctx_id);

	if (!context || !args->in.num_chunks)
		return -EINVAL;
	if (args->in.bo_list_handle && !handle_find(&file->buffer_lists, args->in.bo_list_handle))
		return -ENOENT;
	for (uint64_t i = 0; i < args->in.num_chunks; i++) {
		int err = check_chunk(file, args->in.chunks + i * sizeof(uint64_t));

		if (err)
			return err;
	}
	args->out.handle = ++context->submissions;
	return 0;
}

static int wait_for_submission(struct drm_file *file, void *data)
{
	union drm_amdgpu_wait_cs *args = data;
	const struct context *context = handle_find(&file->contexts, args->in.ctx_id);

	if (!context || (args->in.handle > context->submissions && args->in.handle != ~0ULL))
		return -EINVAL;
	memset(args, 0, sizeof(*args));
	return 0;
}

const struct drm_ioctl submit_ioctls[] = {
	DRM_HANDLER(AMDGPU_CTX, manage_context),
	DRM_HANDLER(AMDGPU_BO_LIST, manage_buffer_list),
	DRM_HANDLER(AMDGPU_CS, submit),
	DRM_HANDLER(AMDGPU_WAIT_CS, wait_for_submission),
	{ 0 },
};
