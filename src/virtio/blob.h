// SPDX-License-Identifier: MIT
/* A blob is the guest kernel's hold on something of the host's. The caller has the guest's lock. */
#pragma once

#include "virtio/table.h"
#include "virtio/transport.h"

#define MAX_ORPHANS 64

struct blob {
	uint32_t handle;   /* the kernel's name for it; 0 if there is no blob */
	uint32_t resource; /* the host's */
};

struct blobs {
	struct transport *transport;
	uint32_t last_id;
	/* How many blobs have each handle, of those that the kernel may give out twice. */
	struct table shared;
	/* The ids of objects that the host has made, and that could not be adopted yet. */
	uint32_t orphans[MAX_ORPHANS];
	unsigned int orphan_count;
};

void blobs_init(struct blobs *blobs, struct transport *transport);

/* An id for a request to give to the object that it makes. */
uint32_t blob_new_id(struct blobs *blobs);

/* Takes hold of the object that the host has made under @id. A failure destroys the object. */
HSAKMT_STATUS blob_adopt(struct blobs *blobs, uint32_t id, uint64_t size, bool mappable,
			 struct blob *blob);

/* Destroys an object that was never adopted. An @id of 0 means nothing. */
void blob_abandon(struct blobs *blobs, uint32_t id);

/* Pins the program's own pages. The first of them lies @offset bytes into the blob. */
HSAKMT_STATUS blob_pin(struct blobs *blobs, uint64_t address, uint64_t size, struct blob *blob,
		       uint64_t *offset);

HSAKMT_STATUS blob_import(struct blobs *blobs, int dmabuf, struct blob *blob);

/* Whether another blob has the same handle, and so keeps the host's object alive. */
bool blob_is_shared(const struct blobs *blobs, const struct blob *blob);

/* A failure leaves the blob as it was. */
HSAKMT_STATUS blob_close(struct blobs *blobs, struct blob *blob);
