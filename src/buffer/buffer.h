// SPDX-License-Identifier: MIT
/*
 * Buffers that a client imports on one GPU and places at addresses of its own. libdrm holds them,
 * and the client holds libdrm's handle. We keep a record of each, so that a stale handle is refused
 * and never followed. Functions return 0 or -errno.
 */
#pragma once

#include <errno.h>
#include <pthread.h>

#include "os/drm_buffer.h"
#include "topology/node_table.h"
#include "util/btree.h"

#define ERR_NO_SUCH_BUFFER EBADR
#define ERR_OTHER_GPU	   EXDEV /* than the one that imported the buffer */
#define ERR_OTHER_TAG	   EBADMSG

struct timeline {
	bool probed;
	uint32_t object; /* 0 if the driver has none */
	uint64_t last_point;
};

/* The lock is held across libdrm's calls, but not while waiting for a GPU. */
struct buffers {
	pthread_mutex_t lock;
	struct btree by_handle;
	struct timeline timelines[MAX_GPUS]; /* by the GPU's slot */
};

void buffers_init(struct buffers *buffers);

enum tag_use {
	TAG_IGNORE,
	TAG_EXPECT, /* -ERR_OTHER_TAG unless the buffer has it */
	TAG_OFFER,  /* a buffer that has none takes it */
};

struct buffer_import {
	const struct node *gpu;
	int dmabuf;
	enum tag_use tag_use;
	uint32_t tag;

	/* Results: */
	struct drm_buffer buffer;
	bool kept_own_tag; /* which is then in @tag */
};

int buffer_import(struct buffers *buffers, struct buffer_import *import);

/* The rest give -ERR_NO_SUCH_BUFFER for a @handle that is no live import's. */

int buffer_free(struct buffers *buffers, const void *handle, bool clear_tag);
int buffer_cpu_map(struct buffers *buffers, const void *handle, void **address);

/* These give -ERR_OTHER_GPU unless @gpu imported the buffer. */

int buffer_export(struct buffers *buffers, const void *handle, const struct node *gpu, int *dmabuf);
int buffer_export_to_fabric(struct buffers *buffers, const void *handle, const struct node *gpu,
			    uint64_t fabric_handle[2]);
int buffer_mmap_offset(struct buffers *buffers, const void *handle, const struct node *gpu,
		       uint64_t *offset);
int buffer_place(struct buffers *buffers, const void *handle, const struct node *gpu,
		 const struct drm_placement *placement);
