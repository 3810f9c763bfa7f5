// SPDX-License-Identifier: MIT
#include "drm/gem.h"

#include <fcntl.h>

#include "base/heap.h"
#include "base/report.h"
#include "base/user.h"
#include "drm/syncobj.h"

/* Newer than libdrm's headers. */
#define CREATE_DISCARDABLE (1 << 12)
#define PAGE_NOALLOC	   (1 << 9)

#define CREATE_FLAGS                                                               \
	(AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED | AMDGPU_GEM_CREATE_NO_CPU_ACCESS | \
	 AMDGPU_GEM_CREATE_CPU_GTT_USWC | AMDGPU_GEM_CREATE_VRAM_CLEARED |         \
	 AMDGPU_GEM_CREATE_VM_ALWAYS_VALID | AMDGPU_GEM_CREATE_EXPLICIT_SYNC | CREATE_DISCARDABLE)
#define MEMORY_DOMAINS (AMDGPU_GEM_DOMAIN_CPU | AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM)
#define MAP_FLAGS                                                                      \
	(AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE | \
	 AMDGPU_VM_PAGE_EXECUTABLE | AMDGPU_VM_MTYPE_MASK | PAGE_NOALLOC)

struct gem_mapping {
	struct mapping mapping;
	struct gem_mapping *next;
};

struct gem_handle {
	struct mmap_slot slot; /* holds the reference to the storage */
	uint32_t number;
	struct gem_handle *sibling; /* the same storage in another file */
	struct gem_mapping *mappings;
};

/* Takes over the caller's reference. A file has one handle for a buffer, however it got there. */
static uint32_t add_handle(struct drm_file *file, struct storage *storage)
{
	struct gem_handle *handle;

	for (handle = storage->handles; handle; handle = handle->sibling) {
		if (handle->slot.vm == &file->vm) {
			storage_put(storage);
			return handle->number;
		}
	}
	handle = heap_alloc(sizeof(*handle));
	mmap_slot_add(&handle->slot, &file->vm, storage);
	handle->number = id_add(&file->handles, handle) + 1;
	handle->sibling = storage->handles;
	storage->handles = handle;
	file->vm.mm->gem_handles++;
	return handle->number;
}

static void remove_mapping(struct drm_file *file, struct gem_mapping **link)
{
	struct gem_mapping *entry = *link;

	vm_remove(&file->vm, &entry->mapping);
	*link = entry->next;
	/* A queue that still pins the mapping will come back to it. */
	if (!entry->mapping.queue_pins)
		heap_free(entry);
}

static void remove_handle(struct drm_file *file, struct gem_handle *handle)
{
	struct gem_handle **link = &handle->slot.storage->handles;

	while (handle->mappings)
		remove_mapping(file, &handle->mappings);
	while (*link != handle)
		link = &(*link)->sibling;
	*link = handle->sibling;
	id_remove(&file->handles, handle->number - 1);
	mmap_slot_remove(&handle->slot);
	heap_free(handle);
	file->vm.mm->gem_handles--;
}

struct storage *gem_storage(const struct drm_file *file, uint32_t number)
{
	const struct gem_handle *handle = handle_find(&file->handles, number);

	return handle ? handle->slot.storage : NULL;
}

void gem_release(struct drm_file *file)
{
	for (uint32_t id = 0; id < file->handles.end; id++)
		if (file->handles.items[id])
			remove_handle(file, file->handles.items[id]);
	id_table_free(&file->handles);
}

static int create(struct drm_file *file, void *data)
{
	union drm_amdgpu_gem_create *args = data;
	const struct drm_amdgpu_gem_create_in in = args->in;
	const struct gpu *gpu = file->vm.gpu;

	if (in.domain_flags & ~CREATE_FLAGS || !in.bo_size)
		return -EINVAL;
	if (in.domains & ~MEMORY_DOMAINS) {
		driver_report("GEM_CREATE in the domains 0x%llx is not modelled",
			      (unsigned long long)in.domains);
		return -EINVAL;
	}

	/* Unlike compute, graphics may overcommit: each buffer must only fit somewhere. */
	bool fits = in.bo_size < gpu->hardware->gtt_size ||
		    (in.domains == AMDGPU_GEM_DOMAIN_VRAM && in.bo_size < gpu->vram_size);
	struct storage *storage = fits ? storage_create(&file->vm.mm->arena, in.bo_size) : NULL;

	if (!storage)
		return -ENOMEM;
	storage->info.alignment = in.alignment;
	storage->info.create_flags = in.domain_flags;
	storage->info.domains = in.domains;
	storage->info.gpu_id = gpu->id;
	memset(args, 0, sizeof(*args));
	args->out.handle = add_handle(file, storage);
	return 0;
}

