// SPDX-License-Identifier: MIT
/* How a test in a simulated guest sees its host. */
#pragma once

#include "control.h"

#pragma GCC visibility push(default)

/* The process that serves one context, once it has served all that was sent before. */
struct sim_virtio_host {
	struct sim_objects driver;
	uint64_t objects; /* that it keeps for the guest, adopted or not */
	uint64_t requests;
	int64_t pid;
};

/* Asks the host of the context that this process made last. False if there is none. */
bool sim_virtio_host(struct sim_virtio_host *state);

/* The guest's side of that context. All zeros if there is none. */
struct sim_virtio_guest {
	uint64_t handles;
	uint64_t pins;
	/* Submissions with a fence, and mappings for which Linux would have to wait for the host.
	 */
	uint64_t round_trips;
};

struct sim_virtio_guest sim_virtio_guest(void);

/*
 * For a host: the file and the offset of the buffer whose mapping starts at @address. The caller
 * must not close the descriptor. False if that is no mapping of at least @size bytes.
 */
bool sim_find_pages(uint64_t address, uint64_t size, int *fd, uint64_t *offset);

#pragma GCC visibility pop
