// SPDX-License-Identifier: MIT
/* SVM ranges: the program's own memory, with attributes. Pages never really migrate. */
#include <stdlib.h>
#include <string.h>

#include "driver/core.h"
#include "driver/debug.h"
#include "driver/memory.h"

#define ATTR(name)	    KFD_IOCTL_SVM_ATTR_##name
#define FLAG(name)	    KFD_IOCTL_SVM_FLAG_##name
#define SYSTEM		    KFD_IOCTL_SVM_LOCATION_SYSMEM
#define UNDEFINED	    KFD_IOCTL_SVM_LOCATION_UNDEFINED
#define DEFAULT_GRANULARITY 9
#define MAX_GRANULARITY	    63

/* One bit for each visible GPU. */
__extension__ typedef unsigned __int128 gpu_set;

struct attributes {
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
	struct attributes attributes;
};

static struct svm {
	struct range_tree ranges;
	uint64_t bytes;
	gpu_set capable;
} svm;

static gpu_set bit_of(const struct gpu *gpu)
{
	return (gpu_set)1 << gpu->index;
}

static gpu_set capable_gpus(void)
{
	if (!svm.capable)
		for (unsigned int i = 0; i < process.gpu_count; i++)
			if (gpu_has_svm(process.gpus[i]))
				svm.capable |= bit_of(process.gpus[i]);
	return svm.capable;
}

static struct attributes defaults(void)
{
	return (struct attributes){
		.access = process.xnack ? capable_gpus() : 0,
		.flags = FLAG(HOST_ACCESS) | FLAG(COHERENT),
		.preferred = UNDEFINED,
		.prefetch = UNDEFINED,
		.granularity = DEFAULT_GRANULARITY,
	};
}

static struct svm_range *first_range(uint64_t start, uint64_t end)
{
	struct range *range = start < end ? range_first(&svm.ranges, start, end) : NULL;

	return range ? container_of(range, struct svm_range, range) : NULL;
}

/* Visits the ranges that overlap [@from, @to) in order, as `it`. */
#define for_each_range(from, to) \
	for (struct svm_range *it = first_range(from, to); it; it = first_range(it->range.end, to))

static struct svm_range *add_range(uint64_t start, uint64_t end, struct attributes attributes)
{
	struct svm_range *added = driver_alloc(sizeof(*added));

	added->range.start = start;
	added->range.end = end;
	added->attributes = attributes;
	range_insert(&svm.ranges, &added->range);
	svm.bytes += end - start;
	return added;
}

/* Removes [@start, @end) from @old, which overlaps it, and keeps the rest on either side. */
static void cut(struct svm_range *old, uint64_t start, uint64_t end)
{
	range_remove(&svm.ranges, &old->range);
	svm.bytes -= old->range.end - old->range.start;
	if (old->range.start < start)
		add_range(old->range.start, start, old->attributes);
	if (old->range.end > end)
		add_range(end, old->range.end, old->attributes);
	free(old);
}

static void on_cpu_unmap(uint64_t address, uint64_t size)
{
	struct svm_range *old;

	while ((old = first_range(address, address + size)))
		cut(old, address, address + size);
}

bool svm_overlaps(uint64_t address, uint64_t size)
{
	/* Ranges that malloc has unmapped behind our back are still on the books. */
	for_each_range(address, address + size)
		if (user_is_ordinary_memory(it->range.start, it->range.end - it->range.start))
			return true;
	return false;
}

uint64_t svm_resident_bytes(void)
{
	return process.xnack ? 0 : svm.bytes;
}

/* Under XNACK a new range belongs to every GPU, and unmapping it visits each one's page table. */
static void check_all_acquired(void)
{
	for (unsigned int i = 0; process.xnack && i < process.gpu_count; i++) {
		const struct gpu *gpu = process.gpus[i];

		if (gpu->vm || !(capable_gpus() & bit_of(gpu)))
			continue;
		if (!process.harms[SIM_OOPS_UNACQUIRED_GPU]++)
			driver_report("an SVM range under XNACK would crash the kernel, "
				      "because GPU %u has had no ACQUIRE_VM",
				      gpu->id);
		return;
	}
}

static bool can_reach(const struct attributes *attributes, const struct gpu *gpu)
{
	return (attributes->access | attributes->in_place) & bit_of(gpu);
}

unsigned int svm_access(const struct gpu *gpu, uint64_t address)
{
	const struct svm_range *range = first_range(address, address + 1);
	struct attributes attributes = range ? range->attributes : defaults();
	/* A retried fault is served at the preferred location, whatever the access says. */
	bool preferred = attributes.preferred == gpu->id || attributes.preferred == SYSTEM;

	if ((!can_reach(&attributes, gpu) && !(process.xnack && preferred)) ||
	    (!range && cpu_maps_device(address, 1)))
		return 0;
	if (!range)
		check_all_acquired();
	return VM_READ | (attributes.flags & FLAG(GPU_RO) ? 0 : VM_WRITE) |
	       (attributes.flags & FLAG(GPU_EXEC) ? VM_EXECUTE : 0);
}

