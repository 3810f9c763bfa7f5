// SPDX-License-Identifier: MIT
/* Debugger interfaces that current drivers no longer have. */
#include "api/api.h"

#include "debug/legacy.h"

static HSAKMT_STATUS legacy_status(int err)
{
	return err == -EPERM ? HSAKMT_STATUS_NOT_SUPPORTED : status_of_optional(err);
}

static HSAKMT_STATUS set_registered(HSAuint32 node_id, bool registered)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(node_id, &process, &gpu);

	return status ? status : legacy_status(kfd_legacy_register(gpu->gpu_id, registered));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgRegister(HSAuint32 NodeId)
{
	return reply(set_registered(NodeId, true));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgUnregister(HSAuint32 NodeId)
{
	return reply(set_registered(NodeId, false));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgWavefrontControl(HSAuint32 NodeId, HSA_DBG_WAVEOP Operand,
						  HSA_DBG_WAVEMODE Mode, HSAuint32 TrapId,
						  HsaDbgWaveMessage *DbgWaveMsgRing)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!DbgWaveMsgRing)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(legacy_status(
		legacy_wave_control(gpu->gpu_id, Operand, Mode, TrapId, DbgWaveMsgRing)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDbgAddressWatch(HSAuint32 NodeId, HSAuint32 NumWatchPoints,
					      HSA_DBG_WATCH_MODE WatchMode[], void *WatchAddress[],
					      HSAuint64 WatchMask[], HsaEvent *WatchEvent[])
{
	struct legacy_watches watches = { NumWatchPoints, WatchMode, WatchAddress, WatchMask,
					  WatchEvent };
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (NumWatchPoints > MAX_ALLOWED_NUM_POINTS || !WatchMode || !WatchAddress || !WatchMask)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(legacy_status(legacy_address_watch(gpu->gpu_id, &watches)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetKernelDebugTrapVersionInfo(HSAuint32 *Major, HSAuint32 *Minor)
{
	if (!process_get())
		return reply(STATUS_NOT_OPEN);
	if (!Major || !Minor)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_of_optional(kfd_old_debugger_version(Major, Minor)));
}
