// SPDX-License-Identifier: MIT
/* What a queue on the first GPU needs, made without the library. Call raw_start() first. */
#pragma once

#include "control_queue.h"
#include "support/raw_driver.h"

#define RING_SIZE PAGE

/* System memory, at one address for the CPU and the GPU. A page that neither can reach follows. */
void *raw_shared(size_t size, uint32_t flags);
void *raw_writable(size_t size);

/* A request that the driver accepts, with new buffers. The pointers lie as in an amd_queue_t. */
struct kfd_ioctl_create_queue_args raw_queue_request(uint32_t type);
