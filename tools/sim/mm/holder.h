// SPDX-License-Identifier: MIT
/*
 * A process's hold on the buffers that it has imported from one file. It costs one descriptor
 * however many they are, and ends with the process.
 */
#pragma once

#include "base/range_tree.h"
#include "base/util.h"

struct holder {
	int fd;
	unsigned int references;
	uint64_t number;
	struct range by_inode;
};

/* Returns a reference to the holder of @inode, which @fd leads to, or NULL. */
struct holder *holder_get(struct range_tree *holders, int fd, uint64_t inode, bool is_arena);
void holder_put(struct range_tree *holders, struct holder *holder);

/* Tells an arena's owner whether the buffer at @page is held. Returns 0 or -errno. */
int holder_mark(const struct holder *holder, uint64_t page, bool is_held);

/* For the owner: whether a living process has marked @page. */
bool holders_have(int arena, uint64_t page);

/* The part of an arena's file that holders use ends here. @page is below HOLDER_SPAN. */
#define HOLDERS_END (1ULL << 60)
#define HOLDER_SPAN (1ULL << 48)
