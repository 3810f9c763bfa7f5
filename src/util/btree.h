// SPDX-License-Identifier: MIT
/*
 * A map from address ranges to pointers, ordered by start. Ranges may overlap, but no two start at
 * one address. Their bounds lie close together, so a lookup misses the cache a few times where a
 * binary tree would miss it at most levels.
 *
 * It calls no allocator, and so can be used under a leaf lock: the owner supplies spare nodes, and
 * takes back the surplus.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BTREE_WIDTH 32

struct btree_node {
	uint64_t starts[BTREE_WIDTH]; /* the least below each slot; UINT64_MAX if it is unused */
	void *slots[BTREE_WIDTH];     /* values in a leaf, else nodes */
	uint64_t ends[BTREE_WIDTH];   /* the greatest below each slot, exclusive */
	unsigned int count;
};

/* Zeroed, it is empty. */
struct btree {
	struct btree_node *root;
	unsigned int height; /* 0 without a root, 1 if that is a leaf */
	unsigned int spare_count;
	bool keeps_root;
	struct btree_node *spares;
};

/* For a tree that is often empty and must fill quickly: it never gives up its last node. */
void btree_init_lasting(struct btree *tree, struct btree_node *root);

/* The value of the last range that starts at or below @address, or NULL. */
void *btree_floor(const struct btree *tree, uint64_t address);

/* The value of the range that starts at @start, or NULL. */
void *btree_find(const struct btree *tree, uint64_t start);

/* The value of the first range that starts past @address, or NULL. */
void *btree_above(const struct btree *tree, uint64_t address);

/* The value of the last range that holds @address, or NULL. */
void *btree_holding(const struct btree *tree, uint64_t address);

/* Whether any range reaches into these bytes, which must not wrap around. */
bool btree_overlaps(const struct btree *tree, uint64_t start, uint64_t size);

/* @start is new and below UINT64_MAX, @value is not NULL, and the tree needs no spare. */
void btree_insert(struct btree *tree, uint64_t start, uint64_t end, void *value);

/* For these two, a range of the tree begins at @start. */
void btree_replace(struct btree *tree, uint64_t start, uint64_t end, void *value);
void btree_remove(struct btree *tree, uint64_t start);

bool btree_needs_spare(const struct btree *tree);
void btree_add_spare(struct btree *tree, struct btree_node *node);

/* The tree must have one. */
struct btree_node *btree_take_spare(struct btree *tree);

/* Returns a node that the tree can do without, or NULL. */
struct btree_node *btree_take_surplus(struct btree *tree);
