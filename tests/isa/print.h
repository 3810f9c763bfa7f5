// SPDX-License-Identifier: MIT
#pragma once

#include <stdio.h>

#include "isa/instruction.h"

/*
 * Writes what the decoder found as LLVM would, but without commas, parentheses, encoding suffixes,
 * cache hints, or the immediates of control instructions.
 */
void print_instruction(FILE *out, const struct instruction *inst);
