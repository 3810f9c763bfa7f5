// SPDX-License-Identifier: MIT
/* An intrusive balanced tree of address ranges, which may overlap. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct range {
	uint64_t start;
	uint64_t end; /* exclusive */
	uint64_t subtree_end;
	struct range *child[2];
};

struct range_tree {
	struct range *root;
	size_t count;
};

/* The bounds of a range must not change while it is in a tree. */
void range_insert(struct range_tree *tree, struct range *range);
void range_remove(struct range_tree *tree, struct range *range);

/* The lowest range that overlaps [@start, @end), or NULL. */
struct range *range_first(const struct range_tree *tree, uint64_t start, uint64_t end);
