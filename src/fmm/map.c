// SPDX-License-Identifier: MIT
/* Maps buffers on GPUs, and keeps each object's list true to the driver's state. */
#include <string.h>

#include "fmm/manager.h"
#include "kfd/svm.h"
#include "util/log.h"

static void add_gpu(struct gpu_list *list, const struct node *gpu)
{
	if (gpu)
		list->gpus[list->count++] = gpu;
}

static void list_all(const struct node_table *nodes, struct gpu_list *list)
{
	list->count = 0;
	for (uint32_t i = 0; i < nodes->gpu_count; i++)
		add_gpu(list, nodes->gpus[i]);
}

static void list_defaults(const struct node_table *nodes, struct object *obj, struct gpu_list *list)
{
	const struct node *owner = node_get_gpu(nodes, obj->node_id);

	list->count = 0;
	if (obj->gpu_counts[GPUS_REGISTERED])
		for (unsigned int i = 0; i < obj->gpu_counts[GPUS_REGISTERED]; i++)
			add_gpu(list,
				node_find_gpu(nodes, object_gpu_ids(obj, GPUS_REGISTERED)[i]));
	else if (owner && obj->kind != OBJECT_USERPTR)
		for (uint32_t i = 0; i < owner->peer_count; i++)
			add_gpu(list, node_get_gpu(nodes, owner->peers[i]));
	else
		list_all(nodes, list);
}

static bool has_id(const uint32_t *ids, uint32_t count, uint32_t id)
{
	while (count--)
		if (ids[count] == id)
			return true;
	return false;
}

static void forget_mappings(struct fmm *fmm, struct object *obj, const uint32_t *gone,
			    uint32_t count)
{
	uint32_t *node_ids = object_node_ids(obj, GPUS_MAPPED);
	uint32_t *gpu_ids = object_gpu_ids(obj, GPUS_MAPPED);
	uint32_t listed = obj->gpu_counts[GPUS_MAPPED], kept = 0;

	brlock_write_lock(&fmm->index.lock);
	for (uint32_t i = 0; count < listed && i < listed; i++) {
		if (!has_id(gone, count, gpu_ids[i])) {
			node_ids[kept] = node_ids[i];
			gpu_ids[kept++] = gpu_ids[i];
		}
	}
	obj->gpu_counts[GPUS_MAPPED] = kept;
	brlock_write_unlock(&fmm->index.lock);
}

static int unmap_piece(const struct object *obj, uint64_t handle, const uint32_t *gpu_ids,
		       uint32_t count, uint32_t *done)
{
	for (*done = 0;; ++*done) {
		uint32_t more;
		int err = kfd_unmap(handle, gpu_ids + *done, count - *done, &more);

		*done += more;
		/* The driver refuses to unmap what is not mapped. */
		if (err != -EINVAL || !obj->maybe_unmapped || *done == count)
			return err;
	}
}

static int unmap_from(struct fmm *fmm, struct object *obj, const uint32_t *gpu_ids, uint32_t count)
{
	uint32_t done = 0;
	int err = 0;

	if (!count)
		return 0;

	for (unsigned int i = 0; !err && i < obj->handle_count; i++)
		err = unmap_piece(obj, obj->handles[i], gpu_ids, count, &done);
	if (err) {
		log_error("cannot unmap %p from GPUs: %s", (void *)obj->range.start,
			  strerror(-err));
		/* The pieces now differ, so all these GPUs stay listed. */
		if (obj->handle_count > 1) {
			obj->maybe_unmapped = true;
			return err;
		}
	}
	forget_mappings(fmm, obj, gpu_ids, done);
	return err;
}

int unmap_everywhere(struct fmm *fmm, struct object *obj)
{
	uint32_t gpu_ids[MAX_GPUS], count = obj->gpu_counts[GPUS_MAPPED];

	memcpy(gpu_ids, object_gpu_ids(obj, GPUS_MAPPED), count * sizeof(*gpu_ids));
	return unmap_from(fmm, obj, gpu_ids, count);
}

int unmap_and_destroy(struct fmm *fmm, struct object *obj)
{
	int err = unmap_everywhere(fmm, obj);

	return err ? err : object_destroy(fmm, obj);
}

static void record_mappings(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus)
{
	brlock_write_lock(&fmm->index.lock);
	object_add_gpus(obj, GPUS_MAPPED, gpus);
	brlock_write_unlock(&fmm->index.lock);
}

/* Piece number @failed reached @done GPUs, and those before it all. */
static bool undo_map(struct object *obj, unsigned int failed, const uint32_t *gpu_ids,
		     uint32_t count, uint32_t done)
{
	bool undone = !kfd_unmap(obj->handles[failed], gpu_ids, done, &done);

	while (failed--)
		undone &= !kfd_unmap(obj->handles[failed], gpu_ids, count, &done);
	return undone;
}

/* Makes a doubtful list true: mapping twice does no harm. */
static int confirm_mappings(struct object *obj)
{
	for (unsigned int i = 0; obj->maybe_unmapped && i < obj->handle_count; i++) {
		uint32_t done;
		int err = kfd_map(obj->handles[i], object_gpu_ids(obj, GPUS_MAPPED),
				  obj->gpu_counts[GPUS_MAPPED], &done);

		if (err)
			return err;
	}
	obj->maybe_unmapped = false;
	return 0;
}

