// SPDX-License-Identifier: MIT
#include "system.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"

static void count_cache(struct node *node, const HsaCacheProperties *cache)
{
	static const char *const types[] = { "other", "data", "instruction", "unified" };
	/* The driver counts in KiB. The library adds a CPU node's caches, and counts in bytes. */
	const bool in_kib = node_is_gpu(node);
	const struct cache_kind kind = {
		.level = cache->CacheLevel,
		.type = types[cache->CacheType.ui32.Data | cache->CacheType.ui32.Instruction << 1],
		.bytes = (uint64_t)cache->CacheSize << (in_kib ? 10 : 0),
		.line_bytes = cache->CacheLineSize,
	};
	struct cache_kind *known = node->caches;

	while (known->count && (known->level != kind.level || known->type != kind.type ||
				known->bytes != kind.bytes))
		known++;
	if (!known->count) {
		*known = kind;
		node->cache_count++;
	}
	known->count++;
}

static HSAKMT_STATUS read_caches(struct node *node)
{
	const uint32_t count = node->props.NumCaches;
	HsaCacheProperties *caches = allocate(count, sizeof(*caches));
	const HSAKMT_STATUS status = hsaKmtGetNodeCacheProperties(node->id, 0, count, caches);

	node->caches = allocate(count, sizeof(*node->caches));
	for (uint32_t i = 0; !status && i < count; i++)
		count_cache(node, &caches[i]);
	free(caches);
	return status;
}

static HSAKMT_STATUS read_node(struct node *node)
{
	const HsaNodeProperties *props = &node->props;
	HSAKMT_STATUS status = hsaKmtGetNodeProperties(node->id, &node->props);

	if (status)
		return status;
	node->banks = allocate(props->NumMemoryBanks, sizeof(*node->banks));
	node->links = allocate(props->NumIOLinks, sizeof(*node->links));
	status = hsaKmtGetNodeMemoryProperties(node->id, props->NumMemoryBanks, node->banks);
	if (!status)
		status = hsaKmtGetNodeIoLinkProperties(node->id, props->NumIOLinks, node->links);
	return status ? status : read_caches(node);
}

HSAKMT_STATUS system_open(struct system *system)
{
	HsaSystemProperties properties;
	HSAKMT_STATUS status = hsaKmtOpenKFD();

	*system = (struct system){ .opened = !status };
	if (!status)
		status = hsaKmtGetVersion(&system->version);
	if (!status)
		status = hsaKmtAcquireSystemProperties(&properties);
	if (status)
		return status;

	system->nodes = allocate(properties.NumNodes, sizeof(*system->nodes));
	while (!status && system->node_count < properties.NumNodes) {
		struct node *node = &system->nodes[system->node_count];

		node->id = system->node_count++;
		status = read_node(node);
		system->gpu_count += node_is_gpu(node);
	}
	return status;
}

void system_close(struct system *system)
{
	for_each_node(node, system) {
		free(node->banks);
		free(node->links);
		free(node->caches);
	}
	free(system->nodes);
	if (system->opened) {
		hsaKmtReleaseSystemProperties();
		hsaKmtCloseKFD();
	}
}

/* The preloaded simulator has this function of its control.h. */
#define ASK_SIMULATOR "sim_runs_kernels"

bool system_is_simulated(void)
{
	return dlsym(RTLD_DEFAULT, ASK_SIMULATOR);
}

bool node_runs_kernels(const struct node *gpu)
{
	const HSA_ENGINE_ID engine = gpu->props.EngineId;
	bool (*ask)(uint32_t gfx_target_version);

	*(void **)&ask = dlsym(RTLD_DEFAULT, ASK_SIMULATOR);
	return !ask ||
	       ask(engine.ui32.Major * 10000 + engine.ui32.Minor * 100 + engine.ui32.Stepping);
}

uint64_t page_bytes(void)
{
	return sysconf(_SC_PAGESIZE);
}

uint32_t node_compute_units(const struct node *node)
{
	const uint32_t simds_per_cu = node->props.NumSIMDPerCU;

	return simds_per_cu ? node->props.NumFComputeCores / simds_per_cu : 0;
}

