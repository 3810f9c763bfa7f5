// SPDX-License-Identifier: MIT
/* The kernel's performance counters. Functions return 0 or -errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns the descriptor of a stopped counter that counts for the whole machine. */
int perf_open(uint32_t pmu_type, uint64_t event);

int perf_set_running(int fd, bool running);
int perf_read(int fd, uint64_t *value);
