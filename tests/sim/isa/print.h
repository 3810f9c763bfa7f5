// SPDX-License-Identifier: MIT
#pragma once

#include <stdio.h>

#include "isa/gfx11/gfx11.h"
#include "isa/gfx9/gfx9.h"

/*
 * Writes what the decoder found as LLVM would, but without commas, parentheses, encoding suffixes,
 * cache hints, or the immediates of control instructions.
 */
void print_instruction(FILE *out, enum isa_target target, const struct instruction *inst);
