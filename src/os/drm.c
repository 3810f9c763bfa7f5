// SPDX-License-Identifier: MIT
#include "os/drm.h"

#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "util/log.h"
#include "util/util.h"

#define FIRST_RENDER_MINOR 128
#define RENDER_MINORS	   384

/* The driver binds a GPU to one open file for the life of the process, so these never close. */
static struct render_node {
	bool is_open;
	struct drm_gpu gpu;
} render_nodes[RENDER_MINORS];

static bool is_taken(const void *handle)
{
	for (size_t i = 0; i < RENDER_MINORS; i++)
		if (render_nodes[i].is_open && render_nodes[i].gpu.handle == handle)
			return true;
	return false;
}

/* Makes up for the failures that libdrm does not check for. */
static int initialize_device(int fd, amdgpu_device_handle *handle)
{
	struct drm_version version = { 0 };
	uint32_t major, minor;
	int err;

	/* It would crash on a file that gives no version. */
	if (drmIoctl(fd, DRM_IOCTL_VERSION, &version))
		return -errno;

	/* It goes on with a descriptor that it failed to duplicate. */
	err = amdgpu_device_initialize(fd, &major, &minor, handle);
	if (err)
		return err == -EBADF ? -EMFILE : err;

	/* It takes two GPUs for one if it lacks the means to compare their names. */
	if (is_taken(*handle)) {
		amdgpu_device_deinitialize(*handle);
		return -ENOMEM;
	}
	return 0;
}

/*
 * libdrm keeps one device for each GPU, perhaps opened earlier by someone else, and ROCr maps
 * memory through it. Any descriptor but libdrm's would stand for another GPU address space.
 */
static int adopt_libdrm_device(struct drm_gpu *gpu)
{
	struct amdgpu_gpu_info info;
	amdgpu_device_handle handle = NULL;
	int err = initialize_device(gpu->fd, &handle);

	if (err)
		return err;

	close(gpu->fd);
	gpu->fd = amdgpu_device_get_fd(handle);
	gpu->handle = handle;
	gpu->marketing_name = amdgpu_get_marketing_name(handle);
	if (!amdgpu_query_gpu_info(handle, &info)) {
		gpu->family_id = info.family_id;
		gpu->wall_clock_khz = info.gpu_counter_freq;
		gpu->integrated = info.ids_flags & AMDGPU_IDS_FLAGS_FUSION;
	}
	return 0;
}

static bool has_ualink(unsigned int minor)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/class/drm/renderD%u/device/ualink", minor);
	return !access(path, F_OK);
}

static int open_render_node(unsigned int minor, struct drm_gpu *gpu)
{
	char path[32];
	int err;

	snprintf(path, sizeof(path), "/dev/dri/renderD%u", minor);
	*gpu = (struct drm_gpu){ .fd = open(path, O_RDWR | O_CLOEXEC) };
	if (gpu->fd < 0)
		return -errno;

	err = adopt_libdrm_device(gpu);
	if (is_shortage(err)) {
		close(gpu->fd);
		return err;
	}
	/* An older libdrm refuses minors from 192, whose GPUs compute all the same. */
	if (err)
		log_warning("libdrm cannot use %s: %s", path, strerror(-err));
	gpu->has_ualink = has_ualink(minor);
	return 0;
}

int drm_open_gpu(unsigned int render_minor, struct drm_gpu *gpu)
{
	struct render_node *node;

	if (render_minor < FIRST_RENDER_MINOR || render_minor >= FIRST_RENDER_MINOR + RENDER_MINORS)
		return -EINVAL;

	node = &render_nodes[render_minor - FIRST_RENDER_MINOR];
	if (!node->is_open) {
		int err = open_render_node(render_minor, &node->gpu);

		if (err)
			return err;
		node->is_open = true;
	}
	*gpu = node->gpu;
	return 0;
}

void drm_forget_parent(void)
{
	for (struct render_node *node = render_nodes; node < render_nodes + RENDER_MINORS; node++) {
		if (!node->is_open)
			continue;
		if (node->gpu.handle)
			amdgpu_device_deinitialize(node->gpu.handle);
		else
			close(node->gpu.fd);
		node->is_open = false;
	}
}
