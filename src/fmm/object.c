// SPDX-License-Identifier: MIT
#include "fmm/object.h"

#include <stdlib.h>
#include <string.h>

#include "util/log.h"

struct object *object_new(enum object_kind kind)
{
	/* calloc() passes by glibc's cache for each thread, and copying beats clearing. */
	static const struct object empty;
	struct object *obj = malloc(sizeof(*obj));

	if (obj) {
		*obj = empty;
		obj->kind = kind;
	}
	return obj;
}

OUT_OF_LINE void object_free(struct object *obj)
{
	range_release(&obj->range);
	if (obj->kind == OBJECT_DMABUF || obj->kind == OBJECT_SCRATCH)
		free(obj->extra);
	if (obj->gpus.room)
		free(obj->gpus.room);
	if (obj->more)
		free(obj->more);
	free(obj);
}

uint64_t object_gpu_address(const struct object *obj)
{
	const struct aperture *aperture = obj->range.aperture;

	if (aperture->kind == APERTURE_TOKENS)
		return 0;
	return obj->range.start - (aperture->kind == APERTURE_PRIVATE ? aperture->start : 0);
}

static OUT_OF_LINE int make_room(struct object *obj, unsigned int further_buffers)
{
	unsigned int count = object_buffer_count(obj) - 1, room = 2 * count + further_buffers;
	struct handle_list *more;

	if (count + further_buffers <= (obj->more ? obj->more->room : 0))
		return 0;
	more = realloc(obj->more, sizeof(*more) + room * sizeof(*more->handles));
	if (!more)
		return -ENOMEM;
	more->count = count;
	more->room = room;
	obj->more = more;
	return 0;
}

static void add_handle(struct object *obj, uint64_t handle)
{
	if (obj->handle)
		obj->more->handles[obj->more->count++] = handle;
	else
		obj->handle = handle;
}

int object_alloc_buffers(struct object *obj, struct kfd_buffer *buffer)
{
	bool userptr = buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR;
	uint64_t left = buffer->size, most = userptr ? MAX_USERPTR_BUFFER : left;
	int err = left > most ? make_room(obj, left / most) : 0;

	buffer->gpu_id = obj->gpu->gpu_id;
	buffer->gpu_address = object_gpu_address(obj);

	while (!err && left) {
		buffer->size = MIN(left, most);
		err = kfd_alloc(buffer);
		if (!err)
			add_handle(obj, buffer->handle);
		buffer->gpu_address += buffer->size;
		buffer->cpu_address += buffer->size;
		left -= buffer->size;
	}
	return err;
}

int object_expect_buffers(struct object *obj, const struct object *from)
{
	return make_room(obj, object_buffer_count(from));
}

void object_take_buffers(struct object *obj, struct object *from)
{
	for (unsigned int i = 0; i < object_buffer_count(from); i++)
		add_handle(obj, object_handle(from, i));
	from->handle = 0;
	if (from->more)
		from->more->count = 0;
}

void object_swap_buffers(struct object *a, struct object *b)
{
	uint64_t handle = a->handle;
	struct handle_list *more = a->more;

	a->handle = b->handle;
	a->more = b->more;
	b->handle = handle;
	b->more = more;
}

static int free_buffer(const struct object *obj, uint64_t handle)
{
	int err = kfd_free(handle);

	if (err)
		log_error("cannot free the buffer at %p: %s", (void *)obj->range.start,
			  strerror(-err));
	return err;
}

/* The first goes first, so that what a failure leaves is not taken for whole. */
int object_free_buffers(struct object *obj)
{
	int err = obj->handle ? free_buffer(obj, obj->handle) : 0;

	if (!err)
		obj->handle = 0;
	while (!err && obj->more && obj->more->count) {
		err = free_buffer(obj, obj->more->handles[obj->more->count - 1]);
		obj->more->count -= !err;
	}
	return err;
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
