// SPDX-License-Identifier: MIT
/* Random operations on each structure and on a naive model of it, with the invariants checked. */
#include <stdlib.h>

#include "util/util.h"

#include "support/random.h"
#include "support/suite.h"
#include "util/btree.h"
#include "util/va_heap.h"

#define SEEDS 8
#define PAGE  4096ULL

/* Returns the black height. */
static int verify_shape(const struct rb_node *node, const struct rb_node *parent, int *count)
{
	int height;

	if (!node)
		return 0;
	++*count;
	verify(node->parent == parent);
	verify(!node->red || (parent && !parent->red));
	height = verify_shape(node->child[RB_LEFT], node, count);
	verify(height == verify_shape(node->child[RB_RIGHT], node, count));
	return height + !node->red;
}

static void verify_tree(const struct rb_tree *tree, int expected_count)
{
	int count = 0;

	verify_shape(tree->root, NULL, &count);
	verify(count == expected_count);
}

#define HEAP_PAGES 1024
#define BLOCKS	   200

static bool page_used[HEAP_PAGES];

/* Whether a block fits there, @margin away from others and from the heap's end. */
static bool model_is_free(const struct va_heap *heap, uint64_t start, uint64_t size,
			  uint64_t margin)
{
	if (start < heap->start || start + size + margin > heap->end)
		return false;
	for (uint64_t at = start - MIN(start, margin); at < start + size + margin; at += PAGE)
		if (page_used[at / PAGE])
			return false;
	return true;
}

static void verify_neighbours(const struct va_heap *heap, uint64_t page)
{
	const struct va_block *next = va_heap_next(heap, page * PAGE);
	uint64_t top = HEAP_PAGES;

	while (page < HEAP_PAGES && !page_used[page])
		page++;
	verify(next ? page * PAGE - next->start < next->size : page == HEAP_PAGES);

	while (top && !page_used[top - 1])
		top--;
	verify(va_heap_top(heap) == (top ? top * PAGE : heap->start));
}

static void model_mark(const struct va_block *block, bool used)
{
	for (uint64_t page = block->start / PAGE; page < (block->start + block->size) / PAGE;
	     page++)
		page_used[page] = used;
}

static bool allocate_and_verify(struct va_heap *heap, struct va_block *block, uint64_t *random)
{
	uint64_t size = PAGE * (1 + random_below(random, 16));
	uint64_t alignment = PAGE << random_below(random, 6);
	uint64_t phase = PAGE * random_below(random, alignment / PAGE);
	uint64_t start = PAGE * random_below(random, HEAP_PAGES);
	bool possible = false;

	*block = (struct va_block){ .start = start, .size = size };
	if (!random_below(random, 4)) {
		possible = model_is_free(heap, start, size, 0);
		verify(va_heap_alloc_at(heap, block) == possible);
		verify(block->start == start);
	} else {
		for (start = phase; start < heap->end; start += alignment)
			possible |= model_is_free(heap, start, size, heap->margin);
		verify(va_heap_alloc(heap, block, alignment, phase) == possible);
		verify(!possible || (block->start % alignment == phase &&
				     model_is_free(heap, block->start, size, heap->margin)));
	}
	return possible;
}

START_TEST(heap_matches_model)
{
	struct va_heap heap = { .start = 3 * PAGE,
				.end = HEAP_PAGES * PAGE,
				.margin = _i % 3 * PAGE };
	static struct va_block blocks[BLOCKS];
	bool live[BLOCKS] = { false };
	uint64_t random = _i;
	int count = 0, refusals = 0;

	for (int step = 0; step < 10000; step++) {
		unsigned int i = random_below(&random, BLOCKS);

		if (step % 1000 == 999)
			heap.start = PAGE * random_below(&random, HEAP_PAGES / 2);

		if (live[i]) {
			va_heap_free(&heap, &blocks[i]);
		} else if (!allocate_and_verify(&heap, &blocks[i], &random)) {
			refusals++;
			continue;
		}
		live[i] = !live[i];
		count += live[i] ? 1 : -1;
		model_mark(&blocks[i], live[i]);
		verify_tree(&heap.blocks, count);
		verify_neighbours(&heap, random_below(&random, HEAP_PAGES));
	}
	ck_assert_int_gt(refusals, 100);
}
END_TEST

#define STARTS 5000

/* By start; 0 where the tree has no range. */
static uint64_t ends[STARTS];

