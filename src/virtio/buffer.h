// SPDX-License-Identifier: MIT
/* The guest's record of memory that the host has. The caller has the guest's lock. */
#pragma once

#include "kfd/memory.h"
#include "virtio/guest.h"

enum buffer_kind {
	BUFFER_ALLOCATION,
	BUFFER_IMPORT,
	BUFFER_REGISTRATION,
	/* A pointer query finds none of the rest. */
	BUFFER_SCRATCH,
	BUFFER_SCRATCH_PIECE,
	BUFFER_MAILBOXES,
};

/* What only the host knows of a buffer. Its table's lock covers it. */
struct description {
	bool current;
	uint32_t node;
	HsaMemFlags flags;
	uint64_t gpu_address;
	uint32_t mapped_count;
	uint32_t mapped_nodes[MAX_GPUS];
};

struct buffer {
	enum buffer_kind kind;
	HsaMemFlags flags;
	uint64_t address, size;
	uint64_t host_address; /* differs only for a registration */
	struct blob blob;
	bool claimed; /* it lies outside the window, in a reservation of its own */
	bool on_cpu;
	struct description *description; /* NULL until a query needs it */

	/* The pieces of a scratch range, or the longer registrations that start at this address. */
	struct buffer *next;

	/* Of a registration: the calls that made it, and those that mapped it. */
	uint64_t registrations, maps;
	/* Of the first at an address: the calls that undid some registration there. */
	uint64_t deregistrations, unmaps;

	/* Of an import: its nodes, and then its metadata. */
	uint32_t node_count;
	uint32_t nodes[];
};

/* Whether this is a range of whole pages, none of which is the first or the last. */
bool is_page_range(uint64_t start, uint64_t size);

/* Reports that @mapping cannot have the address at which the host keeps its @what. */
HSAKMT_STATUS report_collision(const char *what, const struct mapping *mapping, int err);

/* Maps @blob, or reserves addresses if it is NULL, where a child will not inherit them. */
HSAKMT_STATUS map_outside_window(struct guest *guest, const char *what, const struct blob *blob,
				 struct mapping *mapping);

/* Returns a buffer that has no address yet, with room for it in its table; or NULL. */
struct buffer *buffer_new(struct guest *guest, enum buffer_kind kind, uint64_t size,
			  HsaMemFlags flags, size_t extra_bytes);

/* Fills the request that allocates @buffer. */
void buffer_request(struct guest *guest, const struct buffer *buffer, uint32_t node,
		    struct wire_memory *request);

/* Takes the address that the host has chosen, unless the guest has anything there. */
HSAKMT_STATUS buffer_place(struct guest *guest, struct buffer *buffer, uint64_t address);

/* Takes hold of what that request has allocated, and places it. */
HSAKMT_STATUS buffer_adopt(struct guest *guest, struct buffer *buffer, uint32_t blob_id,
			   uint64_t address);

/* Does nothing if the CPU may not touch the buffer. */
HSAKMT_STATUS buffer_map_to_cpu(struct guest *guest, struct buffer *buffer);

void buffer_publish(struct guest *guest, struct buffer *buffer);

/* Frees a buffer that is in no table, however far it was made. */
void buffer_discard(struct guest *guest, struct buffer *buffer);

/* Frees a buffer that is in the table of buffers. A failure leaves it as it was. */
HSAKMT_STATUS buffer_destroy(struct guest *guest, struct buffer *buffer);

/* Makes the next pointer query ask the host. */
void buffer_forget_description(struct guest *guest, struct buffer *buffer);

struct buffer *buffer_holding(const struct table *table, uint64_t address);
struct buffer *buffer_at(const struct table *table, uint64_t address);

static inline bool buffer_holds(const struct buffer *buffer, uint64_t address, uint64_t size)
{
	uint64_t offset = address - buffer->address;

	return offset < buffer->size && size <= buffer->size - offset;
}

static inline struct table *buffer_table(struct guest *guest, enum buffer_kind kind)
{
	return kind == BUFFER_REGISTRATION ? &guest->registrations : &guest->buffers;
}
