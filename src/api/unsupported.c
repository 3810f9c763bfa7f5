// SPDX-License-Identifier: MIT
/* Calls that today's ROCr looks for, and that no released Linux driver can serve. */
#include "api/api.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtSetPersistingCacheSize(HSAuint32 Node, HSAuint64 CacheSize)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(Node, &process, &gpu);

	return reply(status ? status : HSAKMT_STATUS_NOT_SUPPORTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtImportExternalSemaphore(HSAuint32 NodeId, void *NtHandle,
						      HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE Type,
						      HSA_EXTERNAL_SEMAPHORE_HANDLE *OutHandle)
{
	return reply(HSAKMT_STATUS_NOT_SUPPORTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyExternalSemaphore(HSA_EXTERNAL_SEMAPHORE_HANDLE Handle)
{
	return reply(HSAKMT_STATUS_NOT_SUPPORTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtQueueSignalExternalSemaphore(HSA_QUEUEID QueueId,
							   HSA_EXTERNAL_SEMAPHORE_HANDLE Handle,
							   HSAuint64 Value)
{
	return reply(HSAKMT_STATUS_NOT_SUPPORTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtQueueWaitExternalSemaphore(HSA_QUEUEID QueueId,
							 HSA_EXTERNAL_SEMAPHORE_HANDLE Handle,
							 HSAuint64 Value)
{
	return reply(HSAKMT_STATUS_NOT_SUPPORTED);
}
