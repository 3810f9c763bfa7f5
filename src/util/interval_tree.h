// SPDX-License-Identifier: MIT
/* Address ranges that may overlap, in order of start and then of end. */
#pragma once

#include <stdint.h>

#include "util/rbtree.h"

struct interval {
	struct rb_node node; /* first, so that the two convert */
	uint64_t start;
	uint64_t end; /* exclusive */
	uint64_t highest_end;
};

void interval_insert(struct rb_tree *tree, struct interval *interval);
void interval_remove(struct rb_tree *tree, struct interval *interval);

/* The shortest that begins at @start and reaches @end, or NULL. */
struct interval *interval_starting_at(const struct rb_tree *tree, uint64_t start, uint64_t end);

/* The last in order that holds @address, or NULL. */
struct interval *interval_holding(const struct rb_tree *tree, uint64_t address);
