// SPDX-License-Identifier: MIT
#include "mm/svm.h"

#include "base/heap.h"
#include "base/report.h"

#define DEFAULT_GRANULARITY 9

struct svm_attributes svm_defaults(const struct svm *svm)
{
	return (struct svm_attributes){
		.access = svm->xnack ? svm->capable : 0,
		.flags = SVM_FLAG(HOST_ACCESS) | SVM_FLAG(COHERENT),
		.preferred = KFD_IOCTL_SVM_LOCATION_UNDEFINED,
		.prefetch = KFD_IOCTL_SVM_LOCATION_UNDEFINED,
		.granularity = DEFAULT_GRANULARITY,
	};
}

struct svm_range *svm_first(const struct svm *svm, uint64_t start, uint64_t end)
{
	struct range *range = start < end ? range_first(&svm->ranges, start, end) : NULL;

	return range ? container_of(range, struct svm_range, range) : NULL;
}

static struct svm_range *add(struct svm *svm, uint64_t start, uint64_t end,
			     struct svm_attributes attributes)
{
	struct svm_range *added = heap_alloc(sizeof(*added));

	added->range.start = start;
	added->range.end = end;
	added->attributes = attributes;
	range_insert(&svm->ranges, &added->range);
	svm->bytes += end - start;
	return added;
}

void svm_remove(struct svm *svm, uint64_t start, uint64_t end)
{
	struct svm_range *old;

	while ((old = svm_first(svm, start, end))) {
		range_remove(&svm->ranges, &old->range);
		svm->bytes -= old->range.end - old->range.start;
		if (old->range.start < start)
			add(svm, old->range.start, start, old->attributes);
		if (old->range.end > end)
			add(svm, end, old->range.end, old->attributes);
		heap_free(old);
	}
}

struct svm_range *svm_piece_at(struct svm *svm, uint64_t start, uint64_t end)
{
	struct svm_range *old = svm_first(svm, start, end);

	if (!old || old->range.start > start)
		return add(svm, start, old ? old->range.start : end, svm_defaults(svm));
	if (old->range.start == start && old->range.end <= end)
		return old;

	struct svm_attributes attributes = old->attributes;

	end = MIN(end, old->range.end);
	svm_remove(svm, start, end);
	return add(svm, start, end, attributes);
}

/* Under XNACK a new range belongs to every GPU, and unmapping it visits each one's page table. */
void svm_check_acquired(struct svm *svm)
{
	if (svm->xnack && svm->capable & ~svm->acquired && !svm->oopses++)
		driver_report("an SVM range under XNACK would crash the kernel, "
			      "because a GPU has had no ACQUIRE_VM");
}

uint32_t svm_access_type(const struct svm_attributes *attributes, const struct gpu *gpu)
{
	if (attributes->access & gpu_bit(gpu))
		return KFD_IOCTL_SVM_ATTR_ACCESS;
	return attributes->in_place & gpu_bit(gpu) ? KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE
						   : KFD_IOCTL_SVM_ATTR_NO_ACCESS;
}

bool svm_is_always_mapped(const struct svm *svm, const struct gpu *gpu, uint64_t address,
			  uint64_t size)
{
	uint64_t covered = address;

	for_each_svm_range(svm, address, address + size) {
		if (it->range.start > covered ||
		    svm_access_type(&it->attributes, gpu) == KFD_IOCTL_SVM_ATTR_NO_ACCESS ||
		    !(it->attributes.flags & SVM_FLAG(GPU_ALWAYS_MAPPED)))
			return false;
		covered = it->range.end;
	}
	return covered >= address + size;
}
