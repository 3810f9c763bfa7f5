// SPDX-License-Identifier: MIT
#include "buffer/buffer.h"

#include <stdlib.h>

#include "os/drm_device.h"

struct buffer {
	struct drm_buffer drm;
	uint32_t gpu_id;
	uint64_t imports;
};

void buffers_init(struct buffers *buffers)
{
	pthread_mutex_init(&buffers->lock, NULL);
}

static struct buffer *find(struct buffers *buffers, const void *handle)
{
	return btree_holding(&buffers->by_handle, (uintptr_t)handle);
}

/* Finds a buffer of @gpu, or of any if that is NULL. On success, the lock is held. */
static int lock_buffer(struct buffers *buffers, const void *handle, const struct node *gpu,
		       struct buffer **buffer)
{
	int err;

	pthread_mutex_lock(&buffers->lock);
	*buffer = find(buffers, handle);
	if (*buffer && (!gpu || gpu->gpu_id == (*buffer)->gpu_id))
		return 0;
	err = *buffer ? -ERR_OTHER_GPU : -ERR_NO_SUCH_BUFFER;
	pthread_mutex_unlock(&buffers->lock);
	return err;
}

static int unlock_with(struct buffers *buffers, int err)
{
	pthread_mutex_unlock(&buffers->lock);
	return err;
}

static int add_record(struct buffers *buffers, const struct buffer_import *import)
{
	const uintptr_t key = (uintptr_t)import->buffer.handle;
	struct buffer *buffer = find(buffers, import->buffer.handle);

	if (buffer) {
		buffer->imports++;
		return 0;
	}
	while (btree_needs_spare(&buffers->by_handle)) {
		struct btree_node *spare = malloc(sizeof(*spare));

		if (!spare)
			return -ENOMEM;
		btree_add_spare(&buffers->by_handle, spare);
	}
	buffer = malloc(sizeof(*buffer));
	if (!buffer)
		return -ENOMEM;
	*buffer = (struct buffer){ import->buffer, import->gpu->gpu_id, .imports = 1 };
	btree_insert(&buffers->by_handle, key, key + 1, buffer);
	return 0;
}

static void drop_import(struct buffers *buffers, struct buffer *buffer)
{
	struct btree_node *surplus;

	drm_buffer_free(&buffer->drm);
	if (--buffer->imports)
		return;
	btree_remove(&buffers->by_handle, (uintptr_t)buffer->drm.handle);
	free(buffer);
	while ((surplus = btree_take_surplus(&buffers->by_handle)))
		free(surplus);
}

static int use_tag(struct buffer_import *import)
{
	bool is_tagged;
	uint32_t tag;
	int err = drm_buffer_get_tag(&import->buffer, &is_tagged, &tag);

	if (err)
		return err;
	if (import->tag_use == TAG_OFFER && !is_tagged)
		return drm_buffer_set_tag(&import->buffer, &import->tag);
	if (import->tag_use == TAG_EXPECT && tag == import->tag)
		return 0;

	import->tag = tag;
	import->kept_own_tag = true;
	return import->tag_use == TAG_EXPECT ? -ERR_OTHER_TAG : 0;
}

static int import_locked(struct buffers *buffers, struct buffer_import *import)
{
	int err = drm_buffer_import(&import->gpu->drm, import->dmabuf, &import->buffer);

	if (err)
		return err;
	err = add_record(buffers, import);
	if (err) {
		drm_buffer_free(&import->buffer);
		return err;
	}

	/* Last, since other processes see a new tag at once. */
	err = import->tag_use == TAG_IGNORE ? 0 : use_tag(import);
	if (err)
		drop_import(buffers, find(buffers, import->buffer.handle));
	return err;
}

int buffer_import(struct buffers *buffers, struct buffer_import *import)
{
	pthread_mutex_lock(&buffers->lock);
	return unlock_with(buffers, import_locked(buffers, import));
}

int buffer_free(struct buffers *buffers, const void *handle, bool clear_tag)
{
	struct buffer *buffer;
	int err = lock_buffer(buffers, handle, NULL, &buffer);

	if (err)
		return err;
	/* A tag that stays is no reason to keep the memory. */
	if (clear_tag)
		drm_buffer_set_tag(&buffer->drm, NULL);
	drop_import(buffers, buffer);
	return unlock_with(buffers, 0);
}

int buffer_cpu_map(struct buffers *buffers, const void *handle, void **address)
{
	struct buffer *buffer;
	int err = lock_buffer(buffers, handle, NULL, &buffer);

	return err ? err : unlock_with(buffers, drm_buffer_cpu_map(&buffer->drm, address));
}

int buffer_export(struct buffers *buffers, const void *handle, const struct node *gpu, int *dmabuf)
{
	struct buffer *buffer;
	int result = lock_buffer(buffers, handle, gpu, &buffer);

	if (!result)
		result = unlock_with(buffers, drm_buffer_export(&buffer->drm));
	if (result < 0)
		return result;
	*dmabuf = result;
	return 0;
}

int buffer_export_to_fabric(struct buffers *buffers, const void *handle, const struct node *gpu,
			    uint64_t fabric_handle[2])
{
	struct buffer *buffer;
	int err = lock_buffer(buffers, handle, gpu, &buffer);

	if (err)
		return err;
	return unlock_with(buffers, drm_buffer_to_fabric(&gpu->drm, &buffer->drm, fabric_handle));
}

int buffer_mmap_offset(struct buffers *buffers, const void *handle, const struct node *gpu,
		       uint64_t *offset)
{
	struct buffer *buffer;
	int err = lock_buffer(buffers, handle, gpu, &buffer);

	if (err)
		return err;
	return unlock_with(buffers, drm_buffer_mmap_offset(&gpu->drm, &buffer->drm, offset));
}

/* Under the lock, so that the driver gets a timeline's points in their order. */
static int start_placing(struct timeline *timeline, const struct node *gpu,
			 const struct buffer *buffer, const struct drm_placement *placement)
{
	int err = timeline->probed ? 0 : drm_device_create_timeline(&gpu->drm, &timeline->object);

	if (err)
		return err;
	timeline->probed = true;
	if (timeline->object)
		timeline->last_point++;
	return drm_buffer_place(&gpu->drm, &buffer->drm, placement, timeline->object,
				timeline->last_point);
}

int buffer_place(struct buffers *buffers, const void *handle, const struct node *gpu,
		 const struct drm_placement *placement)
{
	struct timeline started;
	struct buffer *buffer;
	int err = lock_buffer(buffers, handle, gpu, &buffer);

	if (err)
		return err;
	err = start_placing(&buffers->timelines[gpu->slot], gpu, buffer, placement);
	started = buffers->timelines[gpu->slot];
	pthread_mutex_unlock(&buffers->lock);

	if (err || !started.object)
		return err;
	return drm_device_await_point(&gpu->drm, started.object, started.last_point);
}
