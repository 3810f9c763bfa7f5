// SPDX-License-Identifier: MIT
#pragma once

#include "isa/core/wave.h"

/* Makes @dispatch ready to run @kernel from its first work-group. */
void dispatch_start(struct isa_dispatch *dispatch, const struct kernel *kernel,
		    const struct isa_env *env);
