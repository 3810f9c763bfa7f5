// SPDX-License-Identifier: MIT
/* Memory that the library keeps for itself: for queues and events, doorbells and MMIO pages. */
#include <string.h>

#include "fmm/alloc.h"
#include "fmm/mappings.h"
#include "util/log.h"

static void adopt_orphan(struct fmm *fmm, struct object *obj)
{
	struct object *first = fmm->orphans;

	do
		obj->next = first;
	while (!atomic_compare_exchange_weak(&fmm->orphans, &first, obj));
}

/* Only this file destroys internal objects, so an orphan stays until it is tried again. */
static void free_or_adopt(struct fmm *fmm, const void *address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_WITHIN);

	if (obj && mappings_clear_and_destroy(&fmm->index, fmm->roster, obj)) {
		adopt_orphan(fmm, obj);
		index_release(&fmm->index, obj);
	}
}

static void free_orphans(struct fmm *fmm)
{
	struct object *obj = fmm->orphans ? atomic_exchange(&fmm->orphans, NULL) : NULL;

	while (obj) {
		const void *address = (void *)obj->range.start;

		obj = obj->next;
		free_or_adopt(fmm, address);
	}
}

void fmm_free_internal(struct fmm *fmm, void *address)
{
	free_orphans(fmm);
	free_or_adopt(fmm, address);
}

/* On @gpu, or if that is NULL on the default ones. */
static int map_or_free(struct fmm *fmm, void *address, const struct node *gpu)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	gpu_set gpus = gpu ? gpu_set_of(gpu) : mappings_default(fmm->roster, obj);
	int err = obj->handle ? mappings_add(&fmm->index, fmm->roster, obj, gpus) : 0;

	index_release(&fmm->index, obj);
	if (err)
		fmm_free_internal(fmm, address);
	return err;
}

static struct object *new_internal(enum object_kind kind, const struct node *gpu)
{
	struct object *obj = object_new(kind);

	if (obj) {
		obj->internal = true;
		obj->gpu = gpu;
	}
	return obj;
}

static int fill_for_svm(struct fmm *fmm, struct range *range, uint64_t size, bool guess)
{
	int err =
		(guess ? range_guess : range_hold)(range, &fmm->layout.shared, 0, size, HUGE_PAGE);

	if (!err)
		err = range_map_pages(range, range->size, PROT_READ | PROT_WRITE, -1);
	if (!err)
		err = sys_advise(range->start, range->size, MADV_DONTFORK);
	if (err)
		range_release(range);
	return err;
}

static int alloc_for_svm(struct fmm *fmm, uint64_t size, void **address)
{
	struct object *obj = new_internal(OBJECT_PRIVATE, NULL);
	int err;

	if (!obj)
		return -ENOMEM;
	err = fill_for_svm(fmm, &obj->range, size, true);
	if (err == -EADDRINUSE)
		err = fill_for_svm(fmm, &obj->range, size, false);
	return index_publish(&fmm->index, obj, err, address);
}

int fmm_alloc_internal(struct fmm *fmm, const struct node *gpu, enum fmm_pool pool, uint64_t size,
		       void **address)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	struct placement_request placed = {
		.request = { .node = node_get(nodes, 0), .size = size },
		.gpu = gpu ? gpu : nodes->gpus[0],
		.internal = true,
	};
	HsaMemFlags *flags = &placed.request.flags;
	void *start;
	int err;

	free_orphans(fmm);
	if (pool == FMM_POOL_SVM)
		return alloc_for_svm(fmm, size, address);

	flags->ui32.ExecuteAccess = 1;
	flags->ui32.NonPaged = pool != FMM_POOL_PAGED;
	flags->ui32.HostAccess = pool != FMM_POOL_VRAM;
	flags->ui32.CoarseGrain = pool == FMM_POOL_VRAM;
	flags->ui32.Uncached = flags->ui32.GTTAccess = pool == FMM_POOL_PINNED;
	if (pool == FMM_POOL_VRAM)
		placed.request.node = placed.gpu;
	else if (pool == FMM_POOL_PAGED && placed.gpu->near_cpu != NO_NODE)
		placed.request.node = node_get(nodes, placed.gpu->near_cpu);
	else if (pool == FMM_POOL_PAGED)
		flags->ui32.NoNUMABind = 1;

	err = alloc_memory(fmm, &placed, &start);
	if (!err)
		err = map_or_free(fmm, start, gpu);
	if (!err)
		*address = start;
	return err;
}

/* Doorbells or an MMIO page. @offset is 0 to take the driver's. */
static int map_registers(struct fmm *fmm, const struct node *gpu, uint32_t kind, uint64_t size,
			 uint64_t offset, void **address)
{
	struct kfd_buffer buffer = {
		.flags = kind | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE | KFD_IOC_ALLOC_MEM_FLAGS_COHERENT,
		.size = size,
	};
	struct object *obj = new_internal(OBJECT_BUFFER, gpu);
	void *start;
	int err;

	if (!obj)
		return -ENOMEM;
	obj->node_id = gpu->id;
	obj->flags.ui32.NonPaged = obj->flags.ui32.HostAccess = 1;

	err = range_hold(&obj->range, fmm->layout.fine, 0, size, 0);
	if (!err)
		err = object_alloc_buffers(obj, &buffer);
	if (!err)
		err = range_map_device(&obj->range, obj->range.size, PROT_READ | PROT_WRITE, NULL,
				       offset ? offset : buffer.mmap_offset);
	err = index_publish(&fmm->index, obj, err, &start);
	if (!err)
		err = map_or_free(fmm, start, NULL);
	if (!err)
		*address = start;
	return err;
}

int fmm_map_doorbells(struct fmm *fmm, const struct node *gpu, uint64_t size, uint64_t offset,
		      bool for_gpus, void **address)
{
	struct object *obj;
	int err;

	if (for_gpus &&
	    !map_registers(fmm, gpu, KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL, size, offset, address))
		return 0;

	obj = new_internal(OBJECT_PRIVATE, gpu);
	if (!obj)
		return -ENOMEM;
	err = range_hold(&obj->range, &fmm->layout.shared, 0, size, 0);
	if (!err)
		err = range_map_device(&obj->range, obj->range.size, PROT_READ | PROT_WRITE, NULL,
				       offset);
	return index_publish(&fmm->index, obj, err, address);
}

void fmm_map_mmio(struct fmm *fmm)
{
	const struct node_table *nodes = fmm_nodes(fmm);

	free_orphans(fmm);
	for (uint32_t i = 0; i < nodes->gpu_count; i++) {
		const struct node *gpu = nodes->gpus[i];
		void *page;
		int err;

		if (fmm->mmio_pages[gpu->slot] || !node_shares_addresses(nodes, gpu))
			continue;
		err = map_registers(fmm, gpu, KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP, page_size, 0,
				    &page);
		if (err)
			log_warning("node %u has no MMIO page: %s", gpu->id, strerror(-err));
		else
			fmm->mmio_pages[gpu->slot] = page;
	}
}

uint64_t fmm_handle(struct fmm *fmm, const void *address)
{
	struct object *obj = index_acquire(&fmm->index, address, MATCH_START);
	uint64_t handle = 0;

	if (obj) {
		handle = obj->handle;
		index_release(&fmm->index, obj);
	}
	return handle;
}
