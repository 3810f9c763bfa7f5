// SPDX-License-Identifier: MIT
/* Builds the directory tree that the simulator shows in place of the host's. */
#pragma once

#include <stddef.h>

/*
 * Fills the empty directory @root with @machine, a built-in name or a directory, as @driver
 * ("1.11", "1.17" or "dkms") would show it. Returns 0, or -1 with the cause in @why.
 */
int machine_build(const char *machine, const char *driver, const char *root, char *why,
		  size_t why_size);

/* Deletes @root and all below it. */
void machine_remove(const char *root);
