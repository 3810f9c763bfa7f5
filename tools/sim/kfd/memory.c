// SPDX-License-Identifier: MIT
#include "kfd/memory.h"

#include <amdgpu_drm.h>

#include "base/heap.h"
#include "base/host.h"
#include "base/user.h"

#define EVENT_PAGE_SIZE	 (KFD_SIGNAL_EVENT_LIMIT * 8UL)
#define LARGEST_GPU_LIST (1U << 20)

#define REGISTER_FLAGS (BUFFER_FLAG(DOORBELL) | BUFFER_FLAG(MMIO_REMAP))

/* A buffer's mapping on one GPU. An AQL queue has two, back to back. */
struct attachment {
	struct mapping mapping;
	struct device *device;
	struct attachment *next;
};

/* The kind of memory that @flags ask for: the lowest kind bit decides. */
static uint32_t kind_of(uint32_t flags)
{
	flags &= BUFFER_FLAG(VRAM) | BUFFER_FLAG(GTT) | BUFFER_FLAG(USERPTR) | REGISTER_FLAGS;
	return flags & -flags;
}

/* @sign is 1 or -1. */
static void account(const struct buffer *buffer, int sign)
{
	if (!buffer->imported)
		limits_account(buffer->device->process->mm, buffer->device->gpu,
			       kind_of(buffer->flags), buffer->size, sign);
}

static int get_available_memory(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_available_memory_args *args = data;
	const struct device *device = device_find(process, args->gpu_id);

	if (!device)
		return -EINVAL;
	args->available = limits_available(process->mm, device->gpu);
	return 0;
}

struct buffer *buffer_find(const struct kfd_process *process, uint64_t handle)
{
	const struct device *device = device_find(process, handle >> 32);

	return device ? id_find(&device->buffers, (uint32_t)handle) : NULL;
}

static struct buffer *add_buffer(const struct buffer *model, struct storage *storage)
{
	struct buffer *buffer = heap_alloc(sizeof(*buffer));
	struct device *device = model->device;

	*buffer = *model;
	buffer->handle = (uint64_t)device->id << 32 | id_add(&device->buffers, buffer);
	mmap_slot_add(&buffer->slot, device->vm, storage);
	account(buffer, 1);
	return buffer;
}

static bool is_in_vram(const struct storage *storage)
{
	return storage && storage->info.domains & AMDGPU_GEM_DOMAIN_VRAM;
}

struct buffer *buffer_import(struct device *device, struct storage *storage, uint64_t address)
{
	/* To any GPU but its own, a buffer is foreign memory. */
	bool vram = is_in_vram(storage) && storage->info.gpu_id == device->id;
	const struct buffer model = {
		.device = device,
		.address = address,
		.requested_size = storage->info.size,
		.size = storage->info.size,
		.flags = (vram ? BUFFER_FLAG(VRAM) : BUFFER_FLAG(GTT)) | BUFFER_FLAG(WRITABLE) |
			 BUFFER_FLAG(EXECUTABLE),
		.imported = true,
	};

	return add_buffer(&model, storage);
}

/* Ranges that malloc has unmapped behind our back are still on the books. */
static bool overlaps_svm(const struct mm *mm, uint64_t address, uint64_t size)
{
	for_each_svm_range(&mm->svm, address, address + size)
		if (mm_is_ordinary(mm, it->range.start, it->range.end - it->range.start))
			return true;
	return false;
}

static bool collides_with_svm(const struct mm *mm,
			      const struct kfd_ioctl_alloc_memory_of_gpu_args *args)
{
	if (args->flags & BUFFER_FLAG(USERPTR) && overlaps_svm(mm, args->mmap_offset, args->size))
		return true;
	return (args->va_addr || !(args->flags & BUFFER_FLAG(VRAM))) &&
	       overlaps_svm(mm, args->va_addr, args->size);
}

static int check_request(struct kfd_process *process,
			 const struct kfd_ioctl_alloc_memory_of_gpu_args *args,
			 struct device *device)
{
	if (!args->size)
		return -EINVAL;
	if (args->flags & BUFFER_FLAG(USERPTR) && process->kfd->refuses_userptrs)
		return -EOPNOTSUPP;
	if (collides_with_svm(process->mm, args)) {
		process->collisions_with_svm++;
		return -EADDRINUSE;
	}
	if (!device || (args->flags & BUFFER_FLAG(PUBLIC) && args->flags & BUFFER_FLAG(VRAM) &&
			!device->gpu->large_bar))
		return -EINVAL;
	if (!device->vm)
		return -ENODEV;
	if (args->flags & BUFFER_FLAG(DOORBELL)) {
		if (args->size != doorbell_slice_size(device->gpu))
			return -EINVAL;
		return device_doorbells(device) ? 0 : -ENOMEM;
	}
	if (args->flags & BUFFER_FLAG(MMIO_REMAP)) {
		if (args->size != settings.page_size)
			return -EINVAL;
		return device_mmio(device) ? 0 : -ENOMEM;
	}
	if (kind_of(args->flags) == BUFFER_FLAG(USERPTR))
		return args->mmap_offset ? 0 : -EINVAL;
	return kind_of(args->flags) ? 0 : -EINVAL;
}

