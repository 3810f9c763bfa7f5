// SPDX-License-Identifier: MIT
/* Finds objects by address. Its lock is a leaf: never held across a system call or malloc. */
#pragma once

#include "fmm/object.h"
#include "util/brlock.h"
#include "util/btree.h"

struct index {
	struct brlock lock;
	struct btree ranges;	      /* every object, by the start of its range */
	struct rb_tree registrations; /* by the caller's addresses, which may overlap */
};

/* Takes over the maker's reference. -EEXIST if the same memory is registered already. */
int index_insert(struct index *index, struct object *obj);

/* Drops that reference. The caller holds another. */
void index_remove(struct index *index, struct object *obj);

/* Returns the object with a new reference, or NULL. */
struct object *index_get(struct index *index, struct object_key key);

/* With the lock held: the object whose range holds @address, or NULL. */
static inline struct object *index_range_at(const struct index *index, uint64_t address)
{
	struct object *obj = btree_floor(&index->ranges, address);

	return obj && address - obj->range.start < obj->range.size ? obj : NULL;
}

static inline struct object *registered_object(const struct interval *pages)
{
	return pages ? ((const struct registration *)pages)->object : NULL;
}
