// SPDX-License-Identifier: MIT
#include "kfd/queue.h"

#include "base/heap.h"
#include "base/report.h"
#include "base/user.h"
#include "kfd/debug.h"
#include "kfd/interrupt.h"

#define KERNEL_ENOTSUPP	  524
#define MIN_RING_SIZE	  1024
#define FIRST_KERNEL_BYTE (1ULL << 63)

/* From gfx9 each SDMA queue has a fixed doorbell, alternately in the slice's two halves. */
#define FIRST_SDMA_DOORBELL	  0x100
#define DOORBELLS_PER_SDMA_ENGINE 10
#define DOORBELLS_PER_HALF	  512

/* An SDMA queue is free if its doorbell is. Engines take turns. */
static int pick_sdma_queue(struct queue *queue, uint32_t *doorbell)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->hw.state.args;
	uint32_t per_engine = queue->hw.gpu->props.num_sdma_queues_per_engine;
	uint32_t first = 0, engines = queue->hw.gpu->props.num_sdma_engines;

	if (args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA_XGMI) {
		first = engines;
		engines = queue->hw.gpu->props.num_sdma_xgmi_engines;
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
		if (*doorbell < MAX_QUEUES && !queue->device->doorbell_used[*doorbell]) {
			queue->hw.state.sdma_engine = engine;
			return 0;
		}
	}
	return -ENOMEM;
}

