// SPDX-License-Identifier: MIT
/*
 * The queries as programs linked to AMD's library know them. That has one symbol version for all
 * its layouts, so HSAKMT_1_LAYOUT chooses the ROCm release that we take such a program to be from.
 * Each older structure is the current one with fields cut out of the middle.
 */
#include "api/topology.h"

#include <string.h>

#if HSAKMT_1_LAYOUT < 70

#define EXPORT_OLD(function, name)                            \
	__asm__(".symver " #function ", " #name "@HSAKMT_1"); \
	__attribute__((visibility("default")))

/* Appends to @out the fields of @from, starting with @first and stopping before @end. */
#define APPEND(out, from, first, end)                                             \
	mempcpy(out, (const char *)(from) + offsetof(__typeof__(*(from)), first), \
		offsetof(__typeof__(*(from)), end) - offsetof(__typeof__(*(from)), first))

#define APPEND_FIELD(out, from, field) mempcpy(out, &(from)->field, sizeof((from)->field))

static void write_node(void *out, HsaNodeProperties *node, uint32_t array_count)
{
	size_t padding = HSAKMT_1_LAYOUT < 56 ? sizeof(node->NumXcc) : 0;

	/* Before 6.3, an override replaced the version. */
	if (HSAKMT_1_LAYOUT < 63 && node->OverrideEngineId.Value) {
		node->OverrideEngineId.ui32.uCode = node->EngineId.ui32.uCode;
		node->EngineId = node->OverrideEngineId;
	}
	/* Before 5.6, this counted arrays and not engines. */
	if (HSAKMT_1_LAYOUT < 56)
		node->NumShaderBanks = array_count;

	out = APPEND(out, node, NumCPUCores, NumNeuralCores);
	out = APPEND(out, node, NumMemoryBanks, Capability2);
	out = APPEND(out, node, MaxWavesPerSIMD, OverrideEngineId);
	if (HSAKMT_1_LAYOUT >= 63)
		out = APPEND_FIELD(out, node, OverrideEngineId);
	out = APPEND(out, node, VendorId, NumXcc);
	if (HSAKMT_1_LAYOUT >= 56)
		out = APPEND_FIELD(out, node, NumXcc);
	out = APPEND_FIELD(out, node, KFDGpuID);
	out = APPEND_FIELD(out, node, FamilyID);
	memset(out, 0, padding);
}

static void write_link(void *array, uint32_t index, const HsaIoLinkProperties *link)
{
	size_t size = sizeof(*link) - (HSAKMT_1_LAYOUT < 63 ? sizeof(link->RecSdmaEngIdMask) : 0);
	void *out = APPEND((char *)array + index * size, link, IoLinkType, RecSdmaEngIdMask);

	if (HSAKMT_1_LAYOUT >= 63)
		out = APPEND_FIELD(out, link, RecSdmaEngIdMask);
	APPEND_FIELD(out, link, Flags);
}

EXPORT_OLD(compat_node_properties, hsaKmtGetNodeProperties)
HSAKMT_STATUS compat_node_properties(HSAuint32 node_id, void *out);

EXPORT_OLD(compat_link_properties, hsaKmtGetNodeIoLinkProperties)
HSAKMT_STATUS compat_link_properties(HSAuint32 node_id, HSAuint32 count, void *array);

HSAKMT_STATUS compat_node_properties(HSAuint32 node_id, void *out)
{
	HsaNodeProperties node;
	uint32_t array_count;
	HSAKMT_STATUS status = api_node_properties(node_id, out ? &node : NULL, &array_count);
	struct process *process = process_get();

	/* The HIP of ROCm 5 aborts unless registered memory has another address on the GPU. */
	if (process && HSAKMT_1_LAYOUT < 63)
		fmm_adopt_habits(process->fmm, (struct fmm_habits){
						       .always_executable = true,
						       .userptr_first = true,
						       .registers_allocations = true,
					       });
	if (out && !status)
		write_node(out, &node, array_count);
	return api_reply("hsaKmtGetNodeProperties@HSAKMT_1", status);
}

HSAKMT_STATUS compat_link_properties(HSAuint32 node_id, HSAuint32 count, void *array)
{
	return api_reply("hsaKmtGetNodeIoLinkProperties@HSAKMT_1",
			 api_link_properties(node_id, count, array, write_link));
}

#endif
