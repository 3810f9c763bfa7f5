// SPDX-License-Identifier: MIT
/* Registers the caller's own memory, by exact address and size, and counts its users. */
#include <stdlib.h>
#include <string.h>

#include "fmm/manager.h"
#include "kfd/svm.h"
#include "util/log.h"

#define MAX_SMALL_REGISTRATION (64 * MIB)

struct user_memory {
	uint64_t address, size;
	uint64_t page_start, page_bytes;
	HsaMemFlags flags;
	const struct gpu_list *gpus;
};

static struct kfd_ioctl_svm_attribute svm_flag(uint32_t flag, bool set)
{
	return (struct kfd_ioctl_svm_attribute){ set ? KFD_IOCTL_SVM_ATTR_SET_FLAGS
						     : KFD_IOCTL_SVM_ATTR_CLR_FLAGS,
						 flag };
}

static int register_as_svm(const struct user_memory *memory)
{
	struct kfd_ioctl_svm_attribute coherence[] = {
		svm_flag(KFD_IOCTL_SVM_FLAG_COHERENT, !memory->flags.ui32.CoarseGrain),
		svm_flag(KFD_IOCTL_SVM_FLAG_EXT_COHERENT, memory->flags.ui32.ExtendedCoherent),
	};

	return kfd_svm_set(memory->page_start, memory->page_bytes, coherence,
			   ARRAY_SIZE(coherence));
}

static int hold_alias(struct fmm *fmm, struct range *alias, uint64_t size)
{
	if (size <= MAX_SMALL_REGISTRATION && !range_hold(alias, &fmm->aliases, 0, size, 0))
		return 0;
	return range_hold(alias, fmm->coarse, 0, size, 0);
}

static int register_as_userptr(struct fmm *fmm, const struct user_memory *memory)
{
	const struct node_table *nodes = fmm->nodes;
	struct kfd_buffer buffer = {
		.flags = flags_to_driver(memory->flags, false, false) |
			 KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE,
		.cpu_address = memory->page_start,
	};
	struct object *obj = object_new(fmm, OBJECT_USERPTR, memory->page_bytes);
	void *alias;
	int err;

	if (!obj)
		return -ENOMEM;
	obj->registration = malloc(sizeof(*obj->registration));
	if (!obj->registration)
		return object_publish(fmm, obj, -ENOMEM, &alias);

	*obj->registration = (struct registration){
		.address = memory->address,
		.size = memory->size,
		.tallies[GPUS_REGISTERED].calls = 1,
	};
	obj->flags = memory->flags;
	obj->gpu = nodes->gpus[0];
	obj->node_id = obj->gpu->id;
	object_add_gpus(obj, GPUS_REGISTERED, memory->gpus);

	err = fmm->config->check_userptr ? sys_touch(memory->address, memory->size) : 0;
	if (!err)
		err = hold_alias(fmm, &obj->range, memory->page_bytes);
	if (!err)
		err = object_alloc_buffer(fmm, obj, &buffer);
	if (err)
		log_error("cannot register %llu bytes at %p: %s", (unsigned long long)memory->size,
			  (void *)memory->address, strerror(-err));
	return object_publish(fmm, obj, err, &alias);
}

static int register_anew(struct fmm *fmm, const struct user_memory *memory)
{
	bool has_svm = fmm_uses_svm(fmm), svm_first = !fmm->userptr_first;
	int err;

	if (memory->size > MAX_RANGE_SIZE)
		return -ENOMEM;
	if (has_svm && svm_first && !register_as_svm(memory))
		return 0;

	err = register_as_userptr(fmm, memory);
	if (err && err != -EEXIST && has_svm && !svm_first)
		return register_as_svm(memory);
	return err;
}

static int register_again(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus)
{
	if (obj->kind != OBJECT_USERPTR)
		return fmm->registers_allocations ? 0 : -EEXIST;

	if (obj->gpu_counts[GPUS_REGISTERED]) {
		if (gpus->count != obj->gpu_counts[GPUS_REGISTERED])
			return -EALREADY;
		for (uint32_t i = 0; i < gpus->count; i++)
			if (!object_has_gpu(obj, GPUS_REGISTERED, gpus->gpus[i]->gpu_id))
				return -EALREADY;
	} else if (gpus->count) {
		brlock_write_lock(&fmm->index.lock);
		object_add_gpus(obj, GPUS_REGISTERED, gpus);
		brlock_write_unlock(&fmm->index.lock);
	}
	obj->registration->tallies[GPUS_REGISTERED].calls++;
	return 0;
}

int fmm_register(struct fmm *fmm, const void *address, uint64_t size, HsaMemFlags flags,
		 const struct gpu_list *gpus)
{
	struct object_key key = { MATCH_START, .address = (uintptr_t)address, .size = size };
	struct user_memory memory = { .address = key.address, .size = size, .gpus = gpus };
	struct object *obj;
	int err;

	memory.page_start = align_down(key.address, page_size);
	memory.page_bytes = align_up(key.address + size, page_size) - memory.page_start;
	memory.flags.ui32.CoarseGrain = flags.ui32.CoarseGrain;
	memory.flags.ui32.ExtendedCoherent = flags.ui32.ExtendedCoherent;

	/* Threads may race to register the same memory. The losers join the winner. */
	while (!(obj = object_acquire(fmm, key))) {
		err = register_anew(fmm, &memory);
		if (err != -EEXIST)
			return err;
	}
	err = register_again(fmm, obj, gpus);
	object_release(obj);
	return err;
}