bool svm_is_always_mapped(struct gpu *gpu, uint64_t address, uint64_t size)
{
	uint64_t covered = address;

	for_each_range(address, address + size) {
		if (it->range.start > covered || !can_reach(&it->attributes, gpu) ||
		    !(it->attributes.flags & FLAG(GPU_ALWAYS_MAPPED)))
			return false;
		covered = it->range.end;
	}
	return covered >= address + size;
}

static int check_range(uint64_t start, uint64_t size)
{
	if (start + size < start)
		return -EOVERFLOW;
	if (!user_is_ordinary_memory(start, size))
		return -EFAULT;
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		const struct drm_file *vm = process.gpus[i]->vm;

		if (vm && range_first(&vm->mappings, start, start + size))
			return -EADDRINUSE;
	}
	return 0;
}

static bool is_capable(uint32_t gpu_id)
{
	const struct gpu *gpu = gpu_find(gpu_id);

	return gpu && capable_gpus() & bit_of(gpu);
}

static bool is_settable(const struct kfd_ioctl_svm_attribute *attribute)
{
	switch (attribute->type) {
	case ATTR(PREFERRED_LOC):
		return attribute->value == UNDEFINED || attribute->value == SYSTEM ||
		       is_capable(attribute->value);
	case ATTR(PREFETCH_LOC):
		return attribute->value == SYSTEM || is_capable(attribute->value);
	case ATTR(ACCESS):
	case ATTR(ACCESS_IN_PLACE):
	case ATTR(NO_ACCESS):
		return is_capable(attribute->value);
	default:
		return attribute->type <= ATTR(GRANULARITY);
	}
}

static void apply(struct attributes *to, uint32_t type, uint32_t value)
{
	gpu_set gpu;

	switch (type) {
	case ATTR(PREFERRED_LOC):
		to->preferred = value;
		break;
	case ATTR(PREFETCH_LOC):
		to->prefetch = value;
		break;
	case ATTR(SET_FLAGS):
		to->flags |= value;
		break;
	case ATTR(CLR_FLAGS):
		to->flags &= ~value;
		break;
	case ATTR(GRANULARITY):
		to->granularity = value < MAX_GRANULARITY ? value : MAX_GRANULARITY;
		break;
	default:
		gpu = bit_of(gpu_find(value));
		to->access = type == ATTR(ACCESS) ? to->access | gpu : to->access & ~gpu;
		to->in_place =
			type == ATTR(ACCESS_IN_PLACE) ? to->in_place | gpu : to->in_place & ~gpu;
	}
}

/* Pages go to VRAM only if every GPU that must see them in place can do so there. */
static uint32_t best_location(const struct attributes *attributes)
{
	const struct gpu *target = gpu_find(attributes->prefetch);
	gpu_set users = attributes->in_place | (process.xnack ? 0 : attributes->access);

	if (!target || target->is_apu)
		return SYSTEM;
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		const struct gpu *gpu = process.gpus[i];

		if (users & bit_of(gpu) && gpu != target &&
		    (!gpu->hive_id || gpu->hive_id != target->hive_id))
			return SYSTEM;
	}
	return target->id;
}

static void update(struct svm_range *range, const struct kfd_ioctl_svm_args *args)
{
	struct attributes *attributes = &range->attributes;

	for (uint32_t i = 0; i < args->nattr; i++)
		apply(attributes, args->attrs[i].type, args->attrs[i].value);

	uint32_t location = best_location(attributes);

	if (location != attributes->location)
		smi_report_migration(range->range.start, range->range.end - range->range.start,
				     attributes->location, location);
	attributes->location = location;
}

/* The range that starts at @start and ends by @end, split from another or made as needed. */
static struct svm_range *piece_at(uint64_t start, uint64_t end)
{
	struct svm_range *old = first_range(start, end);

	if (!old || old->range.start > start)
		return add_range(start, old ? old->range.start : end, defaults());
	if (old->range.start == start && old->range.end <= end)
		return old;

	struct attributes attributes = old->attributes;

	if (old->range.end < end)
		end = old->range.end;
	cut(old, start, end);
	return add_range(start, end, attributes);
}

static bool can_stay_resident(uint64_t start, uint64_t end)
{
	uint64_t added = end - start;

	if (process.xnack || system_memory_fits(added))
		return true;
	for_each_range(start, end)
		added -= (it->range.end < end ? it->range.end : end) -
			 (it->range.start > start ? it->range.start : start);
	return system_memory_fits(added);
}

static bool any_vm_acquired(void)
{
	for (unsigned int i = 0; i < process.gpu_count; i++)
		if (process.gpus[i]->vm)
			return true;
	return false;
}

