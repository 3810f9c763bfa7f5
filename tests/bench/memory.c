// SPDX-License-Identifier: MIT
/* Allocating memory, and mapping it on GPUs. */
#include "bench/memory.h"

#include <sys/mman.h>

#include "support/random.h"

#define PINNED ((HsaMemFlags){ .ui32 = { .NonPaged = 1, .HostAccess = 1 } })

char *addresses[MOST];
uint32_t gpu_nodes[SIM_MAX_GPUS], gpu_count;

static char *buffer;

void list_gpus(void)
{
	HsaNodeProperties props;

	gpu_count = 0;
	for (uint32_t node = 0; !KMT(GetNodeProperties)(node, &props); node++)
		if (props.KFDGpuID)
			gpu_nodes[gpu_count++] = node;
}

void *alloc_mapped(uint32_t node, uint64_t size, HsaMemFlags flags)
{
	void *address;

	MUST(KMT(AllocMemory)(node, size, flags, &address));
	MUST(KMT(MapMemoryToGPU)(address, size, NULL));
	return address;
}

void unmap_and_free(void *address)
{
	MUST(KMT(UnmapMemoryToGPU)(address));
	MUST(KMT(FreeMemory)(address, BUFFER_SIZE));
}

void cycle_vram(void)
{
	unmap_and_free(alloc_mapped(bench_gpu, BUFFER_SIZE, VRAM));
}

void *map_pages(size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
		    -1, 0);
}

void fill_vram(unsigned long count)
{
	for (unsigned long i = 0; i < count; i++)
		addresses[i] = alloc_mapped(bench_gpu, PAGE, VRAM);
}

void weigh(void (*fill)(unsigned long count), unsigned long count)
{
	long before;

	bench_open();
	count = bench_size(count);
	before = bench_heap_bytes();
	fill(count);
	bench_report((double)(bench_heap_bytes() - before) / (double)count);
}

static void cycle_paged(void)
{
	unmap_and_free(alloc_mapped(0, BUFFER_SIZE, PAGED));
}

static void cycle_pinned(void)
{
	unmap_and_free(alloc_mapped(0, BUFFER_SIZE, PINNED));
}

static void cycle_beside(unsigned long live)
{
	bench_open();
	fill_vram(bench_size(live));
	bench_repeat(cycle_vram);
}

static void replace_at_random(unsigned long live)
{
	unsigned long repeats = bench_repeats(10000);
	uint64_t random = 1;

	bench_open();
	live = bench_size(live);
	fill_vram(live);

	bench_start();
	for (unsigned long i = 0; i < repeats; i++) {
		char **victim = &addresses[random_below(&random, live)];

		unmap_and_free(*victim);
		*victim = alloc_mapped(bench_gpu, PAGE, VRAM);
	}
	bench_stop(repeats);
}

static void weigh_buffers(unsigned long count)
{
	weigh(fill_vram, count);
}

#define CYCLE "Allocate, map, unmap, free "

BENCH_ROWS({ CYCLE "VRAM", .step = cycle_vram, .parallel = true },
	   { CYCLE "paged memory", .step = cycle_paged, .parallel = true },
	   { CYCLE "pinned memory", .step = cycle_pinned },
	   { CYCLE "VRAM; 10,000 live", ONE_GPU, .run = cycle_beside, .parameter = 10000 },
	   { CYCLE "reserved VRAM", ONE_GPU, RESERVED, .step = cycle_vram },
	   { CYCLE "reserved VRAM; 20,000 live", ONE_GPU, RESERVED, .run = cycle_beside,
	     .parameter = 20000, .linear = true },
	   { "Replace a random one of 10,000 VRAM buffers", ONE_GPU, .run = replace_at_random,
	     .parameter = 10000 },
	   { "Heap for each mapped buffer", .run = weigh_buffers, .parameter = 10000, .unit = "B" })

STEP("Allocate and free aligned addresses")
{
	HsaMemFlags flags = { .ui32.OnlyAddress = 1 };
	void *address;

	MUST(KMT(AllocMemoryAlign)(0, BUFFER_SIZE, 512 * PAGE, flags, &address));
	MUST(KMT(FreeMemory)(address, BUFFER_SIZE));
}

