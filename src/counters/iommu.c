// SPDX-License-Identifier: MIT
#include "counters/iommu.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kfd/kfd.h"
#include "os/file.h"
#include "util/util.h"

/* The first minor version of the driver that is sure to lack them. */
#define WITHOUT_IOMMU 15

#define PMU "/sys/bus/event_source/devices/amd_iommu_0"

/* Reads the file @name in @dir, which holds @prefix and a number. Returns that, or -errno. */
static int read_number(const char *dir, const char *name, const char *prefix)
{
	char text[64], *end, *path = malloc(PATH_MAX);
	const char *digits = text + strlen(prefix);
	unsigned long value;
	int err;

	if (!path)
		return -ENOMEM;
	snprintf(path, PATH_MAX, "%s/%s", dir, name);
	err = file_read(AT_FDCWD, path, text, sizeof(text));
	free(path);
	if (err < 0)
		return err;
	if (strncmp(text, prefix, strlen(prefix)) != 0)
		return -EINVAL;
	value = strtoul(digits, &end, 0);
	return end == digits || value > INT_MAX ? -EINVAL : (int)value;
}

static int add_event(const char *name, void *data)
{
	struct block_counters *counters = data;
	int id = read_number(PMU "/events", name, "csource=");

	if (id >= 0 && id <= MAX_COUNTER_ID)
		block_counters_add(counters, id, id);
	return is_shortage(id) ? id : 0;
}

int iommu_read_counters(struct block_counters *counters)
{
	int slots = kfd_connection.version.minor_version >= WITHOUT_IOMMU
			    ? 0
			    : read_number(kfd_connection.info.topology_root,
					  "nodes/0/perf/iommu/max_concurrent", "");
	int err = slots;

	*counters = (struct block_counters){ 0 };
	if (slots > 0)
		err = file_list(AT_FDCWD, PMU "/events", add_event, counters);
	if (!err)
		counters->slots = slots;
	return is_shortage(err) ? err : 0;
}

int iommu_pmu_type(void)
{
	return read_number(PMU, "type", "");
}
