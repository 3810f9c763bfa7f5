// SPDX-License-Identifier: MIT
#include "kfd/profile.h"

#include <errno.h>

#include "os/clock.h"

_Static_assert(sizeof(HsaPcSamplingInfo) == sizeof(struct kfd_pc_sample_info),
	       "the driver reads and writes the caller's structure");

#define CLOCK_READINGS 8

int kfd_clock_counters(uint32_t gpu_id, HsaClockCounters *counters)
{
	struct kfd_ioctl_get_clock_counters_args args = { .gpu_id = gpu_id };
	int err = kfd_ioctl(AMDKFD_IOC_GET_CLOCK_COUNTERS, &args);

	if (err)
		return err;
	*counters = (HsaClockCounters){
		.GPUClockCounter = args.gpu_clock_counter,
		.CPUClockCounter = args.cpu_clock_counter,
		.SystemClockCounter = args.system_clock_counter,
		.SystemClockFrequencyHz = args.system_clock_freq,
	};
	return 0;
}

int kfd_closest_clock_counters(uint32_t gpu_id, HsaClockCounters *counters)
{
	uint64_t shortest = UINT64_MAX;
	HsaClockCounters reading, best;

	if (!gpu_id)
		return kfd_clock_counters(gpu_id, counters);

	for (int i = 0; i < CLOCK_READINGS; i++) {
		uint64_t start = clock_now_ns(), duration;
		int err = kfd_clock_counters(gpu_id, &reading);

		if (err)
			return err;
		duration = clock_now_ns() - start;
		if (!i || duration < shortest) {
			shortest = duration;
			best = reading;
		}
	}
	*counters = best;
	return 0;
}

int kfd_tile_config(uint32_t gpu_id, HsaGpuTileConfig *config)
{
	struct kfd_ioctl_get_tile_config_args args = {
		.tile_config_ptr = (uintptr_t)config->TileConfig,
		.macro_tile_config_ptr = (uintptr_t)config->MacroTileConfig,
		.num_tile_configs = config->NumTileConfigs,
		.num_macro_tile_configs = config->NumMacroTileConfigs,
		.gpu_id = gpu_id,
	};
	int err = kfd_ioctl(AMDKFD_IOC_GET_TILE_CONFIG, &args);

	if (err)
		return err;
	config->NumRanks = args.num_ranks;
	config->NumBanks = args.num_banks;
	config->GbAddrConfig = args.gb_addr_config;
	config->NumTileConfigs = args.num_tile_configs;
	config->NumMacroTileConfigs = args.num_macro_tile_configs;
	return 0;
}

int kfd_open_smi(uint32_t gpu_id)
{
	struct kfd_ioctl_smi_events_args args = { .gpuid = gpu_id };
	int err = kfd_has(KFD_SMI_EVENTS) ? kfd_ioctl(AMDKFD_IOC_SMI_EVENTS, &args) : -ENOTTY;

	if (err)
		return err;
	sys_close_on_exec(args.anon_fd);
	return args.anon_fd;
}

int kfd_spm(struct kfd_ioctl_spm_args *args)
{
	return kfd_ioctl(AMDKFD_IOC_RLC_SPM, args);
}

static int sample(struct kfd_ioctl_pc_sample_args *args)
{
	return kfd_has(KFD_PC_SAMPLING) ? kfd_ioctl(AMDKFD_IOC_PC_SAMPLE, args) : -ENOTTY;
}

int kfd_sampling_methods(uint32_t gpu_id, void *methods, uint32_t *count)
{
	struct kfd_ioctl_pc_sample_args args = {
		.sample_info_ptr = (uintptr_t)methods,
		.num_sample_info = *count,
		.op = KFD_IOCTL_PCS_OP_QUERY_CAPABILITIES,
		.gpu_id = gpu_id,
	};
	int err = sample(&args);

	*count = !err || err == -ENOSPC ? args.num_sample_info : 0;
	/* Nothing in this request can be invalid, but some kernels call an unknown one that. */
	return err == -EINVAL ? -ENOTTY : err;
}

int kfd_sampling_create(uint32_t gpu_id, HsaPcSamplingInfo *method, uint32_t *trace_id)
{
	struct kfd_ioctl_pc_sample_args args = {
		.sample_info_ptr = (uintptr_t)method,
		.num_sample_info = 1,
		.op = KFD_IOCTL_PCS_OP_CREATE,
		.gpu_id = gpu_id,
	};
	int err = sample(&args);

	*trace_id = err ? 0 : args.trace_id;
	return err;
}

int kfd_sampling_control(uint32_t gpu_id, uint32_t trace_id, enum kfd_ioctl_pc_sample_op op)
{
	struct kfd_ioctl_pc_sample_args args = { .op = op, .gpu_id = gpu_id, .trace_id = trace_id };

	return sample(&args);
}
