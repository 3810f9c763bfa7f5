// SPDX-License-Identifier: MIT
/* The files of a GPU's PCI device, which the driver reads only when it is asked. */
#pragma once

#include <stdlib.h>

#include "base/file.h"
#include "base/heap.h"
#include "machine/hardware.h"

/* The number in that file: 0 if it holds none, and -1 if it does not exist. */
static inline long gpu_attribute(const struct gpu *gpu, const char *name)
{
	char *text = file_read("%s/sys/class/drm/renderD%u/device/%s", gpu->hardware->root,
			       gpu->render_minor, name);
	long value = text ? strtol(text, NULL, 0) : -1;

	heap_free(text);
	return value;
}
