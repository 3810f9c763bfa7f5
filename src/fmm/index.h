// SPDX-License-Identifier: MIT
/*
 * Finds objects by address, and gives each to one thread at a time. The rules:
 *
 * 1. An object enters the index fully built.
 * 2. Only the thread that has acquired it changes or removes it. Others wait, and then look again.
 * 3. What queries copy changes only under the write lock, since they acquire nothing.
 * 4. Its addresses are released once, after it has left the index.
 *
 * The lock is a leaf: never held across a system call or malloc.
 */
#pragma once

#include "fmm/object.h"
#include "util/brlock.h"
#include "util/btree.h"

/* Another thread has just registered memory at the same address. */
#define ERR_RACE_LOST ENOTUNIQ

struct index {
	struct brlock lock;
	struct btree ranges;	    /* every object that has one */
	struct btree registrations; /* by the caller's address, each with its newest alias */
	unsigned int waiters;
	pthread_cond_t released;
};

int index_init(struct index *index);

/*
 * Ends the building of @obj, whose result was @err: enters it and gives its address, or undoes all
 * and frees it. -ERR_RACE_LOST for a registration.
 */
int index_publish(struct index *index, struct object *obj, int err, void **address);

/* Puts the alias @newer in the place of the acquired @obj, which it then holds as its next. */
int index_supersede(struct index *index, struct object *obj, struct object *newer);

/* Gives an acquired registration a greater size. */
void index_lengthen(struct index *index, struct object *obj, uint64_t user_size);

/* For an acquired object. It cannot fail once the lists are prepared for @gpus. */
int index_set_gpus(struct index *index, const struct roster *roster, struct object *obj,
		   enum gpu_list which, gpu_set gpus);

enum match {
	MATCH_START,  /* a registration's address or alias, or one in a range's first page */
	MATCH_WITHIN, /* any address of a range */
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

/* With the read lock held: the object that holds @address, or NULL. Registrations come first. */
struct object *index_holding(const struct index *index, uint64_t address);
