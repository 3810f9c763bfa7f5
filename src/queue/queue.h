// SPDX-License-Identifier: MIT
/* Queues, and the memory that the library keeps for each. Functions return 0 or -errno. */
#pragma once

#include <errno.h>

#include "kfd/queue.h"
#include "os/spin.h"
#include "queue/cwsr.h"
#include "queue/doorbell.h"

#define ERR_NO_SUCH_QUEUE EBADR

/* The queue that has one of the driver's ids. Only queue_view() reads it without the lock. */
struct queue_slot {
	_Atomic HSA_QUEUEID id; /* 0 if there is none */
	struct queue *queue;
	_Atomic(void *) doorbell;
	_Atomic uint64_t write_pointer;
	_Atomic uint64_t read_pointer;
	atomic_uint ring_size;
	atomic_uint type;
	atomic_uint doorbell_size;
};

/*
 * The lock is held across each queue ioctl but destroy, so that a driver's id is never sent after
 * it has passed to another queue. That costs nothing: the driver runs those one at a time anyway.
 */
struct queues {
	struct fmm *fmm;
	struct spin lock;
	_Atomic(struct queue_slot *) slots;	  /* by the driver's id; made for the first queue */
	struct doorbell_page doorbells[MAX_GPUS]; /* by the GPU's slot */
};

void queues_init(struct queues *queues, struct fmm *fmm);

/* Unmaps the doorbells of each GPU that has no queue. */
void queues_trim(struct queues *queues);

struct queue_request {
	const struct node_table *nodes;
	const struct node *gpu;
	uint32_t type; /* KFD_IOC_QUEUE_TYPE_* */
	uint32_t sdma_engine;
	struct queue_ring ring;
	uint32_t metadata_size; /* of a second ring that follows an AQL queue's, or 0 */
	uint32_t error_event_id;
};

/* A failure leaves @resource as it was. */
int queue_create(struct queues *queues, const struct queue_request *request,
		 HsaQueueResource *resource);

/* The rest give -ERR_NO_SUCH_QUEUE for an @id that is no live queue's. Ids are never reused. */

/* After -ETIME or -EIO the queue is gone all the same. */
int queue_destroy(struct queues *queues, HSA_QUEUEID id);
int queue_update(struct queues *queues, HSA_QUEUEID id, const struct queue_ring *ring);

/* @bits is a multiple of 32, up to KFD_MAX_CUS. */
int queue_set_cu_mask(struct queues *queues, HSA_QUEUEID id, const uint32_t *mask, uint32_t bits);

/* @size leaves out at most the last field. -EINVAL if the queue has no save area. */
int queue_get_info(struct queues *queues, HSA_QUEUEID id, HsaQueueInfo *info, size_t size);
int queue_alloc_gws(struct queues *queues, HSA_QUEUEID id, uint32_t count, uint32_t *first);

struct queue_view {
	uint32_t driver_id; /* by which the driver and debuggers know the queue */
	uint32_t type;	    /* KFD_IOC_QUEUE_TYPE_* */
	uint32_t ring_size;
	uint32_t doorbell_size; /* 4 or 8 bytes */
	void *doorbell;
	void *write_pointer;
	void *read_pointer;
};

/* Takes no lock, and finds a queue even while it is being destroyed. */
int queue_view(const struct queues *queues, HSA_QUEUEID id, struct queue_view *view);