int map_also(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus)
{
	struct gpu_list defaults, missing;
	uint32_t gpu_ids[MAX_GPUS], done;
	int err;

	if (!gpus || !gpus->count) {
		list_defaults(fmm->nodes, obj, &defaults);
		gpus = &defaults;
	}

	err = confirm_mappings(obj);
	if (err)
		return err;

	missing.count = 0;
	for (uint32_t i = 0; i < gpus->count; i++) {
		if (!object_has_gpu(obj, GPUS_MAPPED, gpus->gpus[i]->gpu_id)) {
			gpu_ids[missing.count] = gpus->gpus[i]->gpu_id;
			add_gpu(&missing, gpus->gpus[i]);
		}
	}
	if (!missing.count)
		return 0;

	for (unsigned int i = 0; i < obj->handle_count; i++) {
		err = kfd_map(obj->handles[i], gpu_ids, missing.count, &done);
		if (!err)
			continue;
		log_error("cannot map %p on GPUs: %s", (void *)obj->range.start, strerror(-err));
		/* What cannot be undone stays listed, so that an unmap will see to it. */
		if (!undo_map(obj, i, gpu_ids, missing.count, done)) {
			obj->maybe_unmapped = true;
			record_mappings(fmm, obj, &missing);
		}
		return err;
	}
	record_mappings(fmm, obj, &missing);
	return 0;
}

static int unmap_elsewhere(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus)
{
	uint32_t wanted[MAX_GPUS], others[MAX_GPUS], count = 0;

	if (obj->gpu_counts[GPUS_MAPPED] == gpus->count)
		return 0;

	for (uint32_t i = 0; i < gpus->count; i++)
		wanted[i] = gpus->gpus[i]->gpu_id;
	for (unsigned int i = 0; i < obj->gpu_counts[GPUS_MAPPED]; i++)
		if (!has_id(wanted, gpus->count, object_gpu_ids(obj, GPUS_MAPPED)[i]))
			others[count++] = object_gpu_ids(obj, GPUS_MAPPED)[i];
	return unmap_from(fmm, obj, others, count);
}

static int map_buffer(struct fmm *fmm, struct object *obj, const struct gpu_list *gpus,
		      uint64_t *gpu_address)
{
	int err = map_also(fmm, obj, gpus);

	if (err)
		return err;

	/* A registration may have several users, so none takes it away from a GPU. */
	if (obj->kind == OBJECT_USERPTR) {
		obj->registration->tallies[GPUS_MAPPED].calls++;
		*gpu_address = obj->range.start + obj->registration->address % page_size;
		return 0;
	}
	if (obj->range.aperture->kind == APERTURE_NO_CPU)
		*gpu_address = object_gpu_address(fmm, obj);
	return gpus->count ? unmap_elsewhere(fmm, obj, gpus) : 0;
}

static bool are_registered(struct object *obj, const struct gpu_list *gpus)
{
	for (uint32_t i = 0; obj->gpu_counts[GPUS_REGISTERED] && i < gpus->count; i++)
		if (!object_has_gpu(obj, GPUS_REGISTERED, gpus->gpus[i]->gpu_id))
			return false;
	return true;
}

static int map_in_place(struct fmm *fmm, uint64_t address, uint64_t size,
			const struct gpu_list *gpus)
{
	struct kfd_ioctl_svm_attribute access[MAX_GPUS];
	uint64_t start = align_down(address, page_size);
	struct gpu_list all;

	if (!gpus->count) {
		list_all(fmm->nodes, &all);
		gpus = &all;
	}
	for (uint32_t i = 0; i < gpus->count; i++)
		access[i] = (struct kfd_ioctl_svm_attribute){ KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE,
							      gpus->gpus[i]->gpu_id };
	return kfd_svm_set(start, align_up(address + size, page_size) - start, access, gpus->count);
}

static int map_unknown(struct fmm *fmm, uint64_t address, uint64_t size,
		       const struct gpu_list *gpus, uint64_t *gpu_address)
{
	const struct node_table *nodes = fmm->nodes;
	int err;

	if (size > MAX_RANGE_SIZE)
		return -ENOENT;
	if (!fmm_uses_svm(fmm))
		return nodes->has_dgpu ? -ENOENT : sys_touch(address, size);

	err = map_in_place(fmm, address, size, gpus);
	if (!err)
		*gpu_address = address;
	return err;
}

int fmm_map(struct fmm *fmm, const void *address, uint64_t size, const struct gpu_list *gpus,
	    uint64_t *gpu_address)
{
	struct object_key key = { MATCH_START, .address = (uintptr_t)address, .size = size };
	struct object *obj = object_acquire(fmm, key);
	int err;

	if (!obj)
		return map_unknown(fmm, key.address, size, gpus, gpu_address);

	if (obj->kind == OBJECT_SCRATCH)
		err = scratch_map(fmm, obj, key.address, size);
	else if (obj->kind == OBJECT_HOST)
		err = sys_touch(obj->range.start, MIN(size, obj->range.size));
	else if (!obj->handles[0] || obj->range.aperture == &fmm->tokens)
		err = -ENXIO;
	else if (!are_registered(obj, gpus))
		err = -EACCES;
	else
		err = map_buffer(fmm, obj, gpus, gpu_address);
	object_release(obj);
	return err;
}

int fmm_unmap(struct fmm *fmm, const void *address)
{
	const struct node_table *nodes = fmm->nodes;
	struct object *obj = object_acquire_at(fmm, address);
	int err;

	if (!obj)
		return fmm_uses_svm(fmm) || !nodes->has_dgpu ? 0 : -ENOENT;
	if (obj->kind == OBJECT_USERPTR)
		return userptr_undo(fmm, obj, (uintptr_t)address, GPUS_MAPPED);

	if (obj->kind == OBJECT_SCRATCH)
		err = scratch_unmap(fmm, obj, (uintptr_t)address);
	else
		err = unmap_everywhere(fmm, obj);
	object_release(obj);
	return err;
}
