// SPDX-License-Identifier: MIT
#include <string.h>

#include "bench/bench.h"

/* More than any built-in machine has on one node. */
#define MAX_ITEMS 1024

static HsaMemoryProperties banks[MAX_ITEMS];
static HsaCacheProperties caches[MAX_ITEMS];
static HsaIoLinkProperties links[MAX_ITEMS];

/* Opens, acquires and reads all. Returns how many nodes, banks, caches and links there are. */
static unsigned long read_everything(void)
{
	HsaSystemProperties system;
	unsigned long records = 0;

	MUST(KMT(OpenKFD)());
	MUST(KMT(AcquireSystemProperties)(&system));
	for (HSAuint32 id = 0; id < system.NumNodes; id++) {
		HsaNodeProperties node;

		MUST(KMT(GetNodeProperties)(id, &node));
		bench_expect(node.NumCaches && node.NumCaches <= MAX_ITEMS, "a node's caches");
		MUST(KMT(GetNodeMemoryProperties)(id, node.NumMemoryBanks, banks));
		MUST(KMT(GetNodeCacheProperties)(id, 0, node.NumCaches, caches));
		MUST(KMT(GetNodeIoLinkProperties)(id, node.NumIOLinks, links));
		records += 1 + node.NumMemoryBanks + node.NumCaches + node.NumIOLinks;
	}
	return records;
}

static void start_up(unsigned long for_each_record)
{
	unsigned long records;

	/* The first touch of the caller's arrays is no cost of the library's. */
	memset(caches, 0xff, sizeof(caches));
	bench_start();
	records = read_everything();
	bench_stop(for_each_record ? records : 1);
}

static void weigh_topology(unsigned long unused)
{
	long before = bench_heap_bytes();
	unsigned long records = read_everything();

	bench_report((double)(bench_heap_bytes() - before) / records);
}

/* clang-format off */
BENCH_ROWS(
	{ "Open, acquire, read all properties; 1 GPU", "gfx1100", NULL, start_up, false, NULL },
	{ "Open, acquire, read all properties; 1 GPU of 8 CUs", "gfx90a", NULL, start_up, false, NULL },
	{ "Open, acquire, read all properties; 8 GPUs, 192 CPUs", "mi300x-x8", NULL, start_up, false, NULL },
	{ "Open, acquire, read all properties; 64 partitions, 512 CPUs", "mi300x-cpx", NULL, start_up, false, NULL },
	{ "For each node, bank, cache or link; 8 GPUs", "mi300x-x8", NULL, start_up, true, NULL },
	{ "For each node, bank, cache or link; 64 partitions", "mi300x-cpx", NULL, start_up, true, NULL },
	{ "Heap for each node, bank, cache or link; 8 GPUs", "mi300x-x8", NULL, weigh_topology, 0, "B" },
	{ "Heap for each node, bank, cache or link; 64 partitions", "mi300x-cpx", NULL, weigh_topology, 0, "B" })
/* clang-format on */
