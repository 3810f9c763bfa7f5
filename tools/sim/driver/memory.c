// SPDX-License-Identifier: MIT
/* Allocating buffers, and mapping them to GPUs. */
#include "driver/memory.h"

#include <stdlib.h>

#include "driver/core.h"

#define SYSTEM_RESERVE	   (3ULL << 29)
#define PAGE_TABLE_RESERVE (8ULL << 20)
#define VRAM_BLOCK	   (2ULL << 20)
#define EVENT_PAGE_SIZE	   (KFD_SIGNAL_EVENT_LIMIT * 8UL)
#define LARGEST_GPU_LIST   (1U << 20)

#define REGISTER_FLAGS (BUFFER_FLAG(DOORBELL) | BUFFER_FLAG(MMIO_REMAP))

/* A buffer's mapping on one GPU. An AQL queue has two, back to back. */
struct attachment {
	struct mapping mapping;
	struct gpu *gpu;
	struct attachment *next;
};

static struct usage {
	uint64_t gtt;
	uint64_t userptr;
	size_t mappings;
} usage;

/* The kind of memory that @flags ask for: the lowest kind bit decides. */
static uint32_t kind_of(uint32_t flags)
{
	flags &= BUFFER_FLAG(VRAM) | BUFFER_FLAG(GTT) | BUFFER_FLAG(USERPTR) | REGISTER_FLAGS;
	return flags & -flags;
}

static uint64_t room_below(uint64_t limit, uint64_t used)
{
	return limit > used ? limit - used : 0;
}

static uint64_t system_room(void)
{
	uint64_t limit = machine.system_memory - machine.system_memory / 64;

	limit = limit < 2 * SYSTEM_RESERVE ? limit / 2 : limit - SYSTEM_RESERVE;
	return room_below(limit, usage.gtt + usage.userptr + svm_resident_bytes());
}

bool system_memory_fits(uint64_t size)
{
	return size <= system_room();
}

/* Newer drivers serve an APU's VRAM from system memory; the newest not if it has more of its own.
 */
static bool vram_is_gtt(const struct gpu *gpu)
{
	if (settings.version == DRIVER_1_23 && gpu->vram_size > machine.system_memory)
		return false;
	return gpu->is_apu && settings.version != DRIVER_1_11;
}

static uint64_t gtt_room(void)
{
	uint64_t limit = machine.system_memory / 2;

	/* An APU that lives on GTT shows the limit, which its owner may have raised, as its VRAM.
	 */
	for (unsigned int i = 0; i < process.gpu_count; i++)
		if (vram_is_gtt(process.gpus[i]) && process.gpus[i]->vram_size > limit)
			limit = process.gpus[i]->vram_size;

	uint64_t room = room_below(limit, usage.gtt);

	return room < system_room() ? room : system_room();
}

static uint64_t vram_room(const struct gpu *gpu, uint64_t used)
{
	uint64_t page_tables = machine.system_memory >> 14;
	uint64_t room = room_below(
		gpu->vram_size,
		used + (page_tables > PAGE_TABLE_RESERVE ? page_tables : PAGE_TABLE_RESERVE));

	return vram_is_gtt(gpu) && gtt_room() < room ? gtt_room() : room;
}

static bool fits(const struct gpu *gpu, uint32_t kind, uint64_t size)
{
	if (kind == BUFFER_FLAG(VRAM))
		return size <= vram_room(gpu, gpu->vram_used);
	if (kind == BUFFER_FLAG(GTT))
		return size <= gtt_room();
	return kind != BUFFER_FLAG(USERPTR) || system_memory_fits(size);
}

/* @sign is 1 or -1. */
static void account(const struct buffer *buffer, int64_t sign)
{
	uint32_t kind = buffer->imported ? 0 : kind_of(buffer->flags);
	struct gpu *gpu = buffer->gpu;

	if (kind == BUFFER_FLAG(VRAM)) {
		gpu->vram_used += sign * buffer->size;
		gpu->vram_used_aligned +=
			sign *
			(vram_is_gtt(gpu) ? buffer->size : round_up(buffer->size, VRAM_BLOCK));
	}
	if (kind == BUFFER_FLAG(GTT) || (kind == BUFFER_FLAG(VRAM) && vram_is_gtt(gpu)))
		usage.gtt += sign * buffer->size;
	if (kind == BUFFER_FLAG(USERPTR))
		usage.userptr += sign * buffer->size;
}

static int get_available_memory(void *data)
{
	struct kfd_ioctl_get_available_memory_args *args = data;
	const struct gpu *gpu = gpu_find(args->gpu_id);

	if (!gpu)
		return -EINVAL;
	args->available = vram_room(gpu, gpu->vram_used_aligned);
	args->available -= args->available % (vram_is_gtt(gpu) ? settings.page_size : VRAM_BLOCK);
	return 0;
}

