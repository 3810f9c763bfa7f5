// SPDX-License-Identifier: MIT
/* Allocating and registering memory, and mapping it on GPUs. */
#include "virtio/api.h"

#include <string.h>

#include "virtio/import.h"
#include "virtio/registration.h"
#include "virtio/scratch.h"

/* No address space is larger, and rounding it up cannot wrap. */
#define MAX_SIZE (1ULL << 57)

static HSAKMT_STATUS allocate(struct guest *guest, uint32_t node, uint64_t size, HsaMemFlags flags,
			      void **address)
{
	uint64_t fixed = address && flags.ui32.FixedAddress ? (uintptr_t)*address : 0;
	enum buffer_kind kind = flags.ui32.Scratch ? BUFFER_SCRATCH : BUFFER_ALLOCATION;
	struct wire_memory_reply allocated;
	struct wire_memory request;
	struct buffer *buffer;
	HSAKMT_STATUS status;

	if (!address || !is_valid_allocation(fixed, size, 0, flags))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	*address = NULL;
	buffer = size <= MAX_SIZE ? buffer_new(guest, kind, size, flags, 0) : NULL;
	if (!buffer)
		return HSAKMT_STATUS_NO_MEMORY;

	buffer_request(guest, buffer, node, &request);
	request.allocate.address = fixed;
	status = transport_call(&guest->transport, request, allocated);
	if (!status)
		status = buffer_adopt(guest, buffer, request.blob_id, allocated.address);
	if (!status && fixed && buffer->address != fixed) {
		log_error("the host does not allocate at a given address");
		status = HSAKMT_STATUS_NOT_SUPPORTED;
	}
	if (!status)
		status = buffer_map_to_cpu(guest, buffer);
	if (status) {
		buffer_discard(guest, buffer);
		return status;
	}
	buffer_publish(guest, buffer);
	*address = (void *)buffer->address;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtAllocMemory(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					   HsaMemFlags MemFlags, void **MemoryAddress)
{
	return reply(with_guest(allocate, PreferredNode, SizeInBytes, MemFlags, MemoryAddress));
}

/* The registration, or else the buffer, that starts at @address. */
static struct buffer *find(struct guest *guest, const void *address)
{
	struct buffer *buffer = buffer_at(&guest->registrations, (uintptr_t)address);

	return buffer ? buffer : buffer_at(&guest->buffers, (uintptr_t)address);
}

static HSAKMT_STATUS release(struct guest *guest, const void *address)
{
	struct buffer *buffer = find(guest, address);

	if (!buffer)
		return address ? HSAKMT_STATUS_MEMORY_NOT_REGISTERED : HSAKMT_STATUS_ERROR;

	switch (buffer->kind) {
	case BUFFER_ALLOCATION:
		return buffer_destroy(guest, buffer);
	case BUFFER_IMPORT:
		return import_remove(guest, buffer);
	case BUFFER_REGISTRATION:
		return registration_remove(guest, buffer);
	case BUFFER_SCRATCH:
		return scratch_free(guest, buffer);
	default:
		return HSAKMT_STATUS_ERROR;
	}
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtFreeMemory(void *MemoryAddress, HSAuint64 SizeInBytes)
{
	return reply(with_guest(release, MemoryAddress));
}

static HSAKMT_STATUS get_available(struct guest *guest, uint32_t node, HSAuint64 *bytes)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_AVAILABLE };
	struct wire_memory_reply answer;
	HSAKMT_STATUS status;

	if (!bytes)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	request.node = node;
	status = transport_call(&guest->transport, request, answer);
	if (!status)
		*bytes = answer.available;
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtAvailableMemory(HSAuint32 Node, HSAuint64 *AvailableBytes)
{
	return reply(with_guest(get_available, Node, AvailableBytes));
}

static HSAKMT_STATUS register_memory(struct guest *guest, const void *address, uint64_t size,
				     HsaMemFlags flags)
{
	const struct buffer *buffer = buffer_holding(&guest->buffers, (uintptr_t)address);
	HSAKMT_STATUS status = check_registration_flags(flags);

	if (status)
		return status;
	if (!is_user_range(address, size) || size > MAX_SIZE)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	/* The host has its own memory already. */
	if (buffer && buffer_holds(buffer, (uintptr_t)address, size))
		return HSAKMT_STATUS_SUCCESS;
	return registration_add(guest, (uintptr_t)address, size, flags);
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtRegisterMemoryWithFlags(void *MemoryAddress,
						       HSAuint64 MemorySizeInBytes,
						       HsaMemFlags MemFlags)
{
	return reply(with_guest(register_memory, MemoryAddress, MemorySizeInBytes, MemFlags));
}

static HSAKMT_STATUS deregister(struct guest *guest, const void *address)
{
	struct buffer *buffer = find(guest, address);

	if (buffer && (buffer->kind == BUFFER_REGISTRATION || buffer->kind == BUFFER_IMPORT))
		return release(guest, address);
	return buffer_holding(&guest->buffers, (uintptr_t)address)
		       ? HSAKMT_STATUS_SUCCESS
		       : HSAKMT_STATUS_MEMORY_NOT_REGISTERED;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtDeregisterMemory(void *MemoryAddress)
{
	return reply(with_guest(deregister, MemoryAddress));
}

/* Where to map. No nodes means those that the host's library chooses. */
struct destination {
	uint32_t flags;
	uint64_t count;
	const uint32_t *nodes;
};

static HSAKMT_STATUS map_on_host(struct guest *guest, uint64_t address, uint64_t size,
				 const struct destination *to, uint64_t *gpu_address)
{
	struct {
		struct wire_memory fixed;
		uint32_t nodes[MAX_LISTED_NODES + 1];
	} request;
	struct wire_memory *map = &request.fixed;
	struct wire_memory_reply mapped;
	HSAKMT_STATUS status;

	*map = (struct wire_memory){ WIRE_HEADER(WIRE_MEMORY, *map), .type = WIRE_MAP };
	if (to->count) {
		map->type = WIRE_MAP_TO_NODES;
		map->header.size += align_up(to->count * sizeof(uint32_t), WIRE_ALIGNMENT);
		map->map_to_nodes.flags = to->flags;
		map->map_to_nodes.count = to->count;
		memcpy(request.nodes, to->nodes, to->count * sizeof(uint32_t));
		request.nodes[to->count] = 0;
	}
	/* Both kinds of request start with these. */
	map->map.address = address;
	map->map.size = size;

	status = transport_call(&guest->transport, *map, mapped);
	if (!status)
		*gpu_address = mapped.address;
	return status;
}

static HSAKMT_STATUS map_buffer(struct guest *guest, struct buffer *buffer, uint64_t address,
				uint64_t size, const struct destination *to, uint64_t *gpu_address)
{
	uint64_t host_address = buffer->host_address + (address - buffer->address);
	HSAKMT_STATUS status;

	if (buffer->kind == BUFFER_SCRATCH)
		return scratch_map(guest, buffer, address, size, gpu_address);

	buffer_forget_description(guest, buffer);
	status = map_on_host(guest, host_address, size, to, gpu_address);
	if (!status && buffer->kind == BUFFER_REGISTRATION) {
		buffer->maps++;
		if (!*gpu_address)
			*gpu_address = host_address;
	}
	return status;
}

static HSAKMT_STATUS map(struct guest *guest, const void *pointer, uint64_t size,
			 const struct destination *to, HSAuint64 *alternate)
{
	uint64_t address = (uintptr_t)pointer, gpu_address;
	struct buffer *buffer =
		registration_holding(buffer_at(&guest->registrations, address), address, size);
	HSAKMT_STATUS status;

	if (!pointer)
		return HSAKMT_STATUS_ERROR;
	if (!buffer)
		buffer = buffer_holding(&guest->buffers, address);
	/* The host would take any other address for one of its own. */
	if (!buffer || buffer->kind == BUFFER_MAILBOXES || !buffer_holds(buffer, address, size))
		return HSAKMT_STATUS_INVALID_PARAMETER;

	status = map_buffer(guest, buffer, address, size, to, &gpu_address);
	if (!status && alternate)
		*alternate = gpu_address;
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtMapMemoryToGPU(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					      HSAuint64 *AlternateVAGPU)
{
	static const struct destination anywhere;

	return reply(with_guest(map, MemoryAddress, MemorySizeInBytes, &anywhere, AlternateVAGPU));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtMapMemoryToGPUNodes(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						   HSAuint64 *AlternateVAGPU,
						   HsaMemMapFlags MemMapFlags,
						   HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	struct destination to = { MemMapFlags.Value, NumberOfNodes, NodeArray };

	if (!NumberOfNodes || !is_node_list(NumberOfNodes, NodeArray))
		return reply(guest_get() ? HSAKMT_STATUS_INVALID_PARAMETER : STATUS_NOT_OPEN);
	return reply(with_guest(map, MemoryAddress, MemorySizeInBytes, &to, AlternateVAGPU));
}

static HSAKMT_STATUS unmap(struct guest *guest, const void *address)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_UNMAP };
	struct buffer *buffer = buffer_holding(&guest->buffers, (uintptr_t)address);
	struct wire_memory_reply unmapped;

	if (buffer && buffer->kind == BUFFER_SCRATCH)
		return scratch_unmap(guest, buffer, (uintptr_t)address);
	buffer = find(guest, address);
	if (!buffer || buffer->kind == BUFFER_MAILBOXES)
		return HSAKMT_STATUS_SUCCESS;
	if (buffer->kind == BUFFER_REGISTRATION)
		return registration_unmap(guest, buffer);

	buffer_forget_description(guest, buffer);
	request.address = buffer->host_address;
	return transport_call(&guest->transport, request, unmapped);
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtUnmapMemoryToGPU(void *MemoryAddress)
{
	return reply(with_guest(unmap, MemoryAddress));
}
