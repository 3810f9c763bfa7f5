// SPDX-License-Identifier: MIT
#pragma once

#include "bench/bench.h"

/* Opens, acquires and reads all. Returns how many nodes, banks, caches and links there are. */
unsigned long open_and_read_all(void);

/* A row's @run that times the above. */
void time_start_up(unsigned long unused);
