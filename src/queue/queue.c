// SPDX-License-Identifier: MIT
#include "queue/queue.h"

#include <stdlib.h>
#include <string.h>

#include "util/log.h"
#include "util/util.h"

/* The driver wants these in a mapping of exactly one page, so queues cannot share one. */
struct ring_pointers {
	uint64_t write;
	uint64_t read;
};

struct queue {
	const struct node *gpu;
	struct ring_pointers *pointers; /* NULL for AQL, whose creator has its own */
	void *eop;			/* the GPU's list of pending end-of-pipe events */
	char *save_area;
	struct cwsr_layout layout;
	bool dying; /* a destroy is under way */
	uint32_t cu_mask_bits;
	uint32_t cu_mask[KFD_MAX_CUS / 32];
};

/*
 * An id is a serial number above the driver's id. The count outlives a fork, so
 * that a parent's id names nothing in its child.
 */
static _Atomic HSA_QUEUEID last_serial;

static uint32_t driver_id_of(HSA_QUEUEID id)
{
	return id % KFD_MAX_QUEUES;
}

void queues_init(struct queues *queues, struct fmm *fmm)
{
	queues->fmm = fmm;
}

void queues_trim(struct queues *queues)
{
	spin_lock(&queues->lock);
	for (size_t i = 0; i < ARRAY_SIZE(queues->doorbells); i++)
		doorbell_trim(&queues->doorbells[i], queues->fmm);
	spin_unlock(&queues->lock);
}

static bool is_compute(uint32_t type)
{
	return type == KFD_IOC_QUEUE_TYPE_COMPUTE || type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
}

static uint32_t eop_size(const struct node *gpu, uint32_t type)
{
	bool is_spared = type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL && gpu->traits.aql_needs_no_eop;

	return is_compute(type) && !is_spared ? gpu->traits.eop_size : 0;
}

static void enable_all_cus(struct queue *queue)
{
	const HsaNodeProperties *props = &queue->gpu->props;
	uint32_t cus = MIN(props->NumFComputeCores / MAX(props->NumSIMDPerCU, 1), KFD_MAX_CUS);

	queue->cu_mask_bits = align_up(cus, 32);
	for (uint32_t word = 0; word < cus / 32; word++)
		queue->cu_mask[word] = UINT32_MAX;
	if (cus % 32)
		queue->cu_mask[cus / 32] = (1U << cus % 32) - 1;
}

static void queue_free(struct fmm *fmm, struct queue *queue)
{
	void *buffers[] = { queue->save_area, queue->eop, queue->pointers };

	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		if (buffers[i])
			fmm_free_internal(fmm, buffers[i]);
	free(queue);
}

static int alloc_buffers(struct fmm *fmm, struct queue *queue, const struct queue_request *request,
			 struct cwsr_alarm alarm)
{
	const struct node *gpu = queue->gpu;
	uint32_t eop_bytes = eop_size(gpu, request->type);
	/* An APU that walks the CPU's page tables may have no VRAM to speak of. */
	enum fmm_pool eop_pool = request->nodes->has_dgpu ? FMM_POOL_VRAM : FMM_POOL_PINNED;
	void *memory;

	if (request->type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) {
		if (fmm_alloc_internal(fmm, gpu, FMM_POOL_PINNED, page_size, &memory))
			return -ENOMEM;
		queue->pointers = memory;
	}
	if (eop_bytes) {
		if (fmm_alloc_internal(fmm, gpu, eop_pool, eop_bytes, &memory))
			return -ENOMEM;
		queue->eop = memory;
	}
	if (queue->layout.context_size) {
		if (cwsr_alloc(fmm, gpu, &queue->layout, alarm, &memory))
			return -ENOMEM;
		queue->save_area = memory;
	}
	return 0;
}

/* On the heap, where a leak checker can see that the queues are still held. */
static int make_slots(struct queues *queues)
{
	queues->slots = calloc(KFD_MAX_QUEUES, sizeof(struct queue_slot));
	return queues->slots ? 0 : -ENOMEM;
}

/* The id is cleared first and set last, so queue_view() notices that it has read a mixture. */
static void publish(struct queue_slot *slot, struct queue *queue,
		    const struct queue_request *request, const HsaQueueResource *resource)
{
	slot->queue = queue;
	atomic_store_explicit(&slot->id, 0, memory_order_relaxed);
	atomic_store_explicit(&slot->doorbell, resource->Queue_DoorBell, memory_order_release);
	atomic_store_explicit(&slot->write_pointer, resource->QueueWptrValue, memory_order_release);
	atomic_store_explicit(&slot->read_pointer, resource->QueueRptrValue, memory_order_release);
	atomic_store_explicit(&slot->ring_size, request->ring.size, memory_order_release);
	atomic_store_explicit(&slot->type, request->type, memory_order_release);
	atomic_store_explicit(&slot->doorbell_size, doorbell_size(queue->gpu),
			      memory_order_release);
	atomic_store_explicit(&slot->id, resource->QueueId, memory_order_release);
}

