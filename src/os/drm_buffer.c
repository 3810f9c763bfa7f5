// SPDX-License-Identifier: MIT
#include "os/drm_buffer.h"

#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <errno.h>
#include <string.h>
#include <xf86drm.h>

/* These are newer than many a libdrm's headers. An older driver ignores what it does not know. */

struct gem_va_args {
	uint32_t handle, pad, operation, flags;
	uint64_t address, offset, size;
	uint64_t timeline_point;
	uint32_t timeline;
	uint32_t input_count;
	uint64_t inputs;
};

#define COMMAND_UALINK 0x1b

enum ualink_operation {
	UALINK_EXPORT,
	UALINK_IMPORT,
};

union ualink_args {
	struct {
		uint32_t operation, flags;
		union {
			uint64_t handle[2];
			uint32_t name;
		};
	} in;
	uint64_t handle[2];
	uint32_t dmabuf;
};

/* Some of libdrm's functions pass on an ioctl's -1, and leave the cause in errno. */
static int error_of(int result)
{
	return result == -1 ? -errno : result;
}

int drm_buffer_import(const struct drm_gpu *gpu, int dmabuf, struct drm_buffer *buffer)
{
	struct amdgpu_bo_import_result result;
	int err = amdgpu_bo_import(gpu->handle, amdgpu_bo_handle_type_dma_buf_fd, dmabuf, &result);

	if (err)
		return error_of(err);
	*buffer = (struct drm_buffer){ .handle = result.buf_handle, .size = result.alloc_size };
	/* This only reads a field. */
	amdgpu_bo_export(buffer->handle, amdgpu_bo_handle_type_kms, &buffer->name);
	return 0;
}

void drm_buffer_free(const struct drm_buffer *buffer)
{
	amdgpu_bo_free(buffer->handle);
}

int drm_buffer_export(const struct drm_buffer *buffer)
{
	uint32_t fd;
	int err = amdgpu_bo_export(buffer->handle, amdgpu_bo_handle_type_dma_buf_fd, &fd);

	return err ? error_of(err) : (int)fd;
}

int drm_buffer_get_tag(const struct drm_buffer *buffer, bool *is_tagged, uint32_t *tag)
{
	struct amdgpu_bo_info info = { 0 };
	int err = amdgpu_bo_query_info(buffer->handle, &info);

	*is_tagged = info.metadata.size_metadata;
	*tag = info.metadata.umd_metadata[0];
	return err;
}

int drm_buffer_set_tag(const struct drm_buffer *buffer, const uint32_t *tag)
{
	struct amdgpu_bo_metadata metadata = { 0 };

	if (tag) {
		metadata.size_metadata = sizeof(*tag);
		metadata.umd_metadata[0] = *tag;
	}
	return amdgpu_bo_set_metadata(buffer->handle, &metadata);
}

int drm_buffer_cpu_map(const struct drm_buffer *buffer, void **address)
{
	return amdgpu_bo_cpu_map(buffer->handle, address);
}

int drm_buffer_mmap_offset(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
			   uint64_t *offset)
{
	union drm_amdgpu_gem_mmap args = { .out.addr_ptr = 0 };
	int err;

	args.in.handle = buffer->name;
	err = drmCommandWriteRead(gpu->fd, DRM_AMDGPU_GEM_MMAP, &args, sizeof(args));
	if (!err)
		*offset = args.out.addr_ptr;
	return err;
}

int drm_buffer_place(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
		     const struct drm_placement *placement, uint32_t timeline, uint64_t point)
{
	struct gem_va_args args = {
		.handle = buffer->name,
		.operation = placement->remove ? AMDGPU_VA_OP_UNMAP : AMDGPU_VA_OP_MAP,
		.flags = (placement->readable ? AMDGPU_VM_PAGE_READABLE : 0) |
			 (placement->writable ? AMDGPU_VM_PAGE_WRITEABLE : 0),
		.address = placement->address,
		.offset = placement->offset,
		.size = placement->size,
		.timeline_point = point,
		.timeline = timeline,
	};

	return drmCommandWrite(gpu->fd, DRM_AMDGPU_GEM_VA, &args, sizeof(args));
}

int drm_buffer_to_fabric(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
			 uint64_t handle[2])
{
	union ualink_args args = { .in = { .operation = UALINK_EXPORT } };
	int err;

	args.in.name = buffer->name;
	err = drmCommandWriteRead(gpu->fd, COMMAND_UALINK, &args, sizeof(args));
	if (!err)
		memcpy(handle, args.handle, sizeof(args.handle));
	return err;
}

int drm_fabric_to_dmabuf(const struct drm_gpu *gpu, const uint64_t handle[2])
{
	union ualink_args args = { .in = { UALINK_IMPORT, 0, { { handle[0], handle[1] } } } };
	int err = drmCommandWriteRead(gpu->fd, COMMAND_UALINK, &args, sizeof(args));

	return err ? err : (int)args.dmabuf;
}
