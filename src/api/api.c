// SPDX-License-Identifier: MIT
#include "api/api.h"

#define NAMED(status) [HSAKMT_STATUS_##status] = #status

void api_trace(const char *function, HSAKMT_STATUS status)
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

	log_line("%s = %s", function, names[status]);
}

HSAKMT_STATUS api_gpu(HSAuint32 node_id, struct process **process, const struct node **gpu)
{
	*process = process_get();
	if (!*process)
		return STATUS_NOT_OPEN;

	*gpu = node_get_gpu((*process)->nodes, node_id);
	return *gpu ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_NODE_UNIT;
}
