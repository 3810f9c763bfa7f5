// SPDX-License-Identifier: MIT
/* Queues. The guest writes their rings and doorbells itself, so running them needs no requests. */
#include "virtio/api.h"

#include <stdlib.h>

#include "virtio/event.h"

struct queue {
	struct blob blob;
	/* The page in which the host keeps the ring's pointers, unless the queue is AQL. */
	struct blob pointers_blob;
	uint64_t pointers;
};

struct queue_request {
	struct wire_queue fixed;
	uint64_t error_reason;
};

/* Outlives a fork, so that a parent's id names nothing in its child. */
static HSA_QUEUEID last_id;

/* The host is told the buffer, so that it frees that only after the queue. */
static bool find_resource(struct guest *guest, uint64_t address, uint64_t size, uint32_t *resource)
{
	const struct buffer *buffer = buffer_holding(&guest->buffers, address);

	if (!buffer || buffer->kind != BUFFER_ALLOCATION || !buffer_holds(buffer, address, size))
		return false;
	*resource = buffer->blob.resource;
	return true;
}

static HSAKMT_STATUS complete_request(struct guest *guest, struct queue_request *whole,
				      const HsaEvent *handle, const HsaQueueResource *resource)
{
	const struct event_state *event = event_find(&guest->events, handle);
	struct wire_queue *request = &whole->fixed;
	bool is_aql = request->queue_type == HSA_QUEUE_COMPUTE_AQL;
	uint32_t unsent;

	if (request->node >= MAX_HOST_NODES)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	if (!resource || !is_valid_ring(request->priority, request->ring_size) ||
	    !find_resource(guest, request->ring, request->ring_size, &request->ring_resource))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (handle && !event)
		return HSAKMT_STATUS_INVALID_HANDLE;

	if (is_aql) {
		request->write_pointer = resource->QueueWptrValue;
		request->read_pointer = resource->QueueRptrValue;
		if (!find_resource(guest, request->write_pointer, sizeof(uint64_t),
				   &request->pointers_resource) ||
		    !find_resource(guest, request->read_pointer, sizeof(uint64_t), &unsent))
			return HSAKMT_STATUS_INVALID_PARAMETER;
	}
	/* Any other address would mean something else on the host. */
	whole->error_reason = (uintptr_t)resource->ErrorReason;
	if (find_resource(guest, whole->error_reason, sizeof(uint64_t), &unsent))
		request->header.size = sizeof(*whole);

	request->event = event ? event->host_handle : 0;
	request->blob_id = blob_new_id(&guest->blobs);
	if (!guest->doorbells[request->node])
		request->doorbell_blob_id = blob_new_id(&guest->blobs);
	if (!is_aql)
		request->pointers_blob_id = blob_new_id(&guest->blobs);
	return HSAKMT_STATUS_SUCCESS;
}

static bool is_slot(uint64_t offset, uint64_t size)
{
	return offset <= size - sizeof(uint64_t) && is_aligned(offset, sizeof(uint32_t));
}

static uint64_t doorbell_bytes(void)
{
	return align_up(WIRE_DOORBELL_BYTES, page_size);
}

static bool is_sound(const struct guest *guest, const struct wire_queue *request,
		     const struct wire_queue_reply *created)
{
	uint64_t doorbells = request->doorbell_blob_id
				     ? created->doorbell - created->doorbell_offset
				     : guest->doorbells[request->node];

	if (!is_page_range(doorbells, doorbell_bytes()) ||
	    !is_slot(created->doorbell - doorbells, doorbell_bytes()))
		return false;
	return !request->pointers_blob_id || (is_slot(created->write_offset, page_size) &&
					      is_slot(created->read_offset, page_size));
}

/* Adopts and maps the object *@id, and clears that, since nobody need abandon it any more. */
static HSAKMT_STATUS map_pages(struct guest *guest, const char *what, uint64_t *id,
			       struct mapping *mapping, struct blob *blob)
{
	HSAKMT_STATUS status = blob_adopt(&guest->blobs, *id, mapping->size, true, blob);

	*id = 0;
	mapping->prot = PROT_READ | PROT_WRITE;
	if (!status)
		status = map_outside_window(guest, what, blob, mapping);
	if (status)
		blob_close(&guest->blobs, blob);
	return status;
}

/* GPUs ring doorbells too, so the guest has them at the host's address. They are kept for good. */
static HSAKMT_STATUS map_doorbells(struct guest *guest, struct wire_queue *request,
				   const struct wire_queue_reply *created)
{
	struct mapping mapping = { .address = created->doorbell - created->doorbell_offset,
				   .size = doorbell_bytes(),
				   .placement = PLACE_IF_FREE };
	struct blob blob = { 0 };
	HSAKMT_STATUS status =
		map_pages(guest, "doorbells", &request->doorbell_blob_id, &mapping, &blob);

	if (!status)
		guest->doorbells[request->node] = mapping.address;
	return status;
}

static HSAKMT_STATUS map_pointers(struct guest *guest, struct wire_queue *request,
				  struct queue *queue)
{
	struct mapping mapping = { .size = page_size };
	HSAKMT_STATUS status = map_pages(guest, "queue pointers", &request->pointers_blob_id,
					 &mapping, &queue->pointers_blob);

	if (!status)
		queue->pointers = mapping.address;
	return status;
}

