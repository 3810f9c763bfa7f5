// SPDX-License-Identifier: MIT
/* The backend for the real driver. */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "os/access.h"
#include "os/backend.h"
#include "os/drm.h"

#define KFD_PATH "/dev/kfd"

static int kfd = -1;

static void report_failure(int err)
{
	if (err == -ENOENT || err == -ENODEV || err == -ENXIO)
		finding_report(FINDING_NO_DRIVER, "sudo modprobe amdgpu", "there is no " KFD_PATH);
	else if (err == -EACCES || err == -EPERM)
		access_report_denial(FINDING_KFD_DENIED, KFD_PATH, err);
	else
		access_report_denial(FINDING_DRIVER_FAILED, KFD_PATH, err);
}

static int native_open(struct backend_info *info)
{
	while (kfd < 0) {
		kfd = open(KFD_PATH, O_RDWR | O_CLOEXEC);
		if (kfd < 0 && errno != EINTR) {
			int err = -errno;

			report_failure(err);
			return err;
		}
	}
	info->topology_root = "/sys/devices/virtual/kfd/kfd/topology";
	info->has_userptr = true;
	return 0;
}

static int native_ioctl(unsigned long request, void *args)
{
	int result = ioctl(kfd, request, args);

	return result < 0 ? -errno : result;
}

static int native_map(struct mapping *mapping, const struct drm_gpu *gpu)
{
	return sys_map(mapping, gpu ? gpu->fd : kfd);
}

static void native_forget_parent(void)
{
	drm_forget_parent();
	close(kfd);
	kfd = -1;
}

const struct backend native_backend = {
	.open = native_open,
	.ioctl = native_ioctl,
	.open_gpu = drm_open_gpu,
	.map = native_map,
	.forget_parent = native_forget_parent,
};
