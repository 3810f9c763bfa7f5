// SPDX-License-Identifier: MIT
#include "kfd/svm.h"

#include "base/host.h"
#include "kfd/smi.h"
#include "mm/limits.h"

#define ATTR(name)	KFD_IOCTL_SVM_ATTR_##name
#define SYSTEM		KFD_IOCTL_SVM_LOCATION_SYSMEM
#define UNDEFINED	KFD_IOCTL_SVM_LOCATION_UNDEFINED
#define MAX_GRANULARITY 63

static int check_range(const struct kfd_process *process, uint64_t start, uint64_t size)
{
	if (start + size < start)
		return -EOVERFLOW;
	if (!mm_is_ordinary(process->mm, start, size))
		return -EFAULT;
	for_each_device(process, device)
		if (device->vm && range_first(&device->vm->mappings, start, start + size))
			return -EADDRINUSE;
	return 0;
}

static bool is_capable(const struct kfd_process *process, uint32_t gpu_id)
{
	const struct device *device = device_find(process, gpu_id);

	return device && device->gpu->has_svm;
}

static bool is_settable(const struct kfd_process *process,
			const struct kfd_ioctl_svm_attribute *attribute)
{
	switch (attribute->type) {
	case ATTR(PREFERRED_LOC):
		return attribute->value == UNDEFINED || attribute->value == SYSTEM ||
		       is_capable(process, attribute->value);
	case ATTR(PREFETCH_LOC):
		return attribute->value == SYSTEM || is_capable(process, attribute->value);
	case ATTR(ACCESS):
	case ATTR(ACCESS_IN_PLACE):
	case ATTR(NO_ACCESS):
		return is_capable(process, attribute->value);
	default:
		return attribute->type <= ATTR(GRANULARITY);
	}
}

static void apply(const struct kfd_process *process, struct svm_attributes *to, uint32_t type,
		  uint32_t value)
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
		to->granularity = MIN(value, MAX_GRANULARITY);
		break;
	default:
		gpu = gpu_bit(device_find(process, value)->gpu);
		to->access = type == ATTR(ACCESS) ? to->access | gpu : to->access & ~gpu;
		to->in_place =
			type == ATTR(ACCESS_IN_PLACE) ? to->in_place | gpu : to->in_place & ~gpu;
	}
}

/* Pages go to VRAM only if every GPU that must see them in place can do so there. */
static uint32_t best_location(const struct kfd_process *process,
			      const struct svm_attributes *attributes)
{
	const struct device *target = device_find(process, attributes->prefetch);
	gpu_set users = attributes->in_place | (process->mm->svm.xnack ? 0 : attributes->access);

	if (!target || target->gpu->is_apu)
		return SYSTEM;
	for_each_device(process, device) {
		uint64_t hive = device->gpu->props.hive_id;

		if (users & gpu_bit(device->gpu) && device != target &&
		    (!hive || hive != target->gpu->props.hive_id))
			return SYSTEM;
	}
	return target->id;
}

static void update(struct kfd_process *process, struct svm_range *range,
		   const struct kfd_ioctl_svm_args *args)
{
	struct svm_attributes *attributes = &range->attributes;

	for (uint32_t i = 0; i < args->nattr; i++)
		apply(process, attributes, args->attrs[i].type, args->attrs[i].value);

	uint32_t location = best_location(process, attributes);

	if (location != attributes->location)
		smi_report_migration(process, &range->range, attributes->location, location);
	attributes->location = location;
}

static bool can_stay_resident(const struct kfd_process *process, uint64_t start, uint64_t end)
{
	const struct mm *mm = process->mm;
	uint64_t added = end - start;

	for_each_svm_range(&mm->svm, start, end)
		added -= MIN(it->range.end, end) - MAX(it->range.start, start);
	return mm->svm.xnack ||
	       limits_allow(mm, process->devices->gpu, BUFFER_FLAG(USERPTR), added);
}

static int set_attributes(struct kfd_process *process, const struct kfd_ioctl_svm_args *args)
{
	struct svm *svm = &process->mm->svm;
	uint64_t end = args->start_addr + args->size;

	for (uint32_t i = 0; i < args->nattr; i++)
		if (!is_settable(process, &args->attrs[i]))
			return -EINVAL;

	int err = svm->acquired ? check_range(process, args->start_addr, args->size) : -EINVAL;

	if (err)
		return err;
	if (!can_stay_resident(process, args->start_addr, end))
		return -ENOMEM;
	svm_check_acquired(svm);
	tlb_flush(process->mm->tlbs, TLB_GPU, args->start_addr, args->size);
	for (uint64_t at = args->start_addr; at < end;) {
		struct svm_range *piece = svm_piece_at(svm, at, end);

		update(process, piece, args);
		at = piece->range.end;
	}
	return 0;
}

/* What the ranges have in common. Gaps between them do not count. */
static struct svm_attributes intersect(const struct svm *svm, uint64_t start, uint64_t end,
				       uint32_t *any_flags)
{
	const struct svm_range *first = svm_first(svm, start, end);
	struct svm_attributes common = first ? first->attributes : svm_defaults(svm);

	*any_flags = common.flags;
	for_each_svm_range(svm, start, end) {
		const struct svm_attributes *other = &it->attributes;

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

static int get_attributes(const struct kfd_process *process, struct kfd_ioctl_svm_args *args)
{
	struct kfd_ioctl_svm_attribute *end = args->attrs + args->nattr;
	uint32_t any_flags;
	int err = check_range(process, args->start_addr, args->size);

	if (err)
		return err;
	for (const struct kfd_ioctl_svm_attribute *at = args->attrs; at < end; at++)
		if (at->type > ATTR(GRANULARITY) || at->type == ATTR(ACCESS_IN_PLACE) ||
		    at->type == ATTR(NO_ACCESS))
			return -EINVAL;

	const struct svm_attributes common = intersect(&process->mm->svm, args->start_addr,
						       args->start_addr + args->size, &any_flags);
	const uint32_t values[] = {
		[ATTR(PREFERRED_LOC)] = common.preferred, [ATTR(PREFETCH_LOC)] = common.prefetch,
		[ATTR(SET_FLAGS)] = common.flags,	  [ATTR(CLR_FLAGS)] = ~any_flags,
		[ATTR(GRANULARITY)] = common.granularity,
	};

	for (struct kfd_ioctl_svm_attribute *at = args->attrs; at < end; at++) {
		if (at->type != ATTR(ACCESS))
			at->value = values[at->type];
		else if (device_find(process, at->value))
			at->type = svm_access_type(&common, device_find(process, at->value)->gpu);
		else
			return -EINVAL;
	}
	return 0;
}

static int svm_ioctl(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_svm_args *args = data;

	if (process->argument_size < sizeof(*args) + args->nattr * sizeof(args->attrs[0]))
		return -EINVAL;
	if (!process->hardware->has_svm)
		return -EPERM;
	if (!args->start_addr || !args->size ||
	    (args->start_addr | args->size) % settings.page_size)
		return -EINVAL;
	if (args->op == KFD_IOCTL_SVM_OP_SET_ATTR)
		return set_attributes(process, args);
	return args->op == KFD_IOCTL_SVM_OP_GET_ATTR ? get_attributes(process, args) : -EINVAL;
}

const struct kfd_ioctl svm_ioctls[] = {
	IOCTL(SVM, svm_ioctl),
	{ 0 },
};
