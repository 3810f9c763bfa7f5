// SPDX-License-Identifier: MIT
#include "control/path.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#define CLASS_LINK   "/sys/class/kfd/kfd"
#define CLASS_TARGET "/sys/devices/virtual/kfd/kfd"

#define DRM_MAJOR      226
#define KFD_DEVICE     makedev(235, 0)
#define UDMABUF_DEVICE makedev(10, 125)

static const char *const machine_paths[] = {
	"/sys/devices/virtual/kfd",
	"/sys/devices/system/cpu",
	"/sys/devices/system/node",
	"/sys/bus/event_source",
	"/sys/bus/pci",
	"/sys/bus/cpu",
	"/sys/bus/node",
	"/sys/class/hwmon",
	"/sys/class/pci_bus",
	"/sys/class/kfd",
	"/sys/class/drm",
	"/sys/module/amdgpu",
	"/dev/kfd",
	"/dev/dxg",
	"/dev/dri",
	"/dev/udmabuf",
	"/proc/cpuinfo",
	"/proc/meminfo",
	"/proc/modules",
};

const char *path_after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

bool path_covers(const char *top, const char *path)
{
	size_t length = strlen(top);

	return !strncmp(top, path, length) && (!path[length] || path[length] == '/');
}

bool path_normalise(char normal[PATH_MAX], const char *directory, const char *path)
{
	char *end = stpcpy(normal, directory);

	while (*(path += strspn(path, "/"))) {
		size_t length = strcspn(path, "/");

		if (end + length + sizeof(CLASS_TARGET) >= normal + PATH_MAX)
			return false;
		if (length == 2 && path[0] == '.' && path[1] == '.') {
			while (end > normal && *--end != '/')
				;
		} else if (length != 1 || path[0] != '.') {
			*end++ = '/';
			end = mempcpy(end, path, length);
		}
		*end = '\0';
		if (end == normal + strlen(CLASS_LINK) && !strcmp(normal, CLASS_LINK))
			end = stpcpy(normal, CLASS_TARGET);
		path += length;
	}
	return true;
}

bool path_is_simulated(const char *normal)
{
	for (size_t i = 0; i < ARRAY_SIZE(machine_paths); i++)
		if (path_covers(machine_paths[i], normal))
			return true;
	return path_after(normal, "/sys/dev/char/226:") || path_after(normal, "/sys/devices/pci") ||
	       path_after(normal, "/sys/devices/platform/amdgpu_xcp");
}

dev_t path_device(const char *normal)
{
	const char *minor = path_after(normal, "/dev/dri/renderD");

	if (minor || (minor = path_after(normal, "/dev/dri/card")))
		return makedev(DRM_MAJOR, strtoul(minor, NULL, 10));
	if (!strcmp(normal, "/dev/kfd"))
		return KFD_DEVICE;
	return strcmp(normal, "/dev/udmabuf") ? 0 : UDMABUF_DEVICE;
}
