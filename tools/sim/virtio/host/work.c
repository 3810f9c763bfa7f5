// SPDX-License-Identifier: MIT
/* Events and queues. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "control_virtio.h"
#include "host.h"

/*
 * AMD's hosts give out their own pointers as handles, and follow whatever comes back. These are
 * the same in every run, and can be checked.
 */
#define EVENT_HANDLE_BASE 0xe000000000
#define MAX_EVENTS	  16384

static HsaEvent *events[MAX_EVENTS];

/* The library itself refuses an event that has been destroyed. */
static HsaEvent *find_event(uint64_t handle)
{
	return handle - EVENT_HANDLE_BASE < MAX_EVENTS ? events[handle - EVENT_HANDLE_BASE] : NULL;
}

static int create_event(const struct wire_event *request, struct wire_event_reply *reply)
{
	HsaEventDescriptor descriptor = request->create.descriptor;
	HSAKMT_STATUS status;
	HsaEvent *event;
	size_t slot;

	if (!blob_id_is_free(request->blob_id))
		return -EINVAL;
	status = hsaKmtCreateEvent(&descriptor, request->create.manual_reset,
				   request->create.signalled, &event);
	if (status)
		return status;

	slot = event->EventId % MAX_EVENTS;
	events[slot] = event;
	object_offer(request->blob_id, OBJECT_EVENT, 0, 0)->event = event;
	reply->event = *event;
	reply->handle = EVENT_HANDLE_BASE + slot;
	return 0;
}

static int change_event(const struct wire_event *request, HSAKMT_STATUS (*change)(HsaEvent *event))
{
	const struct object *object = resource_find(request->resource);

	if (object && object->event && object->event == find_event(request->handle))
		return change(object->event);
	complain("resource %u is not the event that its request names", request->resource);
	return -EINVAL;
}

int serve_event(struct call *call)
{
	const struct wire_event *request = call->request;

	switch (request->type) {
	case WIRE_EVENT_CREATE:
		return create_event(request, call->reply);
	case WIRE_EVENT_SET:
		return change_event(request, hsaKmtSetEvent);
	case WIRE_EVENT_RESET:
		return change_event(request, hsaKmtResetEvent);
	case WIRE_EVENT_QUERY:
		return change_event(request, hsaKmtQueryEventState);
	case WIRE_TRAP_HANDLER:
		return hsaKmtSetTrapHandler(request->trap.node, (void *)request->trap.handler,
					    request->trap.handler_size,
					    (void *)request->trap.buffer,
					    request->trap.buffer_size);
	default:
		complain("event request %u is not modelled", request->type);
		return -EINVAL;
	}
}

static bool holds(uint32_t resource, uint64_t address)
{
	const struct object *object = resource_find(resource);

	if (object && object->kind == OBJECT_MEMORY && address - object->address < object->size)
		return true;
	complain("resource %u does not hold the queue's memory at %p", resource, (void *)address);
	return false;
}

static bool is_sound(const struct wire_queue *request)
{
	if (request->type != WIRE_QUEUE_CREATE || !blob_id_is_free(request->blob_id) ||
	    (request->doorbell_blob_id && !blob_id_is_free(request->doorbell_blob_id)) ||
	    !holds(request->ring_resource, request->ring))
		return false;
	if (request->queue_type == HSA_QUEUE_COMPUTE_AQL)
		return holds(request->pointers_resource, request->write_pointer);
	return blob_id_is_free(request->pointers_blob_id);
}

static HSAKMT_STATUS create_queue(const struct wire_queue *request, HsaQueueResource *resource)
{
	HsaEvent *event = find_event(request->event);
	void *ring = (void *)request->ring;

	if (request->event && !event)
		return HSAKMT_STATUS_INVALID_HANDLE;
	resource->QueueWptrValue = request->write_pointer;
	resource->QueueRptrValue = request->read_pointer;
	if (request->engine == WIRE_ANY_ENGINE)
		return hsaKmtCreateQueue(request->node, request->queue_type, request->percentage,
					 request->priority, ring, request->ring_size, event,
					 resource);
	return hsaKmtCreateQueueExt(request->node, request->queue_type, request->percentage,
				    request->priority, request->engine, ring, request->ring_size,
				    event, resource);
}

/* A queue keeps its memory, even if the guest frees that first. */
static struct object *keep(uint32_t resource)
{
	struct object *object = resource_find(resource);

	object->references++;
	return object;
}

/* The library's page of doorbells may have any alignment, but it is one mapping. */
static uint64_t find_doorbells(uint64_t doorbell)
{
	uint64_t page = getpagesize(), start = doorbell - doorbell % page, offset;
	int fd;

	return sim_find_pages(start, WIRE_DOORBELL_BYTES, &fd, &offset) ? start : start - page;
}

int serve_queue(struct call *call)
{
	const struct wire_queue *request = call->request;
	struct wire_queue_reply *reply = call->reply;
	HsaQueueResource *resource = &reply->resource;
	uint64_t page = getpagesize(), doorbells;
	struct object *queue;
	HSAKMT_STATUS status;

	if (!is_sound(request))
		return -EINVAL;
	if (call->payload_bytes >= sizeof(resource->ErrorReason))
		memcpy((void *)&resource->ErrorReason, call->payload,
		       sizeof(resource->ErrorReason));
	status = create_queue(request, resource);
	if (status)
		return status;

	queue = object_offer(request->blob_id, OBJECT_QUEUE, 0, 0);
	queue->queue = resource->QueueId;
	queue->queue_memory[0] = keep(request->ring_resource);

	doorbells = find_doorbells(resource->QueueDoorBell);
	reply->doorbell = resource->QueueDoorBell;
	reply->doorbell_offset = reply->doorbell - doorbells;
	if (request->doorbell_blob_id)
		object_offer(request->doorbell_blob_id, OBJECT_PAGES, doorbells,
			     WIRE_DOORBELL_BYTES);

	if (request->queue_type == HSA_QUEUE_COMPUTE_AQL) {
		queue->queue_memory[1] = keep(request->pointers_resource);
		return 0;
	}
	reply->pointers_page = resource->QueueWptrValue - resource->QueueWptrValue % page;
	reply->write_offset = resource->QueueWptrValue - reply->pointers_page;
	reply->read_offset = resource->QueueRptrValue - reply->pointers_page;
	object_offer(request->pointers_blob_id, OBJECT_PAGES, reply->pointers_page, page);
	return 0;
}
