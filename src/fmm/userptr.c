// SPDX-License-Identifier: MIT
#include "fmm/userptr.h"

#include <string.h>

#include "fmm/flags.h"
#include "fmm/in_place.h"
#include "fmm/mappings.h"
#include "util/log.h"

/* Each costs an ioctl whenever its alias is mapped, so more than these are merged first. */
#define MAX_EXTENSIONS 16

/* A count that reaches its limit stays there, and its registration never ends. */
static void count_call(struct object *obj, enum gpu_list which)
{
	obj->calls[which] += obj->calls[which] < UINT32_MAX;
}

/* False for the last call, which is undone only once the driver has done its part. */
static bool undo_one_of_several(struct object *obj, enum gpu_list which)
{
	if (obj->calls[which] <= 1)
		return false;
	obj->calls[which] -= obj->calls[which] < UINT32_MAX;
	return true;
}

static uint64_t covered_size(const struct object *alias)
{
	return alias->kind == OBJECT_USERPTR && alias->handle ? alias->user_size : 0;
}

static struct object *init_alias(struct fmm *fmm, struct object *alias, uint64_t address,
				 HsaMemFlags flags)
{
	if (alias) {
		alias->kind = OBJECT_USERPTR;
		alias->user_address = address;
		alias->flags = flags;
		alias->gpu = fmm_nodes(fmm)->gpus[0];
		alias->node_id = alias->gpu->id;
	}
	return alias;
}

static struct object *new_alias(struct fmm *fmm, uint64_t address, HsaMemFlags flags)
{
	return init_alias(fmm, object_new(OBJECT_USERPTR), address, flags);
}

static OUT_OF_LINE int hold_addresses(struct layout *layout, struct object *alias, uint64_t size)
{
	uint64_t original = align_down(alias->user_address, page_size);

	range_release(&alias->range);
	if (!aliases_hold(&layout->aliases, &alias->range, original, size))
		return 0;
	return range_hold_like(&alias->range, layout->coarse, original, size);
}

/* Fills the start of @alias's range with @pages. */
static int pin(struct fmm *fmm, struct object *alias, struct span pages)
{
	struct kfd_buffer buffer = {
		.flags = flags_for_registration(alias->flags),
		.cpu_address = pages.start,
		.size = pages.size,
	};
	int err;

	if (fmm->userptrs_refused)
		return -EOPNOTSUPP;
	if (fmm->config->check_userptr && sys_touch(pages.start, pages.size))
		return -EFAULT;
	/* The driver would refuse these too, but with an error in the kernel's log each time. */
	if (fmm->has_svm_ranges && in_place_has_svm_range(fmm, pages))
		return -EADDRINUSE;

	err = object_alloc_buffers(alias, &buffer);
	if (err == -EOPNOTSUPP)
		fmm->userptrs_refused = true;
	else if (err == -EADDRINUSE)
		fmm_note_svm_range(fmm);
	return err;
}

/* @err came of trying userptrs. */
static OUT_OF_LINE int fall_back_to_svm(struct fmm *fmm, const struct user_memory *memory, int err)
{
	if (fmm_uses_svm(fmm))
		err = in_place_register(fmm, span_of(memory->address, memory->size), memory->flags);
	return err;
}

static int report(const struct user_memory *memory, int err)
{
	if (err && err != -ERR_LOOK_AGAIN)
		log_error("cannot register %llu bytes at %p: %s", (unsigned long long)memory->size,
			  (void *)memory->address, strerror(-err));
	return err;
}

/* It may have room to double, as a new one may. Any huge page must stay one. */
static bool suits(const struct range *alias, struct span pages)
{
	return pages.size <= alias->size && alias->size <= 2 * pages.size &&
	       (alias->size < HUGE_PAGE || is_aligned(alias->start - pages.start, HUGE_PAGE));
}