struct buffer *buffer_find(uint64_t handle)
{
	const struct gpu *gpu = gpu_find(handle >> 32);

	return gpu ? id_find(&gpu->buffers, (uint32_t)handle) : NULL;
}

static struct buffer *add_buffer(const struct buffer *model, struct storage *storage)
{
	struct buffer *buffer = driver_alloc(sizeof(*buffer));
	struct gpu *gpu = model->gpu;

	*buffer = *model;
	buffer->handle = (uint64_t)gpu->id << 32 | id_add(&gpu->buffers, buffer);
	mmap_slot_add(&buffer->slot, gpu->vm, storage);
	account(buffer, 1);
	return buffer;
}

static bool is_in_vram(const struct storage *storage)
{
	return storage && storage->info.domains & AMDGPU_GEM_DOMAIN_VRAM;
}

struct buffer *buffer_import(struct gpu *gpu, struct storage *storage, uint64_t address)
{
	/* To any GPU but its own, a buffer is foreign memory. */
	bool vram = is_in_vram(storage) && storage->info.gpu_id == gpu->id;
	const struct buffer model = {
		.gpu = gpu,
		.address = address,
		.requested_size = storage->info.size,
		.size = storage->info.size,
		.flags = (vram ? BUFFER_FLAG(VRAM) : BUFFER_FLAG(GTT)) | BUFFER_FLAG(WRITABLE) |
			 BUFFER_FLAG(EXECUTABLE),
		.imported = true,
	};

	return add_buffer(&model, storage);
}

static bool collides_with_svm(const struct kfd_ioctl_alloc_memory_of_gpu_args *args)
{
	if (args->flags & BUFFER_FLAG(USERPTR) && svm_overlaps(args->mmap_offset, args->size))
		return true;
	return (args->va_addr || !(args->flags & BUFFER_FLAG(VRAM))) &&
	       svm_overlaps(args->va_addr, args->size);
}

static int check_request(const struct kfd_ioctl_alloc_memory_of_gpu_args *args, struct gpu *gpu)
{
	if (!args->size)
		return -EINVAL;
	if (args->flags & BUFFER_FLAG(USERPTR) && settings.refuses_userptrs)
		return -EOPNOTSUPP;
	if (collides_with_svm(args)) {
		process.harms[SIM_LOGGED_ADDRESS_IN_USE]++;
		return -EADDRINUSE;
	}
	if (!gpu || (args->flags & BUFFER_FLAG(PUBLIC) && args->flags & BUFFER_FLAG(VRAM) &&
		     !gpu->large_bar))
		return -EINVAL;
	if (!gpu->vm)
		return -ENODEV;
	if (args->flags & BUFFER_FLAG(DOORBELL)) {
		if (args->size != gpu_doorbell_slice_size(gpu))
			return -EINVAL;
		return gpu_doorbell_storage(gpu) ? 0 : -ENOMEM;
	}
	if (args->flags & BUFFER_FLAG(MMIO_REMAP)) {
		if (args->size != settings.page_size)
			return -EINVAL;
		return gpu_mmio_storage(gpu) ? 0 : -ENOMEM;
	}
	if (kind_of(args->flags) == BUFFER_FLAG(USERPTR))
		return args->mmap_offset ? 0 : -EINVAL;
	return kind_of(args->flags) ? 0 : -EINVAL;
}

/* The driver faults every page in for writing. To spare the host, this tries only the two ends. */
static int check_user_pages(uint64_t address, uint64_t size)
{
	uint64_t last = address + size - settings.page_size;

	if (!user_is_ordinary_memory(address, size))
		return -EFAULT;
	if (user_can_write(address) && (last == address || user_can_write(last)))
		return 0;
	return user_can_read(address) && user_can_read(last) ? -EPERM : -EFAULT;
}

static struct storage *make_storage(const struct buffer *buffer)
{
	uint32_t kind = kind_of(buffer->flags);
	bool vram = kind == BUFFER_FLAG(VRAM) && !vram_is_gtt(buffer->gpu);
	struct storage *storage;

	if (kind == BUFFER_FLAG(DOORBELL))
		storage = storage_get(buffer->gpu->doorbells);
	else if (kind == BUFFER_FLAG(MMIO_REMAP))
		storage = storage_get(buffer->gpu->mmio);
	else
		storage = storage_create(buffer->size);
	if (!storage)
		return NULL;

