// SPDX-License-Identifier: MIT
#include "api/api.h"

#include "api/arguments.h"

#include "queue/ring.h"

static HSAKMT_STATUS queue_status(int err)
{
	if (likely(!err))
		return HSAKMT_STATUS_SUCCESS;
	switch (err) {
	case -ERR_NO_SUCH_QUEUE:
		return HSAKMT_STATUS_INVALID_PARAMETER;
	case -ENOMEM:
		return HSAKMT_STATUS_NO_MEMORY;
	case -EOPNOTSUPP:
		return HSAKMT_STATUS_NOT_SUPPORTED;
	default:
		return status_or_error(err);
	}
}

static bool translate_type(HSA_QUEUE_TYPE type, uint32_t *driver_type)
{
	static const struct {
		HSA_QUEUE_TYPE type;
		uint32_t driver_type;
	} types[] = {
		{ HSA_QUEUE_COMPUTE_AQL, KFD_IOC_QUEUE_TYPE_COMPUTE_AQL },
		{ HSA_QUEUE_COMPUTE, KFD_IOC_QUEUE_TYPE_COMPUTE },
		{ HSA_QUEUE_SDMA, KFD_IOC_QUEUE_TYPE_SDMA },
		{ HSA_QUEUE_SDMA_XGMI, KFD_IOC_QUEUE_TYPE_SDMA_XGMI },
		{ HSA_QUEUE_SDMA_BY_ENG_ID, KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (types[i].type == type) {
			*driver_type = types[i].driver_type;
			return true;
		}
	}
	return false;
}

static bool translate_ring(HSAuint32 percentage, HSA_QUEUE_PRIORITY priority, void *address,
			   HSAuint64 size, struct queue_ring *ring)
{
	static const uint8_t priorities[] = { 0, 3, 5, 7, 9, 11, 15 };
	uint32_t level = (uint32_t)priority - (uint32_t)HSA_QUEUE_PRIORITY_MINIMUM;

	if (!is_valid_ring(priority, size))
		return false;
	*ring = (struct queue_ring){ (uintptr_t)address, size, percentage, priorities[level] };
	return true;
}

static HSAKMT_STATUS create(HSAuint32 node_id, HSA_QUEUE_TYPE type, HSAuint32 percentage,
			    HSA_QUEUE_PRIORITY priority, HSAuint32 sdma_engine, void *address,
			    HSAuint64 size, HSAuint64 metadata_size, HsaEvent *event,
			    HsaQueueResource *resource)
{
	struct queue_request request = { .sdma_engine = sdma_engine,
					 .metadata_size = metadata_size };
	struct process *process;
	HSAKMT_STATUS status = api_gpu(node_id, &process, &request.gpu);

	if (status)
		return status;
	if (!resource || !translate_type(type, &request.type) ||
	    !translate_ring(percentage, priority, address, size, &request.ring))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (metadata_size && (metadata_size < page_size || metadata_size > UINT32_MAX ||
			      !is_power_of_two(metadata_size)))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (metadata_size && !kfd_has(KFD_METADATA_RING))
		return HSAKMT_STATUS_NOT_SUPPORTED;
	if (event && event_driver_id(&process->events, event, &request.error_event_id))
		return HSAKMT_STATUS_INVALID_HANDLE;

	request.nodes = process->nodes;
	return queue_status(queue_create(&process->queues, &request, resource));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueue(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					  HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					  void *QueueAddress, HSAuint64 QueueSizeInBytes,
					  HsaEvent *Event, HsaQueueResource *QueueResource)
{
	/* This call has no way to name the engine. */
	if (Type == HSA_QUEUE_SDMA_BY_ENG_ID)
		return reply(HSAKMT_STATUS_ERROR);
	return reply(create(NodeId, Type, QueuePercentage, Priority, 0, QueueAddress,
			    QueueSizeInBytes, 0, Event, QueueResource));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueueExt(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					     HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					     HSAuint32 SdmaEngineId, void *QueueAddress,
					     HSAuint64 QueueSizeInBytes, HsaEvent *Event,
					     HsaQueueResource *QueueResource)
{
	return reply(create(NodeId, Type, QueuePercentage, Priority, SdmaEngineId, QueueAddress,
			    QueueSizeInBytes, 0, Event, QueueResource));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueueV2(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					    HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					    HSAuint32 SdmaEngineId, void *QueueAddress,
					    HSAuint64 QueueSizeInBytes,
					    HSAuint64 MetaDataPrefetchSizeInBytes, HsaEvent *Event,
					    HsaQueueResource *QueueResource)
{
	return reply(create(NodeId, Type, QueuePercentage, Priority, SdmaEngineId, QueueAddress,
			    QueueSizeInBytes, MetaDataPrefetchSizeInBytes, Event, QueueResource));
}

static HSAKMT_STATUS find_queue(HSA_QUEUEID id, struct queue_view *view)
{
	const struct process *process = process_get();

	return process ? queue_status(queue_view(&process->queues, id, view)) : STATUS_NOT_OPEN;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetKernelQueueId(HSA_QUEUEID QueueId,
					       HSAuint32 *KernelInternalQueueId)
{
	struct queue_view view;
	HSAKMT_STATUS status = find_queue(QueueId, &view);

	if (status)
		return reply(status);
	if (!KernelInternalQueueId)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	*KernelInternalQueueId = view.driver_id;
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtQueueRingDoorbell(HSA_QUEUEID QueueId, HSAuint64 value)
{
	struct queue_view view;
	HSAKMT_STATUS status = find_queue(QueueId, &view);

	return reply(status ? status : queue_status(queue_ring_doorbell(&view)));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtUpdateQueue(HSA_QUEUEID QueueId, HSAuint32 QueuePercentage,
						  HSA_QUEUE_PRIORITY Priority, void *QueueAddress,
						  HSAuint64 QueueSize, HsaEvent *Event)
{
	struct process *process = process_get();
	struct queue_ring ring;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!translate_ring(QueuePercentage, Priority, QueueAddress, QueueSize, &ring))
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(queue_status(queue_update(&process->queues, QueueId, &ring)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyQueue(HSA_QUEUEID QueueId)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(queue_status(queue_destroy(&process->queues, QueueId)));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtSetQueueCUMask(HSA_QUEUEID QueueId, HSAuint32 CUMaskCount,
						     HSAuint32 *QueueCUMask)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!QueueCUMask || !CUMaskCount || CUMaskCount % 32 || CUMaskCount > KFD_MAX_CUS)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(queue_status(
		queue_set_cu_mask(&process->queues, QueueId, QueueCUMask, CUMaskCount)));
}

/* Fills the first @size bytes of @out. */
static inline HSAKMT_STATUS get_info(HSA_QUEUEID id, void *out, size_t size)
{
	struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	if (!out)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	return queue_status(queue_get_info(&process->queues, id, out, size));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtGetQueueInfo(HSA_QUEUEID QueueId, HsaQueueInfo *QueueInfo)
{
	return reply(get_info(QueueId, QueueInfo, sizeof(*QueueInfo)));
}

HSAKMT_STATUS queue_info_68(HSA_QUEUEID id, void *info) PLAIN_NAME(hsaKmtGetQueueInfo);

FLATTEN HSAKMT_STATUS queue_info_68(HSA_QUEUEID id, void *info)
{
	return api_reply("hsaKmtGetQueueInfo",
			 get_info(id, info, offsetof(HsaQueueInfo, SaveAreaAllocSize)));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtAllocQueueGWS(HSA_QUEUEID QueueId, HSAuint32 nGWS,
						    HSAuint32 *firstGWS)
{
	struct process *process = process_get();
	uint32_t first;
	int err;

	if (!process)
		return reply(STATUS_NOT_OPEN);

	err = queue_alloc_gws(&process->queues, QueueId, nGWS, &first);
	if (!err && firstGWS)
		*firstGWS = first;

	switch (err) {
	case -EINVAL:
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	case -EBUSY:
		return reply(HSAKMT_STATUS_OUT_OF_RESOURCES);
	case -ENODEV:
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	default:
		return reply(queue_status(err));
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetTrapHandler(HSAuint32 NodeId, void *TrapHandlerBaseAddress,
					     HSAuint64 TrapHandlerSizeInBytes,
					     void *TrapBufferBaseAddress,
					     HSAuint64 TrapBufferSizeInBytes)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	return reply(status_or_error(
		kfd_set_trap_handler(gpu->gpu_id, TrapHandlerBaseAddress, TrapBufferBaseAddress)));
}
