// SPDX-License-Identifier: MIT
/* Announces a runtime to the driver, and remembers how that went for debuggers and core dumps. */
#pragma once

#include <stdatomic.h>

#include "kfd/debug.h"

/* It has no lock, since a core dump may ask for it whatever other threads are doing. */
struct runtime {
	atomic_uint capabilities; /* as the driver last gave them */
	_Atomic uint64_t r_debug;
	atomic_uint state;
	atomic_bool ttmp_setup;
};

/* -EBUSY if a runtime has announced itself already. */
int runtime_enable(struct runtime *runtime, uint64_t r_debug, bool setup_ttmp);

/* What the last runtime_enable() left; zeroes before the first. Disabling does not reset it. */
struct kfd_runtime_info runtime_describe(const struct runtime *runtime);
