// SPDX-License-Identifier: MIT
#pragma once

#include "bench/frame/trial.h"

/* Prints Markdown tables, with the worst ratio first. */
void report_print(const struct trial *trials, size_t count, unsigned int rounds);
