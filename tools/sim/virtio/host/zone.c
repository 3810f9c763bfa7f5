// SPDX-License-Identifier: MIT
/* Blocks have sizes that are powers of two. The last one freed is used first, as by a real host. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host.h"

#define GIB (1ULL << 30)

struct free_block {
	struct free_block *next;
	uint64_t address;
};

struct zone window, outside;

static bool is_free(uint64_t start, uint64_t size)
{
	void *probe = mmap((void *)start, size, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (probe != MAP_FAILED)
		munmap(probe, size);
	return probe == (void *)start;
}

bool zones_init(void)
{
	/* The second is for ThreadSanitizer, and for processors with fewer address bits. */
	static const struct {
		uint64_t start, size;
	} places[] = { { 0x680000000000, 2048 * GIB }, { 128 * GIB, 128 * GIB } };

	for (size_t i = 0; i < sizeof(places) / sizeof(places[0]); i++) {
		if (is_free(places[i].start, 2 * places[i].size)) {
			window = (struct zone){ .start = places[i].start, .size = places[i].size };
			outside = (struct zone){ .start = window.start + window.size,
						 .size = window.size };
			return true;
		}
	}
	return false;
}

static unsigned int order_of(uint64_t size)
{
	return 64 - __builtin_clzll(size + getpagesize() - 1);
}

uint64_t zone_take(struct zone *zone, uint64_t size)
{
	struct free_block *block;
	uint64_t address, bytes;

	if (size >= zone->size)
		return 0;
	block = zone->free[order_of(size)];
	if (block) {
		zone->free[order_of(size)] = block->next;
		address = block->address;
		free(block);
		return address;
	}

	bytes = 1ULL << order_of(size);
	address = (zone->used + bytes - 1) & -bytes;
	if (address + bytes > zone->size)
		return 0;
	zone->used = address + bytes;
	return zone->start + address;
}

void zone_give(struct zone *zone, uint64_t address, uint64_t size)
{
	struct free_block *block = allocate(sizeof(*block));

	*block = (struct free_block){ zone->free[order_of(size)], address };
	zone->free[order_of(size)] = block;
}