	storage->info.gpu_id = buffer->gpu->id;
	storage->info.alignment = settings.page_size;
	storage->info.domains = vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT;
	if (vram && buffer->flags & BUFFER_FLAG(PUBLIC))
		storage->info.create_flags = AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED;
	return storage;
}

static int alloc_memory(void *data)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args *args = data;
	struct buffer model = {
		.gpu = gpu_find(args->gpu_id),
		.address = args->va_addr,
		.requested_size = args->size,
		.size = round_up(args->size >> !!(args->flags & BUFFER_FLAG(AQL_QUEUE_MEM)),
				 settings.page_size),
		.flags = args->flags,
	};
	struct storage *storage = NULL;
	int err = check_request(args, model.gpu);

	if (err)
		return err;
	if (!model.size)
		return -EINVAL;
	if (!fits(model.gpu, kind_of(args->flags), model.size))
		return -ENOMEM;

	if (kind_of(args->flags) == BUFFER_FLAG(USERPTR)) {
		model.userptr = args->mmap_offset & -settings.page_size;
		err = check_user_pages(model.userptr, model.size);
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

static int free_memory(void *data)
{
	const struct kfd_ioctl_free_memory_of_gpu_args *args = data;
	struct buffer *buffer = buffer_find(args->handle);

	if (!buffer)
		return -EINVAL;
	if (args->handle == process.event_page_handle)
		return -EPERM;
	if (buffer->attachments)
		return -EBUSY;

	account(buffer, -1);
	id_remove(&buffer->gpu->buffers, (uint32_t)args->handle);
	mmap_slot_remove(&buffer->slot);
	free(buffer);
	return 0;
}

int buffer_claim_event_page(uint64_t handle, void **host, uint64_t *size)
{
	const struct gpu *gpu = gpu_find(handle >> 32);
	const struct buffer *buffer = buffer_find(handle);

	if (gpu && !gpu->vm)
		return -ENODEV;
	if (!buffer || buffer->userptr || is_in_vram(buffer->slot.storage) ||
	    buffer->size < EVENT_PAGE_SIZE)
		return -EINVAL;
	*host = storage_host(buffer->slot.storage);
	if (!*host)
		return -ENOMEM;
	*size = buffer->size;
	process.event_page_handle = handle;
	return 0;
}

static bool is_attached(const struct buffer *buffer, const struct gpu *gpu)
{
	for (const struct attachment *at = buffer->attachments; at; at = at->next)
		if (at->gpu == gpu)
			return true;
	return false;
}

static int attach(struct buffer *buffer, struct gpu *gpu, uint64_t address)
{
	struct attachment *attachment = driver_alloc(sizeof(*attachment));

	attachment->mapping = (struct mapping){
		.range = { .start = address, .end = address + buffer->size },
		.owner = buffer->gpu,
		.flags = buffer->flags,
		.access = VM_READ | (buffer->flags & BUFFER_FLAG(WRITABLE) ? VM_WRITE : 0) |
			  (buffer->flags & BUFFER_FLAG(EXECUTABLE) ? VM_EXECUTE : 0),
		.storage = buffer->slot.storage,
		.offset = buffer->userptr,
	};

	int err = vm_insert(gpu->vm, &attachment->mapping);

	if (err) {
		free(attachment);
		return err;
	}
	usage.mappings += !is_attached(buffer, gpu);
	attachment->gpu = gpu;
	attachment->next = buffer->attachments;
	buffer->attachments = attachment;
	return 0;
}

static int map_to(struct buffer *buffer, struct gpu *gpu)
{
	bool vram = buffer->flags & BUFFER_FLAG(VRAM) && is_in_vram(buffer->slot.storage);

	if (!gpu->vm)
		return -ENODEV;
	if (is_attached(buffer, gpu))
		return 0;
	if (!buffer->address ||
	    ((vram || buffer->flags & REGISTER_FLAGS) && !gpu_reaches(gpu, buffer->gpu, vram)))
		return -EINVAL;

	int err = attach(buffer, gpu, buffer->address);

	if (!err && buffer->flags & BUFFER_FLAG(AQL_QUEUE_MEM))
		err = attach(buffer, gpu, buffer->address + buffer->size);
	return err;
}

static int unmap_from(struct buffer *buffer, struct gpu *gpu)
{
	if (!is_attached(buffer, gpu))
		return -EINVAL;
	for (const struct attachment *at = buffer->attachments; at; at = at->next)
		if (at->gpu == gpu && at->mapping.queue_pins)
			return -EBUSY;

	for (struct attachment **link = &buffer->attachments; *link;) {
		struct attachment *attachment = *link;

		if (attachment->gpu != gpu) {
			link = &attachment->next;
			continue;
		}
		range_remove(&gpu->vm->mappings, &attachment->mapping.range);
		*link = attachment->next;
		free(attachment);
	}
	usage.mappings--;
	return 0;
}

static int walk_gpus(struct kfd_ioctl_map_memory_to_gpu_args *args, const uint32_t *gpu_ids,
		     unsigned long request)
{
	bool mapping = request == AMDKFD_IOC_MAP_MEMORY_TO_GPU;
	const struct gpu *owner = gpu_find(args->handle >> 32);
	struct buffer *buffer = buffer_find(args->handle);

	if (!owner)
		return -EINVAL;
	if (!buffer)
		return mapping && !owner->vm ? -ENODEV : -ENOMEM;

	for (;; args->n_success++) {
		int err = call_failure_after_devices(request, args->n_success);

		if (err || args->n_success == args->n_devices)
			return err;

		struct gpu *gpu = gpu_find(gpu_ids[args->n_success]);

		if (!gpu)
			return -EINVAL;
		err = mapping ? map_to(buffer, gpu) : unmap_from(buffer, gpu);
		if (err)
			return err;
	}
}

/* Mapping and unmapping take the same structure. */
static int change_mappings(struct kfd_ioctl_map_memory_to_gpu_args *args, unsigned long request)
{
	uint32_t few[SIM_MAX_GPUS];
	size_t size = args->n_devices * sizeof(*few);

	if (!args->n_devices || args->n_success > args->n_devices)
		return -EINVAL;
	if (args->n_devices > LARGEST_GPU_LIST)
		return -ENOMEM;

	uint32_t *gpu_ids = size <= sizeof(few) ? few : driver_alloc(size);
	int err = copy_from_user(gpu_ids, args->device_ids_array_ptr, size);

	if (!err)
		err = walk_gpus(args, gpu_ids, request);
	if (gpu_ids != few)
		free(gpu_ids);
	return err;
}

static int map_memory(void *data)
{
	return change_mappings(data, AMDKFD_IOC_MAP_MEMORY_TO_GPU);
}

static int unmap_memory(void *data)
{
	return change_mappings(data, AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU);
}

static void describe(const struct buffer *buffer, struct sim_buffer *out)
{
	*out = (struct sim_buffer){
		.handle = buffer->handle,
		.address = buffer->address,
		.size = buffer->requested_size,
		.userptr = buffer->userptr,
		.gpu_id = buffer->gpu->id,
		.flags = buffer->flags,
		.imported = buffer->imported,
	};
	for (unsigned int i = 0; i < process.gpu_count; i++)
		if (is_attached(buffer, process.gpus[i]))
			out->mapped_gpu_ids[out->mapped_count++] = process.gpus[i]->id;
}

/* Describes up to @room buffers: those that hold *@address, or all. Returns how many there are. */
static size_t list_buffers(const uint64_t *address, struct sim_buffer *buffers, size_t room)
{
	size_t count = 0;

	driver_lock();
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		const struct id_table *table = &process.gpus[i]->buffers;

		for (uint32_t id = 0; id < table->end; id++) {
			const struct buffer *buffer = table->items[id];

			if (!buffer ||
			    (address && *address - buffer->address >= buffer->requested_size))
				continue;
			if (count < room)
				describe(buffer, &buffers[count]);
			count++;
		}
	}
	driver_unlock();
	return count;
}

