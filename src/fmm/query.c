// SPDX-License-Identifier: MIT
/* What is known of an address, and the small changes that a caller may make to it. */
#include "fmm/manager.h"

static const uint32_t *listed_nodes(struct object *obj, enum gpu_set set, uint32_t *count)
{
	*count = obj->gpu_counts[set];
	return *count ? object_node_ids(obj, set) : NULL;
}

/* Under the read lock. */
static bool describe(struct object *obj, HsaPointerInfo *info)
{
	static const HSA_POINTER_TYPE types[] = {
		[OBJECT_BUFFER] = HSA_POINTER_ALLOCATED,
		[OBJECT_HOST] = HSA_POINTER_ALLOCATED,
		[OBJECT_ADDRESS] = HSA_POINTER_RESERVED_ADDR,
		[OBJECT_USERPTR] = HSA_POINTER_REGISTERED_USER,
		[OBJECT_DMABUF] = HSA_POINTER_REGISTERED_GRAPHICS,
		[OBJECT_IPC] = HSA_POINTER_REGISTERED_SHARED,
	};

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
	info->RegisteredNodes = listed_nodes(obj, GPUS_REGISTERED, &info->NRegisteredNodes);
	info->MappedNodes = listed_nodes(obj, GPUS_MAPPED, &info->NMappedNodes);
	info->UserData = obj->user_data;

	if (obj->kind == OBJECT_USERPTR) {
		info->CPUAddress = (void *)obj->registration->address;
		info->GPUAddress += obj->registration->address % page_size;
		info->SizeInBytes = obj->registration->size;
	}
	return true;
}

int fmm_query(struct fmm *fmm, const void *address, HsaPointerInfo *info)
{
	pthread_mutex_t *slot = brlock_read_lock(&fmm->index.lock);
	bool found = describe(index_holding(&fmm->index, (uintptr_t)address), info);

	pthread_mutex_unlock(slot);
	return found ? 0 : -ENOENT;
}

void fmm_neighbours(struct fmm *fmm, uint64_t gpu_address, HsaPointerInfo *below,
		    HsaPointerInfo *above)
{
	pthread_mutex_t *slot = brlock_read_lock(&fmm->index.lock);

	describe(btree_floor(&fmm->index.ranges, gpu_address), below);
	describe(btree_above(&fmm->index.ranges, gpu_address), above);
	pthread_mutex_unlock(slot);
}

int fmm_set_user_data(struct fmm *fmm, const void *address, void *data)
{
	struct object *obj = object_acquire_at(fmm, address);
	bool visible;

	if (!obj)
		return -ENOENT;

	visible = obj->kind < OBJECT_SCRATCH;
	brlock_write_lock(&fmm->index.lock);
	obj->user_data = data;
	brlock_write_unlock(&fmm->index.lock);
	object_release(obj);
	return visible ? 0 : -ENOENT;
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
	struct object_key key = { MATCH_WITHIN, .address = (uintptr_t)address };
	struct object *obj = object_acquire(fmm, key);
	int err;

	if (!obj)
		return -ENOENT;

	if (obj->internal || !is_aligned(key.address, page_size))
		err = -EINVAL;
	else if (!obj->mmap_offset) /* It is made of ordinary pages already. */
		err = 0;
	else
		err = to_private ? replace_page(key.address) : return_page(obj, key.address);
	object_release(obj);
	return err;
}
