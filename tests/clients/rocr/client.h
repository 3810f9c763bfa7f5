// SPDX-License-Identifier: MIT
/* What the HSA programs share. Every helper ends the program with a message when it fails. */
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLIENT_MAX_GPUS 8

#define require(condition)   client_require((condition), #condition, __FILE__, __LINE__)
#define expect(status, call) client_expect((status), (call), #call, __FILE__, __LINE__)
#define check(call)	     expect(HSA_STATUS_SUCCESS, call)

/* An agent and its main pool: fine-grained for the CPU, coarse-grained for a GPU. */
struct device {
	hsa_agent_t agent;
	hsa_amd_memory_pool_t pool;
};

struct client {
	struct device cpu;
	struct device gpus[CLIENT_MAX_GPUS];
	unsigned int gpu_count;
};

void client_require(bool holds, const char *text, const char *file, int line);
void client_expect(hsa_status_t wanted, hsa_status_t got, const char *text, const char *file,
		   int line);

/* Starts the runtime and finds its devices. */
void client_start(struct client *client);

/* Allocates from @device's pool and lets every GPU at the result. */
void *client_alloc(const struct client *client, const struct device *device, size_t size);

/* Waits for @signal to drop to zero, and destroys it. */
void client_finish(hsa_signal_t signal);

/* Copies with hsa_amd_memory_async_copy() and waits for the end. */
void client_copy(void *to, const struct device *to_device, const void *from,
		 const struct device *from_device, size_t size);

void pattern_fill(uint8_t *bytes, size_t size, uint32_t seed);
bool pattern_matches(const uint8_t *bytes, size_t size, uint32_t seed);
