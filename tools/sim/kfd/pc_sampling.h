// SPDX-License-Identifier: MIT
/*
 * PC sampling by host trap, after the published source of AMD's out-of-tree driver and never
 * compared with it running. Samplers are the process's own, where the driver's span the GPU.
 */
#pragma once

#include "kfd/process.h"

struct sampler {
	struct sampler *next;
	const struct device *device;
	uint32_t id;
	bool running;
	uint64_t next_trap;
	struct kfd_pc_sample_info info;
};

extern const struct kfd_ioctl pc_sampling_ioctls[];

/* Whether it is time to trap a wave on this GPU. Asking starts the next interval. */
bool pc_sampling_is_due(const struct device *device);
