// SPDX-License-Identifier: MIT
#include "kfd/gpu_info.h"

#include "base/user.h"

#define TILE_MODES	 32
#define MACRO_TILE_MODES 16
#define GB_ADDR_CONFIG	 0x2a114042 /* a Vega 10's */

static int get_clock_counters(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_clock_counters_args *args = data;

	args->gpu_clock_counter = device_find(process, args->gpu_id) ? gpu_clock() : 0;
	args->cpu_clock_counter = nanoseconds(CLOCK_MONOTONIC_RAW);
	args->system_clock_counter = nanoseconds(CLOCK_BOOTTIME);
	args->system_clock_freq = NS_PER_SECOND;
	return 0;
}

/* From gfx9 on the driver leaves these tables empty. Those of earlier GPUs are not modelled. */
static int copy_modes(uint64_t to, uint32_t *count, uint32_t limit)
{
	static const uint32_t modes[TILE_MODES];

	*count = MIN(*count, limit);
	if (!*count || !copy_to_user(to, modes, *count * sizeof(*modes)))
		return 0;
	*count = 0;
	return -EFAULT;
}

static int get_tile_config(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_tile_config_args *args = data;
	int err;

	if (!device_find(process, args->gpu_id))
		return -EINVAL;
	args->gb_addr_config = GB_ADDR_CONFIG;
	args->num_banks = 0;
	args->num_ranks = 0;
	err = copy_modes(args->tile_config_ptr, &args->num_tile_configs, TILE_MODES);
	if (err)
		return err;
	return copy_modes(args->macro_tile_config_ptr, &args->num_macro_tile_configs,
			  MACRO_TILE_MODES);
}

const struct kfd_ioctl gpu_info_ioctls[] = {
	IOCTL(GET_CLOCK_COUNTERS, get_clock_counters),
	IOCTL(GET_TILE_CONFIG, get_tile_config),
	{ 0 },
};
