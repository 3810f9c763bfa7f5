// SPDX-License-Identifier: MIT
#include "api/api.h"

#include "pc_sampling/pc_sampling.h"

static HSAKMT_STATUS sampling_status(int err)
{
	switch (err) {
	case -EINVAL:
		return HSAKMT_STATUS_INVALID_PARAMETER;
	case -ENOSPC:
		return HSAKMT_STATUS_BUFFER_TOO_SMALL;
	case -ENOMEM:
		return HSAKMT_STATUS_NO_MEMORY;
	case -EBUSY:
		return HSAKMT_STATUS_UNAVAILABLE;
	case -EALREADY:
	case -EEXIST:
		/* ROCr turns this into HSA_STATUS_ERROR_RESOURCE_BUSY. */
		return HSAKMT_STATUS_KERNEL_ALREADY_OPENED;
	default:
		return status_of_optional(err);
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingSupport(void)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (process->sampling.is_present)
		return reply(HSAKMT_STATUS_SUCCESS);
	return reply(status_of_optional(pc_sampling_probe(&process->sampling, process->nodes)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingQueryCapabilities(HSAuint32 NodeId, void *sample_info,
							  HSAuint32 sample_info_sz,
							  HSAuint32 *sz_needed)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!sz_needed)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	*sz_needed = sample_info_sz;
	return reply(sampling_status(kfd_sampling_methods(gpu->gpu_id, sample_info, sz_needed)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingCreate(HSAuint32 node_id, HsaPcSamplingInfo *sample_info,
					       HsaPcSamplingTraceId *traceId)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(node_id, &process, &gpu);

	if (status)
		return reply(status);
	if (!sample_info || !traceId)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(sampling_status(kfd_sampling_create(gpu->gpu_id, sample_info, traceId)));
}

static HSAKMT_STATUS control(HSAuint32 node_id, HsaPcSamplingTraceId trace_id,
			     int (*operation)(const struct node *gpu, uint32_t trace_id))
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(node_id, &process, &gpu);

	if (status)
		return status;
	if (!trace_id)
		return HSAKMT_STATUS_INVALID_HANDLE;
	return sampling_status(operation(gpu, trace_id));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingDestroy(HSAuint32 NodeId, HsaPcSamplingTraceId traceId)
{
	return reply(control(NodeId, traceId, pc_sampling_destroy));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingStart(HSAuint32 NodeId, HsaPcSamplingTraceId traceId)
{
	HSAKMT_STATUS status = control(NodeId, traceId, pc_sampling_start);

	return reply(status == HSAKMT_STATUS_NO_MEMORY ? HSAKMT_STATUS_OUT_OF_RESOURCES : status);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingStop(HSAuint32 NodeId, HsaPcSamplingTraceId traceId)
{
	return reply(control(NodeId, traceId, pc_sampling_stop));
}
