// SPDX-License-Identifier: MIT
/* The queue ioctls. The engines run what they set up. */
#include "driver/queue.h"

#include <stdlib.h>
#include <string.h>

#include "driver/debug.h"
#include "driver/event.h"
#include "engine/engine.h"

#define KERNEL_ENOTSUPP	  524
#define MIN_RING_SIZE	  1024
#define FIRST_KERNEL_BYTE (1ULL << 63)

/* From gfx9 each SDMA queue has a fixed doorbell, alternately in the slice's two halves. */
#define FIRST_SDMA_DOORBELL	  0x100
#define DOORBELLS_PER_SDMA_ENGINE 10
#define DOORBELLS_PER_HALF	  512

/* What the process has on one GPU. */
struct device {
	unsigned int queue_count;
	bool evicted;
	bool has_gws;
	bool doorbell_used[2 * DOORBELLS_PER_HALF];
};

static struct queue *queues[MAX_QUEUES];
static struct device *devices[SIM_MAX_GPUS];

static struct device *device_of(const struct gpu *gpu)
{
	if (!devices[gpu->index])
		devices[gpu->index] = driver_alloc(sizeof(struct device));
	return devices[gpu->index];
}

static struct queue *queue_find(uint32_t id)
{
	return id < MAX_QUEUES ? queues[id] : NULL;
}

bool queue_is_active(const struct queue *queue)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;

	return args->ring_base_address && args->queue_percentage & 0xff &&
	       !device_of(queue->gpu)->evicted && !debug_queue_is_suspended(args->queue_id);
}

void queue_evict_all(const struct gpu *gpu)
{
	device_of(gpu)->evicted = true;
}

/* Doorbells */

static bool has_wide_doorbells(const struct gpu *gpu)
{
	return gpu->gfx_version >= 90000;
}

uint64_t queue_doorbell(const struct queue *queue)
{
	void *slice = gpu_doorbells(queue->gpu);
	uint32_t narrow;

	if (has_wide_doorbells(queue->gpu))
		return ((_Atomic uint64_t *)slice)[queue->state.doorbell_id];
	narrow = ((_Atomic uint32_t *)slice)[queue->state.doorbell_id];
	return narrow == UINT32_MAX ? UINT64_MAX : narrow;
}

/* A register forgets what an earlier queue wrote to it; memory has to be told to. */
static void clear_doorbell(const struct queue *queue)
{
	size_t width = has_wide_doorbells(queue->gpu) ? 8 : 4;

	memset((char *)gpu_doorbells(queue->gpu) + queue->state.doorbell_id * width, 0xff, width);
}

/* An SDMA queue is free if its doorbell is. Engines take turns. */
static int pick_sdma_queue(struct queue *queue, uint32_t *doorbell)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;
	uint32_t per_engine = gpu_property(queue->gpu, "num_sdma_queues_per_engine");
	uint32_t first = 0, engines = gpu_property(queue->gpu, "num_sdma_engines");

	if (args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA_XGMI) {
		first = engines;
		engines = gpu_property(queue->gpu, "num_sdma_xgmi_engines");
	} else if (args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID) {
		first = args->sdma_engine_id;
		engines = 1;
	}
	/* Older dumps do not say. */
	if (!per_engine)
		per_engine = 2;
	for (uint32_t i = 0; i < engines * per_engine; i++) {
		uint32_t engine = first + i % engines, nth = i / engines;

		*doorbell = FIRST_SDMA_DOORBELL + engine * DOORBELLS_PER_SDMA_ENGINE + nth / 2 +
			    nth % 2 * DOORBELLS_PER_HALF;
		if (*doorbell < MAX_QUEUES && !device_of(queue->gpu)->doorbell_used[*doorbell]) {
			queue->state.sdma_engine = engine;
			return 0;
		}
	}
	return -ENOMEM;
}

/* Creating and destroying */

