// SPDX-License-Identifier: MIT
/* A model's queues. */
#include "model/model.h"

static bool in_window(uint64_t address)
{
	return address && address < MODEL_WINDOW_SIZE;
}

int model_create_queue(struct model *model, void *data)
{
	struct kfd_ioctl_create_queue_args *args = data;
	struct model_gpu *gpu = model_find_gpu(model, args->gpu_id);
	struct hsakmt_model_queue_info info = {
		.ring_base_address = args->ring_base_address,
		.write_pointer_address = args->write_pointer_address,
		.read_pointer_address = args->read_pointer_address,
		.ring_size = args->ring_size,
		.queue_type = args->queue_type,
	};
	hsakmt_model_queue_t *queue;
	uint32_t id = 0;

	if (info.queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL &&
	    info.queue_type != KFD_IOC_QUEUE_TYPE_SDMA)
		return -EOPNOTSUPP;
	/* The model would follow an address outside its window into the host's own memory. */
	if (!gpu || !is_power_of_two(info.ring_size) || !in_window(info.ring_base_address) ||
	    !in_window(info.write_pointer_address) || !in_window(info.read_pointer_address))
		return -EINVAL;

	while (id < MODEL_MAX_QUEUES && model->queues[id].gpu)
		id++;
	if (id == MODEL_MAX_QUEUES)
		return -ENOMEM;

	info.doorbell = &gpu->doorbells[id];
	*info.doorbell = 0;
	queue = model->functions->register_queue(gpu->device, &info);
	if (!queue)
		return -ENOMEM;

	model->queues[id] = (struct model_queue){ gpu, queue };
	args->queue_id = id;
	args->doorbell_offset = gpu->doorbell_offset + id * sizeof(*info.doorbell);
	return 0;
}

int model_destroy_queue(struct model *model, void *data)
{
	struct kfd_ioctl_destroy_queue_args *args = data;
	struct model_queue *queue = &model->queues[args->queue_id];

	model->functions->destroy_queue(queue->gpu->device, queue->queue);
	queue->gpu = NULL;
	return 0;
}
