// SPDX-License-Identifier: MIT
/* Buffers and queues made with bare ioctls on the first GPU, for testing the simulator itself. */
#pragma once

#include "control_queue.h"
#include "support/harness.h"

#define RING_SIZE PAGE

/* After use_machine(): opens the driver and acquires the GPU's address space. */
void bare_open(void);
uint32_t bare_gpu_id(void);

/* 0 or -errno. */
int bare_ioctl(unsigned long request, void *args);
void *bare_mmap(void *address, size_t size, uint64_t offset);

/* System memory, at one address for the CPU and the GPU. A page that neither can reach follows. */
void *bare_buffer(size_t size, uint32_t flags);
void *bare_writable(size_t size);

/* The result of unmapping the buffer at @address from the GPU. */
int bare_unmap(uint64_t address);

/* A request that the driver accepts, with new buffers. The pointers lie as in an amd_queue_t. */
struct kfd_ioctl_create_queue_args bare_queue_request(uint32_t type);
