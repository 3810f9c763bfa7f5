// SPDX-License-Identifier: MIT
#pragma once

#include "control_virtio.h"

/*
 * Makes this process a guest of the machine in @host_root, which the simulator is using.
 * Unless @dmabuf is NULL, it gets a buffer of 64 KiB such as a graphics driver would export.
 * Returns the guest's directory, whose files may be edited until the first open. Aborts on failure.
 */
const char *enter_guest(const char *host_root, int *dmabuf);
