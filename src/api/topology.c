// SPDX-License-Identifier: MIT
#include "api/topology.h"

#include <string.h>

#include "api/arguments.h"

/* Every GPU advertises this many heaps beyond its banks and its MMIO page, used or not. */
#define FIXED_HEAPS 3

HSAKMT_STATUS HSAKMTAPI hsaKmtAcquireSystemProperties(HsaSystemProperties *SystemProperties)
{
	int err;

	if (!SystemProperties)
		return reply(process_get() ? HSAKMT_STATUS_INVALID_PARAMETER : STATUS_NOT_OPEN);

	err = process_acquire(SystemProperties);
	if (err == -ERR_NOT_OPEN)
		return reply(STATUS_NOT_OPEN);
	return reply(err == -ENOMEM ? HSAKMT_STATUS_NO_MEMORY : status_or_error(err));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtReleaseSystemProperties(void)
{
	process_release();
	return reply(HSAKMT_STATUS_SUCCESS);
}

struct query {
	struct process *process;
	const struct node *node;
	const struct node_details *details;
};

static inline HSAKMT_STATUS find_node(struct query *query, HSAuint32 node_id, const void *result)
{
	const struct snapshot *snapshot;

	if (!result)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	query->process = process_get();
	if (!query->process)
		return STATUS_NOT_OPEN;

	snapshot = query->process->acquired;
	if (!snapshot || node_id >= snapshot->system.NumNodes)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	query->node = &snapshot->nodes[node_id];
	query->details = &snapshot->details[node_id];
	return HSAKMT_STATUS_SUCCESS;
}

/* Describes one of the address ranges that follow a GPU's banks. False if it has no such heap. */
static inline bool describe_heap(const struct query *query, enum fmm_heap heap,
				 HsaMemoryProperties *bank)
{
	static const HSA_HEAPTYPE types[] = {
		[FMM_HEAP_LDS] = HSA_HEAPTYPE_GPU_LDS,
		[FMM_HEAP_PRIVATE] = HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE,
		[FMM_HEAP_SCRATCH] = HSA_HEAPTYPE_GPU_SCRATCH,
		[FMM_HEAP_SVM] = HSA_HEAPTYPE_DEVICE_SVM,
		[FMM_HEAP_MMIO] = HSA_HEAPTYPE_MMIO_REMAP,
	};
	const struct node *gpu = query->node;
	uint64_t base, size;

	if (heap == FMM_HEAP_PRIVATE && !(gpu->traits.has_unlisted_vram && gpu->props.LocalMemSize))
		return false;
	if (!gpu->gpu_id || !fmm_heap(query->process->fmm, gpu, heap, &base, &size))
		return false;
	if (heap == FMM_HEAP_LDS)
		size = gpu->props.LDSSizeInKB * KIB;
	if (heap == FMM_HEAP_PRIVATE)
		size = gpu->props.LocalMemSize;

	*bank = (HsaMemoryProperties){ .HeapType = types[heap],
				       .SizeInBytes = size,
				       .VirtualBaseAddress = base };
	return true;
}

HSAKMT_STATUS api_node_properties(HSAuint32 node_id, HsaNodeProperties *props, size_t size,
				  uint32_t *array_count)
{
	HsaMemoryProperties mmio;
	struct query query;
	HSAKMT_STATUS status = find_node(&query, node_id, props);

	if (status)
		return status;

	memcpy(props, &query.node->props, size);
	if (query.node->gpu_id)
		props->NumMemoryBanks += FIXED_HEAPS + describe_heap(&query, FMM_HEAP_MMIO, &mmio);
	if (!query.process->config.use_svm)
		props->Capability.ui32.SVMAPISupported = 0;
	if (array_count)
		*array_count = query.details->array_count;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeProperties(HSAuint32 NodeId, HsaNodeProperties *NodeProperties)
{
	return reply(api_node_properties(NodeId, NodeProperties, sizeof(*NodeProperties), NULL));
}

HSAKMT_STATUS node_properties_368(HSAuint32 node_id, void *props)
	PLAIN_NAME(hsaKmtGetNodeProperties);

HSAKMT_STATUS node_properties_368(HSAuint32 node_id, void *props)
{
	const size_t size = offsetof(HsaNodeProperties, CwsrSize);

	return api_reply("hsaKmtGetNodeProperties",
			 api_node_properties(node_id, props, size, NULL));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeMemoryProperties(HSAuint32 NodeId, HSAuint32 NumBanks,
						      HsaMemoryProperties *MemoryProperties)
{
	struct query query;
	HSAKMT_STATUS status = find_node(&query, NodeId, MemoryProperties);
	uint32_t used;

	if (status)
		return reply(status);
	if (NumBanks > MAX_HEAP_ROOM)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	for (used = 0; used < MIN(NumBanks, query.node->props.NumMemoryBanks); used++)
		MemoryProperties[used] = query.details->banks[used];
	for (enum fmm_heap heap = FMM_HEAP_LDS; heap <= FMM_HEAP_MMIO && used < NumBanks; heap++)
		used += describe_heap(&query, heap, &MemoryProperties[used]);
	if (used < NumBanks)
		memset(&MemoryProperties[used], 0, (NumBanks - used) * sizeof(*MemoryProperties));
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeCacheProperties(HSAuint32 NodeId, HSAuint32 ProcessorId,
						     HSAuint32 NumCaches,
						     HsaCacheProperties *CacheProperties)
{
	struct query query;
	HSAKMT_STATUS status = find_node(&query, NodeId, CacheProperties);

	if (status)
		return reply(status);
	if (NumCaches > query.node->props.NumCaches)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	caches_expand(query.details->caches, NumCaches, CacheProperties);
	return reply(HSAKMT_STATUS_SUCCESS);
}

HSAKMT_STATUS api_link_properties(HSAuint32 node_id, HSAuint32 count, void *array,
				  link_writer *write)
{
	struct query query;
	HSAKMT_STATUS status = find_node(&query, node_id, array);

	if (status)
		return status;
	if (count > query.node->props.NumIOLinks)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	if (count)
		write(array, query.details->links, count);
	return HSAKMT_STATUS_SUCCESS;
}

void api_write_links(void *array, const HsaIoLinkProperties *links, uint32_t count)
{
	memcpy(array, links, count * sizeof(*links));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeIoLinkProperties(HSAuint32 NodeId, HSAuint32 NumIoLinks,
						      HsaIoLinkProperties *IoLinkProperties)
{
	return reply(api_link_properties(NodeId, NumIoLinks, IoLinkProperties, api_write_links));
}
