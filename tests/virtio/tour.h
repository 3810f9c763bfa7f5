// SPDX-License-Identifier: MIT
/*
 * A tour of all of the guest library's functions. In order, every step succeeds, and the last ones
 * undo the first. In any other order a step may fail, but none loses track of what it has made.
 */
#pragma once

#include <stddef.h>

#include "hsakmt/hsakmt_virtio.h"

#define TOUR_GPU	1
#define TOUR_PAGE_BYTES 65536UL

struct tour {
	int dmabuf; /* one of the guest's device, or -1 */
	HsaNodeProperties node;
	HsaAMDGPUDeviceHandle device;
	char *ring, *pointers, *vram, *scratch, *user, *imported;
	bool registered;
	HsaEvent *event;
	HsaQueueResource sdma, aql;
};

enum step_kind {
	STEP_ONCE,
	STEP_REPEATABLE,
	STEP_REMEMBERED, /* a repeat must not need the host */
	STEP_UNDOES,
};

struct step {
	const char *name; /* the function's, without "vhsaKmt", and perhaps more words */
	enum step_kind kind;
	HSAKMT_STATUS (*run)(struct tour *tour);
};

extern const struct step tour_steps[];
extern const size_t tour_length;

struct tour tour_begin(int dmabuf);

/* Aborts if there is none. */
const struct step *tour_step(const char *name);
