// SPDX-License-Identifier: MIT
#include "drm/syncobj.h"

#include "base/heap.h"
#include "base/user.h"

/* Newer than libdrm's headers. It is only a hint. */
#define WAIT_DEADLINE (1 << 3)

#define WAIT_FOR_POINTS \
	(DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE)

struct syncobj {
	bool has_fence;
	uint64_t point;
};

void syncobj_signal(struct drm_file *file, uint32_t handle, uint64_t point)
{
	struct syncobj *object = handle_find(&file->syncobjs, handle);

	*object = (struct syncobj){ true, point ? MAX(point, object->point) : 0 };
	driver_wake(&file->syncobj_waiters);
}

static int create(struct drm_file *file, void *data)
{
	struct drm_syncobj_create *args = data;

	if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
		return -EINVAL;
	args->handle = id_add(&file->syncobjs, heap_alloc(sizeof(struct syncobj))) + 1;
	if (args->flags)
		syncobj_signal(file, args->handle, 0);
	return 0;
}

static int destroy(struct drm_file *file, void *data)
{
	const struct drm_syncobj_destroy *args = data;

	return args->pad ? -EINVAL : handle_free(&file->syncobjs, args->handle);
}

/* 0 if the wait is satisfied, and -ETIME if not yet. */
static int test_points(const struct drm_file *file, struct drm_syncobj_timeline_wait *args)
{
	uint32_t reached = 0;

	for (uint64_t i = 0; i < args->count_handles; i++) {
		uint64_t point = 0;
		uint32_t handle;

		if (copy_from_user(&handle, args->handles + i * sizeof(handle), sizeof(handle)) ||
		    (args->points &&
		     copy_from_user(&point, args->points + i * sizeof(point), sizeof(point))))
			return -EFAULT;

		const struct syncobj *object = handle_find(&file->syncobjs, handle);
		bool exists = object && object->has_fence && point <= object->point;

		if (!object)
			return -ENOENT;
		if (!exists && !(args->flags & WAIT_FOR_POINTS))
			return -EINVAL;
		if (exists && !reached++)
			args->first_signaled = i;
	}
	if (reached == args->count_handles)
		return 0;
	return reached && !(args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL) ? 0 : -ETIME;
}

static int wait_for_points(struct drm_file *file, void *data)
{
	struct drm_syncobj_timeline_wait *args = data;
	int err;

	if (args->flags & ~(DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | WAIT_FOR_POINTS | WAIT_DEADLINE))
		return -EINVAL;
	while ((err = test_points(file, args)) == -ETIME &&
	       (int64_t)driver_now() < args->timeout_nsec)
		if (driver_wait(&file->syncobj_waiters, args->timeout_nsec) == -EINTR)
			return -EINTR;
	return err;
}

const struct drm_ioctl syncobj_ioctls[] = {
	DRM_HANDLER(SYNCOBJ_CREATE, create),
	DRM_HANDLER(SYNCOBJ_DESTROY, destroy),
	DRM_HANDLER(SYNCOBJ_TIMELINE_WAIT, wait_for_points),
	{ 0 },
};
