// SPDX-License-Identifier: MIT
#include "api/api.h"

#include "api/arguments.h"

static HSAKMT_STATUS event_status(int err)
{
	if (likely(!err))
		return HSAKMT_STATUS_SUCCESS;
	switch (err) {
	case -ERR_NO_SUCH_EVENT:
		return HSAKMT_STATUS_INVALID_HANDLE;
	case -ETIMEDOUT:
		return HSAKMT_STATUS_WAIT_TIMEOUT;
	case -ERR_GPU_LEFT_OUT:
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	case -ERR_NO_HEAP:
		return HSAKMT_STATUS_NO_MEMORY;
	default:
		return status_or_error(err);
	}
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtCreateEvent(HsaEventDescriptor *EventDesc, bool ManualReset,
						  bool IsSignaled, HsaEvent **Event)
{
	struct event_request request = { NULL, EventDesc, !ManualReset, IsSignaled };
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!Event || !is_valid_event(EventDesc))
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	*Event = NULL;
	request.nodes = process->nodes;
	return reply(status_or_error(event_create(&process->events, &request, Event)));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyEvent(HsaEvent *Event)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(event_status(event_destroy(&process->events, Event)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetEvent(HsaEvent *Event)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(event_status(event_set(&process->events, Event)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtResetEvent(HsaEvent *Event)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(event_status(event_reset(&process->events, Event)));
}

/* The driver cannot be asked for an event's state without consuming it. */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueryEventState(HsaEvent *Event)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(event_pool_key(&process->events.pool, Event) ? HSAKMT_STATUS_SUCCESS
								  : HSAKMT_STATUS_INVALID_HANDLE);
}

static HSAKMT_STATUS wait_for(HsaEvent *handles[], uint32_t count, bool for_all,
			      uint32_t milliseconds, uint64_t *ages)
{
	struct event_wait wait = { handles, ages, count, milliseconds, for_all };
	struct process *process = process_get();
	HSAKMT_STATUS status = process ? check_wait(handles, count) : STATUS_NOT_OPEN;

	if (status)
		return status;
	return event_status(event_wait(&process->events, process->nodes, &wait));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnEvent(HsaEvent *Event, HSAuint32 Milliseconds)
{
	return reply(wait_for(&Event, 1, true, Milliseconds, NULL));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnEvent_Ext(HsaEvent *Event, HSAuint32 Milliseconds,
					      uint64_t *event_age)
{
	return reply(wait_for(&Event, 1, true, Milliseconds, event_age));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnMultipleEvents(HsaEvent *Events[], HSAuint32 NumEvents,
						   bool WaitOnAll, HSAuint32 Milliseconds)
{
	return reply(wait_for(Events, NumEvents, WaitOnAll, Milliseconds, NULL));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnMultipleEvents_Ext(HsaEvent *Events[], HSAuint32 NumEvents,
						       bool WaitOnAll, HSAuint32 Milliseconds,
						       uint64_t *event_age)
{
	return reply(wait_for(Events, NumEvents, WaitOnAll, Milliseconds, event_age));
}
