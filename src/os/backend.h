// SPDX-License-Identifier: MIT
/* What differs between the real driver and a model of a GPU. Functions return 0 or -errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "os/sys.h"
#include "util/util.h"

struct backend_info {
	const char *topology_root; /* lasts as long as the process */
	int fd;			   /* of the driver, or -1 */
	bool has_userptr;
};

/* A GPU's render node. The descriptor and the handle last as long as the process. */
struct drm_gpu {
	void *handle;		    /* libdrm's, or NULL */
	const char *marketing_name; /* NULL if amdgpu.ids has none */
	int fd;
	uint32_t family_id;
	uint32_t wall_clock_khz;
	bool integrated;
	bool has_ualink; /* it can share memory with other machines */
};

struct backend {
	/* Reports its own failure as a finding. After a success, further calls only fill @info. */
	int (*open)(struct backend_info *info);
	/* Returns the ioctl's result, or -errno. */
	int (*ioctl)(unsigned long request, void *args);
	/* Gives the same answer again once it has succeeded. */
	int (*open_gpu)(unsigned int render_minor, struct drm_gpu *gpu);
	/* Maps a buffer of @gpu or, if that is NULL, doorbells, event slots or an MMIO page. */
	int (*map)(struct mapping *mapping, const struct drm_gpu *gpu);
	/* In a forked child: drops what was inherited, so that open starts afresh. */
	void (*forget_parent)(void);
};

extern const struct backend native_backend;

/* The one in use: set by the first backend_open() that succeeds. */
extern const struct backend *backend __attribute__((visibility("hidden")));

int native_ioctl(unsigned long request, void *args);

/* As backend->ioctl(), but the real driver's can be inlined. */
static inline int backend_ioctl(unsigned long request, void *args)
{
	return likely(backend == &native_backend) ? native_ioctl(request, args)
						  : backend->ioctl(request, args);
}

/* Opens the one in use or, if there is none yet, @wanted. */
int backend_open(const struct backend *wanted, struct backend_info *info);
void backend_forget_parent(void);
