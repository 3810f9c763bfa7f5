// SPDX-License-Identifier: MIT
/* Executes the vector operations that work lane by lane. */
#pragma once

#include "isa/core/wave.h"

/* Serves every such instruction. */
executor vector_execute;

/* Returns the quickest executor that serves @inst on this host, and sets what that one needs. */
executor *vector_prepare(struct instruction *inst);
