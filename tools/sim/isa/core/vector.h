// SPDX-License-Identifier: MIT
/* Executes the vector operations that work lane by lane. */
#pragma once

#include "isa/core/wave.h"

/* Serves every such instruction, with any modifiers and in any mode. */
executor vector_execute;

/* But for these: two operations that are issued together, and one on scalar registers. */
executor vector_execute_pair;
executor vector_execute_on_scalars;
