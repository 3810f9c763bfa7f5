// SPDX-License-Identifier: MIT
/* Most vector instructions have no modifier. Their executors leave out all that they do not need.
 */
#pragma once

#include "isa/core/wave.h"

/* Returns the quickest executor for what vector_execute() would run. Only @runner may call it. */
executor *plain_prepare(struct isa_runner *runner, struct instruction *inst);
