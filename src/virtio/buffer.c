// SPDX-License-Identifier: MIT
#include "virtio/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "util/finding.h"
#include "util/log.h"

bool is_page_range(uint64_t start, uint64_t size)
{
	return start && size && is_aligned(start | size, page_size) && size < -start;
}

HSAKMT_STATUS report_collision(const char *what, const struct mapping *mapping, int err)
{
	finding_report(
		FINDING_NO_ADDRESS_SPACE,
		err == -EADDRINUSE ? "run the program again, or move the host's addresses"
				   : "ulimit -v unlimited",
		"the host keeps its %s in %llu KiB at %p, which this process cannot have: %s", what,
		(unsigned long long)(mapping->size / KIB), (void *)mapping->address,
		strerror(-err));
	return HSAKMT_STATUS_NO_MEMORY;
}

HSAKMT_STATUS map_outside_window(struct guest *guest, const char *what, const struct blob *blob,
				 struct mapping *mapping)
{
	int err = blob ? virtgpu_map(guest->transport.fd, blob->handle, mapping)
		       : sys_map(mapping, -1);

	if (err == -EADDRINUSE)
		return report_collision(what, mapping, err);
	if (!err) {
		err = sys_advise(mapping->address, mapping->size, MADV_DONTFORK);
		if (err)
			sys_unmap(mapping->address, mapping->size);
	}
	if (!err)
		return HSAKMT_STATUS_SUCCESS;
	log_error("cannot map the host's %s: %s", what, strerror(-err));
	return HSAKMT_STATUS_NO_MEMORY;
}

struct buffer *buffer_new(struct guest *guest, enum buffer_kind kind, uint64_t size,
			  HsaMemFlags flags, size_t extra_bytes)
{
	struct buffer *buffer = NULL;

	if (table_reserve(buffer_table(guest, kind)))
		buffer = calloc(1, sizeof(*buffer) + extra_bytes);
	if (buffer) {
		buffer->kind = kind;
		buffer->size = size;
		buffer->flags = flags;
	}
	return buffer;
}

void buffer_request(struct guest *guest, const struct buffer *buffer, uint32_t node,
		    struct wire_memory *request)
{
	*request = (struct wire_memory){ WIRE_HEADER(WIRE_MEMORY, *request), .type = WIRE_ALLOCATE,
					 .blob_id = blob_new_id(&guest->blobs) };
	request->allocate.node = node;
	request->allocate.flags = buffer->flags.Value;
	request->allocate.size = buffer->size;
}

static uint64_t page_bytes(const struct buffer *buffer)
{
	return align_up(buffer->size, page_size);
}

/* Touching any other memory would fault in the host, which ends the whole virtual machine. */
static bool is_for_cpu(const struct buffer *buffer)
{
	HsaMemFlags flags = buffer->flags;

	return buffer->kind != BUFFER_IMPORT && !flags.ui32.Scratch && !flags.ui32.OnlyAddress &&
	       !flags.ui32.NoAddress && (flags.ui32.HostAccess || !flags.ui32.NonPaged);
}

HSAKMT_STATUS buffer_place(struct guest *guest, struct buffer *buffer, uint64_t address)
{
	struct mapping claim = { address, page_bytes(buffer), PROT_NONE, PLACE_IF_FREE, 0 };
	uint64_t offset = address - guest->window_start;
	const struct buffer *below;
	HSAKMT_STATUS status;

	if (!is_page_range(address, claim.size))
		return bad_reply("address");
	below = btree_floor(&guest->buffers.tree, address + claim.size - 1);
	if (below && below->address + below->size > address)
		return bad_reply("address, which is in use");

	buffer->address = buffer->host_address = address;
	if (offset < guest->window_size && claim.size <= guest->window_size - offset)
		return HSAKMT_STATUS_SUCCESS;
	if (is_for_cpu(buffer))
		return bad_reply("address, outside the window");
	if (buffer->flags.ui32.NoAddress)
		return HSAKMT_STATUS_SUCCESS;

	/* The program's own memory must never have the same address. */
	status = map_outside_window(guest, "memory", NULL, &claim);
	buffer->claimed = !status;
	return status;
}

HSAKMT_STATUS buffer_adopt(struct guest *guest, struct buffer *buffer, uint32_t blob_id,
			   uint64_t address)
{
	HSAKMT_STATUS status =
		blob_adopt(&guest->blobs, blob_id, buffer->size, is_for_cpu(buffer), &buffer->blob);

	return status ? status : buffer_place(guest, buffer, address);
}

static void reserve_again(const struct buffer *buffer)
{
	struct mapping nothing = { buffer->address, page_bytes(buffer), PROT_NONE, PLACE_OVER, 0 };
	int err = sys_map(&nothing, -1);

	if (err)
		log_error("cannot unmap %p: %s", (void *)buffer->address, strerror(-err));
}

HSAKMT_STATUS buffer_map_to_cpu(struct guest *guest, struct buffer *buffer)
{
	struct mapping mapping = { buffer->address, page_bytes(buffer), PROT_READ | PROT_WRITE,
				   PLACE_OVER, 0 };
	int err;

	if (buffer->on_cpu || !is_for_cpu(buffer))
		return HSAKMT_STATUS_SUCCESS;
	err = virtgpu_map(guest->transport.fd, buffer->blob.handle, &mapping);
	buffer->on_cpu = !err;
	if (!err)
		return HSAKMT_STATUS_SUCCESS;

	log_error("cannot map the host's memory at %p: %s", (void *)buffer->address,
		  strerror(-err));
	/* A mapping that the driver refuses has already removed what was there. */
	reserve_again(buffer);
	return HSAKMT_STATUS_NO_MEMORY;
}

void buffer_publish(struct guest *guest, struct buffer *buffer)
{
	table_insert(&guest->buffers, buffer->address, buffer->address + buffer->size, buffer);
}

void buffer_discard(struct guest *guest, struct buffer *buffer)
{
	blob_close(&guest->blobs, &buffer->blob);
	if (buffer->on_cpu)
		reserve_again(buffer);
	if (buffer->claimed)
		sys_unmap(buffer->address, page_bytes(buffer));
	free(buffer->description);
	free(buffer);
}

HSAKMT_STATUS buffer_destroy(struct guest *guest, struct buffer *buffer)
{
	HSAKMT_STATUS status = blob_close(&guest->blobs, &buffer->blob);

	if (!status) {
		table_remove(&guest->buffers, buffer->address);
		buffer_discard(guest, buffer);
	}
	return status;
}

void buffer_forget_description(struct guest *guest, struct buffer *buffer)
{
	struct table *table = buffer_table(guest, buffer->kind);

	if (!buffer->description)
		return;
	pthread_mutex_lock(&table->lock);
	buffer->description->current = false;
	pthread_mutex_unlock(&table->lock);
}

struct buffer *buffer_holding(const struct table *table, uint64_t address)
{
	return btree_holding(&table->tree, address);
}

struct buffer *buffer_at(const struct table *table, uint64_t address)
{
	struct buffer *buffer = btree_floor(&table->tree, address);

	return buffer && buffer->address == address ? buffer : NULL;
}
