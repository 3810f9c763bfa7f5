// SPDX-License-Identifier: MIT
/* Allocating memory, and asking about it. */
#include "api/api.h"

#include "api/arguments.h"

static HSAKMT_STATUS allocate(HSAuint32 node_id, HSAuint64 size, HSAuint64 alignment,
			      HsaMemFlags flags, void **address)
{
	struct fmm_request request = { .size = size, .alignment = alignment, .flags = flags };
	struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	if (flags.ui32.Contiguous && !kfd_has(KFD_CONTIGUOUS_VRAM))
		return HSAKMT_STATUS_NOT_SUPPORTED;

	request.node = node_get(process->nodes, node_id);
	if (!request.node)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	if (address && flags.ui32.FixedAddress)
		request.address = (uintptr_t)*address;
	if (!address || !is_valid_allocation(request.address, size, alignment, flags))
		return HSAKMT_STATUS_INVALID_PARAMETER;
	if (flags.ui32.Scratch && alignment)
		return HSAKMT_STATUS_NOT_IMPLEMENTED;

	*address = NULL;
	if (!(flags.ui32.Scratch ? fmm_alloc_scratch : fmm_alloc)(process->fmm, &request, address))
		return HSAKMT_STATUS_SUCCESS;

	return flags.ui32.Scratch || fmm_is_vram(process->fmm, &request) ? HSAKMT_STATUS_NO_MEMORY
									 : HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtAllocMemory(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					  HsaMemFlags MemFlags, void **MemoryAddress)
{
	return reply(allocate(PreferredNode, SizeInBytes, 0, MemFlags, MemoryAddress));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtAllocMemoryAlign(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					       HSAuint64 Alignment, HsaMemFlags MemFlags,
					       void **MemoryAddress)
{
	return reply(allocate(PreferredNode, SizeInBytes, Alignment, MemFlags, MemoryAddress));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtFreeMemory(void *MemoryAddress, HSAuint64 SizeInBytes)
{
	struct process *process = process_get();
	int err;

	if (!process)
		return reply(STATUS_NOT_OPEN);

	err = MemoryAddress ? fmm_free(process->fmm, MemoryAddress) : -EINVAL;
	return reply(err == -ERR_UNKNOWN_ADDRESS ? HSAKMT_STATUS_MEMORY_NOT_REGISTERED
						 : status_or_error(err));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtAvailableMemory(HSAuint32 Node, HSAuint64 *AvailableBytes)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(Node, &process, &gpu);

	if (status)
		return reply(status);
	if (!kfd_has(KFD_AVAILABLE_MEMORY))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	if (!AvailableBytes)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_or_error(kfd_available_memory(gpu->gpu_id, AvailableBytes)));
}

static bool is_policy(HSAuint32 policy)
{
	return policy == HSA_CACHING_CACHED || policy == HSA_CACHING_NONCACHED;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetMemoryPolicy(HSAuint32 Node, HSAuint32 DefaultPolicy,
					      HSAuint32 AlternatePolicy,
					      void *MemoryAddressAlternate,
					      HSAuint64 MemorySizeInBytes)
{
	struct kfd_cache_policy policy = {
		.coherent = DefaultPolicy == HSA_CACHING_CACHED,
		.alternate_coherent = AlternatePolicy == HSA_CACHING_CACHED,
		.alternate_base = (uintptr_t)MemoryAddressAlternate,
		.alternate_size = MemorySizeInBytes,
	};
	struct process *process = process_get();
	const struct node *node;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	node = node_get(process->nodes, Node);
	if (!node)
		return reply(HSAKMT_STATUS_INVALID_NODE_UNIT);

	/* On other GPUs, coherent allocations depend on the policy that the library has set. */
	if (!node->traits.has_settable_cache_policy)
		return reply(HSAKMT_STATUS_NOT_IMPLEMENTED);
	if (!is_policy(DefaultPolicy) || !is_policy(AlternatePolicy) ||
	    !is_aligned(policy.alternate_base | policy.alternate_size, page_size))
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_or_error(kfd_set_cache_policy(node->gpu_id, &policy)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtQueryPointerInfo(const void *Pointer, HsaPointerInfo *PointerInfo)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!PointerInfo)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(status_or_error(fmm_query(process->fmm, Pointer, PointerInfo)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetMemoryUserData(const void *Pointer, void *UserData)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	return reply(status_or_error(fmm_set_user_data(process->fmm, Pointer, UserData)));
}

static HSAKMT_STATUS swap_page(void *address, bool to_private)
{
	struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	return status_or_error(fmm_swap_page(process->fmm, address, to_private));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtReplaceAsanHeaderPage(void *addr)
{
	return reply(swap_page(addr, true));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtReturnAsanHeaderPage(void *addr)
{
	return reply(swap_page(addr, false));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetAMDGPUDeviceHandle(HSAuint32 NodeId,
						    HsaAMDGPUDeviceHandle *DeviceHandle)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(NodeId, &process, &gpu);

	if (status)
		return reply(status);
	if (!DeviceHandle)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	/* A model has no render node, and ROCr starts on it all the same. */
	if (!gpu->drm.handle && backend == &native_backend)
		return reply(HSAKMT_STATUS_INVALID_HANDLE);
	*DeviceHandle = gpu->drm.handle;
	return reply(HSAKMT_STATUS_SUCCESS);
}
