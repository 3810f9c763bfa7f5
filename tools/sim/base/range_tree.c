// SPDX-License-Identifier: MIT
/* A treap whose priorities are hashes of the nodes' addresses. */
#include "base/range_tree.h"

#include <stdbool.h>

static uint64_t priority(const struct range *range)
{
	uint64_t hash = (uintptr_t)range * 0x9e3779b97f4a7c15;

	return (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
}

/* Which child of @node leads to @range. */
static bool side_of(const struct range *node, const struct range *range)
{
	if (range->start != node->start)
		return range->start > node->start;
	return (uintptr_t)range > (uintptr_t)node;
}

static struct range *refresh(struct range *node)
{
	node->subtree_end = node->end;
	for (int side = 0; side < 2; side++)
		if (node->child[side] && node->child[side]->subtree_end > node->subtree_end)
			node->subtree_end = node->child[side]->subtree_end;
	return node;
}

static struct range *insert(struct range *node, struct range *range)
{
	if (!node)
		return range;

	bool side = side_of(node, range);
	struct range *child = insert(node->child[side], range);

	if (child != range || priority(child) <= priority(node)) {
		node->child[side] = child;
		if (range->end > node->subtree_end)
			node->subtree_end = range->end;
		return node;
	}
	node->child[side] = child->child[!side];
	child->child[!side] = refresh(node);
	return refresh(child);
}

static struct range *join(struct range *low, struct range *high)
{
	if (!low || !high)
		return low ? low : high;
	if (priority(low) > priority(high)) {
		low->child[1] = join(low->child[1], high);
		return refresh(low);
	}
	high->child[0] = join(low, high->child[0]);
	return refresh(high);
}

static struct range *erase(struct range *node, const struct range *range)
{
	if (node == range)
		return join(node->child[0], node->child[1]);

	bool side = side_of(node, range);

	node->child[side] = erase(node->child[side], range);
	return node->subtree_end > range->end ? node : refresh(node);
}

void range_insert(struct range_tree *tree, struct range *range)
{
	range->child[0] = range->child[1] = NULL;
	tree->root = insert(tree->root, refresh(range));
	tree->count++;
}

void range_remove(struct range_tree *tree, struct range *range)
{
	tree->root = erase(tree->root, range);
	tree->count--;
}

struct range *range_first(const struct range_tree *tree, uint64_t start, uint64_t end)
{
	struct range *node = tree->root;

	while (node && node->subtree_end > start) {
		if (node->child[0] && node->child[0]->subtree_end > start)
			node = node->child[0];
		else if (node->start >= end)
			return NULL;
		else if (node->end > start)
			return node;
		else
			node = node->child[1];
	}
	return NULL;
}
