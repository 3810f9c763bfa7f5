// SPDX-License-Identifier: MIT
#include "kfd/queue.h"

#include <errno.h>

/* The kernel's internal "not supported", which libc has no name for. */
#define KERNEL_ENOTSUPP 524

int kfd_queue_create(struct kfd_ioctl_create_queue_args *args)
{
	int err = kfd_ioctl(AMDKFD_IOC_CREATE_QUEUE, args);

	return err == -KERNEL_ENOTSUPP ? -EOPNOTSUPP : err;
}

int kfd_queue_destroy(uint32_t id, bool *gone)
{
	struct kfd_ioctl_destroy_queue_args args = { .queue_id = id };
	int err = kfd_ioctl(AMDKFD_IOC_DESTROY_QUEUE, &args);

	/* These two say that the GPU did not answer, and is about to be reset. */
	*gone = !err || err == -ETIME || err == -EIO;
	return err;
}

int kfd_queue_update(uint32_t id, const struct queue_ring *ring)
{
	struct kfd_ioctl_update_queue_args args = {
		.queue_id = id,
		.ring_base_address = ring->address,
		.ring_size = ring->size,
		.queue_percentage = ring->percentage,
		.queue_priority = ring->priority,
	};

	return kfd_ioctl(AMDKFD_IOC_UPDATE_QUEUE, &args);
}

int kfd_queue_set_cu_mask(uint32_t id, const uint32_t *mask, uint32_t bits)
{
	struct kfd_ioctl_set_cu_mask_args args = {
		.queue_id = id,
		.num_cu_mask = bits,
		.cu_mask_ptr = (uintptr_t)mask,
	};

	return kfd_ioctl(AMDKFD_IOC_SET_CU_MASK, &args);
}

int kfd_queue_wave_state(uint32_t id, void *save_area, uint32_t *stack_used, uint32_t *data_used)
{
	struct kfd_ioctl_get_queue_wave_state_args args = {
		.queue_id = id,
		.ctl_stack_address = (uintptr_t)save_area,
	};
	int err = kfd_ioctl(AMDKFD_IOC_GET_QUEUE_WAVE_STATE, &args);

	*stack_used = args.ctl_stack_used_size;
	*data_used = args.save_area_used_size;
	return err;
}

int kfd_queue_alloc_gws(uint32_t id, uint32_t count, uint32_t *first)
{
	struct kfd_ioctl_alloc_queue_gws_args args = { .queue_id = id, .num_gws = count };
	int err = kfd_ioctl(AMDKFD_IOC_ALLOC_QUEUE_GWS, &args);

	*first = args.first_gws;
	return err;
}

int kfd_set_trap_handler(uint32_t gpu_id, const void *code, const void *data)
{
	struct kfd_ioctl_set_trap_handler_args args = {
		.gpu_id = gpu_id,
		.tba_addr = (uintptr_t)code,
		.tma_addr = (uintptr_t)data,
	};

	return kfd_ioctl(AMDKFD_IOC_SET_TRAP_HANDLER, &args);
}
