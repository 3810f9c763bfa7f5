// SPDX-License-Identifier: MIT
/*
 * The program's own pages, shown to the host process. While pinned, a page is replaced by a copy in
 * a file, at the offset that equals its address.
 */
#pragma once

#include "base/range_tree.h"
#include "base/util.h"

/* All zeros is empty. */
struct pins {
	struct range_tree ranges;
	uint64_t inode; /* 0 until the file is made */
	int fd;
};

/* Set once this process or an ancestor has pinned anything. It needs no lock. */
extern atomic_bool pins_were_used;

/* @pin has whole pages. -EFAULT unless they are the program's to write. */
int pins_add(struct pins *pins, struct range *pin);
void pins_remove(struct pins *pins, struct range *pin);

/* In a forked child: makes all pinned pages its own again. */
void pins_inherit(const struct pins *pins);

void pins_release(struct pins *pins);
