// SPDX-License-Identifier: MIT
/* One allocation, registration or import: a range of addresses, and the driver's buffers there. */
#pragma once

#include "fmm/aperture.h"
#include "fmm/gpu_lists.h"

/* The driver cannot make a userptr buffer of 512 GiB, so such memory is made of several. */
#define MAX_USERPTR_BUFFER (512 * GIB - HUGE_PAGE)

enum object_kind {
	OBJECT_BUFFER,
	OBJECT_HOST,	/* pages that the driver does not know */
	OBJECT_ADDRESS, /* a range and nothing in it */
	OBJECT_USERPTR, /* the caller's pages; the range, if it has one, is their alias on GPUs */
	OBJECT_DMABUF,
	OBJECT_IPC,
	/* Queries do not see these: */
	OBJECT_SCRATCH,
	OBJECT_PRIVATE,
	OBJECT_RESTING,	 /* a registration that has ended, kept for the next to use */
	OBJECT_LEFTOVER, /* a registration's buffers that the driver would not yet free */
};

struct handle_list {
	uint32_t count;
	uint32_t room;
	uint64_t handles[];
};

struct object {
	/* What queries copy comes first, to span few cache lines. */
	void *user_data;
	union {
		struct { /* OBJECT_USERPTR: the memory that its buffers cover */
			uint64_t user_address;
			uint64_t user_size;
		};
		struct {
			uint64_t mmap_offset; /* 0 unless the CPU maps it by the render node */
			void *extra; /* freed with it: a dmabuf's metadata, scratch's pieces */
		};
	};
	struct gpu_lists gpus;
	HsaMemFlags flags;
	uint16_t node_id;
	uint8_t kind;
	atomic_bool acquired; /* see index.h */
	bool answered;	      /* a query's answer may be remembered */
	bool internal;	      /* the library's own */
	bool maybe_unmapped;  /* from some of the GPUs that are listed, after failures */
	bool several_sizes;   /* were registered at this address */
	struct range range;

	const struct node *gpu;	  /* whose buffer it is */
	uint64_t handle;	  /* of its first buffer, or 0 */
	struct handle_list *more; /* those of further buffers, or NULL */
	struct share *share;	  /* set while it is offered to other processes */
	struct object *next;	  /* among a registration's older aliases, or among orphans */
	union {
		uint32_t calls[2]; /* of a registration, not yet undone; by enum gpu_list */
		_Atomic uint32_t answer_slot; /* of any other kind; see answers.h */
	};
};

struct object *object_new(enum object_kind kind);

/* Also releases its range. It has no buffers, and is not in the index. */
void object_free(struct object *obj);

static inline unsigned int object_buffer_count(const struct object *obj)
{
	return 1 + (obj->more ? obj->more->count : 0);
}

static inline uint64_t object_handle(const struct object *obj, unsigned int buffer)
{
	return buffer ? obj->more->handles[buffer - 1] : obj->handle;
}

/* Where GPUs see the first byte of a registration. */
static inline uint64_t object_alias(const struct object *obj)
{
	return obj->range.start + (obj->user_address & (page_size - 1));
}

/* The address that the driver knows it by. */
uint64_t object_gpu_address(const struct object *obj);

/* Creates buffers on obj->gpu. @buffer gives the flags, size and CPU address, and gets the offset.
 */
int object_alloc_buffers(struct object *obj, struct kfd_buffer *buffer);

/* Makes room for object_take_buffers(@obj, @from). */
int object_expect_buffers(struct object *obj, const struct object *from);
void object_take_buffers(struct object *obj, struct object *from);
void object_swap_buffers(struct object *a, struct object *b);

/* After a failure it can be tried again. */
int object_free_buffers(struct object *obj);

/* Lets the CPU see the buffer in the first @size bytes of the range. */
int object_map_to_cpu(struct object *obj, uint64_t size, bool accessible, uint64_t offset);
