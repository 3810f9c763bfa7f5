// SPDX-License-Identifier: MIT
/* Pointer queries. The host is asked about a buffer once, and again after it is mapped anew. */
#include "virtio/api.h"

#include <stdlib.h>
#include <string.h>

#include "virtio/registration.h"

static struct buffer *find_in(const struct table *table, uint64_t address)
{
	struct buffer *buffer = buffer_holding(table, address);

	if (buffer && buffer->kind == BUFFER_REGISTRATION)
		return registration_holding(buffer, address, 1);
	return buffer && buffer->kind < BUFFER_SCRATCH ? buffer : NULL;
}

/* Every size, and every address that the CPU may follow, comes from the guest's own record. */
static void describe(const struct buffer *buffer, HsaPointerInfo *info)
{
	static const HSA_POINTER_TYPE types[] = {
		[BUFFER_ALLOCATION] = HSA_POINTER_ALLOCATED,
		[BUFFER_IMPORT] = HSA_POINTER_REGISTERED_GRAPHICS,
		[BUFFER_REGISTRATION] = HSA_POINTER_REGISTERED_USER,
	};
	const struct description *description = buffer->description;
	bool reserved = buffer->kind == BUFFER_ALLOCATION && buffer->flags.ui32.OnlyAddress;

	*info = (HsaPointerInfo){
		.Type = reserved ? HSA_POINTER_RESERVED_ADDR : types[buffer->kind],
		.Node = description->node,
		.MemFlags = description->flags,
		.CPUAddress =
			reserved || buffer->kind == BUFFER_IMPORT ? NULL : (void *)buffer->address,
		.GPUAddress = description->gpu_address,
		.SizeInBytes = buffer->size,
		.NRegisteredNodes = buffer->node_count,
		.RegisteredNodes = buffer->node_count ? buffer->nodes : NULL,
		.NMappedNodes = description->mapped_count,
		.MappedNodes = description->mapped_count ? description->mapped_nodes : NULL,
	};
}

static HSAKMT_STATUS ask_host(struct guest *guest, const struct buffer *buffer,
			      struct description *description)
{
	struct wire_query request = { WIRE_HEADER(WIRE_QUERY, request), .type = WIRE_POINTER };
	struct {
		struct wire_query_reply fixed;
		uint32_t nodes[MAX_GPUS];
	} answer;
	const HsaPointerInfo *info = &answer.fixed.pointer;
	struct message message = MESSAGE(request, answer.fixed);
	HSAKMT_STATUS status;

	*description = (struct description){ .current = true,
					     .flags = buffer->flags,
					     .gpu_address = buffer->host_address };
	request.pointer = buffer->host_address;
	message.room = sizeof(answer);
	status = transport_exchange(&guest->transport, &message, 1);
	/* A host that registers through shared virtual memory keeps no record. */
	if (status == HSAKMT_STATUS_ERROR && buffer->kind == BUFFER_REGISTRATION)
		return HSAKMT_STATUS_SUCCESS;
	if (status)
		return status;

	if (info->Node >= MAX_HOST_NODES ||
	    info->NMappedNodes >
		    (answer.fixed.header.size - sizeof(answer.fixed)) / sizeof(uint32_t))
		return bad_reply("description of a buffer");
	for (uint32_t i = 0; i < info->NMappedNodes; i++) {
		if (answer.nodes[i] >= MAX_HOST_NODES)
			return bad_reply("node");
		description->mapped_nodes[description->mapped_count++] = answer.nodes[i];
	}
	description->node = info->Node;
	if (buffer->kind == BUFFER_REGISTRATION)
		description->gpu_address = info->GPUAddress;
	/* The host allocates everything at a fixed address. */
	description->flags = info->MemFlags;
	description->flags.ui32.FixedAddress = buffer->flags.ui32.FixedAddress;
	return HSAKMT_STATUS_SUCCESS;
}

/* Callers keep pointers into the description, so it stays in one place while the buffer lasts. */
static HSAKMT_STATUS refresh(struct guest *guest, struct table *table, uint64_t address,
			     HsaPointerInfo *info)
{
	struct buffer *buffer = find_in(table, address);
	struct description fresh, *kept;
	HSAKMT_STATUS status = buffer ? ask_host(guest, buffer, &fresh) : HSAKMT_STATUS_ERROR;

	if (status)
		return status;
	kept = buffer->description ? buffer->description : calloc(1, sizeof(*kept));
	if (!kept)
		return HSAKMT_STATUS_NO_MEMORY;

	pthread_mutex_lock(&table->lock);
	if (!kept->current)
		*kept = fresh;
	buffer->description = kept;
	pthread_mutex_unlock(&table->lock);
	describe(buffer, info);
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS query(struct guest *guest, uint64_t address, HsaPointerInfo *info)
{
	struct table *tables[] = { &guest->buffers, &guest->registrations };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		const struct buffer *buffer;
		bool known;

		pthread_mutex_lock(&tables[i]->lock);
		buffer = find_in(tables[i], address);
		known = buffer && buffer->description && buffer->description->current;
		if (known)
			describe(buffer, info);
		pthread_mutex_unlock(&tables[i]->lock);

		if (known)
			return HSAKMT_STATUS_SUCCESS;
		if (buffer)
			return with_guest(refresh, tables[i], address, info);
	}
	return HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtQueryPointerInfo(const void *Pointer, HsaPointerInfo *PointerInfo)
{
	struct guest *guest = guest_get();
	HSAKMT_STATUS status;

	if (!guest)
		return reply(STATUS_NOT_OPEN);
	if (!PointerInfo)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	status = query(guest, (uintptr_t)Pointer, PointerInfo);
	if (status)
		*PointerInfo = (HsaPointerInfo){ .Type = HSA_POINTER_UNKNOWN };
	return reply(status);
}
