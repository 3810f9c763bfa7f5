// SPDX-License-Identifier: MIT
/* In a header, since libdtif.so says the same. */
#pragma once

#include "hsakmt/hsakmttypes.h"

static inline const char *fault_cause(HsaAccessAttributeFailure failure)
{
	if (failure.ECC)
		return "the memory is corrupt";
	if (failure.NotPresent)
		return "nothing is mapped there";
	if (failure.ReadOnly)
		return "a write to read-only memory";
	if (failure.NoExecute)
		return "an instruction fetch from memory that is not executable";
	return "the driver gives no cause";
}
