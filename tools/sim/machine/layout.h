// SPDX-License-Identifier: MIT
/* Where things are in a machine directory. */
#pragma once

#define MACHINE_KFD	 "sys/devices/virtual/kfd/kfd"
#define MACHINE_TOPOLOGY MACHINE_KFD "/topology"
#define MACHINE_CPUS	 "sys/devices/system/cpu"
#define MACHINE_NUMA	 "sys/devices/system/node"
#define MACHINE_MODULE	 "sys/module/amdgpu"
#define MACHINE_WSL	 "dev/dxg"
#define MACHINE_MANIFEST "machine"
#define MACHINE_DENIALS	 "denials"
#define MACHINE_LOCK	 "in-use" /* locked while the programs of "hsakmt sim" run */

/* These take a node's number, and a render minor. */
#define MACHINE_NODE	    MACHINE_TOPOLOGY "/nodes/%u"
#define MACHINE_RENDER_NODE "dev/dri/renderD%u"

#define MACHINE_MODULE_LINE "amdgpu 14430208 0 - Live 0x0000000000000000\n"

/* The manifest's "format". It rises when an older reader would misread a directory. */
#define MACHINE_FORMAT 1
