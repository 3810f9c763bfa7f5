// SPDX-License-Identifier: MIT
/* An allocator of addresses that knows only numbers. It never allocates memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/rbtree.h"

/* A range in use. */
struct va_block {
	uint64_t start;
	uint64_t size;
	struct rb_node node;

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
	uint64_t margin; /* kept from other blocks and from the end, when the heap chooses */
};

/* Sets @block's start to a low one that lies @phase past a multiple of @alignment. */
bool va_heap_alloc(struct va_heap *heap, struct va_block *block, uint64_t alignment,
		   uint64_t phase);

/* For a @block that has its start already. */
bool va_heap_alloc_at(struct va_heap *heap, struct va_block *block);
void va_heap_free(struct va_heap *heap, struct va_block *block);

/* The lowest block that ends past @address, or NULL. */
struct va_block *va_heap_next(const struct va_heap *heap, uint64_t address);

/* Where the highest block ends, or the heap's start if it has none. */
uint64_t va_heap_top(const struct va_heap *heap);
