// SPDX-License-Identifier: MIT
/* For suites that run the shipped guest library in a simulated guest. */
#pragma once

#include "enter.h"
#include "hsakmt/hsakmt_virtio.h"
#include "support/harness.h"

#define GPU 1

#define HOST_MEMORY FLAGS(.NonPaged = 1, .HostAccess = 1, .ExecuteAccess = 1)
#define USER_MEMORY FLAGS(.HostAccess = 1)

/* A guest of @machine. Unless @identity is NULL, that describes its render node. */
const char *use_guest(const char *machine, const char *identity);

/* The same with the usual node, opened and acquired. */
void start_guest(const char *machine);

/* Memory that is mapped on the GPUs. */
void *guest_memory(uint32_t node, uint64_t size, HsaMemFlags flags);

HsaEvent *guest_event(HSA_EVENTTYPE type, bool manual_reset);

struct sim_virtio_host host_state(void);

/* All that the guest and its host hold. It has no padding. */
struct holdings {
	struct sim_objects host_driver;
	uint64_t host_objects, handles, pins, descriptors;
};

struct holdings holdings(void);

#define assert_holdings(before)                                 \
	do {                                                    \
		struct holdings now = holdings();               \
		ck_assert_mem_eq(&now, &(before), sizeof(now)); \
	} while (0)

/* An SDMA queue, to see what a GPU sees. */
struct engine {
	HsaQueueResource queue;
	uint32_t *ring;
	uint64_t written; /* words */
};

struct engine engine_create(uint32_t node);
void engine_store(struct engine *engine, uint64_t address, uint32_t value);
void engine_copy(struct engine *engine, uint64_t to, uint64_t from, uint32_t size);
void engine_finish(struct engine *engine);