/* The host frees the page of pointers with the queue, so the guest lets go of that first. */
static HSAKMT_STATUS let_go(struct guest *guest, struct queue *queue)
{
	HSAKMT_STATUS status;

	if (queue->pointers)
		sys_unmap(queue->pointers, page_size);
	queue->pointers = 0;
	status = blob_close(&guest->blobs, &queue->pointers_blob);
	return status ? status : blob_close(&guest->blobs, &queue->blob);
}

/* The doorbells come last, since nothing undoes them. */
static HSAKMT_STATUS adopt(struct guest *guest, struct wire_queue *request,
			   const struct wire_queue_reply *created, struct queue *queue)
{
	HSAKMT_STATUS status = is_sound(guest, request, created)
				       ? HSAKMT_STATUS_SUCCESS
				       : bad_reply("doorbell or queue pointer");

	if (!status)
		status = blob_adopt(&guest->blobs, request->blob_id, request->ring_size, false,
				    &queue->blob);
	else
		blob_abandon(&guest->blobs, request->blob_id);
	if (!status && request->pointers_blob_id)
		status = map_pointers(guest, request, queue);
	if (!status && request->doorbell_blob_id)
		status = map_doorbells(guest, request, created);
	if (status) {
		blob_abandon(&guest->blobs, request->doorbell_blob_id);
		blob_abandon(&guest->blobs, request->pointers_blob_id);
		let_go(guest, queue);
	}
	return status;
}

static HSAKMT_STATUS create(struct guest *guest, struct queue_request *request,
			    const HsaEvent *event, HsaQueueResource *resource)
{
	HSAKMT_STATUS status = complete_request(guest, request, event, resource);
	struct wire_queue_reply created;
	struct queue *queue;

	if (status)
		return status;
	queue = table_reserve(&guest->queues) ? calloc(1, sizeof(*queue)) : NULL;
	if (!queue)
		return HSAKMT_STATUS_NO_MEMORY;

	status = transport_call(&guest->transport, request->fixed, created);
	if (!status)
		status = adopt(guest, &request->fixed, &created, queue);
	if (status) {
		free(queue);
		return status;
	}

	last_id++;
	table_insert(&guest->queues, last_id, last_id + 1, queue);
	resource->QueueId = last_id;
	resource->QueueDoorBell = created.doorbell;
	if (queue->pointers) {
		resource->QueueWptrValue = queue->pointers + created.write_offset;
		resource->QueueRptrValue = queue->pointers + created.read_offset;
	}
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS create_on_engine(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 percentage,
				      HSA_QUEUE_PRIORITY priority, HSAuint32 engine, void *ring,
				      HSAuint64 size, HsaEvent *event, HsaQueueResource *resource)
{
	struct queue_request request = { .fixed = {
						 WIRE_HEADER(WIRE_QUEUE, request.fixed),
						 .type = WIRE_QUEUE_CREATE,
						 .node = node,
						 .queue_type = type,
						 .percentage = percentage,
						 .priority = (int32_t)priority,
						 .engine = engine,
						 .ring = (uintptr_t)ring,
						 .ring_size = size,
					 } };

	return with_guest(create, &request, event, resource);
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateQueue(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					   HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					   void *QueueAddress, HSAuint64 QueueSizeInBytes,
					   HsaEvent *Event, HsaQueueResource *QueueResource)
{
	return reply(create_on_engine(NodeId, Type, QueuePercentage, Priority, WIRE_ANY_ENGINE,
				      QueueAddress, QueueSizeInBytes, Event, QueueResource));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateQueueExt(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					      HSAuint32 QueuePercentage,
					      HSA_QUEUE_PRIORITY Priority, HSAuint32 SdmaEngineId,
					      void *QueueAddress, HSAuint64 QueueSizeInBytes,
					      HsaEvent *Event, HsaQueueResource *QueueResource)
{
	return reply(create_on_engine(NodeId, Type, QueuePercentage, Priority, SdmaEngineId,
				      QueueAddress, QueueSizeInBytes, Event, QueueResource));
}

static HSAKMT_STATUS destroy(struct guest *guest, HSA_QUEUEID id)
{
	struct queue *queue = table_get(&guest->queues, id);
	HSAKMT_STATUS status = queue ? let_go(guest, queue) : HSAKMT_STATUS_INVALID_PARAMETER;

	if (!status) {
		table_remove(&guest->queues, id);
		free(queue);
	}
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtDestroyQueue(HSA_QUEUEID QueueId)
{
	return reply(with_guest(destroy, QueueId));
}

static HSAKMT_STATUS set_trap_handler(struct guest *guest, struct wire_event *request)
{
	struct wire_event_reply done;

	return transport_call(&guest->transport, *request, done);
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtSetTrapHandler(HSAuint32 NodeId, void *TrapHandlerBaseAddress,
					      HSAuint64 TrapHandlerSizeInBytes,
					      void *TrapBufferBaseAddress,
					      HSAuint64 TrapBufferSizeInBytes)
{
	struct wire_event request = { WIRE_HEADER(WIRE_EVENT, request), .type = WIRE_TRAP_HANDLER };

	request.trap.node = NodeId;
	request.trap.handler = (uintptr_t)TrapHandlerBaseAddress;
	request.trap.handler_size = TrapHandlerSizeInBytes;
	request.trap.buffer = (uintptr_t)TrapBufferBaseAddress;
	request.trap.buffer_size = TrapBufferSizeInBytes;
	return reply(with_guest(set_trap_handler, &request));
}
