// SPDX-License-Identifier: MIT
/* Runs one row on one library. A row that fails gives NAN. */
#pragma once

#include "bench/bench.h"

/* Returns nanoseconds for each operation, or what the row reports. */
double measure_value(const struct row *row, const char *root, const char *library);

/* Returns the system calls of each operation that the row's first thread makes. */
double measure_calls(const struct row *row, const char *root, const char *library);
