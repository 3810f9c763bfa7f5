// SPDX-License-Identifier: MIT
/* Requests to the debugger of gfx7 and gfx8, which takes its arguments packed end to end. */
#pragma once

#include "hsakmt/hsakmttypes.h"
#include "kfd/debug.h"

struct legacy_watches {
	uint32_t count; /* at most MAX_ALLOWED_NUM_POINTS */
	const HSA_DBG_WATCH_MODE *modes;
	void *const *addresses;
	const uint64_t *masks;	 /* a single 0 stands for no masks */
	HsaEvent *const *events; /* may be NULL */
};

int legacy_wave_control(uint32_t gpu_id, HSA_DBG_WAVEOP op, HSA_DBG_WAVEMODE mode, uint32_t trap_id,
			const HsaDbgWaveMessage *message);
int legacy_address_watch(uint32_t gpu_id, const struct legacy_watches *watches);
