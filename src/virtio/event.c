// SPDX-License-Identifier: MIT
#include "virtio/api.h"

#include <stdlib.h>
#include <time.h>

#include "virtio/event.h"

/* The size that AMD's guest gives to an event's blob. */
#define EVENT_BLOB_BYTES 72

struct buffer *events_new_mailboxes(struct guest *guest)
{
	HsaMemFlags flags = { .ui32 = { .NonPaged = 1, .HostAccess = 1 } };

	return buffer_new(guest, BUFFER_MAILBOXES, EVENT_POOL_SIZE * sizeof(uint64_t), flags, 0);
}

void events_init(struct guest_events *events, struct buffer *mailboxes)
{
	pthread_condattr_t attributes;

	events->mailboxes = mailboxes;
	pthread_mutex_init(&events->lock, NULL);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&events->changed, &attributes);
	pthread_condattr_destroy(&attributes);
}

static size_t index_of(const struct guest_events *events, const struct event *event)
{
	return event - events->pool.array;
}

struct event_state *event_find(struct guest_events *events, const HsaEvent *handle)
{
	const struct event *event = event_pool_find(&events->pool, handle);

	return event && event->key ? &events->states[index_of(events, event)] : NULL;
}

static void signal_event(struct guest_events *events, struct event_state *event)
{
	event->signalled = true;
	event->signalled_at = ++events->signal_count;
	event->age++;
	pthread_cond_broadcast(&events->changed);
}

void event_collect(struct guest_events *events, struct event_state *event)
{
	if (event->mailbox && __atomic_load_n(event->mailbox, __ATOMIC_RELAXED) != MAILBOX_EMPTY) {
		__atomic_exchange_n(event->mailbox, MAILBOX_EMPTY, __ATOMIC_ACQUIRE);
		signal_event(events, event);
	}
}

/* The first event's trip also maps the mailboxes on the GPUs. */
static HSAKMT_STATUS create_on_host(struct guest *guest, struct wire_event *request,
				    struct wire_event_reply *created, struct blob *blob)
{
	struct guest_events *events = &guest->events;
	struct wire_memory map = { WIRE_HEADER(WIRE_MEMORY, map), .type = WIRE_MAP };
	struct wire_memory_reply mapped;
	struct message messages[] = { MESSAGE(map, mapped), MESSAGE(*request, *created) };
	unsigned int skipped = events->mailboxes_on_gpus;
	HSAKMT_STATUS status;

	map.map.address = events->mailboxes->address;
	map.map.size = events->mailboxes->size;
	request->blob_id = blob_new_id(&guest->blobs);

	status = transport_exchange(&guest->transport, messages + skipped, 2 - skipped);
	events->mailboxes_on_gpus = !messages[0].status;
	if (!status)
		status = buffer_map_to_cpu(guest, events->mailboxes);
	if (!status)
		return blob_adopt(&guest->blobs, request->blob_id, EVENT_BLOB_BYTES, false, blob);
	if (!messages[1].status)
		blob_abandon(&guest->blobs, request->blob_id);
	return status;
}

static void publish(struct guest_events *events, struct event *event, struct event_state *state,
		    const HsaEventDescriptor *descriptor, const HsaEvent *on_host)
{
	size_t index = index_of(events, event);

	if (descriptor->EventType == HSA_EVENTTYPE_SIGNAL ||
	    descriptor->EventType == HSA_EVENTTYPE_DEBUG_EVENT) {
		state->mailbox = (uint64_t *)events->mailboxes->address + index;
		*state->mailbox = MAILBOX_EMPTY;
	}
	event->public = (HsaEvent){
		.EventId = on_host->EventId,
		.EventData.EventType = descriptor->EventType,
		.EventData.EventData.SyncVar = descriptor->SyncVar,
		.EventData.HWData1 = on_host->EventData.HWData1,
		.EventData.HWData2 = (uintptr_t)state->mailbox,
		.EventData.HWData3 = on_host->EventData.HWData3,
	};

	pthread_mutex_lock(&events->lock);
	state->created_at = ++events->signal_count;
	events->states[index] = *state;
	event->key = true;
	pthread_mutex_unlock(&events->lock);
}

