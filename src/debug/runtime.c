// SPDX-License-Identifier: MIT
#include "debug/runtime.h"

#include <errno.h>

int runtime_enable(struct runtime *runtime, uint64_t r_debug, bool setup_ttmp)
{
	uint32_t capabilities;
	int err = kfd_runtime_enable(r_debug, setup_ttmp, &capabilities);

	if (err && err != -EBUSY)
		return err;
	if (!err)
		runtime->capabilities = capabilities;
	runtime->r_debug = r_debug;
	runtime->ttmp_setup = setup_ttmp;
	runtime->state = err ? DEBUG_RUNTIME_STATE_ENABLED_BUSY : DEBUG_RUNTIME_STATE_ENABLED;
	return err;
}

struct kfd_runtime_info runtime_describe(const struct runtime *runtime)
{
	return (struct kfd_runtime_info){ .r_debug = runtime->r_debug,
					  .runtime_state = runtime->state,
					  .ttmp_setup = runtime->ttmp_setup };
}
