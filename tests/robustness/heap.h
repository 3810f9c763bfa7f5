// SPDX-License-Identifier: MIT
/* Watches the heap blocks of the calling thread, but for those of the simulator. */
#pragma once

#include <stddef.h>

void heap_watch(void);

/* Of the allocations since heap_watch(): how many were asked for, and how many are still held. */
size_t heap_requests(void);
size_t heap_blocks(void);

/* Fails the @nth allocation from now, counted from 1. 0 withdraws that. */
void heap_fail(size_t nth);
