// SPDX-License-Identifier: MIT
/* Finds objects by address. Its lock is a leaf: never held across a system call or malloc. */
#pragma once

#include "fmm/object.h"
#include "util/brlock.h"
#include "util/btree.h"

struct index {
	struct brlock lock;
	struct btree ranges; /* every object */
	/* By the caller's addresses. An entry lists all that start there, from the shortest up. */
	struct btree registrations;
};

/* Takes over the maker's reference. -EEXIST if the same memory is registered already. */
int index_insert(struct index *index, struct object *obj);

/* Drops that reference. The caller holds another. */
void index_remove(struct index *index, struct object *obj);

/* Returns the object with a new reference, or NULL. */
struct object *index_get(struct index *index, struct object_key key);

/* With the lock held: the object that holds @address, or NULL. Registrations come first. */
struct object *index_holding(const struct index *index, uint64_t address);