static int check_properties(uint64_t ring, uint32_t *size, uint32_t percentage, uint32_t priority)
{
	/* Since 1.11 the second byte has come to choose the XCC. */
	if (settings.version != DRIVER_1_11)
		percentage &= 0xff;
	if (percentage > KFD_MAX_QUEUE_PERCENTAGE || priority > KFD_MAX_QUEUE_PRIORITY)
		return -EINVAL;
	if (ring >= FIRST_KERNEL_BYTE)
		return -EFAULT;
	if (*size & (*size - 1))
		return -EINVAL;
	if (*size < MIN_RING_SIZE)
		*size = MIN_RING_SIZE;
	return 0;
}

static int check_request(struct kfd_ioctl_create_queue_args *args)
{
	uint32_t last_type = settings.version == DRIVER_1_11 ? KFD_IOC_QUEUE_TYPE_SDMA_XGMI
							     : KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID;
	const struct gpu *gpu = gpu_find(args->gpu_id);
	int err = check_properties(args->ring_base_address, &args->ring_size,
				   args->queue_percentage, args->queue_priority);

	if (err)
		return err;
	if ((args->read_pointer_address | args->write_pointer_address | args->eop_buffer_address |
	     args->ctx_save_restore_address) >= FIRST_KERNEL_BYTE)
		return -EFAULT;
	if (settings.version == DRIVER_1_23 &&
	    args->metadata_ring_size & (args->metadata_ring_size - 1))
		return -EINVAL;
	if (args->queue_type > last_type)
		return -KERNEL_ENOTSUPP;
	if (!gpu)
		return -EINVAL;
	if (!gpu->vm)
		return -ESRCH;
	if (args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID &&
	    args->sdma_engine_id >= gpu_property(gpu, "num_sdma_engines") +
					    gpu_property(gpu, "num_sdma_xgmi_engines"))
		return -EINVAL;
	return 0;
}

/* Finds the queue an id and a doorbell. */
static int place(struct queue *queue)
{
	struct kfd_ioctl_create_queue_args *args = &queue->state.args;
	struct device *device = device_of(queue->gpu);
	uint32_t gfx = queue->gpu->gfx_version, id = 0, doorbell = 0;

	if (device->queue_count >= (gfx / 100 == 904 || gfx == 90500 ? 255 : 127))
		return -ENOSPC;
	while (queue_find(id))
		id++;
	if (id == MAX_QUEUES || (!queue_is_compute(queue) && pick_sdma_queue(queue, &doorbell)))
		return -ENOMEM;
	while (device->doorbell_used[doorbell])
		doorbell++;

	device->doorbell_used[doorbell] = true;
	device->queue_count++;
	queue->place = doorbell;
	queue->state.doorbell_id = has_wide_doorbells(queue->gpu) ? doorbell : id;
	args->queue_id = id;
	args->doorbell_offset = mmap_offset(MMAP_DOORBELLS, args->gpu_id);
	if (has_wide_doorbells(queue->gpu))
		args->doorbell_offset |= doorbell * sizeof(uint64_t);
	return 0;
}

static int create_queue(void *data)
{
	struct kfd_ioctl_create_queue_args *args = data;
	struct queue *queue;
	int err = check_request(args);

	if (err)
		return err;
	queue = driver_alloc(sizeof(*queue));
	queue->state.args = *args;
	queue->gpu = gpu_find(args->gpu_id);
	err = queue_pin_buffers(queue);
	if (!err)
		err = place(queue);
	if (err) {
		queue_unpin_buffers(queue);
		free(queue);
		return err;
	}
	*args = queue->state.args;
	queues[args->queue_id] = queue;
	process.queue_count++;
	clear_doorbell(queue);
	debug_queue_created(args);
	engine_attach(queue);
	return 0;
}

