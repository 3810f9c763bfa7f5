// SPDX-License-Identifier: MIT
/* Takes the place of src/virtio/virtgpu.c and the clock, with a host that a test can make lie. */
#pragma once

#include "virtio/virtgpu.h"

#define FAKE_WINDOW_BYTES (1UL << 30)

extern struct fake_device {
	/* Gets each reply before the guest does. Returns false to leave the request unanswered. */
	bool (*tamper)(const struct wire_request *request, struct wire_reply *reply, uint32_t room);
	uint32_t replies_offset;
	bool absent;

	uint64_t window;    /* what an honest reply says */
	unsigned int blobs; /* that the guest holds */
	struct mapping area;
} fake;

void fake_reset(void);
