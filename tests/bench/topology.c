// SPDX-License-Identifier: MIT
/* Opening, and reading properties. */
#include <string.h>

#include "bench/topology.h"

/* More than any built-in machine has on one node. */
#define MAX_ITEMS 1024

static HsaMemoryProperties banks[MAX_ITEMS];
static HsaCacheProperties caches[MAX_ITEMS];
static HsaIoLinkProperties links[MAX_ITEMS];
static HsaSystemProperties system_props;
static HsaNodeProperties gpu;

/* The first touch of the caller's arrays is no cost of the library's. */
static void touch_arrays(void)
{
	memset(banks, 0xff, sizeof(banks));
	memset(caches, 0xff, sizeof(caches));
	memset(links, 0xff, sizeof(links));
}

unsigned long open_and_read_all(void)
{
	unsigned long records = 0;

	MUST(KMT(OpenKFD)());
	MUST(KMT(AcquireSystemProperties)(&system_props));
	for (HSAuint32 id = 0; id < system_props.NumNodes; id++) {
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

void time_start_up(unsigned long unused)
{
	touch_arrays();
	bench_start();
	open_and_read_all();
	bench_stop(1);
}

static void weigh_topology(unsigned long unused)
{
	long before = bench_heap_bytes();
	unsigned long records = open_and_read_all();

	bench_report((double)(bench_heap_bytes() - before) / (double)records);
}

static void open_and_close(void)
{
	MUST(KMT(OpenKFD)());
	MUST(KMT(CloseKFD)());
}

static void whole_session(void)
{
	MUST(KMT(OpenKFD)());
	MUST(KMT(AcquireSystemProperties)(&system_props));
	MUST(KMT(ReleaseSystemProperties)());
	MUST(KMT(CloseKFD)());
}

static void reopen(unsigned long acquire)
{
	whole_session();
	bench_repeat(acquire ? whole_session : open_and_close);
}

static void release_and_acquire(void)
{
	MUST(KMT(ReleaseSystemProperties)());
	MUST(KMT(AcquireSystemProperties)(&system_props));
}

static void reacquire(unsigned long unused)
{
	bench_open();
	bench_repeat(release_and_acquire);
}

BENCH_ROWS({ "Open, acquire, read all properties", .run = time_start_up },
	   { "Heap for each node, bank, cache or link", .run = weigh_topology, .unit = "B" },
	   { "Open and close again", .run = reopen, .linear = true },
	   { "Open, acquire, release and close again", .run = reopen, .parameter = true,
	     .linear = true },
	   { "Release and acquire", .run = reacquire, .linear = true })

STEP("Nested open and close", .parallel = true)
{
	EXPECT(KMT(OpenKFD)(), KERNEL_ALREADY_OPENED);
	MUST(KMT(CloseKFD)());
}

STEP("Acquire again", .parallel = true)
{
	HsaSystemProperties props;

	MUST(KMT(AcquireSystemProperties)(&props));
}

STEP("Get the version", .parallel = true)
{
	HsaVersionInfo version;

	MUST(KMT(GetVersion)(&version));
}

STEP("Ask whether a model runs", .parallel = true)
{
	bool enabled;

	MUST(KMT(ModelEnabled)(&enabled));
}

STEP("Get a node's properties", .parallel = true)
{
	HsaNodeProperties props;

	MUST(KMT(GetNodeProperties)(bench_gpu, &props));
}

static void describe_gpu(unsigned long unused)
{
	MUST(KMT(GetNodeProperties)(bench_gpu, &gpu));
	touch_arrays();
}

STEP("Get a node's memory banks", .prepare = describe_gpu, .parallel = true)
{
	HsaMemoryProperties own[16];

	MUST(KMT(GetNodeMemoryProperties)(bench_gpu, gpu.NumMemoryBanks, own));
}

STEP("Get a node's caches", .prepare = describe_gpu)
{
	MUST(KMT(GetNodeCacheProperties)(bench_gpu, 0, gpu.NumCaches, caches));
}

STEP("Get a node's links", .prepare = describe_gpu, .parallel = true)
{
	HsaIoLinkProperties own[SIM_MAX_GPUS];

	MUST(KMT(GetNodeIoLinkProperties)(bench_gpu, gpu.NumIOLinks, own));
}

STEP("Get the clocks", .parallel = true)
{
	HsaClockCounters clocks;

	MUST(KMT(GetClockCounters)(bench_gpu, &clocks));
}

STEP("Get the clocks precisely", .parallel = true)
{
	HsaClockCounters clocks;

	MUST(KMT(GetClockCountersPrecise)(bench_gpu, &clocks));
}

STEP("Get the wall clock's frequency", .parallel = true)
{
	uint64_t hertz;

	MUST(KMT(GetNodeWallclockFrequency)(bench_gpu, &hertz));
}

STEP("Get the tiling", .parallel = true)
{
	MUST(KMT(GetTileConfig)(bench_gpu, &(HsaGpuTileConfig){ 0 }));
}

STEP("Get libdrm's device", .parallel = true)
{
	HsaAMDGPUDeviceHandle device;

	MUST(KMT(GetAMDGPUDeviceHandle)(bench_gpu, &device));
}