static int pin_first(struct fmm *fmm, struct object *obj, const struct user_memory *memory)
{
	struct span pages = span_of(memory->address, memory->size);
	int err = suits(&obj->range, pages) ? 0 : hold_addresses(&fmm->layout, obj, pages.size);

	if (!err)
		err = pin(fmm, obj, pages);
	if (!err)
		obj->user_size = memory->size;
	return err;
}

/* An object without an alias stays, to count the call: userptrs may yet join it. */
static OUT_OF_LINE int become_svm(struct fmm *fmm, struct object *obj,
				  const struct user_memory *memory, int err)
{
	if (object_free_buffers(obj))
		return err;
	range_release(&obj->range);
	obj->range.start = obj->range.size = 0;
	return fall_back_to_svm(fmm, memory, err);
}

static bool tries_svm_first(struct fmm *fmm)
{
	return (!fmm->userptr_first || fmm->userptrs_refused) && fmm_uses_svm(fmm);
}

int userptr_register(struct fmm *fmm, struct object *rested, const struct user_memory *memory)
{
	bool svm_first = tries_svm_first(fmm);
	struct object *obj;
	void *alias;
	int err;

	if (svm_first &&
	    !in_place_register(fmm, span_of(memory->address, memory->size), memory->flags)) {
		if (rested)
			object_free(rested);
		return 0;
	}

	obj = init_alias(fmm, rested ? rested : object_new(OBJECT_USERPTR), memory->address,
			 memory->flags);
	if (!obj)
		return -ENOMEM;
	obj->calls[GPUS_REGISTERED] = 1;
	obj->user_data = NULL;
	obj->several_sizes = false;
	atomic_store_explicit(&obj->acquired, false, memory_order_relaxed);

	err = gpu_lists_init(&obj->gpus, fmm->roster, memory->gpus);
	if (!err)
		err = pin_first(fmm, obj, memory);
	if (err && !svm_first)
		err = become_svm(fmm, obj, memory, err);
	return report(memory, index_publish(&fmm->index, obj, err, &alias));
}

/* Frees @spare, which is not in the index. */
static int free_leftover(struct fmm *fmm, struct object *spare)
{
	int err = mappings_clear(&fmm->index, fmm->roster, spare);

	if (!err)
		err = object_free_buffers(spare);
	if (!err)
		object_free(spare);
	return err;
}

/* What the driver keeps of @spare stays with @obj until the end. */
static void discard(struct fmm *fmm, struct object *obj, struct object *spare)
{
	spare->kind = OBJECT_LEFTOVER;
	if (free_leftover(fmm, spare)) {
		spare->next = obj->next;
		obj->next = spare;
	}
}

/* An object for building buffers in @alias's range, from @offset on. */
static struct object *new_part(struct fmm *fmm, const struct object *alias, uint64_t offset)
{
	struct object *part = new_alias(fmm, alias->user_address, alias->flags);

	if (part) {
		part->range.aperture = alias->range.aperture;
		part->range.start = alias->range.start + offset;
	}
	return part;
}

/* Queries may lead any user of @obj to the new pages at once, so they are mapped as it is. */
static int pin_beside(struct fmm *fmm, const struct object *obj, struct object *addition,
		      struct span pages)
{
	gpu_set mapped = gpu_lists_get(&obj->gpus, GPUS_MAPPED);
	int err = pin(fmm, addition, pages);

	return err ? err : mappings_add(&fmm->index, fmm->roster, addition, mapped);
}

static int extend(struct fmm *fmm, struct object *obj, struct span pages)
{
	uint64_t pinned = span_of(obj->user_address, obj->user_size).size;
	struct object *part;
	int err;

	if (pages.size == pinned)
		return 0;
	part = new_part(fmm, obj, pinned);
	if (!part)
		return -ENOMEM;

	err = pin_beside(fmm, obj, part,
			 (struct span){ pages.start + pinned, pages.size - pinned });
	if (!err)
		err = object_expect_buffers(obj, part);
	if (err) {
		discard(fmm, obj, part);
		return err;
	}
	object_take_buffers(obj, part);
	object_free(part);
	return 0;
}

