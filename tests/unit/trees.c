// SPDX-License-Identifier: MIT
/* Random operations on each structure and on a naive model of it, with the invariants checked. */
#include <stdlib.h>

#include "util/util.h"

#include "support/random.h"
#include "support/suite.h"
#include "util/btree.h"
#include "util/interval_tree.h"
#include "util/va_heap.h"

#define SEEDS 8
#define PAGE  4096ULL

/* Check records every assertion that passes, which is too slow here. */
#define verify(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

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

#define INTERVALS 300

static struct interval intervals[INTERVALS];

static bool is_later(const struct interval *a, const struct interval *b)
{
	return a->start > b->start || (a->start == b->start && a->end > b->end);
}

static bool are_equal(const struct interval *a, const struct interval *b)
{
	return a && b ? !is_later(a, b) && !is_later(b, a) : a == b;
}

static void verify_interval_lookups(const struct rb_tree *tree, uint64_t address, uint64_t end)
{
	const struct interval *holding = NULL, *starting = NULL;

	for (const struct interval *i = intervals; i < intervals + INTERVALS; i++) {
		if (i->start <= address && address < i->end && (!holding || is_later(i, holding)))
			holding = i;
		if (i->end && i->start == address && i->end >= end &&
		    (!starting || is_later(starting, i)))
			starting = i;
	}
	verify(are_equal(interval_holding(tree, address), holding));
	verify(are_equal(interval_starting_at(tree, address, end), starting));
}

START_TEST(interval_tree_matches_model)
{
	struct rb_tree tree = { NULL };
	uint64_t random = _i;
	int count = 0;

	for (int step = 0; step < 10000; step++) {
		struct interval *interval = &intervals[random_below(&random, INTERVALS)];
		uint64_t address = random_below(&random, 1100);

		if (interval->end) {
			interval_remove(&tree, interval);
			interval->end = 0;
			count--;
		} else {
			interval->start = random_below(&random, 1000);
			interval->end = interval->start + 1 + random_below(&random, 2U << _i);
			interval_insert(&tree, interval);
			count++;
		}
		verify_tree(&tree, count);
		verify_interval_lookups(&tree, address, address + random_below(&random, 8));
	}
}
END_TEST

#define HEAP_PAGES 1024
#define BLOCKS	   200

static bool page_used[HEAP_PAGES];

static bool model_is_free(const struct va_heap *heap, uint64_t start, uint64_t size)
{
	if (start < heap->start || start + size > heap->end)
		return false;
	for (uint64_t page = start / PAGE; page < (start + size) / PAGE; page++)
		if (page_used[page])
			return false;
	return true;
}

static void model_mark(const struct va_block *block, bool used)
{
	for (uint64_t page = block->start / PAGE; page < block->end / PAGE; page++)
		page_used[page] = used;
}

static bool allocate_and_verify(struct va_heap *heap, struct va_block *block, uint64_t *random)
{
	uint64_t size = PAGE * (1 + random_below(random, 16));
	uint64_t alignment = PAGE << random_below(random, 6);
	uint64_t phase = PAGE * random_below(random, alignment / PAGE);
	uint64_t start = PAGE * random_below(random, HEAP_PAGES);
	bool possible = false;

	if (!random_below(random, 4)) {
		possible = model_is_free(heap, start, size);
		verify(va_heap_alloc_at(heap, block, start, size) == possible);
		verify(!possible || block->start == start);
	} else {
		for (start = phase; start < heap->end; start += alignment)
			possible |= model_is_free(heap, start, size);
		verify(va_heap_alloc(heap, block, size, alignment, phase) == possible);
		verify(!possible || block->start % alignment == phase);
	}
	verify(!possible ||
	       (block->end == block->start + size && model_is_free(heap, block->start, size)));
	return possible;
}

START_TEST(heap_matches_model)
{
	struct va_heap heap = { .start = 3 * PAGE, .end = HEAP_PAGES * PAGE };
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
	}
	ck_assert_int_gt(refusals, 100);
}
END_TEST

#define KEYS 5000

static bool present[KEYS];

/* Returns the number of values. */
static int verify_btree(const struct btree_node *node, unsigned int level)
{
	int count = 0;

	verify(node->count);
	for (unsigned int i = 0; i < BTREE_WIDTH; i++) {
		const struct btree_node *child = node->slots[i];

		if (i >= node->count) {
			verify(node->keys[i] == UINT64_MAX);
			continue;
		}
		verify(!i || node->keys[i - 1] < node->keys[i]);
		verify(level == 1 || node->keys[i] == child->keys[0]);
		count += level == 1 ? 1 : verify_btree(child, level - 1);
	}
	return count;
}

static void toggle(struct btree *tree, unsigned int key)
{
	while (btree_needs_spare(tree))
		btree_add_spare(tree, calloc(1, sizeof(struct btree_node)));
	if (present[key])
		btree_remove(tree, key);
	else
		btree_insert(tree, key, &present[key]);
	present[key] = !present[key];
	free(btree_take_surplus(tree));
}

static void verify_btree_lookups(const struct btree *tree, int key)
{
	int floor = key, above = key + 1;

	while (floor >= 0 && !present[floor])
		floor--;
	while (above < KEYS && !present[above])
		above++;
	verify(btree_floor(tree, key) == (floor >= 0 ? &present[floor] : NULL));
	verify(btree_above(tree, key) == (above < KEYS ? &present[above] : NULL));
}

START_TEST(btree_matches_model)
{
	static struct btree tree;
	uint64_t random = _i;
	unsigned int greatest_height = 0;
	int count = 0;

	/* Runs of neighbouring keys, up or down, fill and empty whole nodes. */
	for (int run = 0; run < 300; run++) {
		unsigned int key = random_below(&random, KEYS), stride = run % 2 ? 1 : KEYS - 1;
		bool wanted = random_below(&random, 300) >= (unsigned int)run;

		for (int n = random_below(&random, 8U << _i); n >= 0; n--) {
			key = (key + stride) % KEYS;
			if (present[key] != wanted) {
				toggle(&tree, key);
				count += wanted ? 1 : -1;
			}
			verify_btree_lookups(&tree, random_below(&random, KEYS));
		}
		verify(count == (tree.root ? verify_btree(tree.root, tree.height) : 0));
		greatest_height = MAX(greatest_height, tree.height);
	}
	ck_assert_uint_ge(greatest_height, 2);

	if (!present[KEYS - 1])
		toggle(&tree, KEYS - 1);
	ck_assert_ptr_eq(btree_floor(&tree, UINT64_MAX), &present[KEYS - 1]);
	ck_assert_ptr_null(btree_above(&tree, UINT64_MAX));

	for (unsigned int key = 0; key < KEYS; key++)
		if (present[key])
			toggle(&tree, key);
	ck_assert_ptr_null(tree.root);
	ck_assert_ptr_null(btree_floor(&tree, 7));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("trees");
	TCase *tcase = add_case(suite, "models");

	tcase_add_loop_test(tcase, interval_tree_matches_model, 0, SEEDS);
	tcase_add_loop_test(tcase, heap_matches_model, 0, SEEDS);
	tcase_add_loop_test(tcase, btree_matches_model, 0, SEEDS);
	return suite;
}
