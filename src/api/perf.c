// SPDX-License-Identifier: MIT
/* Performance counters. */
#include "api/api.h"

#include "counters/trace.h"

static HSAKMT_STATUS counter_status(int err)
{
	switch (err) {
	case -EINVAL:
		return HSAKMT_STATUS_INVALID_PARAMETER;
	case -ENOMEM:
		return HSAKMT_STATUS_NO_MEMORY;
	case -ERR_BUFFER_TOO_SMALL:
		return HSAKMT_STATUS_BUFFER_TOO_SMALL;
	case -EACCES:
	case -ERR_STEP_MISSING:
		return HSAKMT_STATUS_UNAVAILABLE;
	default:
		return status_of_optional(err);
	}
}

/* Releases the lifecycle mutex, which lock_trace() takes when it succeeds. */
static HSAKMT_STATUS unlock_with(int err)
{
	process_unlock();
	return counter_status(err);
}

/* Unless @node_id is NULL, the trace must be that node's. */
static HSAKMT_STATUS lock_trace(HSATraceId id, const HSAuint32 *node_id, struct trace **trace)
{
	struct process *process = process_lock();
	const struct node *gpu;
	HSAKMT_STATUS status;

	if (!process)
		return STATUS_NOT_OPEN;

	gpu = node_id ? node_get_gpu(process->nodes, *node_id) : NULL;
	*trace = trace_find(&process->counters, id);
	if (!*trace)
		status = id ? HSAKMT_STATUS_INVALID_HANDLE : HSAKMT_STATUS_INVALID_PARAMETER;
	else if (node_id && (!gpu || gpu->gpu_id != (*trace)->gpu_id))
		status = HSAKMT_STATUS_INVALID_NODE_UNIT;
	else
		return HSAKMT_STATUS_SUCCESS;
	process_unlock();
	return status;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcGetCounterProperties(HSAuint32 NodeId,
						      HsaCounterProperties **CounterProperties)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!CounterProperties)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	*CounterProperties = process->counters.properties[gpu->slot];
	if (*CounterProperties)
		return reply(HSAKMT_STATUS_SUCCESS);
	if (!process_lock())
		return reply(STATUS_NOT_OPEN);
	return reply(unlock_with(counters_describe(&process->counters, gpu, CounterProperties)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcRegisterTrace(HSAuint32 NodeId, HSAuint32 NumberOfCounters,
					       HsaCounter *Counters, HsaPmcTraceRoot *TraceRoot)
{
	struct process *process;
	const struct node *gpu;
	struct trace *trace;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);
	int err;

	if (status)
		return reply(status);
	if (!Counters || !TraceRoot || NumberOfCounters > MAX_TRACE_COUNTERS)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	if (!process_lock())
		return reply(STATUS_NOT_OPEN);

	err = trace_create(&process->counters, gpu, Counters, NumberOfCounters, &trace);
	if (!err)
		*TraceRoot = (HsaPmcTraceRoot){
			.TraceBufferMinSizeBytes =
				align_up(trace->count * sizeof(uint64_t), page_size),
			.NumberOfPasses = 1,
			.TraceId = trace->id,
		};
	return reply(unlock_with(err));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcUnregisterTrace(HSAuint32 NodeId, HSATraceId TraceId)
{
	struct process *process = process_get();
	struct trace *trace;
	HSAKMT_STATUS status = process ? lock_trace(TraceId, &NodeId, &trace) : STATUS_NOT_OPEN;

	if (status)
		return reply(status);
	trace_destroy(&process->counters, trace);
	return reply(unlock_with(0));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcAcquireTraceAccess(HSAuint32 NodeId, HSATraceId TraceId)
{
	struct trace *trace;
	HSAKMT_STATUS status = lock_trace(TraceId, &NodeId, &trace);

	return reply(status ? status : unlock_with(trace_acquire(trace)));
}

/* The node is not checked, since AMD's own tests pass 0 here. */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcReleaseTraceAccess(HSAuint32 NodeId, HSATraceId TraceId)
{
	struct trace *trace;
	HSAKMT_STATUS status = lock_trace(TraceId, NULL, &trace);

	if (status)
		return reply(status);
	trace_release(trace);
	return reply(unlock_with(0));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcStartTrace(HSATraceId TraceId, void *TraceBuffer,
					    HSAuint64 TraceBufferSizeBytes)
{
	struct trace *trace;
	HSAKMT_STATUS status = lock_trace(TraceId, NULL, &trace);

	if (status)
		return reply(status);
	if (!TraceBuffer || !TraceBufferSizeBytes)
		return reply(unlock_with(-EINVAL));
	return reply(unlock_with(trace_start(trace, TraceBuffer, TraceBufferSizeBytes)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcQueryTrace(HSATraceId TraceId)
{
	struct trace *trace;
	HSAKMT_STATUS status = lock_trace(TraceId, NULL, &trace);

	return reply(status ? status : unlock_with(trace_query(trace)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtPmcStopTrace(HSATraceId TraceId)
{
	struct trace *trace;
	HSAKMT_STATUS status = lock_trace(TraceId, NULL, &trace);

	return reply(status ? status : unlock_with(trace_stop(trace)));
}
