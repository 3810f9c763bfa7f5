// SPDX-License-Identifier: MIT
#include "util/va_heap.h"

#include "util/util.h"

/* All sizes and alignments are multiples of this. */
#define GRAIN (4 * KIB)

struct search {
	const struct va_heap *heap;
	uint64_t size, alignment, phase;
	uint64_t least_gap; /* worth looking at */
	uint64_t found;
};

static struct va_block *block_of(const struct rb_node *node)
{
	return (struct va_block *)node;
}

static bool before(const struct rb_node *a, const struct rb_node *b)
{
	return block_of(a)->start < block_of(b)->start;
}

static void summarise(struct rb_node *node)
{
	const struct va_block *left = block_of(node->child[RB_LEFT]);
	const struct va_block *right = block_of(node->child[RB_RIGHT]);
	struct va_block *block = block_of(node);
	uint64_t left_gap = left ? MAX(left->largest_gap, block->start - left->highest_end) : 0;
	uint64_t right_gap = right ? MAX(right->largest_gap, right->lowest_start - block->end) : 0;

	block->lowest_start = left ? left->lowest_start : block->start;
	block->highest_end = right ? right->highest_end : block->end;
	block->largest_gap = MAX(left_gap, right_gap);
}

static const struct rb_ops ops = { before, summarise };

static bool fits_gap(struct search *search, uint64_t start, uint64_t end)
{
	start = MAX(start, search->heap->start);
	end = MIN(end, search->heap->end);
	search->found = start + ((search->phase - start) & (search->alignment - 1));
	return search->found < end && end - search->found >= search->size;
}

/* Looks between @start and @end, where the blocks are just those of @block's subtree. */
static bool fits_among(struct search *search, const struct va_block *block, uint64_t start,
		       uint64_t end)
{
	if (!block)
		return fits_gap(search, start, end);
	if (end <= search->heap->start)
		return false;
	if (block->largest_gap < search->least_gap)
		return fits_gap(search, start, block->lowest_start) ||
		       fits_gap(search, block->highest_end, end);

	return fits_among(search, block_of(block->node.child[RB_LEFT]), start, block->start) ||
	       fits_among(search, block_of(block->node.child[RB_RIGHT]), block->end, end);
}

static void insert(struct va_heap *heap, struct va_block *block, uint64_t start, uint64_t size)
{
	block->start = start;
	block->end = start + size;
	rb_insert(&heap->blocks, &block->node, &ops);
}

bool va_heap_alloc(struct va_heap *heap, struct va_block *block, uint64_t size, uint64_t alignment,
		   uint64_t phase)
{
	const struct va_block *root = block_of(heap->blocks.root);
	struct search search = {
		.heap = heap, .size = size, .alignment = alignment, .phase = phase
	};

	/*
	 * First only gaps that fit wherever they start, which takes logarithmic time. Only a heap
	 * that is nearly full is searched for gaps that may fail on alignment.
	 */
	search.least_gap = size + alignment - GRAIN;
	if (!fits_among(&search, root, 0, UINT64_MAX)) {
		search.least_gap = size;
		if (!fits_among(&search, root, 0, UINT64_MAX))
			return false;
	}
	insert(heap, block, search.found, size);
	return true;
}

bool va_heap_alloc_at(struct va_heap *heap, struct va_block *block, uint64_t start, uint64_t size)
{
	if (start < heap->start || start >= heap->end || size > heap->end - start)
		return false;

	for (const struct rb_node *node = heap->blocks.root; node;) {
		if (block_of(node)->end <= start)
			node = node->child[RB_RIGHT];
		else if (block_of(node)->start >= start + size)
			node = node->child[RB_LEFT];
		else
			return false;
	}
	insert(heap, block, start, size);
	return true;
}

void va_heap_free(struct va_heap *heap, struct va_block *block)
{
	rb_remove(&heap->blocks, &block->node, &ops);
}