/* The driver faults every page in for writing. To spare the host, this tries only the two ends. */
static int check_user_pages(const struct mm *mm, uint64_t address, uint64_t size)
{
	uint64_t last = address + size - settings.page_size;

	if (!mm_is_ordinary(mm, address, size))
		return -EFAULT;
	if (user_can_write(address) && (last == address || user_can_write(last)))
		return 0;
	return user_can_read(address) && user_can_read(last) ? -EPERM : -EFAULT;
}

static struct storage *make_storage(const struct buffer *buffer)
{
	uint32_t kind = kind_of(buffer->flags);
	bool vram = kind == BUFFER_FLAG(VRAM) && !buffer->device->gpu->vram_is_gtt;
	struct storage *storage;

	if (kind == BUFFER_FLAG(DOORBELL))
		storage = storage_get(buffer->device->doorbells);
	else if (kind == BUFFER_FLAG(MMIO_REMAP))
		storage = storage_get(buffer->device->mmio);
	else
		storage = storage_create(&buffer->device->process->mm->arena, buffer->size);
	if (!storage)
		return NULL;

	storage->info.gpu_id = buffer->device->id;
	storage->info.read_only = !(buffer->flags & BUFFER_FLAG(WRITABLE));
	storage->info.alignment = settings.page_size;
	storage->info.domains = vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT;
	if (vram && buffer->flags & BUFFER_FLAG(PUBLIC))
		storage->info.create_flags = AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED;
	return storage;
}

static int alloc_memory(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args *args = data;
	struct buffer model = {
		.device = device_find(process, args->gpu_id),
		.address = args->va_addr,
		.requested_size = args->size,
		.size = round_up(args->size >> !!(args->flags & BUFFER_FLAG(AQL_QUEUE_MEM)),
				 settings.page_size),
		.flags = args->flags,
	};
	struct storage *storage = NULL;
	int err = check_request(process, args, model.device);

	if (err)
		return err;
	if (!model.size)
		return -EINVAL;
	if (!limits_allow(process->mm, model.device->gpu, kind_of(args->flags), model.size))
		return -ENOMEM;

	if (kind_of(args->flags) == BUFFER_FLAG(USERPTR)) {
		model.userptr = args->mmap_offset & -settings.page_size;
		err = check_user_pages(process->mm, model.userptr, model.size);
	} else {
		storage = make_storage(&model);
		err = storage ? 0 : -ENOMEM;
	}
	if (err)
		return err;

	const struct buffer *buffer = add_buffer(&model, storage);

	args->handle = buffer->handle;
	args->mmap_offset = args->flags & BUFFER_FLAG(MMIO_REMAP)
				    ? mmap_offset(MMAP_MMIO, args->gpu_id)
				    : mmap_slot_offset(&buffer->slot);
	return 0;
}

static int free_memory(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_free_memory_of_gpu_args *args = data;
	struct buffer *buffer = buffer_find(process, args->handle);

	if (!buffer)
		return -EINVAL;
	if (args->handle == process->event_page_handle)
		return -EPERM;
	if (buffer->attachments)
		return -EBUSY;

	account(buffer, -1);
	id_remove(&buffer->device->buffers, (uint32_t)args->handle);
	mmap_slot_remove(&buffer->slot);
	heap_free(buffer);
	return 0;
}

int buffer_claim_event_page(struct kfd_process *process, uint64_t handle, void **bytes,
			    uint64_t *size)
{
	const struct device *device = device_find(process, handle >> 32);
	const struct buffer *buffer = buffer_find(process, handle);

	if (device && !device->vm)
		return -ENODEV;
	if (!buffer || buffer->userptr || is_in_vram(buffer->slot.storage) ||
	    buffer->size < EVENT_PAGE_SIZE)
		return -EINVAL;
	*bytes = storage_host(buffer->slot.storage);
	if (!*bytes)
		return -ENOMEM;
	*size = buffer->size;
	process->event_page_handle = handle;
	return 0;
}

bool buffer_is_mapped(const struct buffer *buffer, const struct device *device)
{
	for (const struct attachment *at = buffer->attachments; at; at = at->next)
		if (at->device == device)
			return true;
	return false;
}

