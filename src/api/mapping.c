// SPDX-License-Identifier: MIT
/* Registering memory, and mapping it on GPUs. */
#include "api/gpu_list.h"

#define DEFAULT_GPUS 0

static const HsaMemFlags coarse_grained = { .ui32.CoarseGrain = 1 };

static bool has_dgpu(struct process *process)
{
	const struct node_table *nodes = process->nodes;

	return nodes->has_dgpu;
}

static HSAKMT_STATUS register_memory(struct process *process, void *address, HSAuint64 size,
				     HsaMemFlags flags, gpu_set gpus)
{
	int err;

	if (!is_user_range(address, size))
		return HSAKMT_STATUS_INVALID_PARAMETER;

	err = fmm_register(process->fmm, address, size, flags, gpus);
	if (err == -ERR_OTHER_GPUS)
		return HSAKMT_STATUS_MEMORY_ALREADY_REGISTERED;
	return err == -ERR_OWN_MEMORY ? HSAKMT_STATUS_INVALID_HANDLE : status_or_error(err);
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
				     DEFAULT_GPUS));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemoryToNodes(void *MemoryAddress,
						    HSAuint64 MemorySizeInBytes,
						    HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	struct process *process = process_get();
	gpu_set gpus;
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
		register_memory(process, MemoryAddress, MemorySizeInBytes, coarse_grained, gpus));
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
	return reply(
		register_memory(process, MemoryAddress, MemorySizeInBytes, MemFlags, DEFAULT_GPUS));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtDeregisterMemory(void *MemoryAddress)
{
	struct process *process = process_get();
	int err;

	if (!process)
		return reply(STATUS_NOT_OPEN);

	err = fmm_deregister(process->fmm, MemoryAddress);
	return reply(err == -ERR_UNKNOWN_ADDRESS ? HSAKMT_STATUS_MEMORY_NOT_REGISTERED
						 : status_or_error(err));
}

static OUT_OF_LINE HSAKMT_STATUS map(struct process *process, void *address, HSAuint64 size,
				     gpu_set gpus, HSAuint64 *gpu_address)
{
	uint64_t unwanted;
	int err;

	if (!address)
		return HSAKMT_STATUS_ERROR;
	if (range_wraps(address, size))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (gpu_address && !gpus)
		*gpu_address = 0;

	err = fmm_map(process->fmm, address, size, gpus, gpu_address ? gpu_address : &unwanted);
	if (err == -ERR_NOT_MAPPABLE || (err == -ERR_UNKNOWN_ADDRESS && !gpus))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	return status_or_error(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPU(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					     HSAuint64 *AlternateVAGPU)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(map(process, MemoryAddress, MemorySizeInBytes, DEFAULT_GPUS, AlternateVAGPU));
}

FLATTEN HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPUNodes(
	void *MemoryAddress, HSAuint64 MemorySizeInBytes, HSAuint64 *AlternateVAGPU,
	HsaMemMapFlags MemMapFlags, HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	struct process *process = process_get();
	HSAKMT_STATUS status = HSAKMT_STATUS_SUCCESS;
	gpu_set gpus = DEFAULT_GPUS;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!NumberOfNodes || !NodeArray)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	/* Without a dGPU there is nothing to choose, and callers name a CPU node as readily. */
	if (has_dgpu(process) || NumberOfNodes > 1 || !node_get(process->nodes, NodeArray[0]))
		status = api_gpu_list(process, NumberOfNodes, NodeArray, &gpus);
	if (status)
		return reply(status);
	return reply(map(process, MemoryAddress, MemorySizeInBytes, gpus, AlternateVAGPU));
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
