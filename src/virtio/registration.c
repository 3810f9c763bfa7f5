// SPDX-License-Identifier: MIT
#include "virtio/registration.h"

struct buffer *registration_holding(struct buffer *first, uint64_t address, uint64_t size)
{
	while (first && !buffer_holds(first, address, size))
		first = first->next;
	return first;
}

static HSAKMT_STATUS locate(struct guest *guest, struct buffer *buffer, uint64_t offset)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_LOCATE,
				       .resource = buffer->blob.resource };
	struct wire_memory_reply located;
	HSAKMT_STATUS status = transport_call(&guest->transport, request, located);

	if (status)
		return status;
	offset += buffer->address % page_size;
	if (!is_page_range(located.address, align_up(offset + buffer->size, page_size)))
		return bad_reply("address for registered memory");
	buffer->host_address = located.address + offset;
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS register_with_host(struct guest *guest, struct buffer *buffer)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_REGISTER };
	struct wire_memory_reply registered;
	uint64_t offset;
	HSAKMT_STATUS status =
		blob_pin(&guest->blobs, buffer->address, buffer->size, &buffer->blob, &offset);

	if (!status)
		status = locate(guest, buffer, offset);
	if (status)
		return status;

	request.registration.address = buffer->host_address;
	request.registration.size = buffer->size;
	request.registration.flags = buffer->flags.Value;
	return transport_call(&guest->transport, request, registered);
}

/* The table holds the first of each list, under the range of the last. */
static void update_table(struct table *table, struct buffer *first)
{
	const struct buffer *last = first;

	while (last->next)
		last = last->next;
	table_replace(table, first->address, last->address + last->size, first);
}

static void enlist(struct table *table, struct buffer *first, struct buffer *buffer)
{
	struct buffer **link = &first;

	if (!first) {
		table_insert(table, buffer->address, buffer->address + buffer->size, buffer);
		return;
	}
	buffer->deregistrations = first->deregistrations;
	buffer->unmaps = first->unmaps;
	while (*link && (*link)->size < buffer->size)
		link = &(*link)->next;
	buffer->next = *link;

	pthread_mutex_lock(&table->lock);
	*link = buffer;
	pthread_mutex_unlock(&table->lock);
	update_table(table, first);
}

HSAKMT_STATUS registration_add(struct guest *guest, uint64_t address, uint64_t size,
			       HsaMemFlags flags)
{
	struct buffer *first = buffer_at(&guest->registrations, address);
	struct buffer *buffer = registration_holding(first, address, size);
	HSAKMT_STATUS status;

	if (buffer && buffer->size == size) {
		buffer->registrations++;
		return HSAKMT_STATUS_SUCCESS;
	}

	buffer = buffer_new(guest, BUFFER_REGISTRATION, size, flags, 0);
	if (!buffer)
		return HSAKMT_STATUS_NO_MEMORY;
	buffer->address = address;
	buffer->registrations = 1;

	status = register_with_host(guest, buffer);
	if (status)
		buffer_discard(guest, buffer);
	else
		enlist(&guest->registrations, first, buffer);
	return status;
}

/*
 * Nothing waits for these requests. The pages stay pinned until the host has also seen their blob
 * go, so the program may free them at once.
 */
static HSAKMT_STATUS tell_host(struct guest *guest, const struct buffer *buffer,
			       enum wire_memory_type type)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = type };

	request.address = buffer->host_address;
	return transport_post(&guest->transport, &request.header);
}

static HSAKMT_STATUS unmap_all(struct guest *guest, struct buffer *first)
{
	for (struct buffer *buffer = first; buffer; buffer = buffer->next) {
		buffer_forget_description(guest, buffer);
		/* The host's library counts mappings too. */
		while (buffer->maps) {
			HSAKMT_STATUS status = tell_host(guest, buffer, WIRE_UNMAP);

			if (status)
				return status;
			buffer->maps--;
		}
	}
	first->unmaps = 0;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS registration_unmap(struct guest *guest, struct buffer *first)
{
	uint64_t maps = first->maps;

	for (const struct buffer *buffer = first->next; buffer; buffer = buffer->next)
		maps += buffer->maps;
	if (first->unmaps + 1 >= maps)
		return unmap_all(guest, first);
	first->unmaps++;
	return HSAKMT_STATUS_SUCCESS;
}

/* After a failure, one more call goes on from there. */
static HSAKMT_STATUS remove_all(struct guest *guest, struct buffer *first)
{
	HSAKMT_STATUS status = unmap_all(guest, first);

	while (!status && first) {
		struct buffer *buffer = first;

		status = tell_host(guest, buffer, WIRE_DEREGISTER);
		if (!status)
			status = blob_close(&guest->blobs, &buffer->blob);
		if (status)
			break;

		first = buffer->next;
		if (first) {
			first->deregistrations = buffer->deregistrations;
			first->unmaps = 0;
			update_table(&guest->registrations, first);
		} else {
			table_remove(&guest->registrations, buffer->address);
		}
		buffer_discard(guest, buffer);
	}
	return status;
}

HSAKMT_STATUS registration_remove(struct guest *guest, struct buffer *first)
{
	uint64_t registrations = first->registrations;

	for (const struct buffer *buffer = first->next; buffer; buffer = buffer->next)
		registrations += buffer->registrations;
	if (first->deregistrations + 1 >= registrations)
		return remove_all(guest, first);
	first->deregistrations++;
	return HSAKMT_STATUS_SUCCESS;
}
