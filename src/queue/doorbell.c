// SPDX-License-Identifier: MIT
#include "queue/doorbell.h"

#include "kfd/queue.h"
#include "util/util.h"

int doorbell_get(struct doorbell_page *page, struct fmm *fmm, const struct node *gpu, bool for_gpus,
		 uint32_t queue_id, uint64_t offset, void **doorbell)
{
	bool offset_has_slot = !gpu->traits.has_narrow_doorbells;
	uint64_t width = doorbell_size(gpu);
	uint64_t size = KFD_MAX_QUEUES * width;
	uint64_t start = offset_has_slot ? align_down(offset, size) : offset;

	if (!page->base) {
		void *base;
		int err = fmm_map_doorbells(fmm, gpu, align_up(size, page_size), start,
					    for_gpus && !gpu->traits.cannot_reach_doorbells, &base);

		if (err)
			return err;
		page->base = base;
	}

	page->users++;
	*doorbell = page->base + (offset_has_slot ? offset - start : queue_id * width);
	return 0;
}

void doorbell_put(struct doorbell_page *page)
{
	page->users--;
}

void doorbell_trim(struct doorbell_page *page, struct fmm *fmm)
{
	if (page->base && !page->users) {
		fmm_free_internal(fmm, page->base);
		page->base = NULL;
	}
}
