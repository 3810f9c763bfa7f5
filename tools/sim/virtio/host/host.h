// SPDX-License-Identifier: MIT
/*
 * The host of one context: a process of its own that makes the guest's calls on libhsakmt, as
 * virglrenderer does. When the guest goes the process ends, and the driver frees all that it had.
 */
#pragma once

#include <stdbool.h>

#include "hsakmt/hsakmt.h"
#include "virtio/wire.h"

/* What a real host would log: the guest has asked for something that cannot be right. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* calloc() that ends the process rather than fail. */
__attribute__((returns_nonnull)) void *allocate(size_t size);

/* zone.c: the addresses that the host hands out */

struct zone {
	uint64_t start, size;
	uint64_t used;
	struct free_block *free[64]; /* by the logarithm of their size */
};

/* Buffers lie in the window. Scratch ranges and the guest's own pages lie outside it. */
extern struct zone window, outside;

bool zones_init(void);

/* Leaves a hole after the @size bytes. Returns 0 if the zone is full. */
uint64_t zone_take(struct zone *zone, uint64_t size);
void zone_give(struct zone *zone, uint64_t address, uint64_t size);

/* object.c: what the guest holds */

enum object_kind {
	OBJECT_PAGES, /* that something else owns: doorbells, queue pointers or the reply area */
	OBJECT_MEMORY,
	OBJECT_SCRATCH_PIECE,
	OBJECT_GUEST_PAGES,
	OBJECT_DMABUF,
	OBJECT_EVENT,
	OBJECT_QUEUE,
};

struct object {
	enum object_kind kind;
	unsigned int references;
	uint64_t blob_id;
	uint64_t address, size; /* of its pages, if it has any */
	int fd;			/* of a dma-buf, or of pages that are no device's; else -1 */

	struct zone *zone; /* that its addresses came from, or NULL */
	uint64_t zone_bytes;

	HsaEvent *event;
	HSA_QUEUEID queue;
	struct object *queue_memory[2];

	struct object *next; /* among those that wait to be adopted */
};

extern uint64_t object_count;

struct object *object_new(enum object_kind kind, uint64_t address, uint64_t size);
void object_put(struct object *object);

/* Whether a request may give this id to a new object. */
bool blob_id_is_free(uint64_t blob_id);

/* Makes an object that waits to be adopted. */
struct object *object_offer(uint64_t blob_id, enum object_kind kind, uint64_t address,
			    uint64_t size);
struct object *object_adopt(uint64_t blob_id);

struct object *resource_find(uint32_t resource);

/* Puts @object, which may be NULL, in the place of whatever the resource was. */
void resource_set(uint32_t resource, struct object *object);

/* The file and offset of an object's first @size bytes, or -1. The descriptor is only lent. */
int object_share(struct object *object, uint64_t size, uint64_t *offset);

/* Requests. Each gets a zeroed reply of MAX_REPLY_BYTES, and returns its result. */

#define MAX_REPLY_BYTES (4 << 20)

struct call {
	const void *request; /* zero-extended to its full size */
	const void *payload;
	size_t payload_bytes;
	void *reply;
	size_t extra_bytes; /* out: what follows the reply's fixed part */
};

int serve_query(struct call *call);
int serve_memory(struct call *call);
int serve_import(struct call *call);
int serve_event(struct call *call);
int serve_queue(struct call *call);

/* context.c */

/* Serves the guest at the other end of @channel until it goes. */
void context_run(int channel);
