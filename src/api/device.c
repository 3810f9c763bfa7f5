// SPDX-License-Identifier: MIT
/* What the driver knows of a device beyond its topology: clocks, tiling and health. */
#include "api/api.h"

#include "api/arguments.h"
#include "kfd/profile.h"
#include "os/drm_device.h"

/* Finds a node of any kind, for a call that is to fill @result. */
static HSAKMT_STATUS find_node(HSAuint32 node_id, const void *result, const struct node **node)
{
	const struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	*node = node_get(process->nodes, node_id);
	if (!*node)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	return result ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_PARAMETER;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetClockCounters(HSAuint32 NodeId, HsaClockCounters *Counters)
{
	const struct node *node;
	HSAKMT_STATUS status = find_node(NodeId, Counters, &node);

	return reply(status ? status : status_or_error(kfd_clock_counters(node->gpu_id, Counters)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetClockCountersPrecise(HSAuint32 NodeId, HsaClockCounters *Counters)
{
	const struct node *node;
	HSAKMT_STATUS status = find_node(NodeId, Counters, &node);

	if (status)
		return reply(status);
	return reply(status_or_error(kfd_closest_clock_counters(node->gpu_id, Counters)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeWallclockFrequency(HSAuint32 NodeId, uint64_t *Frequency)
{
	const struct node *node;
	HSAKMT_STATUS status = find_node(NodeId, Frequency, &node);

	if (!status)
		*Frequency = node->props.WallClockKHz * 1000;
	return reply(status);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetSigbusDelay(HSAuint32 NodeId, HSAuint32 DelayMs)
{
	const struct process *process = process_get();
	const struct node *gpu;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	gpu = node_get_gpu(process->nodes, NodeId);
	if (!gpu || drm_device_set_sigbus_delay(&gpu->drm, DelayMs))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetTileConfig(HSAuint32 NodeId, HsaGpuTileConfig *config)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!is_valid_tile_config(config))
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
