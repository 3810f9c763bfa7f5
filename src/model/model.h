// SPDX-License-Identifier: MIT
/*
 * A stand-in for the driver, on top of an outside model of a GPU. All memory lies in one file,
 * which the library maps as it would a render node. Mapping a buffer on a GPU maps it once more, in
 * the window through which that GPU's model sees its address space.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "hsakmt/hsakmtmodeliface.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "util/util.h"

#define MODEL_MAX_GPUS	     64
#define MODEL_MAX_QUEUES     1024
#define MODEL_WINDOW_SIZE    (256 * GIB)
#define MODEL_DOORBELLS_SIZE (MODEL_MAX_QUEUES * sizeof(uint64_t))

#define NANOSECONDS 1000000000ULL

struct model_gpu {
	uint32_t gpu_id;
	uint64_t vram_size;
	uint64_t vram_used;
	uint64_t window;
	uint64_t doorbell_offset; /* in the file */
	uint64_t *doorbells;
	hsakmt_model_t *device;
};

struct model_queue {
	struct model_gpu *gpu; /* NULL while the id is free */
	hsakmt_model_queue_t *queue;
};

struct model_event {
	uint64_t serial; /* 0 while the id is free */
	uint64_t age;
	uint32_t type;
	uint32_t waiters;
	bool auto_reset;
	bool signalled;
};

/* These have a lock of their own, since a model may signal one while we wait for its functions. */
struct model_events {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t last_serial;
	uint64_t page_offset;				      /* in the file */
	struct model_event by_id[2 * KFD_SIGNAL_EVENT_LIMIT]; /* those with a mailbox come first */
};

struct model {
	const struct hsakmt_model_functions *functions;
	int file;
	uint32_t gpu_count;
	struct model_events events;

	pthread_mutex_t lock; /* for the rest, and for every call into the model */
	uint64_t file_size;
	struct model_gpu gpus[MODEL_MAX_GPUS];
	struct model_queue queues[MODEL_MAX_QUEUES];
};

/* Loads what the environment names, or reports why not and returns NULL. */
struct model *model_load(const char *topology);

/* Lets go of the file and its mappings. It calls nothing in the model, so a child may use it. */
void model_detach(struct model *model);

struct model_gpu *model_find_gpu(struct model *model, uint32_t gpu_id);

/* Appends zeroed space to the file, aligned for doorbells and for pages. */
int model_grow_file(struct model *model, uint64_t size, uint64_t *offset);

void model_events_init(struct model_events *events);

/* For the model to call. @events is a struct model_events. */
void model_raise_event(void *events, unsigned int id);

/* The ioctls. Each takes the structure of its request, and returns 0 or -errno. */
typedef int model_ioctl(struct model *model, void *args);

model_ioctl model_alloc, model_free, model_map, model_unmap, model_available_memory;
model_ioctl model_create_queue, model_destroy_queue;
model_ioctl model_create_event, model_destroy_event, model_set_event, model_reset_event, model_wait;
