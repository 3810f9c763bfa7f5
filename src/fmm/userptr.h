// SPDX-License-Identifier: MIT
/*
 * Registrations of the caller's own memory as userptr buffers.
 *
 * An unmap or a deregistration names only an address, so it cannot say which of several sizes it
 * means. All that start at one address are therefore one registration, which covers the greatest
 * size so far, counts its calls, and ends when every one of them has been undone.
 *
 * It grows by a buffer for the new pages alone, while its alias has room for them. Otherwise it
 * gets a new alias with room to double. Older aliases may be in use, so they stay until the end:
 * in all, at most three times the greatest size is pinned.
 */
#pragma once

#include "fmm/state.h"

struct user_memory {
	uint64_t address;
	uint64_t size;
	HsaMemFlags flags; /* only its coherence */
	gpu_set gpus;
};

/*
 * For an address that had no object. It uses up @rested, unless that is NULL, and may make an SVM
 * range instead. -ERR_LOOK_AGAIN.
 */
int userptr_register(struct fmm *fmm, struct object *rested, const struct user_memory *memory);

/* The caller has acquired @obj, and these release it. */
int userptr_register_again(struct fmm *fmm, struct object *obj, const struct user_memory *memory);
int userptr_map(struct fmm *fmm, struct object *obj, uint64_t size, gpu_set gpus,
		uint64_t *gpu_address);
int userptr_unmap(struct fmm *fmm, struct object *obj);
int userptr_deregister(struct fmm *fmm, struct object *obj);
