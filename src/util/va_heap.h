// SPDX-License-Identifier: MIT
/* An allocator of addresses that knows only numbers. It never allocates memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/rbtree.h"

/* A range in use. */
struct va_block {
	struct rb_node node; /* first, so that the two convert */
	uint64_t start;
	uint64_t end; /* exclusive */

	/* Of its subtree: */
	uint64_t lowest_start;
	uint64_t highest_end;
	uint64_t largest_gap;
};

/* The bounds may move at any time, and blocks outside them stay valid. */
struct va_heap {
	struct rb_tree blocks;
	uint64_t start;
	uint64_t end;
};

/* Finds a low address that lies @phase past a multiple of @alignment, a power of two. */
bool va_heap_alloc(struct va_heap *heap, struct va_block *block, uint64_t size, uint64_t alignment,
		   uint64_t phase);
bool va_heap_alloc_at(struct va_heap *heap, struct va_block *block, uint64_t start, uint64_t size);
void va_heap_free(struct va_heap *heap, struct va_block *block);