/* Hands @queue to the driver, and completes @resource. The caller holds the lock. */
static int queue_start(struct queues *queues, struct queue *queue,
		       const struct queue_request *request, HsaQueueResource *resource)
{
	const struct node *gpu = queue->gpu;
	struct kfd_ioctl_create_queue_args args = {
		.gpu_id = gpu->gpu_id,
		.queue_type = request->type,
		.sdma_engine_id = request->sdma_engine,
		.ring_base_address = request->ring.address,
		.ring_size = request->ring.size,
		.queue_percentage = request->ring.percentage,
		.queue_priority = request->ring.priority,
		.write_pointer_address = resource->QueueWptrValue,
		.read_pointer_address = resource->QueueRptrValue,
		.eop_buffer_address = (uintptr_t)queue->eop,
		.eop_buffer_size = eop_size(gpu, request->type),
		.ctx_save_restore_address = (uintptr_t)queue->save_area,
		.ctx_save_restore_size = queue->layout.context_size,
		.ctl_stack_size = queue->layout.stack_size,
		.metadata_ring_size = request->metadata_size,
	};
	int err = queues->slots ? 0 : make_slots(queues);
	void *doorbell;
	bool gone;

	if (!err)
		err = kfd_queue_create(&args);
	if (err)
		return err;

	if (args.queue_id >= KFD_MAX_QUEUES ||
	    doorbell_get(&queues->doorbells[gpu->slot], queues->fmm, gpu, request->nodes->has_dgpu,
			 args.queue_id, args.doorbell_offset, &doorbell)) {
		kfd_queue_destroy(args.queue_id, &gone);
		/* The GPU would fault on the memory of a queue that lives on. */
		if (!gone)
			*queue = (struct queue){ 0 };
		return -ENXIO;
	}

	resource->QueueId = ++last_serial * KFD_MAX_QUEUES + args.queue_id;
	resource->Queue_DoorBell = doorbell;
	publish(&queues->slots[args.queue_id], queue, request, resource);
	return 0;
}

static int create_with_layout(struct queues *queues, const struct queue_request *request,
			      const struct cwsr_layout *layout, HsaQueueResource *resource)
{
	struct cwsr_alarm alarm = { resource->ErrorReason, request->error_event_id };
	struct queue *queue = calloc(1, sizeof(*queue));
	HsaQueueResource result = *resource;
	int err;

	if (!queue)
		return -ENOMEM;
	queue->gpu = request->gpu;
	queue->layout = *layout;
	enable_all_cus(queue);

	err = alloc_buffers(queues->fmm, queue, request, alarm);
	if (err)
		goto free_queue;
	if (queue->pointers) {
		result.QueueWptrValue = (uintptr_t)&queue->pointers->write;
		result.QueueRptrValue = (uintptr_t)&queue->pointers->read;
	}

	spin_lock(&queues->lock);
	err = queue_start(queues, queue, request, &result);
	spin_unlock(&queues->lock);
	if (err)
		goto free_queue;

	*resource = result;
	return 0;

free_queue:
	queue_free(queues->fmm, queue);
	return err;
}

int queue_create(struct queues *queues, const struct queue_request *request,
		 HsaQueueResource *resource)
{
	struct cwsr_layout layouts[CWSR_MAX_LAYOUTS] = { 0 };
	int count = is_compute(request->type) ? cwsr_layouts(request->gpu, layouts) : 0;
	int err = count < 0 ? count : create_with_layout(queues, request, &layouts[0], resource);

	for (int i = 1; i < count && err == -EINVAL; i++)
		err = create_with_layout(queues, request, &layouts[i], resource);
	if (err)
		log_error("cannot create a queue on node %u: %s", request->gpu->id, strerror(-err));
	return err;
}

static struct queue_slot *find_slot(const struct queues *queues, HSA_QUEUEID id)
{
	struct queue_slot *slots = queues->slots;

	return id && slots && slots[driver_id_of(id)].id == id ? &slots[driver_id_of(id)] : NULL;
}

/* Returns the live queue with the lock held, or NULL without it. */
static struct queue *queue_lock(struct queues *queues, HSA_QUEUEID id)
{
	const struct queue_slot *slot;

	spin_lock(&queues->lock);
	slot = find_slot(queues, id);
	if (likely(slot && !slot->queue->dying))
		return slot->queue;
	spin_unlock(&queues->lock);
	return NULL;
}

