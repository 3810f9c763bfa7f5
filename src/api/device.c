// SPDX-License-Identifier: MIT
/* What the driver knows of a device beyond its topology: clocks, tiling and health. */
#include "api/api.h"

#include "kfd/profile.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtGetClockCounters(HSAuint32 NodeId, HsaClockCounters *Counters)
{
	const struct process *process = process_get();
	const struct node *node;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	node = node_get(process->nodes, NodeId);
	if (!node)
		return reply(HSAKMT_STATUS_INVALID_NODE_UNIT);
	if (!Counters)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_or_error(kfd_clock_counters(node->gpu_id, Counters)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetTileConfig(HSAuint32 NodeId, HsaGpuTileConfig *config)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!config || (config->NumTileConfigs && !config->TileConfig) ||
	    (config->NumMacroTileConfigs && !config->MacroTileConfig))
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_of_optional(kfd_tile_config(gpu->gpu_id, config)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtOpenSMI(HSAuint32 NodeId, int *fd)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);
	int result;

	if (status)
		return reply(status);
	if (!fd)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	result = kfd_open_smi(gpu->gpu_id);
	if (result < 0)
		return reply(status_of_optional(result));
	*fd = result;
	return reply(HSAKMT_STATUS_SUCCESS);
}
