// SPDX-License-Identifier: MIT
/* Registering memory, and mapping it on GPUs. */
#include "api/gpu_list.h"

static const struct gpu_list default_gpus;
static const HsaMemFlags coarse_grained = { .ui32.CoarseGrain = 1 };

static bool has_dgpu(struct process *process)
{
	const struct node_table *nodes = process->nodes;

	return nodes->has_dgpu;
}

static HSAKMT_STATUS register_memory(struct process *process, void *address, HSAuint64 size,
				     HsaMemFlags flags, const struct gpu_list *gpus)
{
	int err;

	if (!is_user_range(address, size))
		return HSAKMT_STATUS_INVALID_PARAMETER;

	err = fmm_register(process->fmm, address, size, flags, gpus);
	if (err == -EALREADY)
		return HSAKMT_STATUS_MEMORY_ALREADY_REGISTERED;
	return err == -EEXIST ? HSAKMT_STATUS_INVALID_HANDLE : status_or_error(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemory(void *MemoryAddress, HSAuint64 MemorySizeInBytes)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	/* An APU reaches all of the process's memory as it is. */
	if (!has_dgpu(process))
		return reply(HSAKMT_STATUS_SUCCESS);
	return reply(register_memory(process, MemoryAddress, MemorySizeInBytes, coarse_grained,
				     &default_gpus));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemoryToNodes(void *MemoryAddress,
						    HSAuint64 MemorySizeInBytes,
						    HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	struct process *process = process_get();
	struct gpu_list gpus;
	HSAKMT_STATUS status;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!has_dgpu(process))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	if (!NumberOfNodes)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	status = api_gpu_list(process, NumberOfNodes, NodeArray, &gpus);
	if (status)
		return reply(status);
	return reply(
		register_memory(process, MemoryAddress, MemorySizeInBytes, coarse_grained, &gpus));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemoryWithFlags(void *MemoryAddress,
						      HSAuint64 MemorySizeInBytes,
						      HsaMemFlags MemFlags)
{
	struct process *process = process_get();
	HSAKMT_STATUS status = process ? check_registration_flags(MemFlags) : STATUS_NOT_OPEN;

	if (status)
		return reply(status);
	if (!has_dgpu(process))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	return reply(register_memory(process, MemoryAddress, MemorySizeInBytes, MemFlags,
				     &default_gpus));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDeregisterMemory(void *MemoryAddress)
{
	struct process *process = process_get();
	int err;

	if (!process)
		return reply(STATUS_NOT_OPEN);

	err = fmm_deregister(process->fmm, MemoryAddress);
	return reply(err == -ENOENT ? HSAKMT_STATUS_MEMORY_NOT_REGISTERED : status_or_error(err));
}

static HSAKMT_STATUS map(struct process *process, void *address, HSAuint64 size,
			 const struct gpu_list *gpus, HSAuint64 *gpu_address)
{
	uint64_t unwanted;
	int err;

	if (!address)
		return HSAKMT_STATUS_ERROR;
	if (range_wraps(address, size))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (gpu_address && !gpus->count)
		*gpu_address = 0;

	err = fmm_map(process->fmm, address, size, gpus, gpu_address ? gpu_address : &unwanted);
	if (err == -ENXIO || (err == -ENOENT && !gpus->count))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	return status_or_error(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPU(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					     HSAuint64 *AlternateVAGPU)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(map(process, MemoryAddress, MemorySizeInBytes, &default_gpus, AlternateVAGPU));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPUNodes(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						  HSAuint64 *AlternateVAGPU,
						  HsaMemMapFlags MemMapFlags,
						  HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	struct process *process = process_get();
	HSAKMT_STATUS status = HSAKMT_STATUS_SUCCESS;
	struct gpu_list gpus;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!NumberOfNodes || !NodeArray)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	/* Without a dGPU there is nothing to choose, and callers name a CPU node as readily. */
	gpus.count = 0;
	if (has_dgpu(process) || NumberOfNodes > 1 || !node_get(process->nodes, NodeArray[0]))
		status = api_gpu_list(process, NumberOfNodes, NodeArray, &gpus);
	if (status)
		return reply(status);
	return reply(map(process, MemoryAddress, MemorySizeInBytes, &gpus, AlternateVAGPU));
}

static HSAKMT_STATUS unmap(void *address)
{
	struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	return status_or_error(address ? fmm_unmap(process->fmm, address) : 0);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtUnmapMemoryToGPU(void *MemoryAddress)
{
	return reply(unmap(MemoryAddress));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtUnmapGraphicHandle(HSAuint32 NodeId, HSAuint64 FlatMemoryAddress,
						 HSAuint64 SizeInBytes)
{
	return reply(unmap((void *)FlatMemoryAddress));
}