static int close_handle(struct drm_file *file, void *data)
{
	const struct drm_gem_close *args = data;
	struct gem_handle *handle = handle_find(&file->handles, args->handle);

	if (!handle)
		return -EINVAL;
	remove_handle(file, handle);
	return 0;
}

static int get_mmap_offset(struct drm_file *file, void *data)
{
	union drm_amdgpu_gem_mmap *args = data;
	const struct gem_handle *handle = handle_find(&file->handles, args->in.handle);

	memset(args, 0, sizeof(*args));
	if (!handle)
		return -ENOENT;
	if (handle->slot.storage->info.create_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)
		return -EPERM;
	args->out.addr_ptr = mmap_slot_offset(&handle->slot);
	return 0;
}

static int wait_idle(struct drm_file *file, void *data)
{
	union drm_amdgpu_gem_wait_idle *args = data;

	if (!handle_find(&file->handles, args->in.handle))
		return -ENOENT;
	memset(args, 0, sizeof(*args));
	return 0;
}

static int metadata(struct drm_file *file, void *data)
{
	struct drm_amdgpu_gem_metadata *args = data;
	const struct gem_handle *handle = handle_find(&file->handles, args->handle);
	struct storage_notes notes;

	if (!handle)
		return -ENOENT;
	storage_read_notes(handle->slot.storage, &notes);
	if (args->op == AMDGPU_GEM_METADATA_OP_GET_METADATA) {
		args->data.flags = notes.metadata_flags;
		args->data.tiling_info = notes.tiling;
		args->data.data_size_bytes = notes.metadata_size;
		memcpy(args->data.data, notes.metadata, sizeof(notes.metadata));
		return 0;
	}
	if (args->op != AMDGPU_GEM_METADATA_OP_SET_METADATA ||
	    args->data.data_size_bytes > sizeof(notes.metadata))
		return -EINVAL;
	notes.metadata_flags = args->data.flags;
	notes.tiling = args->data.tiling_info;
	notes.metadata_size = args->data.data_size_bytes;
	memcpy(notes.metadata, args->data.data, sizeof(notes.metadata));
	return storage_write_notes(handle->slot.storage, &notes);
}

static int operate(struct drm_file *file, void *data)
{
	const struct drm_amdgpu_gem_op *args = data;
	const struct gem_handle *handle = handle_find(&file->handles, args->handle);

	if (!handle)
		return -ENOENT;
	if (args->op != AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) {
		driver_report("GEM_OP %u is not modelled", args->op);
		return -EINVAL;
	}

	const struct storage_info *info = &handle->slot.storage->info;
	const struct drm_amdgpu_gem_create_in created = {
		.bo_size = info->size,
		.alignment = info->alignment,
		.domains = info->gpu_id == file->vm.gpu->id ? info->domains : AMDGPU_GEM_DOMAIN_GTT,
		.domain_flags = info->create_flags,
	};

	return copy_to_user(args->value, &created, sizeof(created));
}

static int map(struct drm_file *file, struct gem_handle *handle,
	       const struct drm_amdgpu_gem_va *args, uint64_t address)
{
	struct storage *storage = handle->slot.storage;

	if (args->offset_in_bo % 4096 || args->offset_in_bo > storage->info.size ||
	    args->map_size > storage->info.size - args->offset_in_bo)
		return -EINVAL;

	struct gem_mapping *entry = heap_alloc(sizeof(*entry));

	entry->mapping = (struct mapping){
		.range = { .start = address, .end = address + args->map_size },
		.owner = file->vm.gpu,
		.access = (args->flags & AMDGPU_VM_PAGE_READABLE ? VM_READ : 0) |
			  (args->flags & AMDGPU_VM_PAGE_WRITEABLE ? VM_WRITE : 0) |
			  (args->flags & AMDGPU_VM_PAGE_EXECUTABLE ? VM_EXECUTE : 0),
		.storage = storage,
		.offset = args->offset_in_bo,
	};

	int err = vm_insert(&file->vm, &entry->mapping);

	if (err) {
		heap_free(entry);
		return err;
	}
	entry->next = handle->mappings;
	handle->mappings = entry;
	return 0;
}