static HSAKMT_STATUS create(struct guest *guest, const HsaEventDescriptor *descriptor,
			    bool manual_reset, bool signalled, HsaEvent **handle)
{
	struct wire_event request = { WIRE_HEADER(WIRE_EVENT, request), .type = WIRE_EVENT_CREATE };
	struct event_state state = { .manual_reset = manual_reset };
	struct guest_events *events = &guest->events;
	struct wire_event_reply created;
	HSAKMT_STATUS status;
	struct event *event;

	if (!handle || !is_valid_event(descriptor))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	*handle = NULL;
	if (!events->states)
		events->states = calloc(EVENT_POOL_SIZE, sizeof(*events->states));
	event = events->states ? event_pool_take(&events->pool) : NULL;
	if (!event)
		return HSAKMT_STATUS_NO_MEMORY;

	request.create.descriptor = *descriptor;
	request.create.manual_reset = manual_reset;
	request.create.signalled = signalled;
	status = create_on_host(guest, &request, &created, &state.blob);
	if (status) {
		event_pool_give(&events->pool, event);
		return status;
	}

	state.host_handle = created.handle;
	state.signalled = signalled && descriptor->EventType == HSA_EVENTTYPE_SIGNAL;
	/* As in the driver, ages start at 1. */
	state.age = 1 + state.signalled;
	publish(events, event, &state, descriptor, &created.event);
	*handle = &event->public;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateEvent(HsaEventDescriptor *EventDesc, bool ManualReset,
					   bool IsSignaled, HsaEvent **Event)
{
	return reply(with_guest(create, EventDesc, ManualReset, IsSignaled, Event));
}

static HSAKMT_STATUS destroy(struct guest *guest, const HsaEvent *handle)
{
	struct guest_events *events = &guest->events;
	struct event_state *state = event_find(events, handle);
	struct event *event = event_pool_find(&events->pool, handle);
	HSAKMT_STATUS status;

	if (!state)
		return HSAKMT_STATUS_INVALID_HANDLE;
	status = blob_close(&guest->blobs, &state->blob);
	if (status)
		return status;

	pthread_mutex_lock(&events->lock);
	event->key = false;
	pthread_cond_broadcast(&events->changed);
	pthread_mutex_unlock(&events->lock);
	event_pool_give(&events->pool, event);
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtDestroyEvent(HsaEvent *Event)
{
	return reply(with_guest(destroy, Event));
}

/* The host decides whether the event allows it. */
static HSAKMT_STATUS operate(struct guest *guest, const HsaEvent *handle, enum wire_event_type type)
{
	struct wire_event request = { WIRE_HEADER(WIRE_EVENT, request), .type = type };
	struct guest_events *events = &guest->events;
	struct event_state *event = event_find(events, handle);
	struct wire_event_reply done;
	HSAKMT_STATUS status;

	if (!event)
		return HSAKMT_STATUS_INVALID_HANDLE;
	request.handle = event->host_handle;
	request.resource = event->blob.resource;
	status = transport_call(&guest->transport, request, done);
	if (status)
		return status;

	pthread_mutex_lock(&events->lock);
	event_collect(events, event);
	if (type == WIRE_EVENT_SET)
		signal_event(events, event);
	else if (type == WIRE_EVENT_RESET)
		event->signalled = false;
	pthread_mutex_unlock(&events->lock);
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtSetEvent(HsaEvent *Event)
{
	return reply(with_guest(operate, Event, WIRE_EVENT_SET));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtResetEvent(HsaEvent *Event)
{
	return reply(with_guest(operate, Event, WIRE_EVENT_RESET));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtQueryEventState(HsaEvent *Event)
{
	return reply(with_guest(operate, Event, WIRE_EVENT_QUERY));
}