static int check_properties(const struct kfd_process *process, uint64_t ring, uint32_t *size,
			    uint32_t percentage, uint32_t priority)
{
	/* Since 1.11 the second byte has come to choose the XCC. */
	if (process->driver->release >= LINUX_6_12)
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

static int check_request(const struct kfd_process *process,
			 struct kfd_ioctl_create_queue_args *args)
{
	uint32_t last_type = process->driver->release == LINUX_6_1
				     ? KFD_IOC_QUEUE_TYPE_SDMA_XGMI
				     : KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID;
	const struct device *device = device_find(process, args->gpu_id);
	int err = check_properties(process, args->ring_base_address, &args->ring_size,
				   args->queue_percentage, args->queue_priority);

	if (err)
		return err;
	if ((args->read_pointer_address | args->write_pointer_address | args->eop_buffer_address |
	     args->ctx_save_restore_address) >= FIRST_KERNEL_BYTE)
		return -EFAULT;
	if (process->driver->release >= LINUX_7_2 &&
	    args->metadata_ring_size & (args->metadata_ring_size - 1))
		return -EINVAL;
	if (args->queue_type > last_type)
		return -KERNEL_ENOTSUPP;
	if (!device)
		return -EINVAL;
	if (!device->vm)
		return -ESRCH;
	if (args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID &&
	    args->sdma_engine_id >= device->gpu->sdma_engines)
		return -EINVAL;
	return 0;
}

/* Finds the queue an id and a doorbell. */
static int place(struct kfd_process *process, struct queue *queue)
{
	struct kfd_ioctl_create_queue_args *args = &queue->hw.state.args;
	struct device *device = queue->device;
	uint32_t gfx = device->gpu->gfx_version, doorbell = 0;
	size_t width = doorbell_size(device->gpu);

	if (!device->doorbell_used)
		device->doorbell_used = heap_alloc(2 * DOORBELLS_PER_HALF);
	if (device->queue_count >= (gfx / 100 == 904 || gfx == 90500 ? 255 : 127))
		return -ENOSPC;
	if (id_count(&process->queues) == MAX_QUEUES || !device_doorbells(device) ||
	    (!queue_type_is_compute(args->queue_type) && pick_sdma_queue(queue, &doorbell)))
		return -ENOMEM;
	while (device->doorbell_used[doorbell])
		doorbell++;

	device->doorbell_used[doorbell] = true;
	device->queue_count++;
	queue->place = doorbell;
	args->queue_id = id_add(&process->queues, queue);
	args->doorbell_offset = mmap_offset(MMAP_DOORBELLS, args->gpu_id);
	if (gfx >= GFX9)
		args->doorbell_offset |= doorbell * width;
	queue->hw.state.doorbell_id = gfx >= GFX9 ? doorbell : args->queue_id;
	queue->hw.doorbell =
		(char *)storage_host(device->doorbells) + queue->hw.state.doorbell_id * width;
	/* A register forgets what an earlier queue wrote to it; memory has to be told to. */
	memset(queue->hw.doorbell, 0xff, width);
	return 0;
}

static int create_queue(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_create_queue_args *args = data;
	struct device *device = device_find(process, args->gpu_id);
	struct queue *queue;
	int err = check_request(process, args);

	if (err)
		return err;
	queue = heap_alloc(sizeof(*queue));
	queue->device = device;
	queue->hw = (struct hw_queue){
		.state.args = *args,
		.gpu = device->gpu,
		.vm = device->vm,
		.gpu_state = &device->state,
		.ops = &interrupt_ops,
		.context = device,
	};
	err = queue_pin_buffers(&queue->pins, device->vm, args);
	if (!err)
		err = place(process, queue);
	if (err) {
		queue_unpin_buffers(&queue->pins);
		heap_free(queue);
		return err;
	}
	*args = queue->hw.state.args;
	debug_queue_created(process, args);
	engine_attach(process->engine, &queue->hw);
	return 0;
}

static int destroy_queue(struct kfd_process *process, void *data)
{
	uint32_t id = ((struct kfd_ioctl_destroy_queue_args *)data)->queue_id;
	int err = id_find(&process->queues, id) ? debug_queue_wait_resumed(process, id) : 0;
	struct queue *queue = id_find(&process->queues, id);

	if (err || !queue)
		return err ? err : -EINVAL;
	engine_detach(process->engine, &queue->hw);
	debug_queue_destroyed(queue->device, id);
	queue_unpin_buffers(&queue->pins);
	queue->device->doorbell_used[queue->place] = false;
	queue->device->queue_count--;
	if (queue->hw.state.gws)
		queue->device->has_gws = false;
	id_remove(&process->queues, id);
	err = -queue->destroy_error;
	heap_free(queue);
	return err;
}

static int update_queue(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_update_queue_args *args = data;
	struct queue *queue = id_find(&process->queues, args->queue_id);
	int err = check_properties(process, args->ring_base_address, &args->ring_size,
				   args->queue_percentage, args->queue_priority);

	if (err || !queue)
		return err ? err : -EFAULT;
	err = queue_pin_new_ring(&queue->pins, args->ring_base_address, args->ring_size);
	if (err)
		return err;
	engine_preempt(process->engine, &queue->hw);
	queue->hw.state.args.ring_base_address = args->ring_base_address;
	queue->hw.state.args.ring_size = args->ring_size;
	queue->hw.state.args.queue_percentage = args->queue_percentage;
	queue->hw.state.args.queue_priority = args->queue_priority;
	debug_queue_updated(process, args->queue_id, args->ring_base_address, args->ring_size);
	return 0;
}

static int set_cu_mask(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_set_cu_mask_args *args = data;
	uint32_t bits = MIN(args->num_cu_mask, SIM_CU_MASK_BITS);
	uint32_t mask[SIM_CU_MASK_BITS / 32] = { 0 };
	struct queue *queue = id_find(&process->queues, args->queue_id);

	if (!bits || args->num_cu_mask % 32)
		return -EINVAL;
	if (copy_from_user(mask, args->cu_mask_ptr, bits / 8) || !queue)
		return -EFAULT;
	/* From gfx10, compute units come in pairs that are on or off together. */
	for (size_t i = 0; queue->hw.gpu->gfx_version >= GFX10 && i < ARRAY_SIZE(mask); i++)
		if ((mask[i] ^ mask[i] >> 1) & 0x55555555)
			return -EINVAL;
	if (debug_claim_cu_mask(queue->device, args->queue_id))
		return -EBUSY;
	memcpy(queue->hw.state.cu_mask, mask, sizeof(mask));
	queue->hw.state.cu_mask_bits = args->num_cu_mask;
	return 0;
}

static int get_wave_state(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_queue_wave_state_args *args = data;
	struct queue *queue = id_find(&process->queues, args->queue_id);
	struct kfd_context_save_area_header header;
	uint32_t stack_size;

	if (!queue)
		return -EFAULT;
	if (!queue_type_is_compute(queue->hw.state.args.queue_type) ||
	    queue->hw.ops->is_active(&queue->hw) || queue->hw.gpu->gfx_version < 80001)
		return -EINVAL;
	args->ctl_stack_used_size = queue->control_stack_used;
	args->save_area_used_size = queue->save_area_used;
	engine_wave_state(process->engine, &queue->hw, &args->ctl_stack_used_size,
			  &args->save_area_used_size);
	if (queue->hw.gpu->gfx_version < GFX9)
		return 0;

	/* The control stack grows down from its end, and the waves' state up from there. */
	stack_size = queue->hw.state.args.ctl_stack_size;
	header.wave_state.control_stack_offset = stack_size - args->ctl_stack_used_size;
	header.wave_state.control_stack_size = args->ctl_stack_used_size;
	header.wave_state.wave_state_offset = stack_size + args->save_area_used_size;
	header.wave_state.wave_state_size = args->save_area_used_size;
	return copy_to_user(args->ctl_stack_address, &header, sizeof(header.wave_state));
}

static int alloc_gws(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_alloc_queue_gws_args *args = data;
	struct queue *queue = id_find(&process->queues, args->queue_id);
	struct device *device;
	int err;

	if (!queue)
		return -EINVAL;
	if (!queue->hw.gpu->props.num_gws)
		return -ENODEV;
	err = debug_claim_gws(queue->device, args->queue_id);
	if (err)
		return err;
	args->first_gws = 0;
	device = queue->device;
	if (args->num_gws ? device->has_gws : !queue->hw.state.gws)
		return args->num_gws ? -EBUSY : -EINVAL;
	device->has_gws = args->num_gws;
	queue->hw.state.gws = args->num_gws;
	return 0;
}

/* Without its save area a queue cannot be preempted, so the driver stops them all. */
void queues_notice_unmap(void *listener, uint64_t address, uint64_t size)
{
	struct kfd_process *process = listener;

	for (uint32_t id = 0, left = id_count(&process->queues); left; id++) {
		const struct queue *queue = id_find(&process->queues, id);
		uint64_t start = queue ? queue->hw.state.args.ctx_save_restore_address : 0;
		uint64_t end = queue ? start + queue->pins.svm_save_area_size : 0;

		left -= !!queue;
		if (MAX(address, start) >= MIN(address + size, end))
			continue;
		driver_report("the save area of queue %u was unmapped: all queues stop", id);
		for_each_device(process, device)
			device->evicted = true;
	}
}

const struct kfd_ioctl queue_ioctls[] = {
	IOCTL(CREATE_QUEUE, create_queue),
	IOCTL(DESTROY_QUEUE, destroy_queue),
	IOCTL(UPDATE_QUEUE, update_queue),
	IOCTL(SET_CU_MASK, set_cu_mask),
	IOCTL(GET_QUEUE_WAVE_STATE, get_wave_state),
	IOCTL(ALLOC_QUEUE_GWS, alloc_gws),
	{ 0 },
};
