// SPDX-License-Identifier: MIT
/* Messages on stderr. Each is one line that starts with "hsakmt-sim: ". None needs the lock. */
#pragma once

#include "base/util.h"

/* For what is not modelled, and what the kernel would log. */
PRINTF(1, 2) void driver_report(const char *format, ...);

/* For settings that cannot be used: ends the program with status 125. */
PRINTF(1, 2) _Noreturn void driver_refuse(const char *format, ...);
