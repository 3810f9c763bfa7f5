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
	return node ? container_of(node, struct va_block, node) : NULL;
}

static uint64_t end_of(const struct va_block *block)
{
	return block->start + block->size;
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
	uint64_t right_gap =
		right ? MAX(right->largest_gap, right->lowest_start - end_of(block)) : 0;

	block->lowest_start = left ? left->lowest_start : block->start;
	block->highest_end = right ? right->highest_end : end_of(block);
	block->largest_gap = MAX(left_gap, right_gap);
}

static const struct rb_ops ops = { before, summarise };

/* Between blocks that end at @start and begin at @end, or 0 and UINT64_MAX where there is none. */
static bool fits_gap(struct search *search, uint64_t start, uint64_t end)
{
	const struct va_heap *heap = search->heap;

	start = MAX(start ? start + heap->margin : 0, heap->start);
	end = MIN(end, heap->end);
	search->found = start + ((search->phase - start) & (search->alignment - 1));
	return search->found < end && end - search->found >= search->size + heap->margin;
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
	       fits_among(search, block_of(block->node.child[RB_RIGHT]), end_of(block), end);
}

bool va_heap_alloc(struct va_heap *heap, struct va_block *block, uint64_t alignment, uint64_t phase)
{
	const struct va_block *root = block_of(heap->blocks.root);
	struct search search = {
		.heap = heap, .size = block->size, .alignment = alignment, .phase = phase
	};
	uint64_t needed = block->size + 2 * heap->margin;

	/*
	 * First only gaps that fit wherever they start, which takes logarithmic time. Only a heap
	 * that is nearly full is searched for gaps that may fail on alignment.
	 */
	search.least_gap = needed + alignment - GRAIN;
	if (!fits_among(&search, root, 0, UINT64_MAX)) {
		search.least_gap = needed;
		if (!fits_among(&search, root, 0, UINT64_MAX))
			return false;
	}
	block->start = search.found;
	rb_insert(&heap->blocks, &block->node, &ops);
	return true;
}

bool va_heap_alloc_at(struct va_heap *heap, struct va_block *block)
{
	const struct va_block *next = va_heap_next(heap, block->start);
	uint64_t end = next ? MIN(next->start, heap->end) : heap->end;

	if (block->start < heap->start || block->start >= end || block->size > end - block->start)
		return false;
	rb_insert(&heap->blocks, &block->node, &ops);
	return true;
}

void va_heap_free(struct va_heap *heap, struct va_block *block)
{
	rb_remove(&heap->blocks, &block->node, &ops);
}

struct va_block *va_heap_next(const struct va_heap *heap, uint64_t address)
{
	struct va_block *block = block_of(heap->blocks.root), *next = NULL;

	while (block) {
		bool ends_past = end_of(block) > address;

		if (ends_past)
			next = block;
		block = block_of(block->node.child[ends_past ? RB_LEFT : RB_RIGHT]);
	}
	return next;
}

uint64_t va_heap_top(const struct va_heap *heap)
{
	return heap->blocks.root ? block_of(heap->blocks.root)->highest_end : heap->start;
}
