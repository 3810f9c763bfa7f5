// SPDX-License-Identifier: MIT
/* The calls that take an address and do what suits the kind of object there. */
#include "fmm/in_place.h"
#include "fmm/mappings.h"
#include "fmm/scratch.h"
#include "fmm/userptr.h"

/* Memory in place needs no undoing, and other registrations may cover the same pages. */
static int undo_in_place(struct fmm *fmm)
{
	return fmm_uses_svm(fmm) || !fmm_nodes(fmm)->has_dgpu ? 0 : -ERR_UNKNOWN_ADDRESS;
}

int fmm_free(struct fmm *fmm, const void *address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	int err;

	if (!obj)
		return fmm_uses_svm(fmm) ? 0 : -ERR_UNKNOWN_ADDRESS;
	if (obj->kind == OBJECT_USERPTR)
		return userptr_deregister(fmm, obj);

	if (obj->internal)
		err = -EPERM;
	else if (obj->kind == OBJECT_SCRATCH)
		err = scratch_destroy(fmm, obj);
	else
		err = index_destroy(&fmm->index, obj);
	if (err)
		index_release(&fmm->index, obj);
	return err;
}

FLATTEN int fmm_register(struct fmm *fmm, const void *address, uint64_t size, HsaMemFlags flags,
			 gpu_set gpus)
{
	const struct user_memory memory = {
		.address = (uintptr_t)address,
		.size = size,
		.flags.ui32 = { .CoarseGrain = flags.ui32.CoarseGrain,
				.ExtendedCoherent = flags.ui32.ExtendedCoherent },
		.gpus = gpus,
	};
	int err;

	if (size > MAX_RANGE_SIZE)
		return -ENOMEM;

	/* Threads may race to register at one address. The losers join the winner. */
	do {
		struct object *obj = index_acquire(&fmm->index, address, MATCH_START_OR_RESTING);

		if (!obj || obj->kind == OBJECT_RESTING) {
			err = userptr_register(fmm, obj, &memory);
		} else if (obj->kind == OBJECT_USERPTR) {
			err = userptr_register_again(fmm, obj, &memory);
		} else {
			index_release(&fmm->index, obj);
			err = fmm->registers_allocations ? 0 : -ERR_OWN_MEMORY;
		}
	} while (err == -ERR_LOOK_AGAIN);
	return err;
}

FLATTEN int fmm_deregister(struct fmm *fmm, const void *address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	int err = 0;

	if (!obj)
		return undo_in_place(fmm);
	if (obj->kind == OBJECT_USERPTR)
		return userptr_deregister(fmm, obj);

	if (obj->kind == OBJECT_DMABUF || obj->kind == OBJECT_IPC) {
		err = mappings_clear_and_destroy(&fmm->index, fmm->roster, obj);
		if (!err)
			return 0;
	} else if (obj->kind != OBJECT_HOST && !fmm->registers_allocations) {
		err = -ERR_UNKNOWN_ADDRESS;
	}
	index_release(&fmm->index, obj);
	return err;
}

static int map_buffer(struct fmm *fmm, struct object *obj, gpu_set gpus, uint64_t *gpu_address)
{
	const struct roster *roster = fmm->roster;
	int err;

	if (!obj->handle || obj->range.aperture->kind == APERTURE_TOKENS)
		return -ERR_NOT_MAPPABLE;
	if (!gpu_lists_allow(&obj->gpus, gpus))
		return -EACCES;

	if (!gpus)
		err = mappings_add(&fmm->index, roster, obj, mappings_default(roster, obj));
	else if (obj->internal) /* Queues and events need it where it is. */
		err = mappings_add(&fmm->index, roster, obj, gpus);
	else
		err = mappings_replace(&fmm->index, roster, obj, gpus);

	if (!err && obj->range.aperture->kind == APERTURE_PRIVATE)
		*gpu_address = object_gpu_address(obj);
	return err;
}

FLATTEN int fmm_map(struct fmm *fmm, const void *address, uint64_t size, gpu_set gpus,
		    uint64_t *gpu_address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	int err;

	if (!obj)
		return in_place_map(fmm, (uintptr_t)address, size, gpus, gpu_address);
	if (obj->kind == OBJECT_USERPTR)
		return userptr_map(fmm, obj, size, gpus, gpu_address);

	if (obj->kind == OBJECT_SCRATCH)
		err = scratch_map(obj, (uintptr_t)address, size);
	else if (obj->kind == OBJECT_HOST)
		err = sys_touch(obj->range.start, MIN(size, obj->range.size));
	else
		err = map_buffer(fmm, obj, gpus, gpu_address);
	index_release(&fmm->index, obj);
	return err;
}

FLATTEN int fmm_unmap(struct fmm *fmm, const void *address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	int err;

	if (!obj)
		return undo_in_place(fmm);
	if (obj->kind == OBJECT_USERPTR)
		return userptr_unmap(fmm, obj);

	if (obj->internal)
		err = -EPERM;
	else if (obj->kind == OBJECT_SCRATCH)
		err = scratch_unmap(obj, (uintptr_t)address);
	else
		err = mappings_clear(&fmm->index, fmm->roster, obj);
	index_release(&fmm->index, obj);
	return err;
}
