// SPDX-License-Identifier: MIT
#include "virtio/pins.h"

#include <alloca.h>
#include <linux/userfaultfd.h>
#include <pthread.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"

#define ADDRESS_LIMIT (1ULL << 57)

/* A mapping, or the part of one that lies in a range. */
struct segment {
	uint64_t start, end;
	int prot;
	bool shared;
	bool is_pinned;
};

struct segments {
	struct segment *items;
	size_t count;
};

atomic_bool pins_were_used;

static void parse_line(const struct pins *pins, char *line, uint64_t start, uint64_t end,
		       struct segments *found)
{
	uint64_t first = strtoull(line, &line, 16), last = strtoull(line + 1, &line, 16);
	const char *rights = line + 1;
	uint64_t offset = strtoull(rights + 4, &line, 16);
	uint64_t inode = strtoull(strchr(line + 1, ' '), NULL, 10);

	if (last <= start || first >= end)
		return;
	found->items = heap_resize(found->items, found->count + 1, sizeof(*found->items));
	found->items[found->count++] = (struct segment){
		.start = MAX(first, start),
		.end = MIN(last, end),
		.prot = (rights[0] == 'r' ? PROT_READ : 0) | (rights[1] == 'w' ? PROT_WRITE : 0) |
			(rights[2] == 'x' ? PROT_EXEC : 0),
		.shared = rights[3] == 's',
		.is_pinned = rights[3] == 's' && inode == pins->inode && offset == first,
	};
}

/* Only the kernel knows what is there now, since malloc maps and unmaps unseen. */
static struct segments list_segments(const struct pins *pins, uint64_t start, uint64_t end)
{
	int fd = KERNEL(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
	struct segments found = { 0 };
	char text[2048], line[128];
	size_t length = 0;

	for (int64_t size; (size = KERNEL(read, fd, text, sizeof(text))) > 0;) {
		for (int64_t i = 0; i < size; i++) {
			if (text[i] == '\n') {
				line[length] = '\0';
				length = 0;
				parse_line(pins, line, start, end, &found);
			} else if (length < sizeof(line) - 1) {
				line[length++] = text[i];
			}
		}
	}
	KERNEL(close, fd);
	return found;
}

static bool holds(const struct segment *segment, uint64_t address)
{
	return address >= segment->start && address < segment->end;
}

/*
 * Makes other threads wait if they write to the segment, until the result is closed. Where that is
 * not allowed, or would stop this thread too, a write during the copy is lost.
 */
static int hold_writers(const struct segment *segment)
{
	struct uffdio_range range = { segment->start, segment->end - segment->start };
	struct uffdio_register watch = { .range = range, .mode = UFFDIO_REGISTER_MODE_WP };
	struct uffdio_writeprotect protect = { range, UFFDIO_WRITEPROTECT_MODE_WP };
	struct uffdio_api api = { .api = UFFD_API };
	int fd;

	if (holds(segment, (uintptr_t)&errno) || holds(segment, (uintptr_t)pthread_self()))
		return -1;
	fd = KERNEL(userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY);
	if (!KERNEL(ioctl, fd, UFFDIO_API, &api) && !KERNEL(ioctl, fd, UFFDIO_REGISTER, &watch))
		KERNEL(ioctl, fd, UFFDIO_WRITEPROTECT, &protect);
	return fd;
}

/* Writing is what makes a page exist, and only such a page can be protected. */
UNCHECKED static void touch(const struct segment *segment)
{
	for (uint64_t page = segment->start; page < segment->end; page += host.page_size)
		__atomic_fetch_or((char *)page, 0, __ATOMIC_RELAXED);
}

UNCHECKED static void copy_words(volatile uint64_t *to, const volatile uint64_t *from, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*to); i++)
		to[i] = from[i];
}

