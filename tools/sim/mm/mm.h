// SPDX-License-Identifier: MIT
/*
 * A process's memory: the pages of its buffers, its SVM ranges, and what it has mapped for the CPU.
 * All zeros is empty. Everything in this layer needs the lock, and flushes the engines'
 * translations before a page goes away. Functions that map return an address or -errno.
 */
#pragma once

#include "base/file.h"
#include "mm/storage.h"
#include "mm/svm.h"

/* The bytes that count against the driver's limits. */
struct usage {
	uint64_t gtt;
	uint64_t userptr;
	uint64_t vram[SIM_MAX_GPUS];
	uint64_t vram_aligned[SIM_MAX_GPUS];
};

struct mm {
	struct arena arena;
	struct svm svm;
	struct usage usage;
	struct range_tree device_mappings; /* each keeps its pages alive */
	struct id_table mmap_slots;
	size_t gem_handles;
	struct tlb *tlbs; /* of the engines' threads */

	/* Hears that the program has unmapped or replaced these addresses. */
	void (*on_unmap)(void *listener, uint64_t address, uint64_t size);
	void *listener;
};

/* The program's own mmap. It honours the pretended page size. */
int64_t mm_map(struct mm *mm, const struct mmap_request *request, int fd);

/* Maps @storage for the program, from the byte @start. */
int64_t mm_map_storage(struct mm *mm, struct storage *storage, uint64_t start,
		       const struct mmap_request *request);
int64_t mm_map_dmabuf(struct mm *mm, int fd, const struct mmap_request *request);

int64_t mm_remap(struct mm *mm, uint64_t address, uint64_t size, uint64_t new_size, int flags,
		 uint64_t target);
int mm_protect(struct mm *mm, uint64_t address, uint64_t size, int prot);

/*
 * Takes a range from the GPUs for good. A positive result asks the caller to finish with munmap,
 * which needs no lock then, so that a program's hooks on it can run.
 */
int mm_unmap(struct mm *mm, uint64_t address, uint64_t size);

/* Drops what was known about a range. Even a fresh one needs that: malloc unmaps unseen. */
void mm_forget(struct mm *mm, uint64_t address, uint64_t size);

bool mm_maps_device(const struct mm *mm, uint64_t address, uint64_t size);

/* The pages of the device mapping that starts at @address and has at least @size bytes, or NULL. */
const struct storage *mm_storage_at(const struct mm *mm, uint64_t address, uint64_t size);

/* Whether the range has no holes and no device mappings. */
bool mm_is_ordinary(const struct mm *mm, uint64_t address, uint64_t size);