static int unmap(struct drm_file *file, struct gem_handle *handle, uint64_t address)
{
	for (struct gem_mapping **link = &handle->mappings; *link; link = &(*link)->next) {
		if ((*link)->mapping.range.start == address) {
			remove_mapping(file, link);
			return 0;
		}
	}
	return -ENOENT;
}

static int change_address(struct drm_file *file, const struct drm_amdgpu_gem_va *args)
{
	struct gem_handle *handle = handle_find(&file->handles, args->handle);
	uint64_t hole = hole_start(file->vm.gpu);
	uint64_t address = args->va_address % (2 * hole);

	if (args->flags & AMDGPU_VM_PAGE_PRT || args->operation == AMDGPU_VA_OP_CLEAR ||
	    args->operation == AMDGPU_VA_OP_REPLACE) {
		driver_report("GEM_VA is modelled for plain maps and unmaps only");
		return -EINVAL;
	}
	if (args->va_address < VM_RESERVED_BOTTOM ||
	    (args->va_address >= hole && args->va_address < -hole) ||
	    address + args->map_size > file->vm.gpu->vm_size - VM_RESERVED_TOP ||
	    args->flags & ~MAP_FLAGS ||
	    (args->operation != AMDGPU_VA_OP_MAP && args->operation != AMDGPU_VA_OP_UNMAP))
		return -EINVAL;
	if (!handle)
		return -ENOENT;
	return args->operation == AMDGPU_VA_OP_MAP ? map(file, handle, args, address)
						   : unmap(file, handle, address);
}

/* GEM_VA's argument in Linux 7.2. libdrm's headers may end it after the first 40 bytes. */
struct address_change {
	uint64_t start[5];
	uint64_t timeline_point;
	uint32_t timeline;
	uint32_t input_count;
	uint64_t inputs;
};

static int change_address_on_timeline(struct drm_file *file, void *data)
{
	const struct address_change *args = data;
	struct drm_amdgpu_gem_va change = { 0 };

	memcpy(&change, args->start, sizeof(args->start));
	if (file->vm.gpu->driver->release < LINUX_7_2)
		return change_address(file, &change);
	if (args->input_count)
		driver_report("GEM_VA's input fences are not modelled");
	if (args->input_count || (args->timeline && change.flags & AMDGPU_VM_DELAY_UPDATE))
		return -EINVAL;
	if (args->timeline && !handle_find(&file->syncobjs, args->timeline))
		return -ENOENT;

	int err = change_address(file, &change);

	if (!err && args->timeline)
		syncobj_signal(file, args->timeline, args->timeline_point);
	return err;
}

static int export_handle(struct drm_file *file, void *data)
{
	struct drm_prime_handle *args = data;
	const struct gem_handle *handle = handle_find(&file->handles, args->handle);

	if (args->flags & ~(DRM_CLOEXEC | DRM_RDWR))
		return -EINVAL;
	if (!handle)
		return -ENOENT;
	if (handle->slot.storage->info.create_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID)
		return -EPERM;

	int fd = storage_export(handle->slot.storage, args->flags);

	if (fd < 0)
		return fd;
	args->fd = fd;
	return 0;
}

static int import_handle(struct drm_file *file, void *data)
{
	struct drm_prime_handle *args = data;
	struct storage *storage;
	int err = storage_import(&file->vm.mm->arena, args->fd, &storage);

	if (!err)
		args->handle = add_handle(file, storage);
	return err;
}

const struct drm_ioctl gem_ioctls[] = {
	DRM_HANDLER(AMDGPU_GEM_CREATE, create),
	DRM_HANDLER(GEM_CLOSE, close_handle),
	DRM_HANDLER(AMDGPU_GEM_MMAP, get_mmap_offset),
	DRM_HANDLER(AMDGPU_GEM_WAIT_IDLE, wait_idle),
	DRM_HANDLER(AMDGPU_GEM_METADATA, metadata),
	DRM_HANDLER(AMDGPU_GEM_OP, operate),
	{ DRM_IOW(DRM_COMMAND_BASE + DRM_AMDGPU_GEM_VA, struct address_change),
	  change_address_on_timeline, "AMDGPU_GEM_VA" },
	DRM_HANDLER(PRIME_HANDLE_TO_FD, export_handle),
	DRM_HANDLER(PRIME_FD_TO_HANDLE, import_handle),
	{ 0 },
};
