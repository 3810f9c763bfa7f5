// SPDX-License-Identifier: MIT
#include "drm/render.h"

#include <sys/mman.h>

#include "base/heap.h"
#include "base/report.h"
#include "base/user.h"
#include "drm/gem.h"
#include "drm/info.h"
#include "drm/out_of_tree.h"
#include "drm/submit.h"
#include "drm/syncobj.h"

/* No driver has more. */
#define AMDGPU_COMMANDS 0x1c

static const struct drm_ioctl *find_handler(unsigned long request)
{
	static const struct drm_ioctl *const tables[] = { info_ioctls, gem_ioctls, submit_ioctls,
							  syncobj_ioctls, out_of_tree_ioctls };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct drm_ioctl *handler = tables[i]; handler->run; handler++)
			if (_IOC_NR(handler->request) == _IOC_NR(request))
				return handler;
	return NULL;
}

static const char *render_ioctl_name(const struct file *file, unsigned long request)
{
	return find_handler(request) ? find_handler(request)->name : NULL;
}

static int render_ioctl(struct file *file, unsigned long request, uint64_t argument)
{
	const struct drm_ioctl *handler = find_handler(request);
	unsigned int number = _IOC_NR(request);
	struct ioctl_copy copy;

	if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
		return -ENOTTY;
	if (!handler) {
		if (number < DRM_COMMAND_BASE + AMDGPU_COMMANDS || number >= DRM_COMMAND_END)
			driver_report("ioctl 0x%02x of the render node is not modelled", number);
		return -EINVAL;
	}

	int err = ioctl_copy_begin(&copy, handler->request, request, argument);

	return ioctl_copy_end(&copy, err ? err : handler->run(file->state, copy.data));
}

static struct vm *render_vm(struct file *file)
{
	return &((struct drm_file *)file->state)->vm;
}

static int64_t render_mmap(struct file *file, const struct mmap_request *request)
{
	const struct vm *vm = render_vm(file);
	const struct mmap_slot *slot = mmap_slot_find(vm, request->offset);

	if (!slot || slot->vm->gpu->render_minor != vm->gpu->render_minor)
		return -EINVAL;
	if (slot->vm != vm)
		return -EACCES;
	if (!slot->storage || slot->storage->info.create_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)
		return -EPERM;
	/* Device memory cannot be copied on write. */
	if (!(request->flags & MAP_SHARED) && request->prot != PROT_NONE)
		return -EINVAL;
	return mm_map_storage(vm->mm, slot->storage, 0, request);
}

static void render_inherit(struct file *file, struct mm *mm)
{
	struct drm_file *drm = file->state;

	*drm = (struct drm_file){ .vm = { mm, drm->vm.gpu, .acquired = drm->vm.acquired } };
}

static void render_release(struct file *file)
{
	struct drm_file *drm = file->state;

	id_table_free_items(&drm->contexts);
	id_table_free_items(&drm->buffer_lists);
	id_table_free_items(&drm->syncobjs);
	gem_release(drm);
	heap_free(drm);
}

void render_open(struct file *file, struct mm *mm, const struct gpu *gpu)
{
	static const struct file_ops ops = {
		.ioctl = render_ioctl,
		.ioctl_name = render_ioctl_name,
		.mmap = render_mmap,
		.vm = render_vm,
		.inherit = render_inherit,
		.release = render_release,
	};

	file->ops = &ops;
	file->state = heap_alloc(sizeof(struct drm_file));
	*render_vm(file) = (struct vm){ .mm = mm, .gpu = gpu };
}
