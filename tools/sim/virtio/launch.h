// SPDX-License-Identifier: MIT
/* Makes a virtual machine of a simulated one. */
#pragma once

#include "tree.h"

/* Where things are in a guest's directory. */
#define GUEST_HOST_MACHINE "host"
#define GUEST_RENDER_NODE  "dev/dri/renderD128"

/*
 * Fills @guest, whose directory GUEST_HOST_MACHINE already holds the host's machine, and starts
 * @host_program on that with this process's environment. The host ends when the directory goes.
 */
void guest_start(struct tree *guest, const char *host_program);
