// SPDX-License-Identifier: MIT
#include "os/drm.h"

#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>

#include "os/descriptor.h"
#include "util/log.h"
#include "util/util.h"

#define FIRST_RENDER_MINOR 128
#define RENDER_MINORS	   384

#define ERR_CANNOT_SHARE ENOTUNIQ

/* The driver binds a GPU to one open file for the life of the process, so these never close. */
static struct render_node {
	bool is_open;
	struct drm_gpu gpu;
} render_nodes[RENDER_MINORS];
static size_t used_nodes; /* none beyond was ever open, so their pages need not be touched */

/* Since libdrm 2.4.121. It can make a device without looking among those that it has. */
#pragma weak amdgpu_device_initialize2
/* NOLINTNEXTLINE(readability-redundant-declaration) */
int amdgpu_device_initialize2(int fd, bool share, uint32_t *major, uint32_t *minor,
			      amdgpu_device_handle *handle);

/* libdrm's list has a parent's device, whose descriptor has become some file of this process's. */
static bool libdrm_is_misled;

static bool is_another_gpus(amdgpu_device_handle handle, unsigned int render_minor)
{
	struct stat file;

	for (size_t i = 0; i < used_nodes; i++)
		if (render_nodes[i].is_open && render_nodes[i].gpu.handle == handle)
			return true;
	return !fstat(amdgpu_device_get_fd(handle), &file) &&
	       minor(file.st_rdev) >= FIRST_RENDER_MINOR && minor(file.st_rdev) != render_minor;
}

static bool lacks_card_name(int fd)
{
	char *name;
	bool lacks;

	errno = 0;
	name = drmGetPrimaryDeviceNameFromFd(fd);
	lacks = !name && !is_shortage(-errno);
	free(name);
	return lacks;
}

/*
 * libdrm tells GPUs apart by the names of their card* entries in sysfs. If a container masks those,
 * or memory runs out as it reads them, it gives the device of the first GPU that it opened.
 */
static int share_device(int fd, unsigned int render_minor, amdgpu_device_handle *handle)
{
	uint32_t major, minor;
	bool is_masked;
	int err = amdgpu_device_initialize(fd, &major, &minor, handle);

	if (err || !is_another_gpus(*handle, render_minor))
		return err;
	is_masked = lacks_card_name(fd) || lacks_card_name(amdgpu_device_get_fd(*handle));
	amdgpu_device_deinitialize(*handle);
	return is_masked ? -ERR_CANNOT_SHARE : -ENOMEM;
}

static int initialize_device(int fd, unsigned int render_minor, amdgpu_device_handle *handle)
{
	struct drm_version version = { 0 };
	uint32_t major, minor;
	int err;

	/* libdrm would crash on a file that gives no version. */
	if (drmIoctl(fd, DRM_IOCTL_VERSION, &version))
		return -errno;

	err = libdrm_is_misled ? -ERR_CANNOT_SHARE : share_device(fd, render_minor, handle);
	if (err == -ERR_CANNOT_SHARE && amdgpu_device_initialize2)
		err = amdgpu_device_initialize2(fd, false, &major, &minor, handle);
	/* It goes on with a descriptor that it failed to duplicate. */
	return err == -EBADF ? -EMFILE : err;
}

/*
 * libdrm keeps one device for each GPU, perhaps opened earlier by someone else, and ROCr maps
 * memory through it. Any descriptor but libdrm's would stand for another GPU address space.
 */
static int adopt_libdrm_device(struct drm_gpu *gpu, unsigned int render_minor)
{
	struct amdgpu_gpu_info info;
	amdgpu_device_handle handle = NULL;
	int err = initialize_device(gpu->fd, render_minor, &handle);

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

static void describe_without_libdrm(struct drm_gpu *gpu)
{
	struct drm_amdgpu_info_device info = { 0 };
	struct drm_amdgpu_info query = { .return_pointer = (uintptr_t)&info,
					 .return_size = sizeof(info),
					 .query = AMDGPU_INFO_DEV_INFO };

	drmCommandWrite(gpu->fd, DRM_AMDGPU_INFO, &query, sizeof(query));
	gpu->family_id = info.family;
	gpu->wall_clock_khz = info.gpu_counter_freq;
	gpu->integrated = info.ids_flags & AMDGPU_IDS_FLAGS_FUSION;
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
	*gpu = (struct drm_gpu){ .fd = descriptor_open_device(path) };
	if (gpu->fd < 0)
		return gpu->fd;

	err = adopt_libdrm_device(gpu, minor);
	if (is_shortage(err)) {
		close(gpu->fd);
		return err;
	}
	/* An older libdrm refuses minors from 192, whose GPUs compute all the same. */
	if (err) {
		log_warning("libdrm cannot use %s: %s", path,
			    err == -ERR_CANNOT_SHARE ? "it takes it for another GPU"
						     : strerror(-err));
		describe_without_libdrm(gpu);
	}
	descriptor_mark(gpu->fd);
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
		used_nodes = MAX(used_nodes, (size_t)(node - render_nodes) + 1);
	}
	*gpu = node->gpu;
	return 0;
}

void drm_forget_parent(void)
{
	for (struct render_node *node = render_nodes; node < render_nodes + used_nodes; node++) {
		if (!node->is_open)
			continue;
		if (!node->gpu.handle)
			descriptor_close_if_ours(node->gpu.fd);
		else if (descriptor_state(node->gpu.fd) == DESCRIPTOR_REUSED)
			libdrm_is_misled = true;
		else
			amdgpu_device_deinitialize(node->gpu.handle);
		node->is_open = false;
	}
}
