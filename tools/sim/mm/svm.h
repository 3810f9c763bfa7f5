// SPDX-License-Identifier: MIT
/* SVM ranges: the program's own memory, with attributes. Pages never really migrate. */
#pragma once

#include "base/range_tree.h"
#include "machine/hardware.h"

/* One bit for each GPU of the machine. */
__extension__ typedef unsigned __int128 gpu_set;

static inline gpu_set gpu_bit(const struct gpu *gpu)
{
	return (gpu_set)1 << gpu->index;
}

#define SVM_FLAG(name) KFD_IOCTL_SVM_FLAG_##name

struct svm_attributes {
	gpu_set access;
	gpu_set in_place;
	uint32_t flags;
	uint32_t preferred;
	uint32_t prefetch;
	uint32_t location; /* where the last prefetch took the pages */
	uint32_t granularity;
};

struct svm_range {
	struct range range;
	struct svm_attributes attributes;
};

struct svm {
	struct range_tree ranges;
	uint64_t bytes;
	bool xnack;
	gpu_set capable;     /* of the GPUs that the process sees */
	gpu_set acquired;    /* likewise */
	unsigned int oopses; /* see svm_check_acquired() */
};

/* What a range has at first. */
struct svm_attributes svm_defaults(const struct svm *svm);

/* The lowest range that overlaps [@start, @end), or NULL. */
struct svm_range *svm_first(const struct svm *svm, uint64_t start, uint64_t end);

/* Visits the ranges that overlap [@from, @to) in order, as `it`. */
#define for_each_svm_range(svm, from, to)                         \
	for (struct svm_range *it = svm_first(svm, from, to); it; \
	     it = svm_first(svm, it->range.end, to))

/* The range that starts at @start and ends by @end, split from another or made as needed. */
struct svm_range *svm_piece_at(struct svm *svm, uint64_t start, uint64_t end);

void svm_remove(struct svm *svm, uint64_t start, uint64_t end);

/* Call it when a range is made: under XNACK, it counts and reports what would crash the kernel. */
void svm_check_acquired(struct svm *svm);

/* One of KFD_IOCTL_SVM_ATTR_ACCESS, _ACCESS_IN_PLACE and _NO_ACCESS. */
uint32_t svm_access_type(const struct svm_attributes *attributes, const struct gpu *gpu);

/* Whether ranges cover all of this, accessible to @gpu and flagged always-mapped. */
bool svm_is_always_mapped(const struct svm *svm, const struct gpu *gpu, uint64_t address,
			  uint64_t size);
