// SPDX-License-Identifier: MIT
#include "api/api.h"

#include "model/backend.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtOpenKFD(void)
{
	int err = process_open();

	switch (err) {
	case -EALREADY:
		return reply(HSAKMT_STATUS_KERNEL_ALREADY_OPENED);
	case -ENODEV:
		return reply(STATUS_NOT_OPEN);
	case -EPROTONOSUPPORT:
		return reply(HSAKMT_STATUS_DRIVER_MISMATCH);
	case -ENOMEM:
		return reply(HSAKMT_STATUS_NO_MEMORY);
	default:
		return reply(status_or_error(err));
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCloseKFD(void)
{
	return reply(process_close() ? STATUS_NOT_OPEN : HSAKMT_STATUS_SUCCESS);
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
