// SPDX-License-Identifier: MIT
#pragma once

#include <stdint.h>

/* The monotonic clock. */
uint64_t clock_now_ns(void);
