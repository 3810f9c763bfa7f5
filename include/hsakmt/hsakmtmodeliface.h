/* SPDX-License-Identifier: MIT */
/*
 * What a software model of a GPU must provide for libhsakmt to use it in place of the driver.
 *
 * A model is a shared library, named by HSA_MODEL_LIB, that exports get_hsakmt_model_functions().
 * The library creates one instance for each GPU under HSA_MODEL_TOPOLOGY. An instance serves a
 * single address space.
 */
#ifndef _HSAKMTMODELIFACE_H_
#define _HSAKMTMODELIFACE_H_

#include <inttypes.h>

/* A model is accepted if its major version is this one, and its minor version no lower. */
#define HSAKMT_MODEL_INTERFACE_VERSION_MAJOR 0
#define HSAKMT_MODEL_INTERFACE_VERSION_MINOR 4

/* The model defines both. */
typedef struct hsakmt_model hsakmt_model_t;
typedef struct hsakmt_model_queue hsakmt_model_queue_t;

/* The three addresses are the GPU's; the doorbell is the CPU's. */
struct hsakmt_model_queue_info {
	uint64_t ring_base_address;
	uint64_t write_pointer_address;
	uint64_t read_pointer_address;
	uint64_t *doorbell;
	uint32_t ring_size;  /* in bytes */
	uint32_t queue_type; /* KFD_IOC_QUEUE_TYPE_* */
};

/* Signals the event whose HsaEvent::EventId is @event_id. */
typedef void (*hsakmt_model_set_event_fn)(void *data, unsigned event_id);

/* Each callback is to be passed the @data that it was registered with. */
struct hsakmt_model_functions {
	uint32_t version_major;
	uint32_t version_minor;

	hsakmt_model_t *(*create)(void);
	void (*destroy)(hsakmt_model_t *model);

	/* From now on the model finds GPU address A, below @size, at @base + A. */
	void (*set_global_aperture)(hsakmt_model_t *model, void *base, uint64_t size);

	/* A buffer in that aperture begins or ends; @flags are KFD_IOC_ALLOC_MEM_FLAGS_*. */
	void (*alloced_memory)(hsakmt_model_t *model, void *base, uint64_t size, uint32_t flags);
	void (*freed_memory)(hsakmt_model_t *model, void *base, uint64_t size);

	/* Superseded by set_set_event(). */
	void (*set_notify_event)(hsakmt_model_t *model, void (*callback)(void *data), void *data);

	/* Tells the model how to sleep until the event with its mailbox at @address passes @age. */
	void (*set_wait_event)(hsakmt_model_t *model,
			       void (*callback)(void *data, uint64_t address, uint64_t age),
			       void *data);

	/* The model runs the queue in the background, and owes it no fair share among queues. */
	hsakmt_model_queue_t *(*register_queue)(hsakmt_model_t *model,
						struct hsakmt_model_queue_info *info);

	/* Tells the model how to signal an event. */
	void (*set_set_event)(hsakmt_model_t *model, hsakmt_model_set_event_fn fn, void *data);

	void (*destroy_queue)(hsakmt_model_t *model, hsakmt_model_queue_t *queue);
};

/* The type of get_hsakmt_model_functions() */
typedef const struct hsakmt_model_functions *(*get_hsakmt_model_functions_t)(void);

#endif
