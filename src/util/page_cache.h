// SPDX-License-Identifier: MIT
/*
 * Remembers a value for a page, to save a search. Pages share entries, so the caller checks what it
 * gets. Any number of threads may get and put at once.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, it has no entries. */
struct page_cache {
	void *_Atomic *entries;
	uint32_t size;
};

static inline void *_Atomic *page_cache_entry(const struct page_cache *cache, uint64_t address)
{
	/* The size is odd, so pages that lie a power of two apart share no entry. */
	return &cache->entries[(uint32_t)(address >> 12) % cache->size];
}

static inline void *page_cache_get(const struct page_cache *cache, uint64_t address)
{
	return cache->size ? atomic_load_explicit(page_cache_entry(cache, address),
						  memory_order_relaxed)
			   : NULL;
}

/* NULL forgets. */
static inline void page_cache_put(const struct page_cache *cache, uint64_t address, void *value)
{
	if (cache->size)
		atomic_store_explicit(page_cache_entry(cache, address), value,
				      memory_order_relaxed);
}

/* The size that suits @count values: its own while that will do, and 0 where a search is quick. */
static inline uint32_t page_cache_size_for(const struct page_cache *cache, size_t count)
{
	if (count <= cache->size / 2 && count >= cache->size / 16)
		return cache->size;
	return count < 128 ? 0 : 4 * count + 1;
}
