// SPDX-License-Identifier: MIT
#include "pc_sampling/pc_sampling.h"

#include <errno.h>

/* The version cannot tell: mainline has reached the same numbers without the ioctl. */
int pc_sampling_probe(struct pc_sampling *sampling, const struct node_table *nodes)
{
	uint32_t count = 0;
	int err = kfd_sampling_methods(nodes->gpu_count ? nodes->gpus[0]->gpu_id : 0, NULL, &count);

	/* A refusal that concerns this GPU or this moment still shows that the driver has it. */
	if (err == -EOPNOTSUPP || err == -EBUSY || err == -ENOSPC)
		err = 0;
	sampling->is_present = !err;
	return err;
}

int pc_sampling_start(const struct node *gpu, uint32_t trace_id)
{
	return kfd_sampling_control(gpu->gpu_id, trace_id, KFD_IOCTL_PCS_OP_START);
}

int pc_sampling_stop(const struct node *gpu, uint32_t trace_id)
{
	return kfd_sampling_control(gpu->gpu_id, trace_id, KFD_IOCTL_PCS_OP_STOP);
}

int pc_sampling_destroy(const struct node *gpu, uint32_t trace_id)
{
	int err = pc_sampling_stop(gpu, trace_id);

	if (err && err != -EALREADY)
		return err;
	return kfd_sampling_control(gpu->gpu_id, trace_id, KFD_IOCTL_PCS_OP_DESTROY);
}
