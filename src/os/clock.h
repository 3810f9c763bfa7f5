// SPDX-License-Identifier: MIT
#pragma once

#include <stdint.h>

#define NS_PER_MS 1000000ULL

/* The monotonic clock. */
uint64_t clock_now_ns(void);