/*
 * Registrations of several sizes may start at one address, and then a call that gives only the
 * address could mean any of them. Such a call is counted as undecided, and takes effect once every
 * call there is balanced. So no registration ends while it may be in use, and none is left over.
 */

static struct tally *tally_of(const struct object *obj, enum gpu_set what)
{
	return &obj->registration->tallies[what];
}

/* Lists the registrations at @address through obj->next, locking them in order of size. */
static struct object *acquire_siblings(struct fmm *fmm, uint64_t address, struct object *shortest)
{
	struct object_key key = { MATCH_SIBLING, .address = address };

	if (!shortest)
		shortest = object_acquire(fmm, key);
	for (struct object *obj = shortest; obj; obj = obj->next) {
		key.shorter = obj;
		obj->next = object_acquire(fmm, key);
	}
	return shortest;
}

static int finish(struct fmm *fmm, struct object *siblings, struct object *obj, enum gpu_set what)
{
	bool was_mapped = tally_of(obj, GPUS_MAPPED)->calls;
	int err = unmap_everywhere(fmm, obj);

	if (err)
		return err;
	tally_of(obj, GPUS_MAPPED)->calls = 0;
	if (what == GPUS_MAPPED)
		return 0;

	/* Undecided unmaps may have meant this one, so they must not count against the others. */
	for (; siblings; siblings = siblings->next)
		if (was_mapped || siblings == obj)
			tally_of(siblings, GPUS_MAPPED)->undecided = 0;

	err = object_destroy(fmm, obj);
	if (!err)
		tally_of(obj, GPUS_REGISTERED)->calls = 0;
	return err;
}

/* Returns the calls of all @siblings, and takes their undecided ones into @undecided. */
static uint64_t gather(struct object *siblings, enum gpu_set what, uint64_t *undecided)
{
	uint64_t calls = 0;

	for (struct object *obj = siblings; obj; obj = obj->next) {
		calls += tally_of(obj, what)->calls;
		*undecided += tally_of(obj, what)->undecided;
		tally_of(obj, what)->undecided = 0;
	}
	return calls;
}

static int balance(struct fmm *fmm, struct object *siblings, struct object *meant,
		   enum gpu_set what)
{
	uint64_t undecided = 0, calls = gather(siblings, what, &undecided);
	int err = 0;

	if (calls <= undecided + 1) {
		for (struct object *obj = siblings; obj && !err; obj = obj->next)
			err = finish(fmm, siblings, obj, what);
		/* After a failure, one more call finishes the rest. */
		calls = gather(siblings, what, &undecided);
		undecided = calls ? calls - 1 : 0;
	} else if (!meant) {
		undecided++;
	} else if (tally_of(meant, what)->calls > 1) {
		tally_of(meant, what)->calls--;
	} else {
		err = finish(fmm, siblings, meant, what);
	}

	while (siblings && !tally_of(siblings, what)->calls)
		siblings = siblings->next;
	if (siblings)
		tally_of(siblings, what)->undecided = undecided;
	return err;
}

int userptr_undo(struct fmm *fmm, struct object *obj, uint64_t address, enum gpu_set what)
{
	uint64_t user_address = obj->registration->address, alias = obj->range.start;
	bool by_alias = address != user_address;
	struct object *siblings, *meant = NULL;
	int err;

	/* Locks are taken in order of size, and this one may not be the shortest. */
	if (by_alias)
		object_release(obj);
	siblings = acquire_siblings(fmm, user_address, by_alias ? NULL : obj);

	for (obj = siblings; obj; obj = obj->next)
		if (by_alias ? obj->range.start == alias : !siblings->next)
			meant = obj;

	if (by_alias && !meant)
		err = -ENOENT;
	else if (meant && !tally_of(meant, what)->calls)
		err = unmap_everywhere(fmm, meant);
	else
		err = balance(fmm, siblings, meant, what);

	while ((obj = siblings)) {
		siblings = obj->next;
		object_release(obj);
	}
	return err;
}

int fmm_deregister(struct fmm *fmm, const void *address)
{
	const struct node_table *nodes = fmm->nodes;
	struct object *obj = object_acquire_at(fmm, address);
	int err;

	/* An SVM range stays as it is: other registrations may cover the same pages. */
	if (!obj)
		return fmm_uses_svm(fmm) || !nodes->has_dgpu ? 0 : -ENOENT;
	if (obj->kind == OBJECT_USERPTR)
		return userptr_undo(fmm, obj, (uintptr_t)address, GPUS_REGISTERED);

	if (obj->kind == OBJECT_DMABUF || obj->kind == OBJECT_IPC)
		err = unmap_and_destroy(fmm, obj);
	else
		err = obj->kind == OBJECT_HOST || fmm->registers_allocations ? 0 : -ENOENT;
	object_release(obj);
	return err;
}
