// SPDX-License-Identifier: MIT
/* Builds the directory tree that the simulator shows in place of the host's. */
#pragma once

#include <stddef.h>

#include "layout.h"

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
