// SPDX-License-Identifier: MIT
/* The words that a process stores to, to tell a GPU that a queue has work. */
#pragma once

#include "fmm/fmm.h"

/* The doorbells of one GPU, mapped at its first queue. The caller serialises all use. */
struct doorbell_page {
	char *base;
	uint32_t users;
};

static inline uint32_t doorbell_size(const struct node *gpu)
{
	return gpu->traits.has_narrow_doorbells ? sizeof(uint32_t) : sizeof(uint64_t);
}

/* Finds the doorbell of a new queue, from the id and the offset that the driver gave it. */
int doorbell_get(struct doorbell_page *page, struct fmm *fmm, const struct node *gpu, bool for_gpus,
		 uint32_t queue_id, uint64_t offset, void **doorbell);
void doorbell_put(struct doorbell_page *page);

/* Unmaps the page, unless a queue's owner may still ring. */
void doorbell_trim(struct doorbell_page *page, struct fmm *fmm);
