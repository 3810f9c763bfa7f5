// SPDX-License-Identifier: MIT
/*
 * One allocation, registration or import. Four rules make it safe to share:
 *
 * 1. It enters the index fully built, and the index holds a reference.
 * 2. Whoever removes it holds its mutex, and marks it dead before unlocking.
 * 3. What queries copy changes only under both its mutex and the index's write lock.
 * 4. Its addresses are released once, after it has left the index.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "fmm/aperture.h"
#include "fmm/fmm.h"

/* The driver cannot make a userptr buffer of 512 GiB, so such memory is made of several. */
#define MAX_USERPTR_PIECE (512 * GIB - HUGE_PAGE)

enum object_kind {
	OBJECT_BUFFER,
	OBJECT_HOST,	/* pages that the driver does not know */
	OBJECT_ADDRESS, /* a range and nothing in it */
	OBJECT_USERPTR, /* the caller's pages; the range is their alias on GPUs */
	OBJECT_DMABUF,
	OBJECT_IPC,
	/* Queries do not see these: */
	OBJECT_SCRATCH,
	OBJECT_PRIVATE,
};

enum gpu_set {
	GPUS_REGISTERED,
	GPUS_MAPPED,
};

/* Calls that are yet to be balanced by their opposite. */
struct tally {
	uint64_t calls;
	uint64_t undecided; /* opposites that may have meant any registration at this address */
};

struct registration {
	uint64_t address;
	uint64_t size;
	struct object *longer;	 /* the next at this address; the index's lock protects it */
	struct tally tallies[2]; /* by enum gpu_set */
};

struct object {
	/* What queries copy comes first, to span few cache lines. */
	void *user_data;
	union {
		struct registration *registration;
		struct scratch_piece *pieces;
		void *metadata; /* of a dmabuf */
	};
	HsaMemFlags flags;
	uint32_t node_id;
	uint16_t handle_count;
	uint8_t gpu_slots;
	uint8_t gpu_counts[2]; /* by enum gpu_set */
	uint8_t kind;
	struct range range;

	pthread_mutex_t lock;
	atomic_uint references;
	bool dead;
	bool internal;
	bool maybe_unmapped;	/* from some of the GPUs that are listed, after failures */
	const struct node *gpu; /* whose buffer it is */
	uint64_t mmap_offset;	/* 0 unless the CPU sees it through the render node */
	struct share *share;	/* set while it is offered to other processes */
	struct object *next;	/* in a list of locked registrations, or of orphans */

	/* Then, for each enum gpu_set, room for node ids and for gpu_ids. */
	uint64_t handles[];
};

static inline uint32_t *object_node_ids(struct object *obj, enum gpu_set set)
{
	return (uint32_t *)(void *)(obj->handles + obj->handle_count) + 2 * set * obj->gpu_slots;
}

static inline uint32_t *object_gpu_ids(struct object *obj, enum gpu_set set)
{
	return object_node_ids(obj, set) + obj->gpu_slots;
}

bool object_has_gpu(struct object *obj, enum gpu_set set, uint32_t gpu_id);

/* Once the object is in the index, this needs the write lock. */
void object_add_gpus(struct object *obj, enum gpu_set set, const struct gpu_list *gpus);

/* Building. Until it is published, an object is its maker's alone. */

/* @userptr_size is 0 unless the buffer will be made of CPU pages. */
struct object *object_new(struct fmm *fmm, enum object_kind kind, uint64_t userptr_size);

/* The address that the driver knows it by. */
uint64_t object_gpu_address(struct fmm *fmm, const struct object *obj);

/* Creates its buffer on obj->gpu. @buffer gives the flags and CPU address, and gets the offset. */
int object_alloc_buffer(struct fmm *fmm, struct object *obj, struct kfd_buffer *buffer);

/* Lets the CPU see the buffer in the first @size bytes of the range. */
int object_map_to_cpu(struct object *obj, uint64_t size, bool accessible, uint64_t offset);

/*
 * Ends the building, whose result was @err: enters @obj in the index and gives its address, or
 * undoes all and frees it. -EEXIST if the same memory is registered already.
 */
int object_publish(struct fmm *fmm, struct object *obj, int err, void **address);

/* Using */

enum match {
	MATCH_START,   /* a registration's address, or one in a range's first page */
	MATCH_SIBLING, /* the registration at the address that follows @shorter, or the first */
	MATCH_WITHIN,  /* any address of a range */
};

struct object_key {
	enum match match;
	uint64_t address;
	uint64_t size;		      /* for MATCH_START: a registration's, or 0 for the shortest */
	const struct object *shorter; /* acquired */
};

/* Returns the live object for @key, locked and referenced, or NULL. */
struct object *object_acquire(struct fmm *fmm, struct object_key key);
void object_release(struct object *obj);

static inline struct object *object_acquire_at(struct fmm *fmm, const void *address)
{
	return object_acquire(fmm,
			      (struct object_key){ MATCH_START, .address = (uintptr_t)address });
}

/* The caller has acquired @obj, and still releases it. After a failure it can be tried again. */
int object_destroy(struct fmm *fmm, struct object *obj);
