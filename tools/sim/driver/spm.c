// SPDX-License-Identifier: MIT
/*
 * The streaming performance monitor, after the published source of AMD's out-of-tree driver and
 * never compared with it running. It counts nothing: its only data is what a test emits.
 */
#include <string.h>
#include <sys/param.h>

#include "control_debug.h"
#include "driver/driver.h"

#define NS_PER_MS 1000000

static struct monitor {
	bool acquired;
	bool lost_data;
	uint64_t buffer;
	uint32_t size;
	uint32_t filled;
} monitors[SIM_MAX_GPUS];

static struct waitqueue fill_waiters;

/* Leaves the time that remains in @timeout. */
static int wait_until_full(const struct monitor *monitor, uint32_t *timeout)
{
	uint64_t deadline = driver_now() + (uint64_t)*timeout * NS_PER_MS;
	int err = 0;

	while (!err && *timeout && monitor->buffer && monitor->filled < monitor->size) {
		uint64_t now;

		err = driver_wait(&fill_waiters, deadline);
		now = driver_now();
		*timeout = now < deadline ? (deadline - now) / NS_PER_MS : 0;
	}
	return err == -EINTR ? err : 0;
}

static int set_buffer(struct monitor *monitor, struct kfd_ioctl_spm_args *args)
{
	int err = wait_until_full(monitor, &args->timeout);

	if (err)
		return err;
	if (monitor->buffer) {
		args->bytes_copied = monitor->filled;
		args->has_data_loss = monitor->lost_data;
	}
	*monitor = (struct monitor){ .acquired = monitor->acquired,
				     .buffer = args->dest_buf,
				     .size = args->buf_size };
	return 0;
}

static int spm(void *data)
{
	struct kfd_ioctl_spm_args *args = data;
	const struct gpu *gpu = gpu_find(args->gpu_id);
	bool acquire = args->op == KFD_IOCTL_SPM_OP_ACQUIRE;

	if (!gpu || args->op > KFD_IOCTL_SPM_OP_SET_DEST_BUF ||
	    monitors[gpu->index].acquired == acquire)
		return -EINVAL;
	if (args->op == KFD_IOCTL_SPM_OP_SET_DEST_BUF)
		return set_buffer(&monitors[gpu->index], args);
	monitors[gpu->index] = (struct monitor){ .acquired = acquire };
	driver_wake(&fill_waiters);
	return 0;
}

static bool emit(struct monitor *monitor, const void *data, size_t size)
{
	size_t fits = MIN(size, monitor->size - monitor->filled);

	if (!monitor->buffer || copy_to_user(monitor->buffer + monitor->filled, data, fits))
		return false;
	monitor->filled += fits;
	monitor->lost_data |= fits < size;
	driver_wake(&fill_waiters);
	return true;
}

bool sim_spm_emit(uint32_t gpu_id, const void *data, size_t size)
{
	const struct gpu *gpu;
	bool emitted;

	driver_lock();
	gpu = gpu_find(gpu_id);
	emitted = gpu && emit(&monitors[gpu->index], data, size);
	driver_unlock();
	return emitted;
}

static void count(struct sim_objects *objects)
{
	for (unsigned int i = 0; i < process.gpu_count; i++)
		objects->debug_objects += monitors[i].acquired;
}

static void forget_parent(void)
{
	memset(monitors, 0, sizeof(monitors));
	fill_waiters.sleepers = 0;
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(RLC_SPM, spm, DRIVER_DKMS),
};

DRIVER_GROUP(spm, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent);