STEP("Allocate and free memory without an address", .parallel = true)
{
	HsaMemFlags flags = { .ui32 = { .NonPaged = 1, .NoAddress = 1 } };
	void *token;

	MUST(KMT(AllocMemory)(bench_gpu, BUFFER_SIZE, flags, &token));
	MUST(KMT(FreeMemory)(token, BUFFER_SIZE));
}

STEP("Ask for the available memory", .parallel = true)
{
	uint64_t bytes;

	MUST(KMT(AvailableMemory)(bench_gpu, &bytes));
}

STEP("Set the memory policy", .machine = "kaveri")
{
	MUST(KMT(SetMemoryPolicy)(bench_gpu, HSA_CACHING_CACHED, HSA_CACHING_CACHED, NULL, 0));
}

static void make_buffer(unsigned long in_vram)
{
	list_gpus();
	buffer = alloc_mapped(in_vram ? bench_gpu : 0, BUFFER_SIZE, in_vram ? VRAM : PINNED);
}

static void free_buffer(void)
{
	unmap_and_free(buffer);
}

static void map_on(uint32_t count, uint32_t *nodes)
{
	MUST(KMT(MapMemoryToGPUNodes)(buffer, BUFFER_SIZE, NULL, (HsaMemMapFlags){ 0 }, count,
				      nodes));
}

#define WITH_BUFFER .prepare = make_buffer, .finish = free_buffer

STEP("Unmap and map a buffer", WITH_BUFFER)
{
	MUST(KMT(UnmapMemoryToGPU)(buffer));
	MUST(KMT(MapMemoryToGPU)(buffer, BUFFER_SIZE, NULL));
}

STEP("Unmap a buffer, and map it on a list of all GPUs", WITH_BUFFER)
{
	MUST(KMT(UnmapMemoryToGPU)(buffer));
	map_on(gpu_count, gpu_nodes);
}

STEP("Map a buffer on one GPU, then on a list of all", WITH_BUFFER)
{
	map_on(1, &bench_gpu);
	map_on(gpu_count, gpu_nodes);
}

STEP("Map a buffer again on a list of all GPUs", WITH_BUFFER, .parallel = true)
{
	map_on(gpu_count, gpu_nodes);
}

STEP("Map a buffer again", WITH_BUFFER)
{
	MUST(KMT(MapMemoryToGPU)(buffer, BUFFER_SIZE, NULL));
}

STEP("Set a buffer's user data", WITH_BUFFER, .parallel = true)
{
	MUST(KMT(SetMemoryUserData)(buffer, buffer));
}

/* AMD's library has these only in a special build. */
STEP("Replace and return a header page", WITH_BUFFER, .parameter = true, ONE_GPU, .alone = true)
{
	MUST(KMT(ReplaceAsanHeaderPage)(buffer));
	MUST(KMT(ReturnAsanHeaderPage)(buffer));
}

static void cycle_scratch_piece(void)
{
	MUST(KMT(MapMemoryToGPU)(buffer, BUFFER_SIZE, NULL));
	MUST(KMT(UnmapMemoryToGPU)(buffer));
}

static void cycle_scratch_beside(unsigned long live)
{
	HsaMemFlags flags = { .ui32 = { .Scratch = 1, .HostAccess = 1 } };

	live = bench_size(live);
	MUST(KMT(AllocMemory)(bench_open(), (live + 1) * BUFFER_SIZE, flags, (void **)&buffer));
	for (; live; live--, buffer += BUFFER_SIZE)
		MUST(KMT(MapMemoryToGPU)(buffer, BUFFER_SIZE, NULL));
	bench_repeat(cycle_scratch_piece);
}

BENCH_ROWS({ "Map and unmap scratch", .run = cycle_scratch_beside },
	   { "Map and unmap scratch; 1,000 live", ONE_GPU, .run = cycle_scratch_beside,
	     .parameter = 1000 })