static int destroy_queue(void *data)
{
	uint32_t id = ((struct kfd_ioctl_destroy_queue_args *)data)->queue_id;
	int err = queue_find(id) ? debug_queue_wait_resumed(id) : 0;
	struct queue *queue = queue_find(id);
	struct device *device;

	if (err || !queue)
		return err ? err : -EINVAL;
	engine_detach(queue);
	debug_queue_destroyed(id);
	queue_unpin_buffers(queue);
	device = device_of(queue->gpu);
	device->doorbell_used[queue->place] = false;
	device->queue_count--;
	if (queue->state.gws)
		device->has_gws = false;
	queues[id] = NULL;
	process.queue_count--;
	err = -queue->destroy_error;
	free(queue);
	return err;
}

/* Changing and asking */

static int update_queue(void *data)
{
	struct kfd_ioctl_update_queue_args *args = data;
	struct queue *queue = queue_find(args->queue_id);
	int err = check_properties(args->ring_base_address, &args->ring_size,
				   args->queue_percentage, args->queue_priority);

	if (err || !queue)
		return err ? err : -EFAULT;
	err = queue_pin_new_ring(queue, args->ring_base_address, args->ring_size);
	if (err)
		return err;
	queue->state.args.ring_base_address = args->ring_base_address;
	queue->state.args.ring_size = args->ring_size;
	queue->state.args.queue_percentage = args->queue_percentage;
	queue->state.args.queue_priority = args->queue_priority;
	debug_queue_updated(args->queue_id, args->ring_base_address, args->ring_size);
	return 0;
}

static int set_cu_mask(void *data)
{
	const struct kfd_ioctl_set_cu_mask_args *args = data;
	uint32_t bits = args->num_cu_mask < SIM_CU_MASK_BITS ? args->num_cu_mask : SIM_CU_MASK_BITS;
	uint32_t mask[SIM_CU_MASK_BITS / 32] = { 0 };
	struct queue *queue = queue_find(args->queue_id);

	if (!bits || args->num_cu_mask % 32)
		return -EINVAL;
	if (copy_from_user(mask, args->cu_mask_ptr, bits / 8) || !queue)
		return -EFAULT;
	/* From gfx10, compute units come in pairs that are on or off together. */
	for (size_t i = 0; queue->gpu->gfx_version >= 100000 && i < ARRAY_SIZE(mask); i++)
		if ((mask[i] ^ mask[i] >> 1) & 0x55555555)
			return -EINVAL;
	memcpy(queue->state.cu_mask, mask, sizeof(mask));
	queue->state.cu_mask_bits = args->num_cu_mask;
	return 0;
}

static int get_wave_state(void *data)
{
	struct kfd_ioctl_get_queue_wave_state_args *args = data;
	struct queue *queue = queue_find(args->queue_id);
	struct kfd_context_save_area_header header;
	uint32_t stack_size;

	if (!queue)
		return -EFAULT;
	if (!queue_is_compute(queue) || queue_is_active(queue) || queue->gpu->gfx_version < 80001)
		return -EINVAL;
	args->ctl_stack_used_size = queue->control_stack_used;
	args->save_area_used_size = queue->save_area_used;
	engine_wave_state(queue, &args->ctl_stack_used_size, &args->save_area_used_size);
	if (queue->gpu->gfx_version < 90000)
		return 0;

	/* The control stack grows down from its end, and the waves' state up from there. */
	stack_size = queue->state.args.ctl_stack_size;
	header.wave_state.control_stack_offset = stack_size - args->ctl_stack_used_size;
	header.wave_state.control_stack_size = args->ctl_stack_used_size;
	header.wave_state.wave_state_offset = stack_size + args->save_area_used_size;
	header.wave_state.wave_state_size = args->save_area_used_size;
	return copy_to_user(args->ctl_stack_address, &header, sizeof(header.wave_state));
}

static int alloc_gws(void *data)
{
	struct kfd_ioctl_alloc_queue_gws_args *args = data;
	struct queue *queue = queue_find(args->queue_id);
	struct device *device;
	int err;

	if (!queue)
		return -EINVAL;
	if (!gpu_property(queue->gpu, "num_gws"))
		return -ENODEV;
	err = debug_claim_gws(queue->gpu, args->queue_id);
	if (err)
		return err;
	args->first_gws = 0;
	device = device_of(queue->gpu);
	if (args->num_gws ? device->has_gws : !queue->state.gws)
		return args->num_gws ? -EBUSY : -EINVAL;
	device->has_gws = args->num_gws;
	queue->state.gws = args->num_gws;
	return 0;
}