static int attach(struct buffer *buffer, struct device *device, uint64_t address)
{
	struct attachment *attachment = heap_alloc(sizeof(*attachment));

	attachment->mapping = (struct mapping){
		.range = { .start = address, .end = address + buffer->size },
		.owner = buffer->device->gpu,
		.access = VM_READ | (buffer->flags & BUFFER_FLAG(WRITABLE) ? VM_WRITE : 0) |
			  (buffer->flags & BUFFER_FLAG(EXECUTABLE) ? VM_EXECUTE : 0),
		.storage = buffer->slot.storage,
		.offset = buffer->userptr,
	};

	int err = vm_insert(device->vm, &attachment->mapping);

	if (err) {
		heap_free(attachment);
		return err;
	}
	device->process->gpu_mappings += !buffer_is_mapped(buffer, device);
	attachment->device = device;
	attachment->next = buffer->attachments;
	buffer->attachments = attachment;
	return 0;
}

static int map_to(struct buffer *buffer, struct device *device)
{
	bool vram = buffer->flags & BUFFER_FLAG(VRAM) && is_in_vram(buffer->slot.storage);

	if (!device->vm)
		return -ENODEV;
	if (buffer_is_mapped(buffer, device))
		return 0;
	if (!buffer->address || ((vram || buffer->flags & REGISTER_FLAGS) &&
				 !gpu_reaches(device->gpu, buffer->device->gpu, vram)))
		return -EINVAL;

	int err = attach(buffer, device, buffer->address);

	if (!err && buffer->flags & BUFFER_FLAG(AQL_QUEUE_MEM))
		err = attach(buffer, device, buffer->address + buffer->size);
	return err;
}

static int unmap_from(struct buffer *buffer, struct device *device)
{
	if (!buffer_is_mapped(buffer, device))
		return -EINVAL;
	for (const struct attachment *at = buffer->attachments; at; at = at->next)
		if (at->device == device && at->mapping.queue_pins)
			return -EBUSY;

	for (struct attachment **link = &buffer->attachments; *link;) {
		struct attachment *attachment = *link;

		if (attachment->device != device) {
			link = &attachment->next;
			continue;
		}
		vm_remove(device->vm, &attachment->mapping);
		*link = attachment->next;
		heap_free(attachment);
	}
	device->process->gpu_mappings--;
	return 0;
}

static int walk_gpus(struct kfd_process *process, struct kfd_ioctl_map_memory_to_gpu_args *args,
		     const uint32_t *gpu_ids, unsigned long request)
{
	bool mapping = request == AMDKFD_IOC_MAP_MEMORY_TO_GPU;
	const struct device *owner = device_find(process, args->handle >> 32);
	struct buffer *buffer = buffer_find(process, args->handle);

	if (!owner)
		return -EINVAL;
	if (!buffer)
		return mapping && !owner->vm ? -ENODEV : -ENOMEM;

	for (;; args->n_success++) {
		int err = process->mapping_failure
				  ? process->mapping_failure(request, args->n_success)
				  : 0;

		if (err || args->n_success == args->n_devices)
			return err;

		struct device *device = device_find(process, gpu_ids[args->n_success]);

		if (!device)
			return -EINVAL;
		err = mapping ? map_to(buffer, device) : unmap_from(buffer, device);
		if (err)
			return err;
	}
}

/* Mapping and unmapping take the same structure. */
static int change_mappings(struct kfd_process *process,
			   struct kfd_ioctl_map_memory_to_gpu_args *args, unsigned long request)
{
	uint32_t few[SIM_MAX_GPUS];
	size_t size = args->n_devices * sizeof(*few);

	if (!args->n_devices || args->n_success > args->n_devices)
		return -EINVAL;
	if (args->n_devices > LARGEST_GPU_LIST)
		return -ENOMEM;

	uint32_t *gpu_ids = size <= sizeof(few) ? few : heap_alloc(size);
	int err = copy_from_user(gpu_ids, args->device_ids_array_ptr, size);

	if (!err)
		err = walk_gpus(process, args, gpu_ids, request);
	if (gpu_ids != few)
		heap_free(gpu_ids);
	return err;
}

static int map_memory(struct kfd_process *process, void *data)
{
	return change_mappings(process, data, AMDKFD_IOC_MAP_MEMORY_TO_GPU);
}

static int unmap_memory(struct kfd_process *process, void *data)
{
	return change_mappings(process, data, AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU);
}

const struct kfd_ioctl memory_ioctls[] = {
	IOCTL(ALLOC_MEMORY_OF_GPU, alloc_memory),      IOCTL(FREE_MEMORY_OF_GPU, free_memory),
	IOCTL(MAP_MEMORY_TO_GPU, map_memory),	       IOCTL(UNMAP_MEMORY_FROM_GPU, unmap_memory),
	IOCTL(AVAILABLE_MEMORY, get_available_memory), { 0 },
};
