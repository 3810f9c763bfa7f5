// SPDX-License-Identifier: MIT
#include "kfd/pc_sampling.h"

#include "base/heap.h"
#include "base/user.h"
#include "kfd/debuggee.h"

static const struct kfd_pc_sample_info host_trap = {
	.interval_min = 1,
	.interval_max = UINT64_MAX,
	.method = KFD_IOCTL_PCS_METHOD_HOSTTRAP,
	.type = KFD_IOCTL_PCS_TYPE_TIME_US,
};

/* All samplers on a GPU have the same settings. */
static const struct kfd_pc_sample_info *settings_in_use(const struct device *device)
{
	for (const struct sampler *sampler = device->process->samplers; sampler;
	     sampler = sampler->next)
		if (sampler->device == device)
			return &sampler->info;
	return NULL;
}

static struct sampler **find_link(const struct device *device, uint32_t id)
{
	struct sampler **link = &device->process->samplers;

	while (*link && (*link)->id != id)
		link = &(*link)->next;
	return link;
}

static int query(const struct device *device, struct kfd_ioctl_pc_sample_args *args)
{
	const struct kfd_pc_sample_info *info = settings_in_use(device);
	bool has_room = args->sample_info_ptr && args->num_sample_info;

	if (!gpu_is_cdna2_or_later(device->gpu))
		return -EOPNOTSUPP;
	if (!info || args->flags == KFD_IOCTL_PCS_QUERY_TYPE_FULL)
		info = &host_trap;
	args->num_sample_info = 1;
	return has_room ? copy_to_user(args->sample_info_ptr, info, sizeof(*info)) : 0;
}

static int create(const struct device *device, struct kfd_ioctl_pc_sample_args *args)
{
	const struct kfd_pc_sample_info *in_use = settings_in_use(device);
	struct kfd_pc_sample_info info;
	struct sampler *sampler;

	if (args->num_sample_info != 1)
		return -EINVAL;
	if (copy_from_user(&info, args->sample_info_ptr, sizeof(info)))
		return -EFAULT;
	if (!gpu_is_cdna2_or_later(device->gpu) || info.method != host_trap.method ||
	    info.type != host_trap.type || info.interval < host_trap.interval_min)
		return -EOPNOTSUPP;
	if (in_use && memcmp(in_use, &info, sizeof(info)) != 0)
		return copy_to_user(args->sample_info_ptr, in_use, sizeof(info)) ? -EFAULT
										 : -EEXIST;

	sampler = heap_alloc(sizeof(*sampler));
	*sampler = (struct sampler){ .next = device->process->samplers,
				     .device = device,
				     .id = ++device->process->last_sampler_id,
				     .info = info };
	device->process->samplers = sampler;
	args->trace_id = sampler->id;
	return 0;
}

static int control(const struct device *device, const struct kfd_ioctl_pc_sample_args *args)
{
	struct sampler **link = find_link(device, args->trace_id);
	struct sampler *sampler = *link;
	bool start = args->op == KFD_IOCTL_PCS_OP_START;

	if (!sampler || sampler->device != device || args->op > KFD_IOCTL_PCS_OP_STOP)
		return -EINVAL;
	if (args->op == KFD_IOCTL_PCS_OP_DESTROY) {
		if (sampler->running)
			return -EBUSY;
		*link = sampler->next;
		heap_free(sampler);
		return 0;
	}
	if (sampler->running == start)
		return -EALREADY;
	sampler->running = start;
	return 0;
}

static int pc_sample(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_pc_sample_args *args = data;
	const struct device *device = device_find(process, args->gpu_id);

	if (!device)
		return -EINVAL;
	if (args->op > KFD_IOCTL_PCS_OP_CREATE)
		return control(device, args);
	if (debuggee_of(process)->debugger)
		return -EBUSY;
	return args->op == KFD_IOCTL_PCS_OP_CREATE ? create(device, args) : query(device, args);
}

bool pc_sampling_is_due(const struct device *device)
{
	for (struct sampler *sampler = device->process->samplers; sampler;
	     sampler = sampler->next) {
		uint64_t now;

		if (sampler->device != device || !sampler->running)
			continue;
		now = driver_now();
		if (now < sampler->next_trap)
			return false;
		sampler->next_trap = now + (uint32_t)sampler->info.interval * 1000ULL;
		return true;
	}
	return false;
}

const struct kfd_ioctl pc_sampling_ioctls[] = {
	IOCTL(PC_SAMPLE, pc_sample),
	{ 0 },
};
