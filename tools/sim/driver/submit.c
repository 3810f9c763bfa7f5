// SPDX-License-Identifier: MIT
/*
 * Command submission through the render node. Compute programs use it only to make the kernel evict
 * their buffers, so a submission is checked, may hold nothing but no-ops, and is done at once.
 */
#include <stdlib.h>
#include <string.h>

#include "driver/core.h"
#include "driver/render.h"

struct context {
	uint64_t submissions;
};

/* Contexts and buffer lists count from 1. */
static void *find(const struct id_table *table, uint32_t number)
{
	return id_find(table, number - 1ULL);
}

static int destroy(struct id_table *table, uint32_t number)
{
	void *item = find(table, number);

	if (!item)
		return -EINVAL;
	id_remove(table, number - 1);
	free(item);
	return 0;
}

static void destroy_all(struct id_table *table)
{
	for (uint32_t id = 0; id < table->end; id++)
		free(table->items[id]);
	id_table_free(table);
}

void submit_release(struct drm_file *file)
{
	destroy_all(&file->contexts);
	destroy_all(&file->buffer_lists);
}

static int manage_context(void *data)
{
	union drm_amdgpu_ctx *args = data;
	struct id_table *contexts = &current_file->contexts;

	if (args->in.op == AMDGPU_CTX_OP_FREE_CTX)
		return destroy(contexts, args->in.ctx_id);
	if (args->in.op != AMDGPU_CTX_OP_ALLOC_CTX) {
		driver_report("context operation %u is not modelled", args->in.op);
		return -EINVAL;
	}
	args->out.alloc.ctx_id = id_add(contexts, driver_alloc(sizeof(struct context))) + 1;
	return 0;
}

static int check_buffer_list(const struct drm_amdgpu_bo_list_in *list)
{
	for (uint64_t i = 0; i < list->bo_number; i++) {
		uint32_t handle;

		if (copy_from_user(&handle, list->bo_info_ptr + i * list->bo_info_size,
				   sizeof(handle)))
			return -EFAULT;
		if (!gem_exists(handle))
			return -ENOENT;
	}
	return 0;
}

static int manage_buffer_list(void *data)
{
	union drm_amdgpu_bo_list *args = data;
	struct id_table *lists = &current_file->buffer_lists;
	uint32_t number = args->in.list_handle;
	int err = check_buffer_list(&args->in);

	if (err)
		return err;
	if (args->in.operation == AMDGPU_BO_LIST_OP_CREATE) {
		number = id_add(lists, driver_alloc(1)) + 1;
	} else if (args->in.operation == AMDGPU_BO_LIST_OP_DESTROY) {
		destroy(lists, number);
		number = 0;
	} else if (args->in.operation != AMDGPU_BO_LIST_OP_UPDATE || !find(lists, number)) {
		return -EINVAL;
	}
	memset(args, 0, sizeof(*args));
	args->out.list_handle = number;
	return 0;
}

static int check_commands(uint64_t chunk_data)
{
	struct drm_amdgpu_cs_chunk_ib commands;

	if (copy_from_user(&commands, chunk_data, sizeof(commands)))
		return -EFAULT;

	uint64_t address = commands.va_start & ((1ULL << 48) - 1);
	const struct mapping *mapping = vm_lookup(current_file, address);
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

static int check_chunk(uint64_t pointer)
{
	struct drm_amdgpu_bo_list_in list;
	struct drm_amdgpu_cs_chunk chunk;
	uint64_t address;

	if (copy_from_user(&address, pointer, sizeof(address)) ||
	    copy_from_user(&chunk, address, sizeof(chunk)))
		return -EFAULT;
	if (chunk.chunk_id == AMDGPU_CHUNK_ID_IB)
		return check_commands(chunk.chunk_data);
	if (chunk.chunk_id != AMDGPU_CHUNK_ID_BO_HANDLES) {
		driver_report("submission chunk %u is not modelled", chunk.chunk_id);
		return -EINVAL;
	}
	if (copy_from_user(&list, chunk.chunk_data, sizeof(list)))
		return -EFAULT;
	return check_buffer_list(&list);
}

static int submit(void *data)
{
	union drm_amdgpu_cs *args = data;
	struct context *context = find(&current_file->contexts, args->in.ctx_id);

	if (!context || !args->in.num_chunks)
		return -EINVAL;
	if (args->in.bo_list_handle && !find(&current_file->buffer_lists, args->in.bo_list_handle))
		return -ENOENT;
	for (uint64_t i = 0; i < args->in.num_chunks; i++) {
		int err = check_chunk(args->in.chunks + i * sizeof(uint64_t));

		if (err)
			return err;
	}
	args->out.handle = ++context->submissions;
	return 0;
}

static int wait_for_submission(void *data)
{
	union drm_amdgpu_wait_cs *args = data;
	const struct context *context = find(&current_file->contexts, args->in.ctx_id);

	if (!context || (args->in.handle > context->submissions && args->in.handle != ~0ULL))
		return -EINVAL;
	memset(args, 0, sizeof(*args));
	return 0;
}

const struct ioctl_handler submit_ioctls[] = {
	DRM_HANDLER(AMDGPU_CTX, manage_context),
	DRM_HANDLER(AMDGPU_BO_LIST, manage_buffer_list),
	DRM_HANDLER(AMDGPU_CS, submit),
	DRM_HANDLER(AMDGPU_WAIT_CS, wait_for_submission),
	{ 0 },
};
