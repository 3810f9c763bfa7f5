// SPDX-License-Identifier: MIT
#include "queue/doorbell.h"

#include "kfd/queue.h"
#include "util/util.h"

int doorbell_get(struct doorbell_page *page, struct fmm *fmm, const struct node *gpu, bool for_gpus,
		 uint32_t queue_id, uint64_t offset, void **doorbell)
{
	bool offset_has_slot = gpu->gfx >= GFX(9, 0, 0);
	uint64_t width = offset_has_slot ? sizeof(uint64_t) : sizeof(uint32_t);
	uint64_t size = KFD_MAX_QUEUES * width;
	uint64_t start = offset_has_slot ? align_down(offset, size) : offset;

	if (!page->base) {
		void *base;
		/* A fault in Tonga's TLB rules out doorbells in its page tables. */
		int err = fmm_map_doorbells(fmm, gpu, align_up(size, page_size), start,
					    for_gpus && gpu->gfx != GFX_TONGA, &base);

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
