// SPDX-License-Identifier: MIT
#include "virtio/scratch.h"

HSAKMT_STATUS scratch_map(struct guest *guest, struct buffer *scratch, uint64_t address,
			  uint64_t size, uint64_t *gpu_address)
{
	struct wire_memory request = { WIRE_HEADER(WIRE_MEMORY, request), .type = WIRE_MAP };
	struct buffer *piece = buffer_new(guest, BUFFER_SCRATCH_PIECE, size, scratch->flags, 0);
	struct wire_memory_reply mapped;
	HSAKMT_STATUS status;

	if (!piece)
		return HSAKMT_STATUS_NO_MEMORY;
	request.blob_id = blob_new_id(&guest->blobs);
	request.map.address = piece->address = address;
	request.map.size = size;
	request.map.makes_blob = true;

	status = transport_call(&guest->transport, request, mapped);
	if (!status)
		status = blob_adopt(&guest->blobs, request.blob_id, size, false, &piece->blob);
	if (status) {
		buffer_discard(guest, piece);
		return status;
	}
	piece->next = scratch->next;
	scratch->next = piece;
	*gpu_address = mapped.address;
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS remove_piece(struct guest *guest, struct buffer **link)
{
	struct buffer *piece = *link;
	HSAKMT_STATUS status = blob_close(&guest->blobs, &piece->blob);

	if (!status) {
		*link = piece->next;
		buffer_discard(guest, piece);
	}
	return status;
}

HSAKMT_STATUS scratch_unmap(struct guest *guest, struct buffer *scratch, uint64_t address)
{
	for (struct buffer **link = &scratch->next; *link; link = &(*link)->next)
		if ((*link)->address == address)
			return remove_piece(guest, link);
	return HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS scratch_free(struct guest *guest, struct buffer *scratch)
{
	HSAKMT_STATUS status = HSAKMT_STATUS_SUCCESS;

	while (!status && scratch->next)
		status = remove_piece(guest, &scratch->next);
	return status ? status : buffer_destroy(guest, scratch);
}