void sim_refuse_userptrs(void)
{
	driver_lock();
	settings.refuses_userptrs = true;
	driver_unlock();
}

size_t sim_list_buffers(struct sim_buffer *buffers, size_t room)
{
	return list_buffers(NULL, buffers, room);
}

bool sim_find_buffer(uint64_t address, struct sim_buffer *buffer)
{
	return list_buffers(&address, buffer, buffer ? 1 : 0);
}

static void count(struct sim_objects *objects)
{
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		objects->buffers += id_count(&process.gpus[i]->buffers);
		objects->vram_bytes += process.gpus[i]->vram_used;
	}
	objects->gpu_mappings += usage.mappings;
	objects->gtt_bytes += usage.gtt;
	objects->userptr_bytes += usage.userptr;
}

static void forget_parent(void)
{
	usage = (struct usage){ 0 };
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(ALLOC_MEMORY_OF_GPU, alloc_memory, DRIVER_1_11),
	IOCTL(FREE_MEMORY_OF_GPU, free_memory, DRIVER_1_11),
	IOCTL(MAP_MEMORY_TO_GPU, map_memory, DRIVER_1_11),
	IOCTL(UNMAP_MEMORY_FROM_GPU, unmap_memory, DRIVER_1_11),
	IOCTL(AVAILABLE_MEMORY, get_available_memory, DRIVER_1_11),
};

DRIVER_GROUP(memory, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent);
