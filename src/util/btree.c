// SPDX-License-Identifier: MIT
/* Full nodes split on the way down. Nodes are never merged: one goes when it is empty. */
#include "util/btree.h"

#include <string.h>

#include "util/util.h"

#define CACHE_LINE	  64
#define FEW_SLOTS	  4
#define LEAST_AFTER_SPLIT (BTREE_WIDTH / 8)

/* The last slot that starts at or below @address, or 0. Without branches, which would be random. */
static inline unsigned int slot_for(const struct btree_node *node, uint64_t address)
{
	unsigned int slot = 0;

	/* This branch is no matter of chance: only a root is so small for long. */
	if (node->starts[FEW_SLOTS] == UINT64_MAX)
		return (node->starts[1] <= address) + (node->starts[2] <= address) +
		       (node->starts[3] <= address);

#pragma GCC unroll 8
	for (unsigned int step = BTREE_WIDTH / 2; step; step /= 2)
		slot += node->starts[slot + step] <= address ? step : 0;
	return slot;
}

/* Asks for all its cache lines at once, instead of one after the other as the search goes. */
static inline __attribute__((always_inline)) void prefetch_array(const void *array)
{
	for (size_t offset = 0; offset <= BTREE_WIDTH * sizeof(uint64_t); offset += CACHE_LINE)
		__builtin_prefetch((const char *)array + offset);
}

/* The leaf of the last range that starts at or below @address, or NULL. */
static inline const struct btree_node *leaf_for(const struct btree *tree, uint64_t address)
{
	const struct btree_node *node = tree->root;

	if (!node || address < node->starts[0])
		return NULL;
	if (tree->height == 1)
		return node;

	for (unsigned int level = tree->height; level > 1; level--)
		node = node->slots[slot_for(node, address)];
	prefetch_array(node->starts);
	prefetch_array(node->slots);
	return node;
}

void *btree_floor(const struct btree *tree, uint64_t address)
{
	const struct btree_node *leaf;

	address = MIN(address, UINT64_MAX - 1);
	leaf = leaf_for(tree, address);
	return leaf ? leaf->slots[slot_for(leaf, address)] : NULL;
}

void *btree_find(const struct btree *tree, uint64_t start)
{
	const struct btree_node *leaf = start < UINT64_MAX ? leaf_for(tree, start) : NULL;
	unsigned int slot;

	if (!leaf)
		return NULL;
	slot = slot_for(leaf, start);
	return leaf->starts[slot] == start ? leaf->slots[slot] : NULL;
}

void *btree_above(const struct btree *tree, uint64_t address)
{
	const struct btree_node *node = tree->root;
	uint64_t least = UINT64_MAX;

	for (unsigned int level = tree->height; level; level--) {
		unsigned int slot = 0;

		while (slot < node->count && node->starts[slot] <= address)
			slot++;
		if (slot < node->count)
			least = node->starts[slot];
		if (!slot)
			break;
		node = node->slots[slot - 1];
	}
	return least == UINT64_MAX ? NULL : btree_floor(tree, least);
}

/*
 * The last range that starts at or below @last and ends past @first. Only the first child tried can
 * fail: the others start wholly below @last.
 */
static void *last_reaching(const struct btree_node *node, unsigned int level, uint64_t first,
			   uint64_t last)
{
	if (level == 1) {
		prefetch_array(node->starts);
		prefetch_array(node->ends);
	}

	for (unsigned int slot = slot_for(node, last) + 1; slot--;) {
		void *found = node->slots[slot];

		if (node->ends[slot] <= first)
			continue;
		if (level > 1)
			found = last_reaching(found, level - 1, first, last);
		if (found)
			return found;
	}
	return NULL;
}

void *btree_holding(const struct btree *tree, uint64_t address)
{
	if (!tree->root || address < tree->root->starts[0] || address == UINT64_MAX)
		return NULL;
	return last_reaching(tree->root, tree->height, address, address);
}

bool btree_overlaps(const struct btree *tree, uint64_t start, uint64_t size)
{
	return size && tree->root && start + size > tree->root->starts[0] &&
	       last_reaching(tree->root, tree->height, start, start + size - 1);
}

bool btree_needs_spare(const struct btree *tree)
{
	return tree->spare_count <= tree->height &&
	       (tree->height != 1 || tree->root->count == BTREE_WIDTH);
}

void btree_add_spare(struct btree *tree, struct btree_node *node)
{
	node->slots[0] = tree->spares;
	tree->spares = node;
	tree->spare_count++;
}

struct btree_node *btree_take_spare(struct btree *tree)
{
	struct btree_node *node = tree->spares;

	tree->spares = node->slots[0];
	tree->spare_count--;
	return node;
}

struct btree_node *btree_take_surplus(struct btree *tree)
{
	return tree->spare_count > 3 * tree->height ? btree_take_spare(tree) : NULL;
}

