// SPDX-License-Identifier: MIT
#include "util/interval_tree.h"

#include "util/util.h"

static struct interval *interval_of(const struct rb_node *node)
{
	return (struct interval *)node;
}

static uint64_t highest_end(const struct rb_node *node)
{
	return node ? interval_of(node)->highest_end : 0;
}

static bool is_before(const struct interval *interval, uint64_t start, uint64_t end)
{
	return interval->start < start || (interval->start == start && interval->end < end);
}

static bool before(const struct rb_node *a, const struct rb_node *b)
{
	return is_before(interval_of(a), interval_of(b)->start, interval_of(b)->end);
}

static void summarise(struct rb_node *node)
{
	uint64_t left = highest_end(node->child[RB_LEFT]);
	uint64_t right = highest_end(node->child[RB_RIGHT]);

	interval_of(node)->highest_end = MAX(interval_of(node)->end, MAX(left, right));
}

static const struct rb_ops ops = { before, summarise };

void interval_insert(struct rb_tree *tree, struct interval *interval)
{
	rb_insert(tree, &interval->node, &ops);
}

void interval_remove(struct rb_tree *tree, struct interval *interval)
{
	rb_remove(tree, &interval->node, &ops);
}

struct interval *interval_starting_at(const struct rb_tree *tree, uint64_t start, uint64_t end)
{
	struct interval *found = NULL;

	for (struct rb_node *node = tree->root; node;) {
		if (is_before(interval_of(node), start, end)) {
			node = node->child[RB_RIGHT];
		} else {
			found = interval_of(node);
			node = node->child[RB_LEFT];
		}
	}
	return found && found->start == start ? found : NULL;
}

/* A subtree that lies wholly at or below @address, and reaches past it, always has an answer. */
static struct interval *last_holding(const struct rb_node *node, uint64_t address)
{
	for (; highest_end(node) > address; node = node->child[RB_LEFT]) {
		struct interval *found;

		if (interval_of(node)->start > address)
			continue;
		found = last_holding(node->child[RB_RIGHT], address);
		if (found)
			return found;
		if (interval_of(node)->end > address)
			return interval_of(node);
	}
	return NULL;
}

struct interval *interval_holding(const struct rb_tree *tree, uint64_t address)
{
	return last_holding(tree->root, address);
}
