// SPDX-License-Identifier: MIT
#include "topology/links.h"

#include <stdlib.h>

#include "util/util.h"

/* The driver gives one hop within a socket at most this weight. */
#define LOCAL_WEIGHT 20

#define for_each_link(link, snapshot, id)                                                     \
	for (const HsaIoLinkProperties *(link) = (snapshot)->details[id].links;               \
	     (link) < (snapshot)->details[id].links + (snapshot)->nodes[id].props.NumIOLinks; \
	     (link)++)

void links_renumber(struct snapshot *snapshot)
{
	uint32_t count = snapshot->system.NumNodes;
	uint16_t id_plus_one[MAX_NODES] = { 0 };

	for (uint32_t id = 0; id < count; id++)
		id_plus_one[snapshot->details[id].sysfs_id] = id + 1;

	for (uint32_t id = 0; id < count; id++) {
		HsaIoLinkProperties *links = snapshot->details[id].links;
		uint32_t kept = 0;

		/* Clients leave room for one link to each other node. */
		for_each_link(link, snapshot, id) {
			if (link->NodeTo >= MAX_NODES || !id_plus_one[link->NodeTo] ||
			    kept == count - 1)
				continue;
			links[kept] = *link;
			links[kept].NodeFrom = id;
			links[kept].NodeTo = id_plus_one[link->NodeTo] - 1;
			kept++;
		}
		snapshot->nodes[id].props.NumIOLinks = kept;
	}
}

static const HsaIoLinkProperties *find_link(const struct snapshot *snapshot, uint32_t from,
					    uint32_t to)
{
	for_each_link(link, snapshot, from)
		if (link->NodeTo == to)
			return link;
	return NULL;
}

/* The CPU node that a GPU is plugged into. Any other node stands for itself. */
static uint32_t find_host(const struct snapshot *snapshot, uint32_t id)
{
	if (!snapshot->nodes[id].gpu_id)
		return id;
	for_each_link(link, snapshot, id)
		if ((link->IoLinkType == HSA_IOLINKTYPE_PCIEXPRESS ||
		     link->IoLinkType == HSA_IOLINK_TYPE_XGMI) &&
		    link->Weight <= LOCAL_WEIGHT && !snapshot->nodes[link->NodeTo].gpu_id)
			return link->NodeTo;
	return id;
}

static bool has_public_vram(const struct snapshot *snapshot, uint32_t id)
{
	for (uint32_t i = 0; i < snapshot->nodes[id].props.NumMemoryBanks; i++)
		if (snapshot->details[id].banks[i].HeapType == HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC)
			return true;
	return false;
}

static bool wants_indirect_link(const struct snapshot *snapshot, const struct node *from,
				const struct node *to)
{
	if (from == to || (!from->gpu_id && !to->gpu_id))
		return false;
	if (from->props.HiveID && from->props.HiveID == to->props.HiveID)
		return false;
	if (to->gpu_id && !has_public_vram(snapshot, to->id))
		return false;
	return !find_link(snapshot, from->id, to->id);
}

/* The path has the type of its hop between hosts or, within one host, of its last hop. */
static bool trace_path(const struct snapshot *snapshot, uint32_t from, uint32_t to,
		       HsaIoLinkProperties *path)
{
	const uint32_t stops[] = { from, find_host(snapshot, from), find_host(snapshot, to), to };
	bool joins_gpus = stops[0] != stops[1] && stops[2] != stops[3];

	*path = (HsaIoLinkProperties){ .NodeFrom = from, .NodeTo = to };
	for (size_t i = 0; i < ARRAY_SIZE(stops) - 1; i++) {
		const HsaIoLinkProperties *hop;

		if (stops[i] == stops[i + 1])
			continue;
		hop = find_link(snapshot, stops[i], stops[i + 1]);
		if (!hop || __builtin_add_overflow(path->Weight, hop->Weight, &path->Weight))
			return false;
		/* QPI carries no traffic between the devices of two sockets. */
		if (joins_gpus && hop->IoLinkType == HSA_IOLINK_TYPE_QPI_1_1 &&
		    hop->Weight > LOCAL_WEIGHT)
			return false;
		if (i == 1 || stops[1] == stops[2])
			path->IoLinkType = hop->IoLinkType;
	}
	return path->Weight;
}

int links_add_indirect(struct snapshot *snapshot)
{
	uint32_t count = snapshot->system.NumNodes;

	for (struct node *from = snapshot->nodes; from < snapshot->nodes + count; from++) {
		struct node_details *details = &snapshot->details[from->id];
		HsaIoLinkProperties *links = reallocarray(details->links, count, sizeof(*links));
		HSAuint32 *used = &from->props.NumIOLinks;

		if (!links)
			return -ENOMEM;
		details->links = links;

		for (uint32_t to = 0; to < count && *used < count - 1; to++)
			if (wants_indirect_link(snapshot, from, &snapshot->nodes[to]) &&
			    trace_path(snapshot, from->id, to, &links[*used]))
				(*used)++;
	}
	return 0;
}

static bool has_memory(const struct snapshot *snapshot, uint32_t id)
{
	for (uint32_t i = 0; i < snapshot->nodes[id].props.NumMemoryBanks; i++)
		if (snapshot->details[id].banks[i].SizeInBytes)
			return true;
	return false;
}

void links_find_neighbours(struct snapshot *snapshot)
{
	for (uint32_t id = 0; id < snapshot->system.NumNodes; id++) {
		struct node *gpu = &snapshot->nodes[id];
		uint32_t host = find_host(snapshot, id);

		if (!gpu->gpu_id)
			continue;
		gpu->near_cpu = host != id && has_memory(snapshot, host) ? host : NO_NODE;
		gpu->peers[gpu->peer_count++] = id;
	}

	for (uint32_t id = 0; id < snapshot->system.NumNodes; id++) {
		if (!snapshot->nodes[id].gpu_id)
			continue;
		for_each_link(link, snapshot, id) {
			struct node *to = &snapshot->nodes[link->NodeTo];

			if (to->gpu_id && to->id != id && to->peers[to->peer_count - 1] != id)
				to->peers[to->peer_count++] = id;
		}
	}
}
