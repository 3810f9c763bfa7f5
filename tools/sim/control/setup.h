// SPDX-License-Identifier: MIT
/* Choosing the machine and the modes, from the environment or by a test. */
#pragma once

#include "control/process.h"

extern bool simulator_started;

/* It may run inside the program's allocator, so it allocates nothing there. */
void simulator_start(void);

/* Whether a call comes from the program, and is to meet the simulated machine. */
static inline bool intercepting(void)
{
	if (!simulator_started)
		simulator_start();
	return simulator.root && !lock_depth;
}
