// SPDX-License-Identifier: MIT
/* What is known of an address, and the small changes that a caller may make to it. */
#include <stdlib.h>

#include "fmm/state.h"

/* Under the read lock. */
static inline bool describe(const struct roster *roster, const struct object *obj,
			    HsaPointerInfo *info)
{
	static const HSA_POINTER_TYPE types[] = {
		[OBJECT_BUFFER] = HSA_POINTER_ALLOCATED,
		[OBJECT_HOST] = HSA_POINTER_ALLOCATED,
		[OBJECT_ADDRESS] = HSA_POINTER_RESERVED_ADDR,
		[OBJECT_USERPTR] = HSA_POINTER_REGISTERED_USER,
		[OBJECT_DMABUF] = HSA_POINTER_REGISTERED_GRAPHICS,
		[OBJECT_IPC] = HSA_POINTER_REGISTERED_SHARED,
	};
	const uint32_t *node_ids;

	if (!obj || obj->kind >= ARRAY_SIZE(types)) {
		*info = (HsaPointerInfo){ .Type = HSA_POINTER_UNKNOWN };
		return false;
	}

	info->Type = types[obj->kind];
	info->Node = obj->node_id;
	info->MemFlags = obj->flags;
	info->CPUAddress = info->Type == HSA_POINTER_ALLOCATED ? (void *)obj->range.start : NULL;
	info->GPUAddress = obj->range.start;
	info->SizeInBytes = obj->range.size;
	info->NRegisteredNodes = gpu_lists_node_ids(&obj->gpus, roster, GPUS_REGISTERED, &node_ids);
	info->RegisteredNodes = node_ids;
	info->NMappedNodes = gpu_lists_node_ids(&obj->gpus, roster, GPUS_MAPPED, &node_ids);
	info->MappedNodes = node_ids;
	info->UserData = obj->user_data;

	if (obj->kind == OBJECT_USERPTR) {
		info->CPUAddress = (void *)obj->user_address;
		info->GPUAddress = object_alias(obj);
		info->SizeInBytes = obj->user_size;
	}
	return true;
}

static void enlarge_answers(struct index *index, uint32_t size)
{
	struct answer_table *table = answer_table_new(size);
	bool moved;

	if (!table)
		return;
	spin_lock(&index->lock.spin);
	moved = answers_move(&index->answers, table);
	spin_unlock(&index->lock.spin);
	if (!moved)
		free(table);
}

static bool is_alone_in_its_range(const struct index *index, const struct object *obj)
{
	const struct range *range = &obj->range;

	return !btree_overlaps(&index->registrations, range->start, range->size) &&
	       (!index->ranges_have_overlapped ||
		btree_floor(&index->ranges, range->start + range->size - 1) == obj);
}

/* If it has one already, this leads the next query of @address there. */
static bool needs_answer(const struct index *index, const struct object *obj, uint64_t address)
{
	return obj && obj->kind != OBJECT_USERPTR &&
	       !answers_hint(&index->answers, address, obj->answer_slot, obj->range.start) &&
	       is_alone_in_its_range(index, obj);
}

static OUT_OF_LINE int look_up(struct fmm *fmm, uint64_t address, HsaPointerInfo *info)
{
	struct index *index = &fmm->index;
	struct spin *reading = brlock_read_lock(&index->lock), *sole = &index->lock.spin;
	struct object *obj = index_holding(index, address);
	/* It must not wait, since a writer who holds that waits for the readers. */
	bool alone = needs_answer(index, obj, address) && (reading == sole || spin_trylock(sole));
	bool at_rest = alone && !obj->acquired;
	bool found = describe(fmm->roster, obj, info);
	uint32_t better_size = 0;

	if (found && at_rest) {
		uint32_t slot = answers_put(&index->answers, address, obj->answer_slot, info);

		atomic_store_explicit(&obj->answer_slot, slot, memory_order_release);
		obj->answered = true;
		better_size = answers_better_size(&index->answers, index->range_count);
	}
	if (alone && reading != sole)
		spin_unlock(sole);
	spin_unlock(reading);

	if (better_size)
		enlarge_answers(index, better_size);
	return found ? 0 : -ERR_UNKNOWN_ADDRESS;
}

int fmm_query(struct fmm *fmm, const void *address, HsaPointerInfo *info)
{
	if (answers_get(&fmm->index.answers, (uintptr_t)address, info))
		return 0;
	return look_up(fmm, (uintptr_t)address, info);
}

void fmm_neighbours(struct fmm *fmm, uint64_t gpu_address, HsaPointerInfo *below,
		    HsaPointerInfo *above)
{
	struct spin *slot = brlock_read_lock(&fmm->index.lock);

	describe(fmm->roster, btree_floor(&fmm->index.ranges, gpu_address), below);
	describe(fmm->roster, btree_above(&fmm->index.ranges, gpu_address), above);
	spin_unlock(slot);
}

FLATTEN int fmm_set_user_data(struct fmm *fmm, const void *address, void *data)
{
	struct object *obj;
	bool visible;

	brlock_write_lock(&fmm->index.lock);
	obj = index_find(&fmm->index, (uintptr_t)address, MATCH_START);
	visible = obj && obj->kind < OBJECT_SCRATCH;
	if (visible) {
		index_forget_answer(&fmm->index, obj);
		obj->user_data = data;
	}
	brlock_write_unlock(&fmm->index.lock);
	return visible ? 0 : -ERR_UNKNOWN_ADDRESS;
}

int fmm_locate(struct fmm *fmm, const void *address, uint64_t size, uint64_t *handle,
	       uint64_t *offset)
{
	struct object *obj = index_acquire_buffer(&fmm->index, address, size);

	if (!obj)
		return -ERR_UNKNOWN_ADDRESS;
	*handle = obj->handle;
	*offset = (uintptr_t)address - obj->range.start;
	index_release(&fmm->index, obj);
	return 0;
}

static int replace_page(uint64_t address)
{
	struct mapping page = { address, page_size, PROT_READ | PROT_WRITE, PLACE_OVER, 0 };

	return sys_map(&page, -1);
}

/* A buffer can be mapped only from its start, so that is done elsewhere and the page moved. */
static int return_page(const struct object *obj, uint64_t address)
{
	bool accessible = obj->flags.ui32.HostAccess || obj->kind == OBJECT_IPC;
	uint64_t before = address - obj->range.start;
	struct mapping head = {
		.size = before + page_size,
		.prot = accessible ? PROT_READ | PROT_WRITE : PROT_NONE,
		.offset = obj->mmap_offset,
	};
	int err = backend->map(&head, &obj->gpu->drm);

	if (err)
		return err;
	if (before)
		sys_unmap(head.address, before);

	err = sys_advise(head.address + before, page_size, MADV_DONTFORK);
	if (!err)
		err = sys_move(head.address + before, page_size, address);
	if (err)
		sys_unmap(head.address + before, page_size);
	return err;
}

int fmm_swap_page(struct fmm *fmm, const void *address, bool to_private)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_WITHIN);
	uint64_t page = (uintptr_t)address;
	int err;

	if (!obj)
		return -ERR_UNKNOWN_ADDRESS;

	if (obj->internal || !is_aligned(page, page_size))
		err = -EINVAL;
	else if (obj->kind == OBJECT_USERPTR || !obj->mmap_offset)
		err = 0; /* It is made of ordinary pages already. */
	else
		err = to_private ? replace_page(page) : return_page(obj, page);
	index_release(&fmm->index, obj);
	return err;
}