/* Returns the number of values, and raises @end to the greatest below @node. */
static int verify_btree(const struct btree_node *node, unsigned int level, uint64_t *end)
{
	int count = 0;

	verify(node->count);
	for (unsigned int i = 0; i < BTREE_WIDTH; i++) {
		const struct btree_node *child = node->slots[i];
		uint64_t below = 0;

		if (i >= node->count) {
			verify(node->starts[i] == UINT64_MAX);
			continue;
		}
		verify(!i || node->starts[i - 1] < node->starts[i]);
		verify(level == 1 || node->starts[i] == child->starts[0]);
		count += level == 1 ? 1 : verify_btree(child, level - 1, &below);
		verify(node->ends[i] == (level == 1 ? ends[node->starts[i]] : below));
		*end = MAX(*end, node->ends[i]);
	}
	return count;
}

/* An @end of 0 removes the range. Returns the change in their number. */
static int set_range(struct btree *tree, unsigned int start, uint64_t end)
{
	int change = (end != 0) - (ends[start] != 0);

	while (change > 0 && btree_needs_spare(tree))
		btree_add_spare(tree, calloc(1, sizeof(struct btree_node)));
	if (change > 0)
		btree_insert(tree, start, end, &ends[start]);
	else if (change < 0)
		btree_remove(tree, start);
	else if (end)
		btree_replace(tree, start, end, &ends[start]);
	ends[start] = end;
	free(btree_take_surplus(tree));
	return change;
}

static void verify_btree_lookups(const struct btree *tree, int address)
{
	int floor = address, holding = address, above = address + 1;

	while (floor >= 0 && !ends[floor])
		floor--;
	while (holding >= 0 && ends[holding] <= (uint64_t)address)
		holding--;
	while (above < STARTS && !ends[above])
		above++;
	verify(btree_floor(tree, address) == (floor >= 0 ? &ends[floor] : NULL));
	verify(btree_find(tree, address) == (ends[address] ? &ends[address] : NULL));
	verify(btree_holding(tree, address) == (holding >= 0 ? &ends[holding] : NULL));
	verify(btree_overlaps(tree, address, 1) == (holding >= 0));
	verify(btree_overlaps(tree, address, above - address) == (holding >= 0));
	verify(btree_overlaps(tree, address, above - address + 1) ==
	       (holding >= 0 || above < STARTS));
	verify(!btree_overlaps(tree, address, 0));
	verify(btree_above(tree, address) == (above < STARTS ? &ends[above] : NULL));
}

START_TEST(btree_matches_model)
{
	static struct btree tree;
	uint64_t random = _i;
	unsigned int greatest_height = 0;
	bool lasting = _i % 2;
	int count = 0;

	if (lasting)
		btree_init_lasting(&tree, calloc(1, sizeof(struct btree_node)));
	/* Runs of neighbours, up or down, fill and empty whole nodes. A few ranges span many. */
	for (int run = 0; run < 300; run++) {
		unsigned int start = random_below(&random, STARTS);
		bool wanted = random_below(&random, 300) >= (unsigned int)run;
		uint64_t end = 0;

		for (int n = random_below(&random, 8U << _i); n >= 0; n--) {
			uint64_t longest = random_below(&random, 200) ? 3 : STARTS / 4;
			uint64_t size = 1 + random_below(&random, longest);

			start = (start + (run % 2 ? 1 : STARTS - 1)) % STARTS;
			count += set_range(&tree, start, wanted ? start + size : 0);
			verify_btree_lookups(&tree, random_below(&random, STARTS));
		}
		verify(!count || count == verify_btree(tree.root, tree.height, &end));
		verify(count || !btree_floor(&tree, UINT64_MAX));
		greatest_height = MAX(greatest_height, tree.height);
	}
	ck_assert_uint_ge(greatest_height, _i < SEEDS / 2 ? 2 : 3);

	set_range(&tree, STARTS - 1, UINT64_MAX);
	ck_assert_ptr_eq(btree_floor(&tree, UINT64_MAX), &ends[STARTS - 1]);
	ck_assert_ptr_eq(btree_holding(&tree, UINT64_MAX - 1), &ends[STARTS - 1]);
	ck_assert_ptr_null(btree_holding(&tree, UINT64_MAX));
	ck_assert_ptr_null(btree_find(&tree, UINT64_MAX));
	ck_assert_ptr_null(btree_above(&tree, UINT64_MAX));

	for (unsigned int start = 0; start < STARTS; start++)
		set_range(&tree, start, 0);
	ck_assert_int_eq(tree.root != NULL, lasting);
	ck_assert_ptr_null(btree_above(&tree, 7));
	ck_assert(!btree_overlaps(&tree, 0, UINT64_MAX));
	ck_assert_ptr_null(btree_floor(&tree, 7));
	ck_assert_ptr_null(btree_holding(&tree, 7));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("trees");
	TCase *tcase = add_case(suite, "models");

	tcase_add_loop_test(tcase, heap_matches_model, 0, SEEDS);
	tcase_add_loop_test(tcase, btree_matches_model, 0, SEEDS);
	return suite;
}
