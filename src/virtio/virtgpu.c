// SPDX-License-Identifier: MIT
#include "virtio/virtgpu.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "os/access.h"
#include "os/file.h"
#include "util/util.h"

#define DEVICE_DIRECTORY "/dev/dri"

#define HOST_REMEDY "run the machine on a QEMU and a virglrenderer that have AMD's patches for ROCm"

/* The search for a device, and the most telling reason so far why there is none. */
struct search {
	int fd;
	enum finding_cause cause;
	int err;
	char path[64];
};

static int call(int fd, unsigned long request, void *args)
{
	int result = drmIoctl(fd, request, args);

	return result < 0 ? -errno : result;
}

/* Another driver would take the numbers of virtio-gpu's ioctls for its own. */
static int check_driver(int fd)
{
	char name[sizeof(VIRTGPU_DRIVER_NAME)] = "";
	struct drm_version version = { .name = name, .name_len = sizeof(name) };
	int err = call(fd, DRM_IOCTL_VERSION, &version);

	if (err)
		return err;
	return memcmp(name, VIRTGPU_DRIVER_NAME, sizeof(name)) ? -ENODEV : 0;
}

/* A kernel that does not know the parameter has no such feature, and leaves @value 0. */
static int get_parameter(int fd, enum virtgpu_parameter parameter, uint32_t *value)
{
	struct virtgpu_parameter_args args = { parameter, (uintptr_t)value };
	int err;

	*value = 0;
	err = call(fd, VIRTGPU_IOCTL_GETPARAM, &args);
	return err == -EINVAL || err == -ENOENT ? 0 : err;
}

static int check_capset(int fd)
{
	struct wire_capset capset = { 0 };
	struct virtgpu_capset_args args = { .id = WIRE_CAPSET,
					    .address = (uintptr_t)&capset,
					    .size = sizeof(capset) };
	uint32_t offered;
	int err = get_parameter(fd, VIRTGPU_CAPSET_MASK, &offered);

	if (err)
		return err;
	if (!(offered & 1U << WIRE_CAPSET))
		return -EPROTONOSUPPORT;

	/* The number is not reserved, so it may stand for something else. */
	err = call(fd, VIRTGPU_IOCTL_GET_CAPS, &args);
	return !err && capset.context_type != WIRE_CONTEXT_TYPE ? -EPROTONOSUPPORT : err;
}

static int create_context(int fd)
{
	struct virtgpu_context_setting settings[] = {
		{ VIRTGPU_SET_CAPSET, WIRE_CAPSET },
		{ VIRTGPU_SET_RINGS, WIRE_RINGS },
	};
	struct virtgpu_context_args args = { .count = ARRAY_SIZE(settings),
					     .settings = (uintptr_t)settings };

	return call(fd, VIRTGPU_IOCTL_CONTEXT_INIT, &args);
}

/* For a node that does not open. */
static bool sysfs_says_virtio(const char *name)
{
	char path[96], text[1024];

	snprintf(path, sizeof(path), "/sys/class/drm/%.32s/device/uevent", name);
	return file_read(AT_FDCWD, path, text, sizeof(text)) >= 0 && strstr(text, "DRIVER=virtio");
}

/* -ENODEV if the node is another driver's. */
static int open_context(const char *path, enum finding_cause *cause)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	int err = -errno;

	*cause = FINDING_RENDER_NODE_DENIED;
	if (fd < 0)
		return is_shortage(err) || sysfs_says_virtio(strrchr(path, '/') + 1) ? err
										     : -ENODEV;

	err = check_driver(fd);
	if (!err)
		err = check_capset(fd);
	if (!err)
		err = create_context(fd);
	if (!err)
		return fd;

	close(fd);
	*cause = err == -EPROTONOSUPPORT ? FINDING_NO_CAPSET : FINDING_DRIVER_FAILED;
	return err;
}

static int try_node(const char *name, void *data)
{
	struct search *search = data;
	char path[sizeof(search->path)];
	enum finding_cause cause;
	int result;

	if (strncmp(name, DRM_RENDER_MINOR_NAME, strlen(DRM_RENDER_MINOR_NAME)) != 0)
		return 0;
	snprintf(path, sizeof(path), DEVICE_DIRECTORY "/%.32s", name);
	result = open_context(path, &cause);
	if (result >= 0) {
		search->fd = result;
		return -EALREADY;
	}

	/* A node that did not open may be the right one, which a node without the capset is not. */
	if (result != -ENODEV && (!search->err || search->cause == FINDING_NO_CAPSET)) {
		search->cause = cause;
		search->err = result;
		memcpy(search->path, path, sizeof(path));
	}
	return 0;
}

int virtgpu_connect(void)
{
	struct search search = { .fd = -1 };
	int err = file_list(AT_FDCWD, DEVICE_DIRECTORY, try_node, &search);

	if (search.fd >= 0)
		return search.fd;
	if (is_shortage(err))
		return err;

	if (!search.err)
		finding_report(FINDING_NO_DRIVER, NULL, "there is no virtio-gpu render node");
	else if (search.cause == FINDING_RENDER_NODE_DENIED)
		access_report_denial(search.cause, search.path, search.err);
	else if (search.cause == FINDING_NO_CAPSET)
		finding_report(search.cause, HOST_REMEDY,
			       "the virtio-gpu device %s does not offer ROCm's capset, number %d",
			       search.path, WIRE_CAPSET);
	else
		finding_report(search.cause, NULL, "%s gives no context: %s", search.path,
			       strerror(-search.err));
	return is_shortage(search.err) ? search.err : -ENODEV;
}

uint64_t virtgpu_blob_alignment(int fd)
{
	uint32_t alignment;

	get_parameter(fd, VIRTGPU_BLOB_ALIGNMENT, &alignment);
	return is_power_of_two(alignment) ? alignment : 1;
}

int virtgpu_create_blob(int fd, struct virtgpu_blob_args *args)
{
	return call(fd, VIRTGPU_IOCTL_CREATE_BLOB, args);
}

int virtgpu_import(int fd, int dmabuf, uint32_t *handle)
{
	return drmPrimeFDToHandle(fd, dmabuf, handle) ? -errno : 0;
}

int virtgpu_resource_of(int fd, uint32_t handle, uint32_t *resource)
{
	struct virtgpu_info_args args = { .handle = handle };
	int err = call(fd, VIRTGPU_IOCTL_RESOURCE_INFO, &args);

	*resource = args.resource;
	return err;
}

int virtgpu_map(int fd, uint32_t handle, struct mapping *mapping)
{
	struct virtgpu_map_args args = { .handle = handle };
	int err = call(fd, VIRTGPU_IOCTL_MAP, &args);

	mapping->offset = args.offset;
	return err ? err : sys_map(mapping, fd);
}

int virtgpu_close_handle(int fd, uint32_t handle)
{
	return call(fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ .handle = handle });
}

int virtgpu_submit(int fd, const void *requests, uint32_t size, int *fence)
{
	struct virtgpu_submit_args args = {
		.flags = VIRTGPU_ON_RING | (fence ? VIRTGPU_FENCE_OUT : 0),
		.size = size,
		.commands = (uintptr_t)requests,
	};
	int err = call(fd, VIRTGPU_IOCTL_EXECBUFFER, &args);

	if (fence)
		*fence = args.fence;
	return err;
}

void virtgpu_await(int fence, int milliseconds)
{
	poll(&(struct pollfd){ .fd = fence, .events = POLLIN }, 1, milliseconds);
}

uint64_t virtgpu_heap_address(void)
{
	return (uintptr_t)sbrk(0);
}
