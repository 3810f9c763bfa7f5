// SPDX-License-Identifier: MIT
#include "api/api.h"

#include "api/client.h"
#include "model/backend.h"
#include "util/identity.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtOpenKFD(void)
{
	const struct client *client = client_at(CALLER);
	int err = process_open();
	struct process *process = process_get();

	if (client && process)
		fmm_adopt_habits(process->fmm, client->habits);
	if (!err)
		log_info(IDENTITY " " VERSION);

	switch (err) {
	case -ERR_ALREADY_OPEN:
		return reply(HSAKMT_STATUS_KERNEL_ALREADY_OPENED);
	case -ERR_NOT_OPEN:
		return reply(STATUS_NOT_OPEN);
	case -ERR_OTHER_VERSION:
		return reply(HSAKMT_STATUS_DRIVER_MISMATCH);
	case -ENOMEM:
		return reply(HSAKMT_STATUS_NO_MEMORY);
	default:
		return reply(status_or_error(err));
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCloseKFD(void)
{
	if (process_close())
		return reply(STATUS_NOT_OPEN);
	if (!process_get())
		client_forget_callers();
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetVersion(HsaVersionInfo *VersionInfo)
{
	if (!process_get())
		return reply(STATUS_NOT_OPEN);
	if (!VersionInfo)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	VersionInfo->KernelInterfaceMajorVersion = kfd_connection.version.major_version;
	VersionInfo->KernelInterfaceMinorVersion = kfd_connection.version.minor_version;
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtModelEnabled(bool *enable)
{
	if (!enable)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	*enable = process_get() && backend == &model_backend;
	return reply(HSAKMT_STATUS_SUCCESS);
}
