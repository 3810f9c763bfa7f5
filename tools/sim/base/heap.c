// SPDX-License-Identifier: MIT
/* Small blocks come in eight sizes for each power of two, and are reused. Large ones are mapped. */
#include "base/heap.h"

#include "base/host.h"
#include "base/report.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

#define LARGEST_SMALL (32UL << 10)
#define CLASSES	      72
#define CHUNK_SIZE    (1UL << 20)

struct block {
	size_t size;	    /* of all of it */
	struct block *next; /* while it is free; else the start of the caller's bytes */
};

#define HEADER offsetof(struct block, next)

static struct heap {
	atomic_flag busy;
	char *fresh;
	size_t fresh_size;
	struct block *unused[CLASSES];
} *heap;

/* A holder has signals blocked and waits for nothing. */
static void take(void)
{
	while (atomic_flag_test_and_set_explicit(&heap->busy, memory_order_acquire))
		KERNEL(sched_yield, 0);
}

static void give(void)
{
	atomic_flag_clear_explicit(&heap->busy, memory_order_release);
}

/* Rounds *@size up to its class, and gives the list of that class's free blocks. */
static struct block **list_for(size_t *size)
{
	unsigned int shift = 60 - __builtin_clzl((*size - 1) | 128);
	size_t steps = (*size - 1) >> shift;

	*size = (steps + 1) << shift;
	return &heap->unused[8 * (shift - 4) + steps];
}

/* Skips a word, so that what follows a header is aligned. */
static char *map(size_t size)
{
	char *pages = host_map_aside(HEADER + size, -1, 0);

	if (!pages) {
		driver_report("out of memory");
		abort();
	}
	return pages + HEADER;
}

UNCHECKED static struct block *carve(size_t size)
{
	if (heap->fresh_size < size) {
		heap->fresh_size = CHUNK_SIZE - HEADER;
		heap->fresh = map(heap->fresh_size);
	}
	heap->fresh += size;
	heap->fresh_size -= size;
	return (struct block *)(heap->fresh - size);
}

/* The first use comes before there is a second thread. */
UNCHECKED void *heap_alloc(size_t wanted)
{
	size_t size = HEADER + wanted;
	struct block *block, *reused = NULL;

	if (!heap)
		heap = fork_local(sizeof(*heap));
	if (size > LARGEST_SMALL) {
		block = (struct block *)map(size);
	} else {
		struct block **list = list_for(&size);

		take();
		reused = *list;
		if (reused)
			*list = reused->next;
		block = reused ? reused : carve(size);
		give();
		ASAN_POISON_MEMORY_REGION(block, size);
		ASAN_UNPOISON_MEMORY_REGION(&block->next, wanted);
	}
	block->size = size;
	return reused ? memset(&block->next, 0, wanted) : &block->next;
}

UNCHECKED void heap_free(void *memory)
{
	if (!memory)
		return;

	struct block *block = container_of(memory, struct block, next);

	if (block->size > LARGEST_SMALL) {
		ASAN_UNPOISON_MEMORY_REGION(block, block->size);
		KERNEL(munmap, (char *)block - HEADER, HEADER + block->size);
		return;
	}

	size_t size = block->size;
	struct block **list = list_for(&size);

	ASAN_POISON_MEMORY_REGION(block, size);
	take();
	block->next = *list;
	*list = block;
	give();
}

UNCHECKED void *heap_resize(void *array, size_t count, size_t size)
{
	void *resized = heap_alloc(count * size);

	if (array) {
		size_t old = container_of(array, struct block, next)->size - HEADER;

		ASAN_UNPOISON_MEMORY_REGION(array, old);
		memcpy(resized, array, MIN(old, count * size));
		heap_free(array);
	}
	return resized;
}
