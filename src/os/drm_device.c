// SPDX-License-Identifier: MIT
#include "os/drm_device.h"

#include <errno.h>
#include <xf86drm.h>

#include "util/cancel.h"

/* The minor version of amdgpu from which a change of page tables can signal a timeline. */
#define TIMELINE_MINOR 64

/* Newer than libdrm's headers. */
#define COMMAND_PROC_OPTIONS 0x1a
#define OPTION_SIGBUS_DELAY  0

struct drm_pci_identity drm_device_pci_identity(const struct drm_gpu *gpu)
{
	NO_CANCELLATION;
	struct drm_pci_identity identity = { 0 };
	drmDevicePtr device;

	if (!gpu->handle)
		return identity;

	if (!drmGetDevice2(gpu->fd, DRM_DEVICE_GET_PCI_REVISION, &device)) {
		if (device->bustype == DRM_BUS_PCI) {
			identity.revision = device->deviceinfo.pci->revision_id;
			identity.subsystem_vendor = device->deviceinfo.pci->subvendor_id;
			identity.subsystem_device = device->deviceinfo.pci->subdevice_id;
		}
		drmFreeDevice(&device);
	}
	return identity;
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