static int set_attributes(const struct kfd_ioctl_svm_args *args)
{
	uint64_t end = args->start_addr + args->size;

	for (uint32_t i = 0; i < args->nattr; i++)
		if (!is_settable(&args->attrs[i]))
			return -EINVAL;

	int err = any_vm_acquired() ? check_range(args->start_addr, args->size) : -EINVAL;

	if (err)
		return err;
	if (!can_stay_resident(args->start_addr, end))
		return -ENOMEM;
	check_all_acquired();
	for (uint64_t at = args->start_addr; at < end;) {
		struct svm_range *piece = piece_at(at, end);

		update(piece, args);
		at = piece->range.end;
	}
	return 0;
}

/* What the ranges have in common. Gaps between them do not count. */
static struct attributes intersect(uint64_t start, uint64_t end, uint32_t *any_flags)
{
	const struct svm_range *first = first_range(start, end);
	struct attributes common = first ? first->attributes : defaults();

	*any_flags = common.flags;
	for_each_range(start, end) {
		const struct attributes *other = &it->attributes;

		common.access &= other->access;
		common.in_place &= other->in_place;
		common.flags &= other->flags;
		*any_flags |= other->flags;
		if (common.preferred != other->preferred)
			common.preferred = UNDEFINED;
		if (common.prefetch != other->prefetch)
			common.prefetch = UNDEFINED;
		if (common.granularity > other->granularity)
			common.granularity = other->granularity;
	}
	return common;
}

static uint32_t access_type(const struct attributes *attributes, const struct gpu *gpu)
{
	if (attributes->access & bit_of(gpu))
		return ATTR(ACCESS);
	return attributes->in_place & bit_of(gpu) ? ATTR(ACCESS_IN_PLACE) : ATTR(NO_ACCESS);
}

static int get_attributes(struct kfd_ioctl_svm_args *args)
{
	struct kfd_ioctl_svm_attribute *end = args->attrs + args->nattr;
	uint32_t any_flags;
	int err = check_range(args->start_addr, args->size);

	if (err)
		return err;
	for (const struct kfd_ioctl_svm_attribute *at = args->attrs; at < end; at++)
		if (at->type > ATTR(GRANULARITY) || at->type == ATTR(ACCESS_IN_PLACE) ||
		    at->type == ATTR(NO_ACCESS))
			return -EINVAL;

	const struct attributes common =
		intersect(args->start_addr, args->start_addr + args->size, &any_flags);
	const uint32_t values[] = {
		[ATTR(PREFERRED_LOC)] = common.preferred, [ATTR(PREFETCH_LOC)] = common.prefetch,
		[ATTR(SET_FLAGS)] = common.flags,	  [ATTR(CLR_FLAGS)] = ~any_flags,
		[ATTR(GRANULARITY)] = common.granularity,
	};

	for (struct kfd_ioctl_svm_attribute *at = args->attrs; at < end; at++) {
		if (at->type != ATTR(ACCESS))
			at->value = values[at->type];
		else if (gpu_find(at->value))
			at->type = access_type(&common, gpu_find(at->value));
		else
			return -EINVAL;
	}
	return 0;
}

static int svm_ioctl(void *data)
{
	struct kfd_ioctl_svm_args *args = data;

	if (ioctl_argument_size() < sizeof(*args) + args->nattr * sizeof(args->attrs[0]))
		return -EINVAL;
	if (!machine.has_svm)
		return -EPERM;
	if (!args->start_addr || !args->size ||
	    (args->start_addr | args->size) % settings.page_size)
		return -EINVAL;
	if (args->op == KFD_IOCTL_SVM_OP_SET_ATTR)
		return set_attributes(args);
	return args->op == KFD_IOCTL_SVM_OP_GET_ATTR ? get_attributes(args) : -EINVAL;
}

size_t sim_list_svm_ranges(struct sim_svm_range *ranges, size_t room)
{
	driver_lock();
	for_each_range(0, UINT64_MAX) {
		if (!room--)
			break;
		*ranges = (struct sim_svm_range){
			.address = it->range.start,
			.size = it->range.end - it->range.start,
			.flags = it->attributes.flags,
			.preferred = it->attributes.preferred,
			.prefetch = it->attributes.prefetch,
			.granularity = it->attributes.granularity,
		};
		for (unsigned int i = 0; i < process.gpu_count; i++)
			ranges->access[i] = access_type(&it->attributes, process.gpus[i]);
		ranges++;
	}

	size_t count = svm.ranges.count;

	driver_unlock();
	return count;
}

static void count(struct sim_objects *objects)
{
	objects->svm_ranges += svm.ranges.count;
}

static void forget_parent(void)
{
	driver_abandon(&svm, sizeof(svm));
	svm = (struct svm){ 0 };
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(SVM, svm_ioctl, DRIVER_1_11),
};

DRIVER_GROUP(svm, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent, .on_cpu_unmap = on_cpu_unmap);
