// SPDX-License-Identifier: MIT
/* Buffers that libdrm holds for a render node. Functions return 0 or -errno. */
#pragma once

#include "os/backend.h"

struct drm_buffer {
	void *handle;  /* libdrm's, which counts the imports of one buffer */
	uint32_t name; /* the render node's own handle */
	uint64_t size;
};

int drm_buffer_import(const struct drm_gpu *gpu, int dmabuf, struct drm_buffer *buffer);

/* Undoes one import. The last one ends the buffer's mappings. */
void drm_buffer_free(const struct drm_buffer *buffer);

/* Returns a close-on-exec dma-buf descriptor, or -errno. */
int drm_buffer_export(const struct drm_buffer *buffer);

/* A tag is the first word of the metadata that the driver keeps for all users of a buffer. */
int drm_buffer_get_tag(const struct drm_buffer *buffer, bool *is_tagged, uint32_t *tag);

/* A NULL @tag clears the metadata. */
int drm_buffer_set_tag(const struct drm_buffer *buffer, const uint32_t *tag);

int drm_buffer_cpu_map(const struct drm_buffer *buffer, void **address);
int drm_buffer_mmap_offset(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
			   uint64_t *offset);

struct drm_placement {
	uint64_t address; /* on the GPU */
	uint64_t offset;  /* in the buffer */
	uint64_t size;
	bool remove;
	bool readable;
	bool writable;
};

/* Maps or unmaps. Unless @timeline is 0, it passes @point once the page tables have changed. */
int drm_buffer_place(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
		     const struct drm_placement *placement, uint32_t timeline, uint64_t point);

/* Fabric handles, for a GPU that has UALink. */

int drm_buffer_to_fabric(const struct drm_gpu *gpu, const struct drm_buffer *buffer,
			 uint64_t handle[2]);

/* Returns a dma-buf descriptor, or -errno. */
int drm_fabric_to_dmabuf(const struct drm_gpu *gpu, const uint64_t handle[2]);