static uint64_t add_banks(const struct node *node, HSA_HEAPTYPE first, HSA_HEAPTYPE last)
{
	uint64_t bytes = 0;

	for (uint32_t i = 0; i < node->props.NumMemoryBanks; i++)
		if (node->banks[i].HeapType >= first && node->banks[i].HeapType <= last)
			bytes += node->banks[i].SizeInBytes;
	return bytes;
}

uint64_t node_memory(const struct node *node)
{
	return add_banks(node, HSA_HEAPTYPE_SYSTEM, HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE);
}

uint64_t node_vram(const struct node *node)
{
	return add_banks(node, HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC, HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE);
}

const HsaMemoryProperties *node_bank(const struct node *node, HSA_HEAPTYPE type)
{
	for (uint32_t i = 0; i < node->props.NumMemoryBanks; i++)
		if (node->banks[i].HeapType == type && node->banks[i].SizeInBytes)
			return &node->banks[i];
	return NULL;
}

const HsaIoLinkProperties *node_link(const struct node *from, uint32_t to)
{
	for (uint32_t i = 0; i < from->props.NumIOLinks; i++)
		if (from->links[i].NodeTo == to)
			return &from->links[i];
	return NULL;
}

const HsaIoLinkProperties *node_nearest_cpu(const struct system *system, const struct node *gpu)
{
	const HsaIoLinkProperties *nearest = NULL;

	for_each_node(node, system) {
		const HsaIoLinkProperties *link =
			node->props.NumCPUCores ? node_link(gpu, node->id) : NULL;

		if (link && (!nearest || link->Weight < nearest->Weight))
			nearest = link;
	}
	return nearest;
}

static bool starts_hive(const struct system *system, const struct node *node)
{
	const struct node *first = system->nodes;

	while (first->props.HiveID != node->props.HiveID)
		first++;
	return first == node && node->props.HiveID;
}

uint32_t node_hive(const struct system *system, const struct node *node)
{
	uint32_t hive = 0;

	if (!node->props.HiveID)
		return 0;
	for (const struct node *other = system->nodes;; other++) {
		hive += starts_hive(system, other);
		if (other->props.HiveID == node->props.HiveID)
			return hive;
	}
}

const char *link_name(const HsaIoLinkProperties *link)
{
	switch (link->IoLinkType) {
	case HSA_IOLINKTYPE_PCIEXPRESS:
		return "PCIe";
	case HSA_IOLINK_TYPE_XGMI:
		return "XGMI";
	case HSA_IOLINK_TYPE_QPI_1_1:
		return "QPI";
	case HSA_IOLINKTYPE_HYPERTRANSPORT:
		return "HT";
	default:
		return "other";
	}
}

const char *bank_name(const HsaMemoryProperties *bank)
{
	static const char *const names[] = {
		[HSA_HEAPTYPE_SYSTEM] = "system",
		[HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC] = "public VRAM",
		[HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE] = "private VRAM",
	};

	return bank->SizeInBytes && bank->HeapType < ARRAY_SIZE(names) ? names[bank->HeapType]
								       : NULL;
}

const char *status_text(HSAKMT_STATUS status)
{
	switch (status) {
	case HSAKMT_STATUS_DRIVER_MISMATCH:
		return "the driver's version does not fit";
	case HSAKMT_STATUS_INVALID_PARAMETER:
	case HSAKMT_STATUS_INVALID_HANDLE:
	case HSAKMT_STATUS_INVALID_NODE_UNIT:
		return "the request was refused";
	case HSAKMT_STATUS_NO_MEMORY:
	case HSAKMT_STATUS_OUT_OF_RESOURCES:
		return "out of memory or resources";
	case HSAKMT_STATUS_NOT_IMPLEMENTED:
	case HSAKMT_STATUS_NOT_SUPPORTED:
		return "not supported";
	case HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED:
		return "the driver cannot be opened";
	case HSAKMT_STATUS_WAIT_TIMEOUT:
		return "timed out";
	default:
		return "the library reported an error";
	}
}
