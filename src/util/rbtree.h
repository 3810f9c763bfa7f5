// SPDX-License-Identifier: MIT
/* An intrusive red-black tree whose nodes each keep a summary of their subtree. */
#pragma once

#include <stdbool.h>

enum rb_side {
	RB_LEFT,
	RB_RIGHT,
};

struct rb_node {
	struct rb_node *child[2];
	struct rb_node *parent;
	bool red;
};

struct rb_tree {
	struct rb_node *root;
};

struct rb_ops {
	bool (*before)(const struct rb_node *a, const struct rb_node *b);
	/* Recomputes the summary of @node from its own values and its children's summaries. */
	void (*summarise)(struct rb_node *node);
};

void rb_insert(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops);
void rb_remove(struct rb_tree *tree, struct rb_node *node, const struct rb_ops *ops);
