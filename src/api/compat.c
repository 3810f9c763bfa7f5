// SPDX-License-Identifier: MIT
/*
 * The two topology queries as programs linked to AMD's library know them. Each older structure is
 * the current one with fields cut out.
 */
#include "api/topology.h"

#include <string.h>

#include "api/client.h"

#define EXPORT_OLD(function, name)                            \
	__asm__(".symver " #function ", " #name "@HSAKMT_1"); \
	__attribute__((visibility("default")))

/* Appends to @out the fields of @from, starting with @first and stopping before @end. */
#define APPEND(out, from, first, end)                                             \
	mempcpy(out, (const char *)(from) + offsetof(__typeof__(*(from)), first), \
		offsetof(__typeof__(*(from)), end) - offsetof(__typeof__(*(from)), first))

#define APPEND_IF(wanted, out, from, field) \
	((wanted) ? mempcpy(out, &(from)->field, sizeof((from)->field)) : (out))

static const struct client *old_client_at(const void *caller)
{
	const struct client *client = client_at(caller);

	return client ? client : client_by_default();
}

static void write_node(const struct client *client, void *out, HsaNodeProperties *node,
		       uint32_t array_count)
{
	if (!client->has_override && node->OverrideEngineId.Value) {
		node->OverrideEngineId.ui32.uCode = node->EngineId.ui32.uCode;
		node->EngineId = node->OverrideEngineId;
	}
	if (client->banks_are_arrays)
		node->NumShaderBanks = array_count;

	out = APPEND(out, node, NumCPUCores, NumNeuralCores);
	out = APPEND_IF(client->has_neural_cores, out, node, NumNeuralCores);
	out = APPEND(out, node, NumMemoryBanks, Capability2);
	out = APPEND_IF(client->has_capability2, out, node, Capability2);
	out = APPEND(out, node, MaxWavesPerSIMD, OverrideEngineId);
	out = APPEND_IF(client->has_override, out, node, OverrideEngineId);
	out = APPEND(out, node, VendorId, NumXcc);
	out = APPEND_IF(client->has_xcc_count, out, node, NumXcc);
	out = APPEND(out, node, KFDGpuID, CwsrSize);
	if (!client->has_xcc_count)
		memset(out, 0, sizeof(node->NumXcc));
}

static void write_short_links(void *out, const HsaIoLinkProperties *links, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		out = APPEND(out, &links[i], IoLinkType, RecSdmaEngIdMask);
		out = mempcpy(out, &links[i].Flags, sizeof(links[i].Flags));
	}
}

EXPORT_OLD(compat_node_properties, hsaKmtGetNodeProperties)
HSAKMT_STATUS compat_node_properties(HSAuint32 node_id, void *out);

EXPORT_OLD(compat_link_properties, hsaKmtGetNodeIoLinkProperties)
HSAKMT_STATUS compat_link_properties(HSAuint32 node_id, HSAuint32 count, void *array);

HSAKMT_STATUS compat_node_properties(HSAuint32 node_id, void *out)
{
	HsaNodeProperties node;
	uint32_t array_count;
	HSAKMT_STATUS status =
		api_node_properties(node_id, out ? &node : NULL, sizeof(node), &array_count);

	if (out && !status)
		write_node(old_client_at(CALLER), out, &node, array_count);
	return api_reply("hsaKmtGetNodeProperties@HSAKMT_1", status);
}

HSAKMT_STATUS compat_link_properties(HSAuint32 node_id, HSAuint32 count, void *array)
{
	link_writer *write =
		old_client_at(CALLER)->has_sdma_mask ? api_write_links : write_short_links;

	return api_reply("hsaKmtGetNodeIoLinkProperties@HSAKMT_1",
			 api_link_properties(node_id, count, array, write));
}
