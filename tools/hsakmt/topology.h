// SPDX-License-Identifier: MIT
/* The three forms of "hsakmt topology". */
#pragma once

#include "system.h"

void topology_print_table(const struct system *system);
void topology_print_json(const struct system *system);
void topology_print_dot(const struct system *system);
