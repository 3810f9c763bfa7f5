// SPDX-License-Identifier: MIT
/* Buffers of the guest's graphics driver, which come as dma-bufs. */
#include "virtio/api.h"

#include <limits.h>
#include <string.h>

#include "virtio/import.h"

/* All that amdgpu keeps for a buffer. */
#define MAX_METADATA_BYTES 256

static HSAKMT_STATUS deregister(struct guest *guest, const struct buffer *buffer, uint64_t address)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_DEREGISTER };

	request.address = address;
	/* The host drops the resource that is named here. */
	if (!blob_is_shared(&guest->blobs, &buffer->blob))
		request.resource = buffer->blob.resource;
	return transport_post(&guest->transport, &request.header);
}

HSAKMT_STATUS import_remove(struct guest *guest, struct buffer *buffer)
{
	if (buffer->registrations) {
		HSAKMT_STATUS status = deregister(guest, buffer, buffer->address);

		if (status)
			return status;
		buffer->registrations = 0;
	}
	return buffer_destroy(guest, buffer);
}

static HSAKMT_STATUS register_with_host(struct guest *guest, struct buffer *buffer,
					HsaGraphicsResourceInfo *info)
{
	size_t list_bytes = buffer->node_count * sizeof(uint32_t);
	char *metadata = (char *)buffer->nodes + list_bytes;
	struct {
		struct wire_import fixed;
		uint32_t nodes[MAX_LISTED_NODES];
	} request = { .fixed = { WIRE_HEADER(WIRE_IMPORT, request.fixed) } };
	struct {
		struct wire_import_reply fixed;
		char metadata[MAX_METADATA_BYTES];
	} answer;
	const struct wire_import_reply *imported = &answer.fixed;
	struct message message = MESSAGE(request.fixed, answer.fixed);
	HSAKMT_STATUS status;

	request.fixed.header.size += align_up(list_bytes, WIRE_ALIGNMENT);
	request.fixed.type = WIRE_IMPORT_TO_NODES;
	request.fixed.handle = buffer->blob.handle;
	request.fixed.resource = buffer->blob.resource;
	request.fixed.count = buffer->node_count;
	memcpy(request.nodes, buffer->nodes, list_bytes);
	message.room = sizeof(answer);
	status = transport_exchange(&guest->transport, &message, 1);
	if (status)
		return status;

	buffer->size = imported->size;
	if (imported->metadata_size > imported->header.size - sizeof(*imported) ||
	    imported->node >= MAX_HOST_NODES)
		status = bad_reply("description of a dma-buf");
	else
		status = buffer_place(guest, buffer, imported->address);
	if (status) {
		deregister(guest, buffer, imported->address);
		return status;
	}

	buffer->registrations = 1;
	info->MemoryAddress = (void *)buffer->address;
	info->SizeInBytes = buffer->size;
	info->Metadata = memcpy(metadata, answer.metadata, imported->metadata_size);
	info->MetadataSizeInBytes = imported->metadata_size;
	info->NodeId = imported->node;
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS import(struct guest *guest, uint64_t dmabuf, HsaGraphicsResourceInfo *info,
			    uint64_t count, const uint32_t *nodes)
{
	/* For no nodes, the host's library gives a number that stands for the buffer. */
	HsaMemFlags flags = { .ui32.NoAddress = !count };
	struct buffer *buffer;
	HSAKMT_STATUS status;

	if (!info || dmabuf > INT_MAX || !is_node_list(count, nodes))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	buffer = buffer_new(guest, BUFFER_IMPORT, 0, flags,
			    count * sizeof(*nodes) + MAX_METADATA_BYTES);
	if (!buffer)
		return HSAKMT_STATUS_NO_MEMORY;
	for (; buffer->node_count < count; buffer->node_count++)
		buffer->nodes[buffer->node_count] = nodes[buffer->node_count];

	status = blob_import(&guest->blobs, dmabuf, &buffer->blob);
	if (!status)
		status = register_with_host(guest, buffer, info);
	if (status)
		buffer_discard(guest, buffer);
	else
		buffer_publish(guest, buffer);
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtRegisterGraphicsHandleToNodes(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	return reply(with_guest(import, GraphicsResourceHandle, GraphicsResourceInfo, NumberOfNodes,
				NodeArray));
}