/* Gives the registration a new alias, which @obj then is. */
static int move_on(struct fmm *fmm, struct object **obj, uint64_t size, HsaMemFlags flags)
{
	struct object *older = *obj, *newer = new_alias(fmm, older->user_address, flags);
	struct span pages = span_of(older->user_address, size);
	int err;

	if (!newer)
		return -ENOMEM;
	newer->user_size = size;
	memcpy(newer->calls, older->calls, sizeof(newer->calls));

	err = gpu_lists_init(&newer->gpus, fmm->roster,
			     gpu_lists_get(&older->gpus, GPUS_REGISTERED));
	if (!err && hold_addresses(&fmm->layout, newer, 2 * pages.size))
		err = hold_addresses(&fmm->layout, newer, pages.size);
	if (!err)
		err = pin_beside(fmm, older, newer, pages);
	if (!err)
		err = index_supersede(&fmm->index, older, newer);
	if (err)
		discard(fmm, older, newer);
	else
		*obj = newer;
	return err;
}

/* Memory of a stronger kind serves those who ask for a weaker one. */
static int coherence(HsaMemFlags flags)
{
	return flags.ui32.ExtendedCoherent + !flags.ui32.CoarseGrain;
}

/* Makes @obj cover @memory, which has another size than some earlier call gave. */
static OUT_OF_LINE int cover(struct fmm *fmm, struct object **obj, const struct user_memory *memory)
{
	uint64_t covered = covered_size(*obj);
	struct span pages = span_of(memory->address, memory->size);
	int err;

	if (!covered || coherence(memory->flags) > coherence((*obj)->flags))
		return move_on(fmm, obj, MAX(memory->size, covered), memory->flags);
	if (memory->size <= covered)
		return 0;
	if (pages.size > (*obj)->range.size)
		return move_on(fmm, obj, memory->size, (*obj)->flags);

	err = extend(fmm, *obj, pages);
	if (!err)
		index_lengthen(&fmm->index, *obj, memory->size);
	return err;
}

/* An empty set stands for all GPUs. */
static int choose_gpus(gpu_set before, gpu_set asked, bool several_sizes, gpu_set *chosen)
{
	if (several_sizes)
		*chosen = before && asked ? before | asked : 0;
	else if (before && asked != before)
		return -ERR_OTHER_GPUS;
	else
		*chosen = asked;
	return 0;
}

static int join(struct fmm *fmm, struct object **obj, const struct user_memory *memory)
{
	bool several_sizes = (*obj)->several_sizes || memory->size != covered_size(*obj);
	gpu_set before = gpu_lists_get(&(*obj)->gpus, GPUS_REGISTERED), gpus;
	int err = choose_gpus(before, memory->gpus, several_sizes, &gpus);

	if (!err && several_sizes) {
		err = cover(fmm, obj, memory);
		if (err && memory->size > covered_size(*obj))
			err = fall_back_to_svm(fmm, memory, err);
	}
	if (!err && gpus != before)
		err = index_set_gpus(&fmm->index, fmm->roster, *obj, GPUS_REGISTERED, gpus);
	if (err)
		return err;

	(*obj)->several_sizes = several_sizes;
	count_call(*obj, GPUS_REGISTERED);
	return 0;
}

int userptr_register_again(struct fmm *fmm, struct object *obj, const struct user_memory *memory)
{
	/* An alias stands for memory that is registered, and has no pages of its own to add. */
	bool by_alias = memory->address != obj->user_address;
	int err = by_alias && memory->size > covered_size(obj) ? -EFAULT : join(fmm, &obj, memory);

	index_release(&fmm->index, obj);
	return report(memory, err);
}

/* Replaces the buffers of an @alias that is mapped nowhere by one. If that fails, they will do. */
static OUT_OF_LINE void merge_buffers(struct fmm *fmm, struct object *obj, struct object *alias)
{
	struct object *whole = new_part(fmm, alias, 0);

	if (!whole)
		return;
	if (!pin(fmm, whole, span_of(alias->user_address, alias->user_size)))
		object_swap_buffers(alias, whole);
	discard(fmm, obj, whole);
}

