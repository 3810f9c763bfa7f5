// SPDX-License-Identifier: MIT
#include "fmm/object.h"

#include <stdlib.h>
#include <string.h>

#include "fmm/manager.h"
#include "share/share.h"
#include "util/log.h"

bool object_has_gpu(struct object *obj, enum gpu_set set, uint32_t gpu_id)
{
	const uint32_t *gpu_ids = object_gpu_ids(obj, set);

	for (unsigned int i = 0; i < obj->gpu_counts[set]; i++)
		if (gpu_ids[i] == gpu_id)
			return true;
	return false;
}

void object_add_gpus(struct object *obj, enum gpu_set set, const struct gpu_list *gpus)
{
	for (uint32_t i = 0; i < gpus->count; i++) {
		object_node_ids(obj, set)[obj->gpu_counts[set]] = gpus->gpus[i]->id;
		object_gpu_ids(obj, set)[obj->gpu_counts[set]++] = gpus->gpus[i]->gpu_id;
	}
}

struct object *object_new(struct fmm *fmm, enum object_kind kind, uint64_t userptr_size)
{
	size_t handles = userptr_size ? howmany(userptr_size, MAX_USERPTR_PIECE) : 1;
	size_t size = sizeof(struct object) + handles * sizeof(uint64_t);
	struct object *obj = malloc(size + 4 * fmm->gpu_slots * sizeof(uint32_t));

	if (!obj)
		return NULL;
	memset(obj, 0, size);
	obj->kind = kind;
	obj->handle_count = handles;
	obj->gpu_slots = fmm->gpu_slots;
	atomic_init(&obj->references, 1);
	pthread_mutex_init(&obj->lock, NULL);
	return obj;
}

static void object_free(struct object *obj)
{
	if (obj->kind == OBJECT_USERPTR)
		free(obj->registration);
	else if (obj->kind == OBJECT_DMABUF)
		free(obj->metadata);
	pthread_mutex_destroy(&obj->lock);
	free(obj);
}

uint64_t object_gpu_address(struct fmm *fmm, const struct object *obj)
{
	const struct aperture *aperture = obj->range.aperture;

	if (aperture == &fmm->tokens)
		return 0;
	return obj->range.start - (aperture->kind == APERTURE_NO_CPU ? aperture->start : 0);
}

int object_alloc_buffer(struct fmm *fmm, struct object *obj, struct kfd_buffer *buffer)
{
	uint64_t left = obj->range.size;

	buffer->gpu_id = obj->gpu->gpu_id;
	buffer->gpu_address = object_gpu_address(fmm, obj);

	for (unsigned int i = 0; i < obj->handle_count; i++) {
		int err;

		buffer->size = i + 1 < obj->handle_count ? MAX_USERPTR_PIECE : left;
		err = kfd_alloc(buffer);
		if (err)
			return err;

		obj->handles[i] = buffer->handle;
		buffer->gpu_address += buffer->size;
		buffer->cpu_address += buffer->size;
		left -= buffer->size;
	}
	return 0;
}

int object_map_to_cpu(struct object *obj, uint64_t size, bool accessible, uint64_t offset)
{
	int prot = accessible ? PROT_READ | PROT_WRITE : PROT_NONE;
	int err = range_map_device(&obj->range, size, prot, &obj->gpu->drm, offset);

	if (err)
		return err;
	obj->mmap_offset = offset;

	/* A child's copy of the mapping would keep the buffer alive. */
	return sys_advise(obj->range.start, size, MADV_DONTFORK);
}

static int free_handles(struct object *obj)
{
	for (unsigned int i = 0; i < obj->handle_count; i++) {
		int err = obj->handles[i] ? kfd_free(obj->handles[i]) : 0;

		if (err) {
			log_error("cannot free the buffer at %p: %s", (void *)obj->range.start,
				  strerror(-err));
			return err;
		}
		obj->handles[i] = 0;
	}
	return 0;
}

int object_publish(struct fmm *fmm, struct object *obj, int err, void **address)
{
	/* From the moment that it is in the index, another thread could free it. */
	void *start = (void *)obj->range.start;

	if (!err)
		err = index_insert(&fmm->index, obj);
	if (!err) {
		*address = start;
		return 0;
	}

	free_handles(obj);
	range_release(&obj->range);
	object_free(obj);
	return err;
}

struct object *object_acquire(struct fmm *fmm, struct object_key key)
{
	struct object *obj;

	while ((obj = index_get(&fmm->index, key))) {
		pthread_mutex_lock(&obj->lock);
		if (!obj->dead)
			return obj;
		/* It left the index while we waited, and another may have taken its place. */
		object_release(obj);
	}
	return NULL;
}

void object_release(struct object *obj)
{
	pthread_mutex_unlock(&obj->lock);
	if (atomic_fetch_sub(&obj->references, 1) == 1)
		object_free(obj);
}

int object_destroy(struct fmm *fmm, struct object *obj)
{
	/* First, because taking the pages from under a userptr buffer stops the process's queues.
	 */
	int err = obj->share ? share_free_buffer(obj->share) : free_handles(obj);

	if (err)
		return err;

	index_remove(&fmm->index, obj);
	obj->dead = true;

	/* Last, because another thread may be given these addresses at once. */
	range_release(&obj->range);
	return 0;
}
