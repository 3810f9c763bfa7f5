// SPDX-License-Identifier: MIT
#include "api/status.h"

#include "util/util.h"

#define NAMED(status) [HSAKMT_STATUS_##status] = #status

const char *status_name(unsigned int status)
{
	static const char *const names[] = {
		NAMED(SUCCESS),
		NAMED(ERROR),
		NAMED(DRIVER_MISMATCH),
		NAMED(INVALID_PARAMETER),
		NAMED(INVALID_HANDLE),
		NAMED(INVALID_NODE_UNIT),
		NAMED(NO_MEMORY),
		NAMED(BUFFER_TOO_SMALL),
		NAMED(NOT_IMPLEMENTED),
		NAMED(NOT_SUPPORTED),
		NAMED(UNAVAILABLE),
		NAMED(OUT_OF_RESOURCES),
		NAMED(KERNEL_IO_CHANNEL_NOT_OPENED),
		NAMED(KERNEL_COMMUNICATION_ERROR),
		NAMED(KERNEL_ALREADY_OPENED),
		NAMED(HSAMMU_UNAVAILABLE),
		NAMED(WAIT_FAILURE),
		NAMED(WAIT_TIMEOUT),
		NAMED(MEMORY_ALREADY_REGISTERED),
		NAMED(MEMORY_NOT_REGISTERED),
		NAMED(MEMORY_ALIGNMENT),
	};

	return status < ARRAY_SIZE(names) ? names[status] : NULL;
}

OUT_OF_LINE HSAKMT_STATUS api_trace(const char *function, HSAKMT_STATUS status)
{
	log_debug("%s = %s", function, status_name(status));
	return status;
}
