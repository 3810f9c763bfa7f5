// SPDX-License-Identifier: MIT
/* rocrtst asks for PCI devices with a flag of hwloc 1. In hwloc 2 a filter does that. */
#pragma once

#include_next <hwloc.h>

#define HWLOC_TOPOLOGY_FLAG_IO_DEVICES 0
#define hwloc_topology_load(topology)                                                    \
	(hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT), \
	 hwloc_topology_load(topology))
