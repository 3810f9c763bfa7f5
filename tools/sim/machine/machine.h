// SPDX-License-Identifier: MIT
/* Builds the directory tree that the simulator shows in place of the host's. */
#pragma once

#include <stddef.h>

/* Where things are in a machine directory. */
#define MACHINE_KFD	 "sys/devices/virtual/kfd/kfd"
#define MACHINE_TOPOLOGY MACHINE_KFD "/topology"
#define MACHINE_CPUS	 "sys/devices/system/cpu"
#define MACHINE_NUMA	 "sys/devices/system/node"
#define MACHINE_MODULE	 "sys/module/amdgpu"
#define MACHINE_MANIFEST "machine"
#define MACHINE_DENIALS	 "denials"
#define MACHINE_LOCK	 "in-use" /* locked while the programs of "hsakmt sim" run */

#define MACHINE_MODULE_LINE "amdgpu 14430208 0 - Live 0x0000000000000000\n"

/* The manifest's "format". It rises when an older reader would misread a directory. */
#define MACHINE_FORMAT 1

/*
 * Fills the empty directory @root with @machine, a built-in name or a directory, as @driver
 * ("1.11", "1.17", "1.23" or "dkms") would show it. Returns 0, or -1 with the cause in @why.
 */
int machine_build(const char *machine, const char *driver, const char *root, char *why,
		  size_t why_size);

/* Deletes @root and all below it. The lock goes last, so that an interrupted removal is resumed. */
void machine_remove(const char *root);

/* The driver nearest to the one that @machine was captured on, or else "1.17" if that can run it.
 */
const char *machine_default_driver(const char *machine);

/* The name of built-in machine number @index, or NULL past the last. */
const char *machine_builtin(size_t index, const char **summary);
