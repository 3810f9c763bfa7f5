// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "host.h"

/* As in AMD's hosts. Their limits on caches and links are not copied. */
#define MAX_TILING_MODES 128

/* The protocol does not say which GPU is meant. */
static int describe_first_gpu(struct amdgpu_gpu_info *info)
{
	HsaAMDGPUDeviceHandle device;
	HsaSystemProperties system;

	if (hsaKmtAcquireSystemProperties(&system))
		return -EINVAL;
	for (uint32_t node = 0; node < system.NumNodes; node++)
		if (!hsaKmtGetAMDGPUDeviceHandle(node, &device))
			return amdgpu_query_gpu_info(device, info);
	return -EINVAL;
}

static int describe_node(uint32_t node, struct wire_query_reply *reply)
{
	HsaNodeProperties properties = { 0 };
	HSAKMT_STATUS status = hsaKmtGetNodeProperties(node, &properties);

	memcpy(reply->node, &properties, sizeof(reply->node));
	return status;
}

static bool make_room(struct call *call, uint64_t bytes)
{
	if (bytes > MAX_REPLY_BYTES - sizeof(struct wire_query_reply))
		return false;
	call->extra_bytes = bytes;
	return true;
}

static int list(struct call *call, const struct wire_query *query, void *items)
{
	uint32_t node = query->list.node, count = query->list.count;

	if (query->type == WIRE_BANKS && make_room(call, count * sizeof(HsaMemoryProperties)))
		return hsaKmtGetNodeMemoryProperties(node, count, items);
	if (query->type == WIRE_LINKS && make_room(call, count * sizeof(HsaIoLinkProperties)))
		return hsaKmtGetNodeIoLinkProperties(node, count, items);
	if (query->type == WIRE_CACHES &&
	    make_room(call, query->caches.count * sizeof(HsaCacheProperties)))
		return hsaKmtGetNodeCacheProperties(query->caches.node, query->caches.processor,
						    query->caches.count, items);
	return -EINVAL;
}

static int describe_pointer(struct call *call, uint64_t pointer, struct wire_query_reply *reply)
{
	HSAKMT_STATUS status = hsaKmtQueryPointerInfo((void *)pointer, &reply->pointer);

	if (!status && reply->pointer.NMappedNodes) {
		call->extra_bytes = reply->pointer.NMappedNodes * sizeof(uint32_t);
		memcpy(reply + 1, reply->pointer.MappedNodes, call->extra_bytes);
	}
	return status;
}

static int describe_tiling(struct call *call, const struct wire_query *query,
			   struct wire_query_reply *reply)
{
	const HsaGpuTileConfig *asked = &query->tiling.config;
	HsaGpuTileConfig *config = &reply->tiling;
	HSAKMT_STATUS status;

	if (asked->NumTileConfigs > MAX_TILING_MODES ||
	    asked->NumMacroTileConfigs > MAX_TILING_MODES)
		return -EINVAL;
	call->extra_bytes = (asked->NumTileConfigs + asked->NumMacroTileConfigs) * sizeof(uint32_t);

	*config = *asked;
	config->TileConfig = (uint32_t *)(reply + 1);
	config->MacroTileConfig = config->TileConfig + asked->NumTileConfigs;
	status = hsaKmtGetTileConfig(query->tiling.node, config);
	config->TileConfig = asked->TileConfig;
	config->MacroTileConfig = asked->MacroTileConfig;
	return status;
}

int serve_query(struct call *call)
{
	const struct wire_query *query = call->request;
	struct wire_query_reply *reply = call->reply;

	switch (query->type) {
	case WIRE_OPEN:
		reply->window.start = window.start;
		reply->window.size = window.size;
		return 0;
	case WIRE_GPU_INFO:
		return describe_first_gpu(&reply->gpu_info);
	case WIRE_VERSION:
		return hsaKmtGetVersion(&reply->version);
	case WIRE_ACQUIRE:
		return hsaKmtAcquireSystemProperties(&reply->system);
	/* A real host has other guests, so it keeps its properties. */
	case WIRE_RELEASE:
		return 0;
	case WIRE_NODE:
		return describe_node(query->node, reply);
	case WIRE_BANKS:
	case WIRE_CACHES:
	case WIRE_LINKS:
		return list(call, query, reply + 1);
	case WIRE_XNACK:
		return hsaKmtGetXNACKMode(&reply->xnack);
	case WIRE_RUNTIME_ENABLE:
		return hsaKmtRuntimeEnable(NULL, query->runtime.setup_ttmp);
	case WIRE_RUNTIME_DISABLE:
		return hsaKmtRuntimeDisable();
	case WIRE_RUNTIME_CAPABILITIES:
		return hsaKmtGetRuntimeCapabilities(&reply->capabilities);
	case WIRE_CLOCKS:
		return hsaKmtGetClockCounters(query->node, &reply->clocks);
	case WIRE_POINTER:
		return describe_pointer(call, query->pointer, reply);
	case WIRE_TILING:
		return describe_tiling(call, query, reply);
	default:
		complain("query %u is not modelled", query->type);
		return -EINVAL;
	}
}
