// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "host.h"

/* As AMD's hosts do, this chooses the address whatever the guest has asked for. */
static int allocate_memory(const struct wire_memory *request, uint64_t *result)
{
	HsaMemFlags flags = { .Value = request->allocate.flags };
	struct zone *zone = flags.ui32.NoAddress ? NULL : flags.ui32.Scratch ? &outside : &window;
	uint64_t size = request->allocate.size;
	/* GPUs see such a ring twice in a row. */
	uint64_t zone_bytes = flags.ui32.AQLQueueMemory ? 2 * size : size;
	uint64_t chosen;
	struct object *object;
	HSAKMT_STATUS status;
	void *address;

	if (!blob_id_is_free(request->blob_id) || !size)
		return -EINVAL;
	chosen = zone && zone_bytes >= size ? zone_take(zone, zone_bytes) : 0;
	if (zone && !chosen)
		return -ENOMEM;

	address = (void *)chosen;
	flags.ui32.FixedAddress = zone != NULL;
	status = hsaKmtAllocMemory(request->allocate.node, size, flags, &address);
	if (status) {
		if (zone)
			zone_give(zone, chosen, zone_bytes);
		return status;
	}

	*result = (uintptr_t)address;
	object = object_offer(request->blob_id, OBJECT_MEMORY, *result, size);
	object->zone = zone;
	object->zone_bytes = zone_bytes;
	return 0;
}

static int map(const struct wire_memory *request, uint64_t *alternate)
{
	HSAKMT_STATUS status;

	if (request->map.makes_blob && !blob_id_is_free(request->blob_id))
		return -EINVAL;
	status = hsaKmtMapMemoryToGPU((void *)request->map.address, request->map.size, alternate);
	if (!status && request->map.makes_blob)
		object_offer(request->blob_id, OBJECT_SCRATCH_PIECE, request->map.address, 0);
	return status;
}

static bool has_nodes(const struct call *call, uint64_t count)
{
	if (count <= call->payload_bytes / sizeof(uint32_t))
		return true;
	complain("a request is too short for its %llu nodes", (unsigned long long)count);
	return false;
}

static int map_to_nodes(const struct call *call, const struct wire_memory *request,
			uint64_t *alternate)
{
	HsaMemMapFlags flags = { .Value = request->map_to_nodes.flags };

	if (!has_nodes(call, request->map_to_nodes.count))
		return -EINVAL;
	return hsaKmtMapMemoryToGPUNodes((void *)request->map_to_nodes.address,
					 request->map_to_nodes.size, alternate, flags,
					 request->map_to_nodes.count, (uint32_t *)call->payload);
}

static int locate(uint32_t resource, uint64_t *address)
{
	const struct object *object = resource_find(resource);

	if (!object || object->kind != OBJECT_GUEST_PAGES) {
		complain("resource %u has no pages of the guest's", resource);
		return -EINVAL;
	}
	*address = object->address;
	return 0;
}

static int deregister(const struct wire_memory *request)
{
	HSAKMT_STATUS status = hsaKmtDeregisterMemory((void *)request->address);

	if (resource_find(request->resource))
		resource_set(request->resource, NULL);
	return status;
}

int serve_memory(struct call *call)
{
	const struct wire_memory *request = call->request;
	struct wire_memory_reply *reply = call->reply;

	switch (request->type) {
	case WIRE_ALLOCATE:
		return allocate_memory(request, &reply->address);
	case WIRE_MAP:
		return map(request, &reply->address);
	case WIRE_MAP_TO_NODES:
		return map_to_nodes(call, request, &reply->address);
	case WIRE_UNMAP:
		return hsaKmtUnmapMemoryToGPU((void *)request->address);
	case WIRE_AVAILABLE:
		return hsaKmtAvailableMemory(request->node, &reply->available);
	case WIRE_LOCATE:
		return locate(request->resource, &reply->address);
	case WIRE_REGISTER:
		return hsaKmtRegisterMemoryWithFlags(
			(void *)request->registration.address, request->registration.size,
			(HsaMemFlags){ .Value = request->registration.flags });
	case WIRE_DEREGISTER:
		return deregister(request);
	default:
		complain("memory request %u is not modelled", request->type);
		return -EINVAL;
	}
}

int serve_import(struct call *call)
{
	const struct wire_import *request = call->request;
	const struct object *dmabuf = resource_find(request->resource);
	struct wire_import_reply *reply = call->reply;
	HsaGraphicsResourceInfo info = { 0 };
	HSAKMT_STATUS status;

	if (request->type != WIRE_IMPORT_TO_NODES || !has_nodes(call, request->count))
		return -EINVAL;
	if (!dmabuf || dmabuf->kind != OBJECT_DMABUF)
		return HSAKMT_STATUS_INVALID_HANDLE;
	status = hsaKmtRegisterGraphicsHandleToNodes(dmabuf->fd, &info, request->count,
						     request->count ? (uint32_t *)call->payload
								    : NULL);
	if (status)
		return status;

	reply->address = (uintptr_t)info.MemoryAddress;
	reply->size = info.SizeInBytes;
	reply->node = info.NodeId;
	reply->metadata_size = call->extra_bytes = info.MetadataSizeInBytes;
	if (call->extra_bytes)
		memcpy(reply + 1, info.Metadata, call->extra_bytes);
	return 0;
}
