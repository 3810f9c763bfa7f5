// SPDX-License-Identifier: MIT
/* The ioctls that profilers use. Functions return 0 or -errno. */
#pragma once

#include "hsakmt/hsakmttypes.h"
#include "kfd/kfd.h"

/* With a @gpu_id of 0, the GPU's counter is 0. */
int kfd_clock_counters(uint32_t gpu_id, HsaClockCounters *counters);

/* Of several readings, the one whose clocks were read closest together. */
int kfd_closest_clock_counters(uint32_t gpu_id, HsaClockCounters *counters);

int kfd_tile_config(uint32_t gpu_id, HsaGpuTileConfig *config);

/* Returns a close-on-exec descriptor. */
int kfd_open_smi(uint32_t gpu_id);

/* The rest is AMD's out-of-tree driver's; others give -ENOTTY. */

int kfd_spm(struct kfd_ioctl_spm_args *args);

/* Fills up to *@count entries, and replaces it by the number that exist. */
int kfd_sampling_methods(uint32_t gpu_id, void *methods, uint32_t *count);

/* -EEXIST if the GPU is being sampled in another way, which then replaces *@method. */
int kfd_sampling_create(uint32_t gpu_id, HsaPcSamplingInfo *method, uint32_t *trace_id);

int kfd_sampling_control(uint32_t gpu_id, uint32_t trace_id, enum kfd_ioctl_pc_sample_op op);
