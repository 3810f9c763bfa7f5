// SPDX-License-Identifier: MIT
#include "fmm/mappings.h"

#include <string.h>

#include "util/log.h"

struct gpu_ids {
	uint32_t count;
	uint32_t ids[MAX_GPUS];
};

static void list_ids(const struct roster *roster, gpu_set gpus, struct gpu_ids *list)
{
	list->count = gpu_set_list(gpus, roster->gpu_ids, list->ids);
}

static gpu_set mapped_gpus(const struct object *obj)
{
	return gpu_lists_get(&obj->gpus, GPUS_MAPPED);
}

gpu_set mappings_default(const struct roster *roster, const struct object *obj)
{
	const struct node *owner = node_get_gpu(roster->nodes, obj->node_id);
	gpu_set registered = gpu_lists_get(&obj->gpus, GPUS_REGISTERED);

	if (registered)
		return registered & roster->all;
	return owner && obj->kind != OBJECT_USERPTR ? roster->peers[owner->slot] : roster->all;
}

static int unmap_buffer(const struct object *obj, uint64_t handle, const struct gpu_ids *list,
			uint32_t *done)
{
	for (*done = 0;; ++*done) {
		uint32_t more;
		int err = kfd_unmap(handle, list->ids + *done, list->count - *done, &more);

		*done += more;
		/* The driver refuses to unmap what is not mapped. */
		if (err != -EINVAL || !obj->maybe_unmapped || *done == list->count)
			return err;
	}
}

/* @gpus are all that it is mapped on, or its lists have room. */
static FLATTEN OUT_OF_LINE int remove_mappings(struct index *index, const struct roster *roster,
					       struct object *obj, gpu_set gpus)
{
	unsigned int buffers = object_buffer_count(obj);
	gpu_set kept = mapped_gpus(obj) & ~gpus;
	struct gpu_ids list;
	uint32_t done = 0;
	int err = 0;

	list_ids(roster, gpus, &list);
	for (unsigned int i = 0; !err && i < buffers; i++)
		err = unmap_buffer(obj, object_handle(obj, i), &list, &done);
	if (err) {
		log_error("cannot unmap %p from GPUs: %s", (void *)obj->range.start,
			  strerror(-err));
		/* Its buffers now differ, so all these GPUs stay listed. */
		if (buffers > 1) {
			obj->maybe_unmapped = true;
			return err;
		}
		kept |= gpu_set_skip(gpus, done);
	}
	index_set_gpus(index, roster, obj, GPUS_MAPPED, kept);
	return err;
}

int mappings_clear(struct index *index, const struct roster *roster, struct object *obj)
{
	gpu_set mapped = mapped_gpus(obj);

	return mapped ? remove_mappings(index, roster, obj, mapped) : 0;
}

OUT_OF_LINE int mappings_clear_and_destroy(struct index *index, const struct roster *roster,
					   struct object *obj)
{
	int err = mappings_clear(index, roster, obj);

	return err ? err : index_destroy(index, obj);
}

/* Buffer number @failed reached @done GPUs, and those before it all. */
static OUT_OF_LINE bool undo_map(const struct object *obj, unsigned int failed,
				 const struct gpu_ids *list, uint32_t done)
{
	bool undone = !kfd_unmap(object_handle(obj, failed), list->ids, done, &done);

	while (failed--)
		undone &= !kfd_unmap(object_handle(obj, failed), list->ids, list->count, &done);
	return undone;
}

/* Makes a doubtful list true: mapping twice does no harm. */
static OUT_OF_LINE int confirm_mappings(const struct roster *roster, struct object *obj)
{
	struct gpu_ids list;
	uint32_t done;
	int err = 0;

	list_ids(roster, mapped_gpus(obj), &list);
	for (unsigned int i = 0; !err && i < object_buffer_count(obj); i++)
		err = kfd_map(object_handle(obj, i), list.ids, list.count, &done);
	obj->maybe_unmapped = err;
	return err;
}

static FLATTEN OUT_OF_LINE int add_mappings(struct index *index, const struct roster *roster,
					    struct object *obj, gpu_set gpus)
{
	gpu_set mapped = mapped_gpus(obj);
	struct gpu_ids list;
	uint32_t done;
	int err = obj->maybe_unmapped ? confirm_mappings(roster, obj) : 0;

	if (err || !(gpus & ~mapped))
		return err;
	err = gpu_lists_prepare(&obj->gpus, roster, mapped | gpus);
	if (err)
		return err;

	list_ids(roster, gpus & ~mapped, &list);
	for (unsigned int i = 0; !err && i < object_buffer_count(obj); i++) {
		err = kfd_map(object_handle(obj, i), list.ids, list.count, &done);
		if (!err)
			continue;
		log_error("cannot map %p on GPUs: %s", (void *)obj->range.start, strerror(-err));
		if (undo_map(obj, i, &list, done))
			return err;
		/* What cannot be undone stays listed, so that an unmap will see to it. */
		obj->maybe_unmapped = true;
	}
	index_set_gpus(index, roster, obj, GPUS_MAPPED, mapped | gpus);
	return err;
}

int mappings_add(struct index *index, const struct roster *roster, struct object *obj, gpu_set gpus)
{
	bool is_done = !(gpus & ~mapped_gpus(obj)) && !obj->maybe_unmapped;

	return is_done ? 0 : add_mappings(index, roster, obj, gpus);
}

int mappings_replace(struct index *index, const struct roster *roster, struct object *obj,
		     gpu_set gpus)
{
	gpu_set others = mapped_gpus(obj) & ~gpus;
	int err;

	if (!others)
		return mappings_add(index, roster, obj, gpus);
	err = gpu_lists_make_room(&obj->gpus, roster);
	if (!err)
		err = mappings_add(index, roster, obj, gpus);
	return err ? err : remove_mappings(index, roster, obj, others);
}
