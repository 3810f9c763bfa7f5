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

#define ADDRESS(pointer)  (uint32_t)(uintptr_t)(pointer), (uint32_t)((uintptr_t)(pointer) >> 32)
#define PM4(opcode, size) (3U << 30 | ((size) - 2) << 16 | (opcode) << 8)

#define raw_submit(queue, ...)                                     \
	raw_submit_words(queue, (const uint32_t[]){ __VA_ARGS__ }, \
			 sizeof((const uint32_t[]){ __VA_ARGS__ }) / 4)

/* Check's timeout ends a wait that fails. */
#define await(condition)     \
	while (!(condition)) \
	usleep(100)

struct raw_queue {
	struct kfd_ioctl_create_queue_args args;
	_Atomic uint64_t *doorbell;
	uint64_t written; /* dwords */
};

struct raw_queue raw_queue_create(uint32_t type);
void raw_submit_words(struct raw_queue *queue, const uint32_t *words, size_t count);
uint64_t raw_read_pointer(const struct raw_queue *queue);

/* Creates an event, and waits for it. */
uint32_t raw_event(uint32_t type);
struct kfd_event_data raw_wait(uint32_t id);
