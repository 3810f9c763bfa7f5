// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "support/random.h"

#define BUFFER_SIZE (16 * PAGE)
#define MANY	    50000
#define MOST	    500000

static const HsaMemFlags vram = { .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } };
static const HsaMemFlags paged = { .ui32 = { .HostAccess = 1 } };

static uint32_t gpu;
static char *addresses[MOST];

static void *alloc_mapped(uint32_t node, HsaMemFlags flags)
{
	void *address;

	MUST(KMT(AllocMemory)(node, BUFFER_SIZE, flags, &address));
	MUST(KMT(MapMemoryToGPU)(address, BUFFER_SIZE, NULL));
	return address;
}

static void unmap_and_free(void *address)
{
	MUST(KMT(UnmapMemoryToGPU)(address));
	MUST(KMT(FreeMemory)(address, BUFFER_SIZE));
}

static void fill_vram(unsigned long count)
{
	/* More than the machine has in buffers of the usual size. */
	for (unsigned long i = 0; i < count; i++) {
		MUST(KMT(AllocMemory)(gpu, PAGE, vram, (void **)&addresses[i]));
		MUST(KMT(MapMemoryToGPU)(addresses[i], PAGE, NULL));
	}
}

/* Every other page, so that there are misses between them. */
static void register_pages(unsigned long count)
{
	char *pages = mmap(NULL, 2 * count * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	for (unsigned long i = 0; i < count; i++) {
		addresses[i] = pages + 2 * i * PAGE;
		MUST(KMT(RegisterMemory)(addresses[i], PAGE));
	}
}

/* Beside @live buffers, one more comes and goes; or, with @replace, a random one is replaced. */
static void cycle(uint32_t node, HsaMemFlags flags, unsigned long live, bool replace)
{
	unsigned long repeats = bench_repeats(10000);
	uint64_t random = 1;

	for (unsigned long i = 0; i <= live; i++)
		addresses[i] = alloc_mapped(node, flags);

	bench_start();
	for (unsigned long i = 0; i < repeats; i++) {
		char **victim = &addresses[replace ? random_below(&random, live) : live];

		unmap_and_free(*victim);
		*victim = alloc_mapped(node, flags);
	}
	bench_stop(repeats);
}

static void cycle_vram(unsigned long live)
{
	cycle(bench_open(), vram, live, false);
}

static void replace_vram(unsigned long live)
{
	cycle(bench_open(), vram, live, true);
}

static void cycle_paged(unsigned long live)
{
	bench_open();
	cycle(0, paged, live, false);
}

struct queries {
	unsigned long live, repeats, offset;
	uint64_t random;
	HSAKMT_STATUS expected;
};

static void *query_at_random(void *data)
{
	struct queries work = *(struct queries *)data;
	HsaPointerInfo info;

	while (work.repeats--) {
		char *address = addresses[random_below(&work.random, work.live)] + work.offset;

		bench_expect(KMT(QueryPointerInfo)(address, &info) == work.expected, "a query");
	}
	return NULL;
}

static void time_queries(struct queries work, bool two_threads)
{
	struct queries other = work;
	pthread_t thread;

	other.random++;
	bench_start();
	if (two_threads)
		pthread_create(&thread, NULL, query_at_random, &other);
	query_at_random(&work);
	if (two_threads)
		pthread_join(thread, NULL);
	bench_stop(work.repeats << two_threads);
}

static void query(unsigned long threads)
{
	gpu = bench_open();
	fill_vram(MANY);
	time_queries((struct queries){ .live = MANY, .repeats = 500000, .offset = 64 },
		     threads > 1);
}

/* AMD's library takes so long over these that it gets fewer of them. */
static unsigned long repeats_within_a_moment(const void *address)
{
	struct timespec start, end;
	HsaPointerInfo info;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (int i = 0; i < 10; i++)
		KMT(QueryPointerInfo)(address, &info);
	clock_gettime(CLOCK_MONOTONIC, &end);
	return end.tv_sec == start.tv_sec && end.tv_nsec - start.tv_nsec < 200000 ? 500000 : 300;
}

static void query_among_userptrs(unsigned long miss)
{
	struct queries work = { .live = MANY, .offset = PAGE, .expected = HSAKMT_STATUS_ERROR };
	char *buffer;

	gpu = bench_open();
	/* Above the registrations, where the kernel puts it for AMD's library. */
	buffer = alloc_mapped(gpu, vram);
	register_pages(MANY);
	work.repeats = repeats_within_a_moment(buffer);
	if (!miss) {
		addresses[0] = buffer;
		work.live = 1;
		work.expected = HSAKMT_STATUS_SUCCESS;
	}
	time_queries(work, false);
}

static void register_and_deregister(unsigned long unused)
{
	unsigned long repeats = bench_repeats(20000);
	static char memory[BUFFER_SIZE];

	bench_open();
	bench_start();
	for (unsigned long i = 0; i < repeats; i++) {
		MUST(KMT(RegisterMemory)(memory, sizeof(memory)));
		MUST(KMT(DeregisterMemory)(memory));
	}
	bench_stop(repeats);
}

static atomic_bool stop_churning;

static void *churn(void *unused)
{
	while (!stop_churning)
		unmap_and_free(alloc_mapped(gpu, vram));
	return NULL;
}

/* Each query comes at a moment of its own, as another thread's would. */
static void query_during_ioctls(unsigned long unused)
{
	struct timespec start, end;
	double total = 0;
	HsaPointerInfo info;
	pthread_t thread;
	int queries = 200;

	gpu = bench_open();
	fill_vram(1);
	sim_delay(AMDKFD_IOC_MAP_MEMORY_TO_GPU, 1000);
	sim_delay(AMDKFD_IOC_FREE_MEMORY_OF_GPU, 1000);
	pthread_create(&thread, NULL, churn, NULL);

	for (int i = 0; i < queries; i++) {
		usleep(300);
		clock_gettime(CLOCK_MONOTONIC, &start);
		MUST(KMT(QueryPointerInfo)(addresses[0], &info));
		clock_gettime(CLOCK_MONOTONIC, &end);
		total += 1e9 * (double)(end.tv_sec - start.tv_sec) +
			 (double)(end.tv_nsec - start.tv_nsec);
	}
	stop_churning = true;
	pthread_join(thread, NULL);
	bench_report(total / queries);
}

static void weigh(void (*fill)(unsigned long count), unsigned long count)
{
	long before;

	gpu = bench_open();
	before = bench_heap_bytes();
	fill(count);
	bench_report((double)(bench_heap_bytes() - before) / (double)count);
}

static void weigh_buffers(unsigned long count)
{
	weigh(fill_vram, count);
}

static void weigh_userptrs(unsigned long count)
{
	weigh(register_pages, count);
}

static void grow_index(unsigned long count)
{
	bench_open();
	count = bench_repeats(count);
	bench_start();
	register_pages(count);
	bench_stop(count);
}

#define RESERVED "HSA_RESERVE_SVM=1"
#define NO_SVM	 "HSA_USE_SVM=0"

BENCH_ROWS({ "Allocate, map, unmap, free VRAM; 10,000 live", .machine = "gfx90a", .run = cycle_vram,
	     .parameter = 10000 },
	   { "Allocate, map, unmap, free paged memory; 10,000 live", .machine = "gfx90a",
	     .run = cycle_paged, .parameter = 10000 },
	   { "Replace a random one of 10,000 VRAM buffers", .machine = "gfx90a",
	     .run = replace_vram, .parameter = 10000 },
	   { "VRAM with `HSA_RESERVE_SVM=1`; 100 live", .machine = "gfx90a", .run = cycle_vram,
	     .parameter = 100, .variable = RESERVED },
	   { "VRAM with `HSA_RESERVE_SVM=1`; 20,000 live", .machine = "gfx90a", .run = cycle_vram,
	     .parameter = 20000, .variable = RESERVED },
	   { "Pointer query; 50,000 live", .machine = "gfx90a", .run = query, .parameter = 1 },
	   { "Pointer query; 50,000 live, two threads", .machine = "gfx90a", .run = query,
	     .parameter = 2 },
	   { "Query of VRAM; 50,000 userptrs", .machine = "gfx90a", .run = query_among_userptrs,
	     .variable = NO_SVM, .linear = true },
	   { "Query that misses; 50,000 userptrs", .machine = "gfx90a", .run = query_among_userptrs,
	     .parameter = true, .variable = NO_SVM, .linear = true },
	   { "Query during 1 ms map and free ioctls", .machine = "gfx90a",
	     .run = query_during_ioctls },
	   { "Register and deregister a userptr", .machine = "gfx90a",
	     .run = register_and_deregister, .variable = NO_SVM },
	   { "Heap for each mapped buffer", .machine = "gfx90a", .run = weigh_buffers,
	     .parameter = 10000, .unit = "B" },
	   { "Register, up to 50,000 ranges", .machine = "gfx90a", .run = grow_index,
	     .parameter = MANY, .variable = NO_SVM },
	   { "Register, up to 500,000 ranges", .machine = "gfx90a", .run = grow_index,
	     .parameter = MOST, .variable = NO_SVM },
	   { "Heap for each of 50,000 ranges", .machine = "gfx90a", .run = weigh_userptrs,
	     .parameter = MANY, .variable = NO_SVM, .unit = "B" },
	   { "Heap for each of 500,000 ranges", .machine = "gfx90a", .run = weigh_userptrs,
	     .parameter = MOST, .variable = NO_SVM, .unit = "B" })
