// SPDX-License-Identifier: MIT
/* The host's nodes. */
#include "virtio/api.h"

#include <string.h>

#include "virtio/answer.h"

/* Callers make room for as many as a node claims to have. */
#define MAX_CLAIMED_CACHES 65536

/* The longest list that AMD's first host gives. Its later one gives 512. */
#define SHORTEST_HOST_LIMIT 128

static HSAKMT_STATUS check_system(struct guest *guest, const struct question *question,
				  struct wire_query_reply *answer)
{
	if (!answer->system.NumNodes || answer->system.NumNodes > MAX_HOST_NODES)
		return bad_reply("number of nodes");
	guest->node_count = answer->system.NumNodes;
	return HSAKMT_STATUS_SUCCESS;
}

static void deliver_system(const struct question *question, const struct wire_query_reply *answer,
			   void *out)
{
	*(HsaSystemProperties *)out = answer->system;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtAcquireSystemProperties(HsaSystemProperties *SystemProperties)
{
	static const struct question question = { QUESTION(WIRE_ACQUIRE), .check = check_system,
						  .deliver = deliver_system };

	return reply(answer_get(&question, SystemProperties));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtReleaseSystemProperties(void)
{
	struct wire_query request = { WIRE_HEADER(WIRE_QUERY, request), .type = WIRE_RELEASE };
	struct guest *guest = guest_lock();
	struct wire_query_reply released;

	if (!guest)
		return reply(HSAKMT_STATUS_SUCCESS);
	guest->node_count = 0;
	answers_forget(guest);
	return reply(guest_unlock(transport_call(&guest->transport, request, released)));
}

/* AMD's hosts never release their own properties, so only the guest can tell a caller's mistake. */
static HSAKMT_STATUS ask_about_node(const struct question *question, void *out)
{
	const struct guest *guest = guest_get();

	if (guest && out && question->node >= guest->node_count)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	return answer_get(question, out);
}

static HSAKMT_STATUS check_node(struct guest *guest, const struct question *question,
				struct wire_query_reply *answer)
{
	HsaNodeProperties node;

	memcpy(&node, answer->node, WIRE_NODE_BYTES);
	if (node.NumMemoryBanks > MAX_HEAP_ROOM || node.NumCaches > MAX_CLAIMED_CACHES ||
	    node.NumIOLinks > MAX_HOST_NODES)
		return bad_reply("count of a node's parts");

	node.MarketingName[HSA_PUBLIC_NAME_SIZE - 1] = 0;
	node.AMDName[HSA_PUBLIC_NAME_SIZE - 1] = 0;
	/* The protocol has no requests for it. */
	node.Capability.ui32.SVMAPISupported = 0;
	memcpy(answer->node, &node, WIRE_NODE_BYTES);
	return HSAKMT_STATUS_SUCCESS;
}

static void deliver_node(const struct question *question, const struct wire_query_reply *answer,
			 void *out)
{
	memcpy(out, answer->node, WIRE_NODE_BYTES);
}

static HSAKMT_STATUS get_node(uint32_t node, HsaNodeProperties *properties)
{
	struct question question = { QUESTION(WIRE_NODE), .node = node, .check = check_node,
				     .deliver = deliver_node };

	question.request.node = node;
	return ask_about_node(&question, properties);
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeProperties(HSAuint32 NodeId,
						 HsaNodeProperties *NodeProperties)
{
	HSAKMT_STATUS status = get_node(NodeId, NodeProperties);

	if (!status)
		memset((char *)NodeProperties + WIRE_NODE_BYTES, 0,
		       sizeof(*NodeProperties) - WIRE_NODE_BYTES);
	return reply(status);
}

HSAKMT_STATUS node_properties_368(HSAuint32 node, void *properties)
	PLAIN_NAME(vhsaKmtGetNodeProperties);

HSAKMT_STATUS node_properties_368(HSAuint32 node, void *properties)
{
	return api_reply("vhsaKmtGetNodeProperties", get_node(node, properties));
}

/* The handle only has to be one that is not NULL: the host chooses the GPU that it describes. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetAMDGPUDeviceHandle(HSAuint32 NodeId,
						     HsaAMDGPUDeviceHandle *DeviceHandle)
{
	static char handles[MAX_HOST_NODES];
	HsaNodeProperties node;
	HSAKMT_STATUS status = get_node(NodeId, &node);

	if (status)
		return reply(status);
	if (!DeviceHandle)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	if (!node.KFDGpuID)
		return reply(HSAKMT_STATUS_INVALID_NODE_UNIT);
	*DeviceHandle = &handles[NodeId];
	return reply(HSAKMT_STATUS_SUCCESS);
}

static void deliver_list(const struct question *question, const struct wire_query_reply *answer,
			 void *out)
{
	memcpy(out, answer + 1, question->list_bytes);
}

static HSAKMT_STATUS get_list(struct question *question, uint32_t count, uint32_t limit,
			      size_t element_bytes, void *out)
{
	if (count > limit)
		return guest_get() ? HSAKMT_STATUS_INVALID_PARAMETER : STATUS_NOT_OPEN;
	question->list_bytes = count * element_bytes;
	question->deliver = deliver_list;
	return ask_about_node(question, out);
}

/* Callers would store to the page of registers, which lies in the host and cannot be mapped. */
static HSAKMT_STATUS check_banks(struct guest *guest, const struct question *question,
				 struct wire_query_reply *answer)
{
	HsaMemoryProperties *banks = (void *)(answer + 1);

	for (uint32_t i = 0; i < question->request.list.count; i++)
		if (banks[i].HeapType == HSA_HEAPTYPE_MMIO_REMAP)
			memset(&banks[i], 0, sizeof(banks[i]));
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeMemoryProperties(HSAuint32 NodeId, HSAuint32 NumBanks,
						       HsaMemoryProperties *MemoryProperties)
{
	struct question question = { QUESTION(WIRE_BANKS), .node = NodeId, .check = check_banks };

	question.request.list.node = NodeId;
	question.request.list.count = NumBanks;
	return reply(get_list(&question, NumBanks, MAX_HEAP_ROOM, sizeof(*MemoryProperties),
			      MemoryProperties));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeCacheProperties(HSAuint32 NodeId, HSAuint32 ProcessorId,
						      HSAuint32 NumCaches,
						      HsaCacheProperties *CacheProperties)
{
	struct question question = { QUESTION(WIRE_CACHES), .node = NodeId };
	HSAKMT_STATUS status;

	question.request.caches.node = NodeId;
	question.request.caches.processor = ProcessorId;
	question.request.caches.count = NumCaches;
	status = get_list(&question, NumCaches, MAX_CACHES, sizeof(*CacheProperties),
			  CacheProperties);
	if (status == HSAKMT_STATUS_INVALID_PARAMETER && NumCaches > SHORTEST_HOST_LIMIT)
		log_warning("cannot list %u caches: AMD's hosts give at most %d or 512", NumCaches,
			    SHORTEST_HOST_LIMIT);
	return reply(status);
}

/* ROCr indexes its table of links with both ends. */
static HSAKMT_STATUS check_links(struct guest *guest, const struct question *question,
				 struct wire_query_reply *answer)
{
	const HsaIoLinkProperties *links = (void *)(answer + 1);

	for (uint32_t i = 0; i < question->request.list.count; i++)
		if (MAX(links[i].NodeFrom, links[i].NodeTo) >= guest->node_count)
			return bad_reply("link");
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeIoLinkProperties(HSAuint32 NodeId, HSAuint32 NumIoLinks,
						       HsaIoLinkProperties *IoLinkProperties)
{
	struct question question = { QUESTION(WIRE_LINKS), .node = NodeId, .check = check_links };

	question.request.list.node = NodeId;
	question.request.list.count = NumIoLinks;
	return reply(get_list(&question, NumIoLinks, MAX_HOST_NODES, sizeof(*IoLinkProperties),
			      IoLinkProperties));
}
