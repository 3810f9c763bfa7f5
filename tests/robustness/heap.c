// SPDX-License-Identifier: MIT
#include "robustness/heap.h"

#include <amdgpu.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "control.h"

/* A sanitizer's runtime allocates before it is ready for instrumented code. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))
#define HOOK	  __attribute__((visibility("default"))) UNCHECKED

/* The definitions that those here hide: libc's, or a sanitizer's. */
static void *(*next_malloc)(size_t);
static void *(*next_calloc)(size_t, size_t);
static void *(*next_realloc)(void *, size_t);
static void *(*next_aligned_alloc)(size_t, size_t);
static void (*next_free)(void *);

static _Thread_local bool watching, in_libdrm;
static void *blocks[1 << 16];
static size_t block_count, requests, doomed_request;

void heap_watch(void)
{
	watching = true;
}

size_t heap_requests(void)
{
	return requests;
}

size_t heap_blocks(void)
{
	return block_count;
}

void heap_fail(size_t nth)
{
	doomed_request = nth ? requests + nth : 0;
}

UNCHECKED static void find_next(void)
{
	if (next_free)
		return;
	next_malloc = dlsym(RTLD_NEXT, "malloc");
	next_calloc = dlsym(RTLD_NEXT, "calloc");
	next_realloc = dlsym(RTLD_NEXT, "realloc");
	next_aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
	next_free = dlsym(RTLD_NEXT, "free");
}

UNCHECKED static bool is_granted(void)
{
	find_next();
	if (!watching || in_libdrm || sim_inside() || ++requests != doomed_request)
		return true;
	errno = ENOMEM;
	return false;
}

UNCHECKED static void *remember(void *block)
{
	if (block && watching && !in_libdrm && !sim_inside()) {
		if (block_count == sizeof(blocks) / sizeof(blocks[0]))
			abort();
		blocks[block_count++] = block;
	}
	return block;
}

UNCHECKED static void forget(const void *block)
{
	for (size_t i = watching ? block_count : 0; i--;) {
		if (blocks[i] == block) {
			blocks[i] = blocks[--block_count];
			return;
		}
	}
}

HOOK void *malloc(size_t size)
{
	return is_granted() ? remember(next_malloc(size)) : NULL;
}

HOOK void *calloc(size_t count, size_t size)
{
	return is_granted() ? remember(next_calloc(count, size)) : NULL;
}

HOOK void *aligned_alloc(size_t alignment, size_t size)
{
	return is_granted() ? remember(next_aligned_alloc(alignment, size)) : NULL;
}

HOOK void *realloc(void *block, size_t size)
{
	if (!is_granted())
		return NULL;
	forget(block);
	return remember(next_realloc(block, size));
}

/* A sanitizer's would bypass realloc(). */
HOOK void *reallocarray(void *block, size_t count, size_t size)
{
	return realloc(block, count * size);
}

HOOK void free(void *block)
{
	if (block) {
		find_next();
		forget(block);
		next_free(block);
	}
}

/*
 * libdrm crashes if some of its allocations fail, so they are granted or refused together. They
 * count as one block, the handle: what else it keeps for an APU depends on whether amdgpu.ids
 * opens.
 */
HOOK int amdgpu_device_initialize(int fd, uint32_t *major, uint32_t *minor,
				  amdgpu_device_handle *handle)
{
	__typeof__(&amdgpu_device_initialize) next = dlsym(RTLD_NEXT, "amdgpu_device_initialize");
	int err;

	if (!is_granted())
		return -ENOMEM;
	in_libdrm = true;
	err = next(fd, major, minor, handle);
	in_libdrm = false;
	if (!err) {
		forget(*handle);
		remember(*handle);
	}
	return err;
}
