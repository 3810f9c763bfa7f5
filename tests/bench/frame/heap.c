// SPDX-License-Identifier: MIT
/* Stands in front of glibc's allocator, to weigh what a library takes from it. */
#include <malloc.h>
#include <stdlib.h>

#include "bench/bench.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static bool weighing;
static long bytes, blocks;

static void *weigh(void *block, long sign)
{
	if (weighing && block && !sim_inside()) {
		bytes += sign * (long)(malloc_usable_size(block) + sizeof(size_t));
		blocks += sign > 0;
	}
	return block;
}

long bench_heap_bytes(void)
{
	weighing = true;
	return bytes;
}

long bench_heap_allocations(void)
{
	weighing = true;
	return blocks;
}

void *malloc(size_t size)
{
	return weigh(__libc_malloc(size), 1);
}

void *calloc(size_t count, size_t size)
{
	return weigh(__libc_calloc(count, size), 1);
}

void *realloc(void *block, size_t size)
{
	return weigh(__libc_realloc(weigh(block, -1), size), 1);
}

void free(void *block)
{
	__libc_free(weigh(block, -1));
}
