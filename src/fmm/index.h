// SPDX-License-Identifier: MIT
/*
 * Finds objects by address, and gives each to one thread at a time. The rules:
 *
 * 1. An object enters the index fully built.
 * 2. Only the thread that has acquired it changes or removes it. Others wait, and then look again.
 * 3. Queries acquire nothing, so what they copy changes atomically or under the write lock.
 * 4. An answer is remembered only while its object is not acquired, and so cannot go stale.
 * 5. Its addresses are released once, after it has left the index.
 *
 * The lock is a leaf: never held across a system call or malloc.
 */
#pragma once

#include "fmm/answers.h"
#include "fmm/object.h"
#include "os/brlock.h"
#include "util/btree.h"

/* What is at the address of a new registration has changed, so look again. */
#define ERR_LOOK_AGAIN ENOTUNIQ

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct index {
	struct brlock lock;
	struct btree ranges;	    /* every object that has one */
	struct btree registrations; /* by the caller's address, each with its newest alias */
	size_t range_count;	    /* without aliases */
	bool ranges_have_overlapped;
	struct object *resting;

	/* For ranges other than aliases. Changed under lock.spin. */
	BRLOCK_APART struct answers answers;
};

int index_init(struct index *index);

/*
 * Ends the building of @obj, whose result was @err: enters it and gives its address, or undoes all
 * and frees it. -ERR_LOOK_AGAIN for a registration.
 */
int index_publish(struct index *index, struct object *obj, int err, void **address);

/* Puts the alias @newer in the place of the acquired @obj, which it then holds as its next. */
int index_supersede(struct index *index, struct object *obj, struct object *newer);

/* Gives an acquired registration a greater size. */
void index_lengthen(struct index *index, struct object *obj, uint64_t user_size);

/*
 * Takes out an acquired registration that has no buffers left. Another often follows, so the object
 * rests with its alias until that takes it, or another registration ends.
 */
void index_put_to_rest(struct index *index, struct object *obj);

int index_set_scattered_gpus(struct index *index, const struct roster *roster, struct object *obj,
			     enum gpu_list which, gpu_set gpus);

/* For an acquired object. It cannot fail once the lists are prepared for @gpus. */
static inline int index_set_gpus(struct index *index, const struct roster *roster,
				 struct object *obj, enum gpu_list which, gpu_set gpus)
{
	if (!gpu_set_is_run(gpus))
		return index_set_scattered_gpus(index, roster, obj, which, gpus);
	gpu_lists_store(&obj->gpus, roster, which, gpus);
	return 0;
}

enum match {
	MATCH_START, /* a registration's address or alias, or one in a range's first page */
	MATCH_START_OR_RESTING, /* failing that, the resting object, to keep */
	MATCH_WITHIN,		/* any address of a range */
};

/* NULL if nothing is there. Any alias of a registration gives its newest. */
struct object *index_acquire(struct index *index, const void *address, enum match match);

/* The same for the object whose one buffer holds all of the range. */
struct object *index_acquire_buffer(struct index *index, const void *address, uint64_t size);
void index_release(struct index *index, struct object *obj);

/*
 * Frees the buffers, the range and the object. After a failure it stays acquired, and can be tried
 * again. An older alias counts as acquired along with the newest.
 */
int index_destroy(struct index *index, struct object *obj);

/* With the lock held: what index_acquire() would wait for. */
struct object *index_find(const struct index *index, uint64_t address, enum match match);

/* With the lock held: the object that holds @address, or NULL. Registrations come first. */
struct object *index_holding(const struct index *index, uint64_t address);

/* With lock.spin held, before a change to what queries say of @obj. */
static inline void index_forget_answer(struct index *index, struct object *obj)
{
	if (obj->answered) {
		answers_forget(&index->answers, obj->answer_slot);
		obj->answered = false;
	}
}