static bool is_worth_merging(const struct object *alias)
{
	return object_buffer_count(alias) >
		       MAX_EXTENSIONS + alias->user_size / MAX_USERPTR_BUFFER &&
	       !gpu_lists_get(&alias->gpus, GPUS_MAPPED);
}

static int unmap_aliases(struct fmm *fmm, struct object *obj)
{
	int err = 0;

	for (struct object *alias = obj; alias && !err; alias = alias->next)
		err = mappings_clear(&fmm->index, fmm->roster, alias);
	return err;
}

/* There may be several users, so none takes an alias away from a GPU. */
static int map_aliases(struct fmm *fmm, struct object *obj, gpu_set gpus)
{
	int err = 0;

	for (struct object *alias = obj; alias && !err; alias = alias->next) {
		if (!covered_size(alias))
			continue;
		if (is_worth_merging(alias))
			merge_buffers(fmm, obj, alias);
		err = mappings_add(&fmm->index, fmm->roster, alias, gpus);
	}
	if (err && !obj->calls[GPUS_MAPPED])
		unmap_aliases(fmm, obj);
	return err;
}

int userptr_map(struct fmm *fmm, struct object *obj, uint64_t size, gpu_set gpus,
		uint64_t *gpu_address)
{
	int err;

	if (MAX(size, 1) > covered_size(obj)) {
		err = in_place_map(fmm, obj->user_address, size, gpus, gpu_address);
	} else if (!gpu_lists_allow(&obj->gpus, gpus)) {
		err = -EACCES;
	} else {
		err = map_aliases(fmm, obj, gpus ? gpus : mappings_default(fmm->roster, obj));
		if (!err)
			*gpu_address = object_alias(obj);
	}
	if (!err)
		count_call(obj, GPUS_MAPPED);
	index_release(&fmm->index, obj);
	return err;
}

int userptr_unmap(struct fmm *fmm, struct object *obj)
{
	int err = 0;

	if (!undo_one_of_several(obj, GPUS_MAPPED)) {
		err = unmap_aliases(fmm, obj);
		if (!err)
			obj->calls[GPUS_MAPPED] = 0;
	}
	index_release(&fmm->index, obj);
	return err;
}

/* The newest alias goes last, since it is what finds the others for a second try. */
static OUT_OF_LINE int destroy_aliases(struct fmm *fmm, struct object *obj)
{
	while (obj->next) {
		struct object *older = obj->next, *after = older->next;
		int err = older->kind == OBJECT_LEFTOVER ? free_leftover(fmm, older)
							 : index_destroy(&fmm->index, older);

		if (err)
			return err;
		obj->next = after;
	}
	return index_destroy(&fmm->index, obj);
}

/* Only a small alias rests, and only where the next registration will want one. */
static bool may_rest(struct fmm *fmm, const struct object *obj)
{
	return obj->range.aperture == &fmm->layout.aliases.aperture && !obj->next && !obj->more &&
	       !tries_svm_first(fmm);
}

static int end_registration(struct fmm *fmm, struct object *obj)
{
	int err = unmap_aliases(fmm, obj);

	if (err)
		return err;
	obj->calls[GPUS_MAPPED] = 0;
	if (!may_rest(fmm, obj))
		return destroy_aliases(fmm, obj);

	err = object_free_buffers(obj);
	if (!err)
		index_put_to_rest(&fmm->index, obj);
	return err;
}

int userptr_deregister(struct fmm *fmm, struct object *obj)
{
	int err = 0;

	if (!undo_one_of_several(obj, GPUS_REGISTERED)) {
		err = end_registration(fmm, obj);
		if (!err) {
			aliases_trim(&fmm->layout.aliases);
			return 0;
		}
	}
	index_release(&fmm->index, obj);
	return err;
}
