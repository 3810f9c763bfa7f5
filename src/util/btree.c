// SPDX-License-Identifier: MIT
/* Full nodes split on the way down. Nodes are never merged: one goes when it is empty. */
#include "util/btree.h"

#include <string.h>

#define HALF	   (BTREE_WIDTH / 2)
#define CACHE_LINE 64

/* The last slot whose key is at most @key, or 0. Without branches, as they would be random. */
static unsigned int slot_for(const struct btree_node *node, uint64_t key)
{
	unsigned int slot = 0;

	for (unsigned int step = HALF; step; step /= 2)
		slot += node->keys[slot + step] <= key ? step : 0;
	return slot;
}

void *btree_floor(const struct btree *tree, uint64_t key)
{
	void *next = tree->root;

	if (!next || key < tree->root->keys[0])
		return NULL;
	if (key == UINT64_MAX)
		key--;

	for (unsigned int level = tree->height; level; level--) {
		const struct btree_node *node = next;

		/* All its cache lines at once, instead of one after the other as the search goes.
		 */
		if (level == 1)
			for (size_t offset = 0; offset < sizeof(*node); offset += CACHE_LINE)
				__builtin_prefetch((const char *)node + offset);
		next = node->slots[slot_for(node, key)];
	}
	return next;
}

void *btree_above(const struct btree *tree, uint64_t key)
{
	const struct btree_node *node = tree->root;
	uint64_t least = UINT64_MAX;

	for (unsigned int level = tree->height; level; level--) {
		unsigned int slot = 0;

		while (slot < node->count && node->keys[slot] <= key)
			slot++;
		if (slot < node->count)
			least = node->keys[slot];
		if (!slot)
			break;
		node = node->slots[slot - 1];
	}
	return least == UINT64_MAX ? NULL : btree_floor(tree, least);
}

bool btree_needs_spare(const struct btree *tree)
{
	return tree->spare_count <= tree->height;
}

void btree_add_spare(struct btree *tree, struct btree_node *node)
{
	node->slots[0] = tree->spares;
	tree->spares = node;
	tree->spare_count++;
}

static struct btree_node *take_spare(struct btree *tree)
{
	struct btree_node *node = tree->spares;

	tree->spares = node->slots[0];
	tree->spare_count--;
	return node;
}

struct btree_node *btree_take_surplus(struct btree *tree)
{
	return tree->spare_count > 2 * tree->height + 2 ? take_spare(tree) : NULL;
}

static void shorten(struct btree_node *node, unsigned int count)
{
	node->count = count;
	memset(node->keys + count, 0xff, (BTREE_WIDTH - count) * sizeof(*node->keys));
}

static void move_slots(struct btree_node *to, unsigned int to_slot, const struct btree_node *from,
		       unsigned int from_slot)
{
	unsigned int count = from->count - from_slot;

	memmove(to->keys + to_slot, from->keys + from_slot, count * sizeof(*to->keys));
	memmove(to->slots + to_slot, from->slots + from_slot, count * sizeof(*to->slots));
}

static void put(struct btree_node *node, unsigned int slot, uint64_t key, void *value)
{
	move_slots(node, slot + 1, node, slot);
	node->keys[slot] = key;
	node->slots[slot] = value;
	node->count++;
}

static void add_root(struct btree *tree, uint64_t key, void *only_child)
{
	tree->root = take_spare(tree);
	tree->height++;
	shorten(tree->root, 0);
	put(tree->root, 0, key, only_child);
}

static void split_child(struct btree *tree, struct btree_node *parent, unsigned int slot)
{
	struct btree_node *lower = parent->slots[slot], *upper = take_spare(tree);

	move_slots(upper, 0, lower, HALF);
	shorten(lower, HALF);
	shorten(upper, HALF);
	put(parent, slot + 1, upper->keys[0], upper);
}

void btree_insert(struct btree *tree, uint64_t key, void *value)
{
	struct btree_node *node;
	unsigned int slot;

	if (!tree->root) {
		add_root(tree, key, value);
		return;
	}
	if (tree->root->count == BTREE_WIDTH)
		add_root(tree, tree->root->keys[0], tree->root);

	node = tree->root;
	for (unsigned int level = tree->height; level > 1; level--) {
		slot = slot_for(node, key);
		if (((struct btree_node *)node->slots[slot])->count == BTREE_WIDTH) {
			split_child(tree, node, slot);
			slot = slot_for(node, key);
		}
		if (key < node->keys[0])
			node->keys[0] = key;
		node = node->slots[slot];
	}
	slot = slot_for(node, key);
	put(node, slot + (node->keys[slot] < key), key, value);
}

static void remove_below(struct btree *tree, struct btree_node *node, unsigned int level,
			 uint64_t key)
{
	unsigned int slot = slot_for(node, key);

	if (level > 1) {
		struct btree_node *child = node->slots[slot];

		remove_below(tree, child, level - 1, key);
		node->keys[slot] = child->keys[0];
		if (child->count)
			return;
		btree_add_spare(tree, child);
	}
	move_slots(node, slot, node, slot + 1);
	node->keys[--node->count] = UINT64_MAX;
}

void btree_remove(struct btree *tree, uint64_t key)
{
	remove_below(tree, tree->root, tree->height, key);

	while (tree->root && tree->root->count < (tree->height > 1 ? 2 : 1)) {
		struct btree_node *old = tree->root;

		tree->root = --tree->height ? old->slots[0] : NULL;
		btree_add_spare(tree, old);
	}
}
