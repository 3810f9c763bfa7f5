// SPDX-License-Identifier: MIT
/* Most vector instructions have no modifier. Their executors leave out what they do not need. */
#pragma once

#include "isa/core/constants.h"
#include "isa/core/wave.h"

/* Returns the quickest executor for what vector_execute() would run. Only @runner may call it. */
executor *plain_prepare(struct isa_runner *runner, struct constants *constants,
			struct instruction *inst);

static inline bool has_plain_mode(const struct wave *wave, const struct instruction *inst)
{
	return (wave->mode & inst->mode_mask) == inst->plain_mode;
}

/* An executor for the runner's twins, if they have the plain mode; or NULL. It cannot fail. */
executor *plain_prepare_joined(const struct instruction *inst, executor *for_one);