static void shorten(struct btree_node *node, unsigned int count)
{
	node->count = count;
	memset(node->starts + count, 0xff, (BTREE_WIDTH - count) * sizeof(*node->starts));
}

/* Few slots move as a rule, and for those a loop is quicker than three calls to memmove(). */
static void copy_slot(struct btree_node *to, unsigned int to_slot, const struct btree_node *from,
		      unsigned int from_slot)
{
	to->starts[to_slot] = from->starts[from_slot];
	to->slots[to_slot] = from->slots[from_slot];
	to->ends[to_slot] = from->ends[from_slot];
}

static void put(struct btree_node *node, unsigned int slot, uint64_t start, uint64_t end,
		void *value)
{
	for (unsigned int i = node->count; i > slot; i--)
		copy_slot(node, i, node, i - 1);
	node->starts[slot] = start;
	node->slots[slot] = value;
	node->ends[slot] = end;
	node->count++;
}

static uint64_t greatest_end(const struct btree_node *node)
{
	uint64_t end = 0;

	for (unsigned int slot = 0; slot < node->count; slot++)
		end = MAX(end, node->ends[slot]);
	return end;
}

void btree_init_lasting(struct btree *tree, struct btree_node *root)
{
	*tree = (struct btree){ .root = root, .height = 1, .keeps_root = true };
	shorten(root, 0);
}

static OUT_OF_LINE void add_root(struct btree *tree, uint64_t start, uint64_t end, void *only_child)
{
	tree->root = btree_take_spare(tree);
	tree->height++;
	shorten(tree->root, 0);
	put(tree->root, 0, start, end, only_child);
}

/* Addresses mostly come in order, so a split near the newcomer leaves nearly full nodes behind. */
static OUT_OF_LINE void split_child(struct btree *tree, struct btree_node *parent,
				    unsigned int slot, uint64_t newcomer)
{
	struct btree_node *lower = parent->slots[slot], *upper = btree_take_spare(tree);
	unsigned int kept = MAX(slot_for(lower, newcomer), LEAST_AFTER_SPLIT);

	kept = MIN(kept, BTREE_WIDTH - LEAST_AFTER_SPLIT);
	for (unsigned int i = kept; i < BTREE_WIDTH; i++)
		copy_slot(upper, i - kept, lower, i);
	shorten(lower, kept);
	shorten(upper, BTREE_WIDTH - kept);
	parent->ends[slot] = greatest_end(lower);
	put(parent, slot + 1, upper->starts[0], greatest_end(upper), upper);
}

void btree_insert(struct btree *tree, uint64_t start, uint64_t end, void *value)
{
	struct btree_node *node = tree->root;
	unsigned int slot;

	if (unlikely(!node)) {
		add_root(tree, start, end, value);
		return;
	}
	if (unlikely(node->count == BTREE_WIDTH))
		add_root(tree, node->starts[0], greatest_end(node), node);

	node = tree->root;
	for (unsigned int level = tree->height; level > 1; level--) {
		slot = slot_for(node, start);
		if (((struct btree_node *)node->slots[slot])->count == BTREE_WIDTH) {
			split_child(tree, node, slot, start);
			slot = slot_for(node, start);
		}
		node->starts[slot] = MIN(node->starts[slot], start);
		node->ends[slot] = MAX(node->ends[slot], end);
		node = node->slots[slot];
	}
	slot = slot_for(node, start);
	put(node, slot + (node->starts[slot] < start), start, end, value);
}

/* Without a @value, it removes the range. Returns where it ended before. */
static uint64_t replace_below(struct btree *tree, struct btree_node *node, unsigned int level,
			      uint64_t start, uint64_t end, void *value)
{
	unsigned int slot = slot_for(node, start);
	uint64_t old_end = node->ends[slot];

	if (level > 1) {
		struct btree_node *child = node->slots[slot];

		old_end = replace_below(tree, child, level - 1, start, end, value);
		node->starts[slot] = child->starts[0];
		if (node->ends[slot] <= MAX(old_end, end))
			node->ends[slot] = greatest_end(child);
		if (child->count)
			return old_end;
		btree_add_spare(tree, child);
	} else if (value) {
		node->slots[slot] = value;
		node->ends[slot] = end;
		return old_end;
	}
	for (; slot + 1 < node->count; slot++)
		copy_slot(node, slot, node, slot + 1);
	node->starts[--node->count] = UINT64_MAX;
	return old_end;
}

void btree_replace(struct btree *tree, uint64_t start, uint64_t end, void *value)
{
	replace_below(tree, tree->root, tree->height, start, end, value);
}

void btree_remove(struct btree *tree, uint64_t start)
{
	btree_replace(tree, start, 0, NULL);

	while (tree->root && tree->root->count < (tree->height > 1 ? 2 : !tree->keeps_root)) {
		struct btree_node *old = tree->root;

		tree->root = --tree->height ? old->slots[0] : NULL;
		btree_add_spare(tree, old);
	}
}
