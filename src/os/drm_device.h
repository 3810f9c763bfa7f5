// SPDX-License-Identifier: MIT
/* Requests to an open render node that concern no buffer. Functions return 0 or -errno. */
#pragma once

#include "os/backend.h"

struct drm_pci_identity {
	uint32_t revision;
	uint32_t subsystem_vendor;
	uint32_t subsystem_device;
};

/* Zeros where sysfs does not tell. */
struct drm_pci_identity drm_device_pci_identity(unsigned int render_minor);

int drm_device_set_sigbus_delay(const struct drm_gpu *gpu, uint32_t milliseconds);

/* A timeline is a sync object whose points the driver passes as it updates page tables. */

/* Gives 0 for @timeline if the driver is too old to use one so. It lasts as long as the node. */
int drm_device_create_timeline(const struct drm_gpu *gpu, uint32_t *timeline);
int drm_device_await_point(const struct drm_gpu *gpu, uint32_t timeline, uint64_t point);
