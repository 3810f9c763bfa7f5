// SPDX-License-Identifier: MIT
/* A GPU model just large enough to use the model interface: it runs three SDMA packets. */
#include "sample_model.h"

#include <hsakmt/linux/kfd_ioctl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

struct hsakmt_model {
	char *aperture;
	hsakmt_model_set_event_fn set_event;
	void *set_event_data;
};

struct hsakmt_model_queue {
	struct hsakmt_model *device;
	struct hsakmt_model_queue_info info;
	uint64_t position;
	pthread_t thread;
	atomic_bool stop;
};

EXPORT extern struct sample_model sample_model;
EXPORT const struct hsakmt_model_functions *get_hsakmt_model_functions(void);

static void *at(const struct hsakmt_model_queue *queue, uint64_t gpu_address)
{
	return queue->device->aperture + gpu_address;
}

static uint32_t next_word(struct hsakmt_model_queue *queue)
{
	uint64_t offset = queue->position % queue->info.ring_size;

	queue->position += sizeof(uint32_t);
	return *(uint32_t *)at(queue, queue->info.ring_base_address + offset);
}

static void run_packet(struct hsakmt_model_queue *queue)
{
	uint64_t address;

	switch (next_word(queue)) {
	case SDMA_NOP:
		break;
	case SDMA_FENCE:
		address = next_word(queue);
		address |= (uint64_t)next_word(queue) << 32;
		atomic_store((atomic_uint *)at(queue, address), next_word(queue));
		break;
	case SDMA_TRAP:
		queue->device->set_event(queue->device->set_event_data, next_word(queue));
		break;
	default:
		abort();
	}
}

static void *run_queue(void *arg)
{
	struct hsakmt_model_queue *queue = arg;
	_Atomic uint64_t *write_pointer = at(queue, queue->info.write_pointer_address);
	_Atomic uint64_t *read_pointer = at(queue, queue->info.read_pointer_address);
	bool is_sdma = queue->info.queue_type == KFD_IOC_QUEUE_TYPE_SDMA;

	while (!queue->stop) {
		while (is_sdma && queue->position < *write_pointer) {
			run_packet(queue);
			*read_pointer = queue->position;
		}
		usleep(200);
	}
	return NULL;
}

static bool run_helper(void)
{
	pid_t child = fork();
	int status = -1;

	if (!child)
		_exit(0);
	return waitpid(child, &status, 0) == child && !status;
}

static hsakmt_model_t *create(void)
{
	struct hsakmt_model *device;

	if (sample_model.refuse_devices)
		return NULL;
	if (sample_model.forks && !run_helper())
		return NULL;
	device = calloc(1, sizeof(*device));
	if (device)
		sample_model.devices++;
	return device;
}

static void destroy(hsakmt_model_t *device)
{
	sample_model.devices--;
	free(device);
}

static void set_global_aperture(hsakmt_model_t *device, void *base, uint64_t size)
{
	device->aperture = base;
}

static void alloced_memory(hsakmt_model_t *device, void *base, uint64_t size, uint32_t flags)
{
	sample_model.buffers++;
}

static void freed_memory(hsakmt_model_t *device, void *base, uint64_t size)
{
	sample_model.buffers--;
}

static void set_set_event(hsakmt_model_t *device, hsakmt_model_set_event_fn set_event, void *data)
{
	device->set_event = set_event;
	device->set_event_data = data;
}

static hsakmt_model_queue_t *register_queue(hsakmt_model_t *device,
					    struct hsakmt_model_queue_info *info)
{
	struct hsakmt_model_queue *queue;

	if (sample_model.refuse_queues)
		return NULL;
	queue = calloc(1, sizeof(*queue));
	if (!queue)
		return NULL;

	queue->device = device;
	queue->info = *info;
	if (pthread_create(&queue->thread, NULL, run_queue, queue)) {
		free(queue);
		return NULL;
	}
	sample_model.queues++;
	return queue;
}

static void destroy_queue(hsakmt_model_t *device, hsakmt_model_queue_t *queue)
{
	queue->stop = true;
	pthread_join(queue->thread, NULL);
	sample_model.queues--;
	free(queue);
}

struct sample_model sample_model = {
	.functions = {
		.version_major = HSAKMT_MODEL_INTERFACE_VERSION_MAJOR,
		.version_minor = HSAKMT_MODEL_INTERFACE_VERSION_MINOR,
		.create = create,
		.destroy = destroy,
		.set_global_aperture = set_global_aperture,
		.alloced_memory = alloced_memory,
		.freed_memory = freed_memory,
		.register_queue = register_queue,
		.set_set_event = set_set_event,
		.destroy_queue = destroy_queue,
	},
};

const struct hsakmt_model_functions *get_hsakmt_model_functions(void)
{
	return &sample_model.functions;
}
