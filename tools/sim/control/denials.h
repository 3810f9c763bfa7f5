// SPDX-License-Identifier: MIT
/* Files that exist but cannot be used, and GPUs that a device cgroup hides. */
#pragma once

#include "machine/hardware.h"

struct denial {
	int open_error;
	int read_error;
	int mmap_error;
};

/* Replaces all denials with those in the machine's "denials" file. */
void denials_load(void);

/* Needs no lock. */
struct denial denial_for(const char *normal);

bool gpu_is_hidden(const struct gpu *gpu);
