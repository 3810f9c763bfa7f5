// SPDX-License-Identifier: MIT
/* How a test sees and steers the simulated debugger and profilers. The rules of control.h apply. */
#pragma once

#include "control.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct sim_debug_state {
	bool runtime_enabled;
	bool ttmp_setup;
	uint64_t r_debug;
	bool debugged;
	unsigned int suspended_queues;
	unsigned int watch_points;
};

struct sim_debug_state sim_debug_state(void);

/* Sets the capabilities that RUNTIME_ENABLE reports, of which mainline has none. */
void sim_set_runtime_capabilities(uint32_t capabilities);

/* The content of the last wave control or address watch of gfx7's debugger. Returns its size. */
size_t sim_legacy_debug_content(void *content, size_t room);

/* Makes the dkms driver answer the version query of ioctl 0x82, as it did before ROCm 5.7. */
void sim_set_old_debugger_version(uint32_t major, uint32_t minor);

/* The delay of SIGBUS that was set on this GPU's acquired render node, or 0. */
uint32_t sim_sigbus_delay(uint32_t gpu_id);

struct sim_sampler {
	uint32_t gpu_id;
	uint32_t method;
	uint64_t interval;
	bool running;
};

/* Describes a PC sampling session. False if there is none with this id. */
bool sim_find_sampler(uint32_t trace_id, struct sim_sampler *sampler);

/* Has the GPU's streaming monitor emit these bytes. False unless it has a destination. */
bool sim_spm_emit(uint32_t gpu_id, const void *data, size_t size);

/* Tells this GPU's SMI listeners that it is too hot, for the reasons in @throttlers. */
void sim_smi_throttle(uint32_t gpu_id, uint64_t throttlers);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
