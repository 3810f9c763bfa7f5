// SPDX-License-Identifier: MIT
#include "kfd/spm.h"

#include "base/heap.h"
#include "base/user.h"

/* Leaves the time that remains in @timeout. */
static int wait_until_full(struct monitor *monitor, uint32_t *timeout)
{
	uint64_t deadline = driver_now() + *timeout * NS_PER_MS;
	int err = 0;

	while (!err && *timeout && monitor->buffer && monitor->filled < monitor->size) {
		uint64_t now;

		err = driver_wait(&monitor->waiters, deadline);
		now = driver_now();
		*timeout = now < deadline ? (deadline - now) / NS_PER_MS : 0;
	}
	return err == -EINTR ? err : 0;
}

static void aim(struct monitor *monitor, uint64_t buffer, uint32_t size)
{
	monitor->buffer = buffer;
	monitor->size = size;
	monitor->filled = 0;
	monitor->lost_data = false;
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
	aim(monitor, args->dest_buf, args->buf_size);
	return 0;
}

static int spm(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_spm_args *args = data;
	struct device *device = device_find(process, args->gpu_id);
	bool acquire = args->op == KFD_IOCTL_SPM_OP_ACQUIRE;

	if (device && !device->monitor)
		device->monitor = heap_alloc(sizeof(*device->monitor));
	if (!device || args->op > KFD_IOCTL_SPM_OP_SET_DEST_BUF ||
	    device->monitor->acquired == acquire)
		return -EINVAL;
	if (args->op == KFD_IOCTL_SPM_OP_SET_DEST_BUF)
		return set_buffer(device->monitor, args);
	device->monitor->acquired = acquire;
	aim(device->monitor, 0, 0);
	driver_wake(&device->monitor->waiters);
	return 0;
}

bool spm_emit(struct monitor *monitor, const void *data, size_t size)
{
	size_t fits = MIN(size, monitor->size - monitor->filled);

	if (!monitor->buffer || copy_to_user(monitor->buffer + monitor->filled, data, fits))
		return false;
	monitor->filled += fits;
	monitor->lost_data |= fits < size;
	driver_wake(&monitor->waiters);
	return true;
}

const struct kfd_ioctl spm_ioctls[] = {
	IOCTL(RLC_SPM, spm),
	{ 0 },
};
