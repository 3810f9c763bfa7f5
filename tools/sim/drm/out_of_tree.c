// SPDX-License-Identifier: MIT
#include "drm/out_of_tree.h"

#include <fcntl.h>

#include "drm/gem.h"
#include "machine/gpu_attribute.h"

#define OPTION_SIGBUS_DELAY 0

struct option_args {
	uint32_t option;
	uint32_t value;
};

enum {
	UALINK_EXPORT,
	UALINK_IMPORT,
};

union ualink_args {
	struct {
		uint32_t operation;
		uint32_t flags;
		union {
			uint32_t gem_handle;
			uint32_t name[4];
		};
	} in;
	uint32_t name[4];
	int32_t dmabuf;
};

#define DRM_IOCTL_PROC_OPTIONS DRM_IOWR(DRM_COMMAND_BASE + 0x1a, struct option_args)
#define DRM_IOCTL_UALINK       DRM_IOWR(DRM_COMMAND_BASE + 0x1b, union ualink_args)

static int set_option(struct drm_file *file, void *data)
{
	const struct option_args *args = data;

	if (!file->vm.gpu->driver->out_of_tree || args->option != OPTION_SIGBUS_DELAY)
		return -EINVAL;
	file->vm.sigbus_delay = args->value;
	return 0;
}

/* A fabric handle is the same kind of name as an IPC handle. */
static int ualink(struct drm_file *file, void *data)
{
	union ualink_args *args = data;
	const struct gpu *gpu = file->vm.gpu;
	struct storage *storage;
	int result;

	if (!gpu->driver->out_of_tree || gpu_attribute(gpu, "ualink") < 0 || args->in.flags ||
	    args->in.operation > UALINK_IMPORT)
		return -EINVAL;
	if (args->in.operation == UALINK_EXPORT) {
		uint32_t name[4] = { 0 };

		storage = gem_storage(file, args->in.gem_handle);
		result = storage ? storage_publish(storage, name) : -ENOENT;
		memcpy(args->name, name, sizeof(name));
		return result;
	}

	result = storage_look_up(&file->vm.mm->arena, args->in.name, &storage);
	if (result)
		return result;
	result = storage_export(storage, O_CLOEXEC);
	storage_put(storage);
	if (result < 0)
		return result;
	args->dmabuf = result;
	return 0;
}

const struct drm_ioctl out_of_tree_ioctls[] = {
	DRM_HANDLER(PROC_OPTIONS, set_option),
	DRM_HANDLER(UALINK, ualink),
	{ 0 },
};