int queue_destroy(struct queues *queues, HSA_QUEUEID id)
{
	struct queue *queue = queue_lock(queues, id);
	bool gone;
	int err;

	if (!queue)
		return -ERR_NO_SUCH_QUEUE;

	/* Without the lock, since the driver waits for as long as a debugger has it suspended. */
	queue->dying = true;
	spin_unlock(&queues->lock);
	err = kfd_queue_destroy(driver_id_of(id), &gone);

	spin_lock(&queues->lock);
	queue->dying = false;
	if (gone)
		doorbell_put(&queues->doorbells[queue->gpu->slot]);
	/* A new queue may have taken its place already. */
	if (gone && find_slot(queues, id))
		atomic_store_explicit(&queues->slots[driver_id_of(id)].id, 0, memory_order_relaxed);
	spin_unlock(&queues->lock);

	if (err)
		log_error("destroying queue %u failed: %s", driver_id_of(id), strerror(-err));
	if (gone)
		queue_free(queues->fmm, queue);
	return err;
}

int queue_update(struct queues *queues, HSA_QUEUEID id, const struct queue_ring *ring)
{
	int err;

	if (!queue_lock(queues, id))
		return -ERR_NO_SUCH_QUEUE;
	err = kfd_queue_update(driver_id_of(id), ring);
	if (!err)
		atomic_store_explicit(&queues->slots[driver_id_of(id)].ring_size, ring->size,
				      memory_order_relaxed);
	spin_unlock(&queues->lock);
	return err;
}

int queue_set_cu_mask(struct queues *queues, HSA_QUEUEID id, const uint32_t *mask, uint32_t bits)
{
	struct queue *queue = queue_lock(queues, id);
	int err;

	if (!queue)
		return -ERR_NO_SUCH_QUEUE;

	err = kfd_queue_set_cu_mask(driver_id_of(id), mask, bits);
	if (!err) {
		/* @mask may be the very one that queue_get_info() lent out. */
		memmove(queue->cu_mask, mask, bits / 8);
		queue->cu_mask_bits = bits;
	}
	spin_unlock(&queues->lock);
	return err;
}

static int describe(struct queue *queue, uint32_t driver_id, HsaQueueInfo *info, size_t size)
{
	uint32_t stack_used, data_used;
	char *stack_end;
	int err;

	if (!queue->save_area)
		return -EINVAL;
	err = kfd_queue_wave_state(driver_id, queue->save_area, &stack_used, &data_used);
	if (err)
		return err;

	/* The control stack grows down from where the waves' data starts. */
	stack_end = queue->save_area + queue->layout.stack_size;
	info->QueueDetailError = info->QueueTypeExtended = 0;
	info->Reserved2 = 0;
	info->NumCUAssigned = queue->cu_mask_bits;
	info->CUMaskInfo = queue->cu_mask;
	info->UserContextSaveArea = (void *)stack_end;
	info->SaveAreaSizeInBytes = data_used;
	info->ControlStackTop = (void *)(stack_end - stack_used);
	info->ControlStackUsedInBytes = stack_used;
	info->SaveAreaHeader = (void *)queue->save_area;
	if (size > offsetof(HsaQueueInfo, SaveAreaAllocSize))
		info->SaveAreaAllocSize = queue->layout.context_size;
	return 0;
}

int queue_get_info(struct queues *queues, HSA_QUEUEID id, HsaQueueInfo *info, size_t size)
{
	struct queue *queue = queue_lock(queues, id);
	int err;

	if (!queue)
		return -ERR_NO_SUCH_QUEUE;
	err = describe(queue, driver_id_of(id), info, size);
	spin_unlock(&queues->lock);
	return err;
}

int queue_alloc_gws(struct queues *queues, HSA_QUEUEID id, uint32_t count, uint32_t *first)
{
	int err;

	if (!queue_lock(queues, id))
		return -ERR_NO_SUCH_QUEUE;
	err = kfd_queue_alloc_gws(driver_id_of(id), count, first);
	spin_unlock(&queues->lock);
	return err;
}

int queue_view(const struct queues *queues, HSA_QUEUEID id, struct queue_view *view)
{
	const struct queue_slot *slot = find_slot(queues, id);

	if (!slot)
		return -ERR_NO_SUCH_QUEUE;
	*view = (struct queue_view){
		.driver_id = driver_id_of(id),
		.type = slot->type,
		.ring_size = slot->ring_size,
		.doorbell_size = slot->doorbell_size,
		.doorbell = slot->doorbell,
		.write_pointer = (void *)slot->write_pointer,
		.read_pointer = (void *)slot->read_pointer,
	};
	return slot->id == id ? 0 : -ERR_NO_SUCH_QUEUE;
}
