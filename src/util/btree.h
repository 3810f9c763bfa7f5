// SPDX-License-Identifier: MIT
/*
 * An ordered map from addresses to pointers. Its keys lie close together, so a lookup misses the
 * cache a few times where a binary tree would miss it at most levels.
 *
 * It calls no allocator, and so can be used under a leaf lock: the owner supplies spare nodes, and
 * takes back the surplus.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BTREE_WIDTH 32

struct btree_node {
	uint64_t keys[BTREE_WIDTH]; /* the least key below each slot; UINT64_MAX if unused */
	void *slots[BTREE_WIDTH];   /* values in a leaf, else nodes */
	unsigned int count;
};

struct btree {
	struct btree_node *root;
	unsigned int height; /* 0 if empty, 1 if the root is a leaf */
	unsigned int spare_count;
	struct btree_node *spares;
};

/* The value of the greatest key up to @key, or NULL. */
void *btree_floor(const struct btree *tree, uint64_t key);

/* The value of the least key past @key, or NULL. */
void *btree_above(const struct btree *tree, uint64_t key);

/* @key is new and below UINT64_MAX, and the tree needs no spare. */
void btree_insert(struct btree *tree, uint64_t key, void *value);

/* @key is in the tree. */
void btree_remove(struct btree *tree, uint64_t key);

bool btree_needs_spare(const struct btree *tree);
void btree_add_spare(struct btree *tree, struct btree_node *node);

/* Returns a node that the tree can do without, or NULL. */
struct btree_node *btree_take_surplus(struct btree *tree);
