// SPDX-License-Identifier: MIT
/*
 * Holder N keeps a lock on byte N of the arena's file, and has span N of that file for its marks,
 * a byte for each page. A lock for each buffer would be simpler, but the kernel keeps a file's
 * locks in one list.
 */
#include "mm/holder.h"

#include "base/file.h"
#include "base/heap.h"
#include "base/host.h"

#define FIRST_NUMBER 1
#define END_NUMBER   (HOLDERS_END / HOLDER_SPAN)

/* Returns a number that no living process has, without the marks of a dead one; or 0. */
static uint64_t take_number(int fd)
{
	for (uint64_t number = FIRST_NUMBER; number < END_NUMBER; number++) {
		struct flock lock = { .l_type = F_WRLCK, .l_start = number, .l_len = 1 };

		if (KERNEL(fcntl, fd, F_OFD_SETLK, &lock))
			continue;
		KERNEL(fallocate, fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
		       number * HOLDER_SPAN, HOLDER_SPAN);
		return number;
	}
	return 0;
}

struct holder *holder_get(struct range_tree *holders, int fd, uint64_t inode, bool is_arena)
{
	struct range *known = range_first(holders, inode, inode + 1);
	struct holder *holder;

	if (known) {
		holder = container_of(known, struct holder, by_inode);
		holder->references++;
		return holder;
	}

	/* A duplicate would share its locks with the dma-buf, and so with other processes. */
	fd = descriptor_hide(descriptor_reopen(getpid(), fd, O_RDWR | O_CLOEXEC));
	if (fd < 0)
		return NULL;

	holder = heap_alloc(sizeof(*holder));
	*holder = (struct holder){
		fd, 1, is_arena ? take_number(fd) : 0, { .start = inode, .end = inode + 1 }
	};
	range_insert(holders, &holder->by_inode);
	if (holder->number || !is_arena)
		return holder;
	holder_put(holders, holder);
	return NULL;
}

void holder_put(struct range_tree *holders, struct holder *holder)
{
	if (--holder->references)
		return;
	range_remove(holders, &holder->by_inode);
	descriptor_close_hidden(holder->fd);
	heap_free(holder);
}

int holder_mark(const struct holder *holder, uint64_t page, bool is_held)
{
	if (holder->number &&
	    KERNEL(pwrite64, holder->fd, &is_held, 1, holder->number * HOLDER_SPAN + page) < 0)
		return -ENOMEM;
	return 0;
}

/* The kernel names any one lock in a range, so the rest lie on either side of it. */
static bool is_marked(int arena, uint64_t page, uint64_t first, uint64_t end)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = first, .l_len = end - first };
	uint8_t mark = 0;

	if (first >= end || KERNEL(fcntl, arena, F_OFD_GETLK, &lock) || lock.l_type == F_UNLCK)
		return false;
	KERNEL(pread64, arena, &mark, 1, lock.l_start * HOLDER_SPAN + page);
	return mark || is_marked(arena, page, first, lock.l_start) ||
	       is_marked(arena, page, lock.l_start + 1, end);
}

bool holders_have(int arena, uint64_t page)
{
	return is_marked(arena, page, FIRST_NUMBER, END_NUMBER);
}