/* The group */

/* Without its save area a queue cannot be preempted, so the driver stops them all. */
static void on_cpu_unmap(uint64_t address, uint64_t size)
{
	for (unsigned int id = 0, seen = 0; seen < process.queue_count; id++) {
		const struct queue *queue = queues[id];
		uint64_t start;

		if (!queue)
			continue;
		seen++;
		start = queue->state.args.ctx_save_restore_address;
		if (!queue->svm_save_area_size || address >= start + queue->svm_save_area_size ||
		    address + size <= start)
			continue;
		driver_report("the save area of queue %u was unmapped: all queues stop", id);
		for (unsigned int i = 0; i < process.gpu_count; i++)
			queue_evict_all(process.gpus[i]);
	}
}

static void forget_parent(void)
{
	for (size_t id = 0; id < MAX_QUEUES; id++) {
		free(queues[id]);
		queues[id] = NULL;
	}
	for (size_t i = 0; i < SIM_MAX_GPUS; i++) {
		free(devices[i]);
		devices[i] = NULL;
	}
	process.queue_count = 0;
}

static void count(struct sim_objects *objects)
{
	objects->queues += process.queue_count;
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(CREATE_QUEUE, create_queue, DRIVER_1_11),
	IOCTL(DESTROY_QUEUE, destroy_queue, DRIVER_1_11),
	IOCTL(UPDATE_QUEUE, update_queue, DRIVER_1_11),
	IOCTL(SET_CU_MASK, set_cu_mask, DRIVER_1_11),
	IOCTL(GET_QUEUE_WAVE_STATE, get_wave_state, DRIVER_1_11),
	IOCTL(ALLOC_QUEUE_GWS, alloc_gws, DRIVER_1_11),
};

DRIVER_GROUP(queue, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls),
	     .forget_parent = forget_parent, .count = count, .on_cpu_unmap = on_cpu_unmap);

/* Steering */

bool sim_find_queue(uint32_t queue_id, struct sim_queue *state)
{
	const struct queue *queue;

	driver_lock();
	queue = queue_find(queue_id);
	if (queue) {
		*state = queue->state;
		state->doorbell = queue_doorbell(queue);
		state->active = queue_is_active(queue);
	}
	driver_unlock();
	return queue;
}

size_t sim_list_queues(struct sim_queue *list, size_t room)
{
	struct sim_queue spare;
	size_t found = 0;

	for (uint32_t id = 0; id < MAX_QUEUES; id++)
		found += sim_find_queue(id, found < room ? &list[found] : &spare);
	return found;
}

bool sim_queue_sizes(uint32_t gpu_id, struct sim_queue_sizes *sizes)
{
	const struct gpu *gpu;

	driver_lock();
	gpu = gpu_find(gpu_id);
	if (gpu)
		*sizes = queue_sizes(gpu);
	driver_unlock();
	return gpu;
}

bool sim_set_wave_state(uint32_t queue_id, uint32_t control_stack_used, uint32_t save_area_used)
{
	struct queue *queue;

	driver_lock();
	queue = queue_find(queue_id);
	if (queue) {
		queue->control_stack_used = control_stack_used;
		queue->save_area_used = save_area_used;
	}
	driver_unlock();
	return queue;
}

bool sim_hang_queue(uint32_t queue_id, int error)
{
	struct queue *queue;

	driver_lock();
	queue = queue_find(queue_id);
	if (queue)
		queue->destroy_error = error;
	driver_unlock();
	return queue;
}

void sim_raise_reset(uint32_t gpu_id, uint32_t cause)
{
	const struct gpu *gpu;

	driver_lock();
	gpu = gpu_find(gpu_id);
	if (gpu)
		queue_evict_all(gpu);
	event_signal_reset(gpu_id, cause);
	driver_unlock();
}
