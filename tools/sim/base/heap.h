// SPDX-License-Identifier: MIT
/*
 * The simulator's own memory. The program's allocator cannot serve it, because that may hold a lock
 * while it calls mmap. Any of the simulator's threads, and any holder of the driver's lock, may use
 * it. A forked child can read and free its parent's blocks.
 */
#pragma once

#include <stddef.h>

/* Blocks are aligned to 16 bytes, and new ones zeroed. Both end the process rather than fail. */
__attribute__((returns_nonnull)) void *heap_alloc(size_t size);
__attribute__((returns_nonnull)) void *heap_resize(void *array, size_t count, size_t size);

void heap_free(void *memory);
