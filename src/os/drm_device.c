// SPDX-License-Identifier: MIT
#include "os/drm_device.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <xf86drm.h>

#include "os/file.h"
#include "util/cancel.h"

/* The minor version of amdgpu from which a change of page tables can signal a timeline. */
#define TIMELINE_MINOR 64

/* Newer than libdrm's headers. */
#define COMMAND_PROC_OPTIONS 0x1a
#define OPTION_SIGBUS_DELAY  0

static uint32_t read_pci_attribute(unsigned int render_minor, const char *name)
{
	char path[80], text[32];

	snprintf(path, sizeof(path), "/sys/class/drm/renderD%u/device/%s", render_minor, name);
	return file_read(AT_FDCWD, path, text, sizeof(text)) ? 0 : strtoul(text, NULL, 16);
}

/* drmGetDevice2() would need 40 KiB of stack for this, and crashes if memory runs out. */
struct drm_pci_identity drm_device_pci_identity(unsigned int render_minor)
{
	NO_CANCELLATION;

	return (struct drm_pci_identity){
		.revision = read_pci_attribute(render_minor, "revision"),
		.subsystem_vendor = read_pci_attribute(render_minor, "subsystem_vendor"),
		.subsystem_device = read_pci_attribute(render_minor, "subsystem_device"),
	};
}

int drm_device_set_sigbus_delay(const struct drm_gpu *gpu, uint32_t milliseconds)
{
	struct {
		uint32_t option, value;
	} args = { OPTION_SIGBUS_DELAY, milliseconds };

	if (!gpu->handle)
		return -EOPNOTSUPP;
	return drmCommandWriteRead(gpu->fd, COMMAND_PROC_OPTIONS, &args, sizeof(args));
}

int drm_device_create_timeline(const struct drm_gpu *gpu, uint32_t *timeline)
{
	struct drm_version version = { 0 };

	*timeline = 0;
	if (drmIoctl(gpu->fd, DRM_IOCTL_VERSION, &version))
		return -errno;
	if (version.version_minor < TIMELINE_MINOR)
		return 0;
	return drmSyncobjCreate(gpu->fd, 0, timeline) ? -errno : 0;
}

int drm_device_await_point(const struct drm_gpu *gpu, uint32_t timeline, uint64_t point)
{
	/* The point is there already, and the driver ends a hung update by resetting the GPU. */
	return drmSyncobjTimelineWait(gpu->fd, &timeline, &point, 1, INT64_MAX, 0, NULL);
}