/* Puts a copy in the segment's place: one in the file @fd, or a private one if that is -1. */
__attribute__((noinline)) static int replace(const struct segment *segment, int fd)
{
	const uint64_t size = segment->end - segment->start;
	void *copy = host_map_aside(size, fd, fd < 0 ? 0 : segment->start);
	int writers;
	int64_t moved;

	if (!copy)
		return -ENOMEM;
	if (segment->prot & PROT_WRITE)
		touch(segment);
	else
		KERNEL(mprotect, segment->start, size, segment->prot | PROT_READ);

	writers = hold_writers(segment);
	copy_words(copy, (void *)segment->start, size);
	KERNEL(mprotect, copy, size, segment->prot);
	moved = KERNEL(mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, segment->start);
	KERNEL(close, writers);

	if (moved >= 0)
		return 0;
	KERNEL(munmap, copy, size);
	return -ENOMEM;
}

/* The segment may be of this thread's stack, so the frames that change must be on another page. */
static int replace_from_afar(const struct segment *segment, int fd)
{
	void *volatile gap = alloca(settings.page_size);
	int err = replace(segment, fd);

	(void)gap;
	return err;
}

static void make_private(const struct pins *pins, uint64_t start, uint64_t end)
{
	struct segments segments = list_segments(pins, start, end);

	for (size_t i = 0; i < segments.count; i++)
		if (segments.items[i].is_pinned)
			replace_from_afar(&segments.items[i], -1);
	heap_free(segments.items);
}

/* Frees those parts of the range that no pin covers. */
static void unpin(struct pins *pins, uint64_t start, uint64_t end)
{
	while (start < end) {
		const struct range *other = range_first(&pins->ranges, start, end);
		uint64_t free_end = other ? other->start : end;

		if (start < free_end) {
			make_private(pins, start, free_end);
			KERNEL(fallocate, pins->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			       start, free_end - start);
		}
		start = other ? other->end : end;
	}
}

static int make_file(struct pins *pins)
{
	int fd = descriptor_hide(KERNEL(memfd_create, "pinned", MFD_CLOEXEC));
	struct stat status;

	if (fd < 0)
		return fd;
	if (KERNEL(ftruncate, fd, ADDRESS_LIMIT) || host.fstat(fd, &status)) {
		descriptor_close_hidden(fd);
		return -ENOMEM;
	}
	pins_were_used = true;
	pins->fd = fd;
	pins->inode = status.st_ino;
	return 0;
}

static int check(const struct segments *segments, const struct range *pin)
{
	uint64_t covered = 0;

	for (size_t i = 0; i < segments->count; i++) {
		const struct segment *segment = &segments->items[i];

		if (segment->shared && !segment->is_pinned) {
			driver_report("pinning shared memory for the host is not modelled");
			return -EFAULT;
		}
		if (segment->prot & PROT_WRITE)
			covered += segment->end - segment->start;
	}
	return covered == pin->end - pin->start ? 0 : -EFAULT;
}

int pins_add(struct pins *pins, struct range *pin)
{
	struct segments segments;
	int err = pins->inode ? 0 : make_file(pins);

	if (err)
		return err;
	segments = list_segments(pins, pin->start, pin->end);
	err = check(&segments, pin);
	for (size_t i = 0; !err && i < segments.count; i++)
		if (!segments.items[i].is_pinned)
			err = replace_from_afar(&segments.items[i], pins->fd);
	heap_free(segments.items);

	if (!err)
		range_insert(&pins->ranges, pin);
	else if (err != -EFAULT)
		unpin(pins, pin->start, pin->end);
	return err;
}

void pins_remove(struct pins *pins, struct range *pin)
{
	range_remove(&pins->ranges, pin);
	unpin(pins, pin->start, pin->end);
}

void pins_inherit(const struct pins *pins)
{
	if (pins->inode)
		make_private(pins, 0, ADDRESS_LIMIT);
}

void pins_release(struct pins *pins)
{
	if (pins->inode)
		descriptor_close_hidden(pins->fd);
}
