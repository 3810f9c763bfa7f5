// SPDX-License-Identifier: MIT
/*
 * Two rules keep the tree shallow: no red node has a red child, and every path from a node down to
 * a missing child passes equally many black nodes.
 */
#include "util/rbtree.h"

#include <stddef.h>

static bool is_red(const struct rb_node *node)
{
	return node && node->red;
}

static enum rb_side side_of(const struct rb_node *node)
{
	return node == node->parent->child[RB_RIGHT];
}

static void attach(struct rb_node *parent, enum rb_side side, struct rb_node *child)
{
	parent->child[side] = child;
	if (child)
		child->parent = parent;
}

/* Hangs @heir where @node hangs. */
static void replace(struct rb_tree *tree, const struct rb_node *node, struct rb_node *heir)
{
	if (node->parent)
		node->parent->child[side_of(node)] = heir;
	else
		tree->root = heir;
	if (heir)
		heir->parent = node->parent;
}

/* Rotates @node above its parent. */
static void promote(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops)
{
	struct rb_node *parent = node->parent;
	enum rb_side side = side_of(node);

	replace(tree, parent, node);
	attach(parent, side, node->child[!side]);
	attach(node, !side, parent);
	ops->summarise(parent);
	ops->summarise(node);
}

static void summarise_upwards(struct rb_node *node, const struct rb_ops *ops)
{
	for (; node; node = node->parent)
		ops->summarise(node);
}

static void mend_double_red(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops)
{
	while (is_red(node->parent) && node->parent->parent) {
		struct rb_node *parent = node->parent, *grandparent = parent->parent;
		struct rb_node *uncle = grandparent->child[!side_of(parent)];

		grandparent->red = true;
		if (is_red(uncle)) {
			parent->red = uncle->red = false;
			node = grandparent;
			continue;
		}
		if (side_of(node) != side_of(parent)) {
			promote(tree, node, ops);
			parent = node;
		}
		parent->red = false;
		promote(tree, parent, ops);
		break;
	}
	tree->root->red = false;
}

void rb_insert(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops)
{
	struct rb_node **link = &tree->root, *parent = NULL;

	while (*link) {
		parent = *link;
		link = &parent->child[ops->before(node, parent) ? RB_LEFT : RB_RIGHT];
	}
	*node = (struct rb_node){ .parent = parent, .red = true };
	*link = node;

	summarise_upwards(node, ops);
	mend_double_red(tree, node, ops);
}

/* The paths on @side of @parent are one black node short, so the other side has a child. */
static void mend_short_side(struct rb_tree *tree, struct rb_node *parent, enum rb_side side,
			    const struct rb_ops *ops)
{
	for (;;) {
		struct rb_node *sibling = parent->child[!side];

		if (sibling->red) {
			sibling->red = false;
			parent->red = true;
			promote(tree, sibling, ops);
			sibling = parent->child[!side];
		}
		if (!is_red(sibling->child[!side]) && is_red(sibling->child[side])) {
			sibling = sibling->child[side];
			promote(tree, sibling, ops);
			sibling->child[!side]->red = true;
		}
		if (is_red(sibling->child[!side])) {
			sibling->red = parent->red;
			parent->red = sibling->child[!side]->red = false;
			promote(tree, sibling, ops);
			return;
		}

		sibling->red = true;
		if (parent->red || !parent->parent) {
			parent->red = false;
			return;
		}
		side = side_of(parent);
		parent = parent->parent;
	}
}

void rb_remove(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops)
{
	struct rb_node *leaver = node, *orphan, *parent;
	enum rb_side side;
	bool was_red;

	/* A node with two children stays in the shape of the tree: its successor moves in. */
	if (node->child[RB_LEFT] && node->child[RB_RIGHT])
		for (leaver = node->child[RB_RIGHT]; leaver->child[RB_LEFT];)
			leaver = leaver->child[RB_LEFT];

	orphan = leaver->child[leaver->child[RB_LEFT] ? RB_LEFT : RB_RIGHT];
	parent = leaver->parent;
	side = parent ? side_of(leaver) : RB_LEFT;
	was_red = leaver->red;
	replace(tree, leaver, orphan);

	if (leaver != node) {
		replace(tree, node, leaver);
		attach(leaver, RB_LEFT, node->child[RB_LEFT]);
		attach(leaver, RB_RIGHT, node->child[RB_RIGHT]);
		leaver->red = node->red;
		if (parent == node)
			parent = leaver;
	}
	summarise_upwards(parent, ops);

	/* An only child is red. */
	if (orphan)
		orphan->red = false;
	else if (!was_red && parent)
		mend_short_side(tree, parent, side, ops);
}
