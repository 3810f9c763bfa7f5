// SPDX-License-Identifier: MIT
/* The backend for the real driver. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "os/access.h"
#include "os/backend.h"
#include "os/descriptor.h"
#include "os/drm.h"
#include "os/file.h"

#define KFD_PATH      "/dev/kfd"
#define TOPOLOGY_PATH "/sys/devices/virtual/kfd/kfd/topology"

static READ_MOSTLY int kfd = -1;

struct census {
	unsigned int cpus, hidden_gpus, others;
};

static int count_node(const char *name, void *data)
{
	struct census *census = data;
	char path[96], gpu_id[32];
	int err;

	if (*name == '.')
		return 0;
	snprintf(path, sizeof(path), TOPOLOGY_PATH "/nodes/%.16s/gpu_id", name);
	err = file_read(AT_FDCWD, path, gpu_id, sizeof(gpu_id));
	if (err == -EPERM)
		census->hidden_gpus++;
	else if (!err && !strtoul(gpu_id, NULL, 10))
		census->cpus++;
	else
		census->others++;
	return 0;
}

/* Newer drivers give EINVAL to a process that can see no GPU, and all do while they are locked. */
static bool report_lack_of_gpus(void)
{
	struct census census = { 0 };

	if (file_list(AT_FDCWD, TOPOLOGY_PATH "/nodes", count_node, &census) || census.others ||
	    !census.cpus)
		return false;
	if (census.hidden_gpus)
		finding_report(FINDING_HIDDEN_GPU, "start the container with --device /dev/dri",
			       "the device cgroup hides every GPU, so " KFD_PATH " does not open");
	else
		finding_report(FINDING_NO_GPU, "sudo dmesg | grep -i -e amdgpu -e kfd  # shows why",
			       "the driver has no GPU, so " KFD_PATH " does not open");
	return true;
}

static void report_failure(int err)
{
	if (err == -ENOENT || err == -ENODEV || err == -ENXIO)
		finding_report(FINDING_NO_DRIVER, "sudo modprobe amdgpu", "there is no " KFD_PATH);
	else if (err == -EACCES || err == -EPERM)
		access_report_denial(FINDING_KFD_DENIED, KFD_PATH, err);
	else if (err != -EINVAL || !report_lack_of_gpus())
		access_report_denial(FINDING_DRIVER_FAILED, KFD_PATH, err);
}

static int native_open(struct backend_info *info)
{
	if (kfd < 0) {
		int fd = descriptor_open_device(KFD_PATH);

		if (fd < 0) {
			report_failure(fd);
			return fd;
		}
		descriptor_mark(fd);
		kfd = fd;
	}
	*info = (struct backend_info){ .topology_root = TOPOLOGY_PATH,
				       .fd = kfd,
				       .has_userptr = true };
	return 0;
}

int native_ioctl(unsigned long request, void *args)
{
	int result = ioctl(kfd, request, args);

	return unlikely(result < 0) ? -errno : result;
}

static int native_map(struct mapping *mapping, const struct drm_gpu *gpu)
{
	return sys_map(mapping, gpu ? gpu->fd : kfd);
}

static void native_forget_parent(void)
{
	drm_forget_parent();
	descriptor_close_if_ours(kfd);
	kfd = -1;
}

const struct backend native_backend = {
	.open = native_open,
	.ioctl = native_ioctl,
	.open_gpu = drm_open_gpu,
	.map = native_map,
	.forget_parent = native_forget_parent,
};
