// SPDX-License-Identifier: MIT
/* The drivers that the simulator can be. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <strings.h>

enum kernel_release {
	LINUX_6_1,
	LINUX_6_12,
	LINUX_7_2,
};

struct kernel_driver {
	const char *name;
	enum kernel_release release; /* whose checks it makes */
	bool out_of_tree;
	uint32_t kfd_minor;
	uint32_t drm_minor;
	unsigned int ioctl_end; /* past the numbers below 0x80 that it has */
};

#define KERNEL_DRIVER_NAMES "1.11, 1.17, 1.23 or dkms"

/* Ignores case and spaces. No name gives the default, and an unknown one NULL. */
static inline const struct kernel_driver *kernel_driver_find(const char *name)
{
	static const struct kernel_driver drivers[] = {
		{ "1.17", LINUX_6_12, false, 17, 61, 0x27 },
		{ "1.11", LINUX_6_1, false, 11, 49, 0x24 },
		{ "1.23", LINUX_7_2, false, 23, 64, 0x29 },
		{ "dkms", LINUX_6_12, true, 18, 61, 0x27 },
	};
	char word[8], more;
	const int words = name ? sscanf(name, "%7s %c", word, &more) : 0;

	if (words < 1)
		return drivers;
	for (size_t i = 0; words == 1 && i < sizeof(drivers) / sizeof(*drivers); i++)
		if (!strcasecmp(word, drivers[i].name))
			return &drivers[i];
	return NULL;
}
