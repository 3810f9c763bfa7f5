// SPDX-License-Identifier: MIT
/* Where addresses come from, and how they go back. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "os/backend.h"
#include "os/spin.h"
#include "util/util.h"
#include "util/va_heap.h"

#define HUGE_PAGE (2 * MIB)

/* Larger sizes and alignments are refused before any arithmetic can overflow. */
#define MAX_RANGE_SIZE (1ULL << 47)

enum aperture_kind {
	APERTURE_ABSENT,
	/*
	 * The whole address space, shared with the rest of the process. The heap covers a part that
	 * the kernel is far from using: a guess from there is aligned and guarded at no cost, and
	 * its first mapping proves it free. If the heap has nothing, the kernel chooses.
	 */
	APERTURE_SHARED,
	APERTURE_RESERVED, /* mapped without access wherever it is not in use */
	/* These addresses mean nothing to the CPU: */
	APERTURE_PRIVATE, /* an old APU's VRAM, which the driver knows by its offset here */
	APERTURE_TOKENS,  /* mere names for memory without an address */
};

struct aperture {
	enum aperture_kind kind;
	uint64_t start;
	uint64_t end; /* exclusive */
	uint64_t min_alignment;
	uint64_t max_alignment; /* up to which it grows with the size */
	bool aligns_ends;	/* else some older GPUs fetch TLB entries past a buffer */

	_Atomic uint64_t next_fresh; /* tokens past the end, which serve once and need no heap */

	struct spin lock;	/* a leaf; protects the rest */
	struct va_heap heap;	/* whose margin is the guard */
	uint64_t first_guess;	/* where the heap started, before wrong guesses moved it on */
	unsigned int unguessed; /* ranges that the kernel has placed since */
};

struct range {
	union {
		struct {
			uint64_t start;
			uint64_t size;
		};
		struct va_block block; /* which begins with those two */
	};
	struct aperture *aperture; /* NULL if there is nothing to release */
	bool in_heap;
	bool held;   /* nothing else can be mapped there */
	bool mapped; /* something may have replaced its reservation */
};

static inline bool aperture_has_cpu_addresses(const struct aperture *aperture)
{
	return aperture->kind < APERTURE_PRIVATE;
}

/* Its heap covers all of it. */
void aperture_init(struct aperture *aperture, enum aperture_kind kind, uint64_t start, uint64_t end,
		   uint64_t guard_size);

/* In a child of a raw clone(): unmaps those parts of a reservation that cannot be the child's. */
void aperture_unmap_unused(struct aperture *aperture);

/* @address is 0 for any, and @alignment 0 for the default. -EADDRINUSE if @address is taken. */
int range_hold(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
	       uint64_t alignment);

/* For a second view of the pages at @original: a huge page of theirs stays one. */
int range_hold_like(struct range *range, struct aperture *aperture, uint64_t original,
		    uint64_t size);

/* Saves system calls, but a mapping may yet give -EADDRINUSE: then start over with range_hold(). */
int range_guess(struct range *range, struct aperture *aperture, uint64_t address, uint64_t size,
		uint64_t alignment);

/* Holds a guessed range, for mappings that others will make or that never come. */
int range_claim(struct range *range);

/* These map the first @size bytes. */
int range_map_pages(struct range *range, uint64_t size, int prot, int fd);
int range_map_device(struct range *range, uint64_t size, int prot, const struct drm_gpu *gpu,
		     uint64_t offset);

void range_release(struct range *range);

/* Drops the pages of addresses that stay held. */
int clear_addresses(uint64_t start, uint64_t size);
