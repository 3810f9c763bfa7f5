// SPDX-License-Identifier: MIT
/* Pointer queries, alone and beside other threads. */
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "bench/memory.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "support/random.h"

#define QUERIES	  500000
#define ROOMY_GPU .machine = "gfx1100"

static unsigned long live;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static void open_with_buffers(unsigned long count)
{
	bench_open();
	live = bench_size(count);
	fill_vram(live);
}

static char *any_address(uint64_t *random)
{
	return addresses[random_below(random, live)] + 64;
}

static void query(const void *address)
{
	HsaPointerInfo info;

	MUST(KMT(QueryPointerInfo)(address, &info));
}

static void *query_at_random(void *seed)
{
	uint64_t random = (uintptr_t)seed;

	for (unsigned long i = bench_repeats(QUERIES); i; i--)
		query(any_address(&random));
	return NULL;
}

/* From one thread or two. */
static void time_repeated_queries(unsigned long threads)
{
	pthread_t thread;

	for (unsigned long i = 0; i < live; i++)
		query(addresses[i]);
	bench_start();
	if (threads > 1)
		pthread_create(&thread, NULL, query_at_random, (void *)threads);
	query_at_random(NULL);
	if (threads > 1)
		pthread_join(thread, NULL);
	bench_stop(threads * bench_repeats(QUERIES));
}

static void query_from_threads(unsigned long count)
{
	open_with_buffers(MANY);
	time_repeated_queries(count);
}

/* The sizes go from one page to 256, with as many small ones as large. */
static void open_with_mixed_buffers(void)
{
	uint64_t random = 1;

	bench_open();
	live = bench_size(MANY);
	for (unsigned long i = 0; i < live; i++) {
		uint64_t size = (1 + random_below(&random, 2 << i % 8)) * PAGE;

		addresses[i] = alloc_mapped(bench_gpu, size, VRAM);
		addresses[i] += random_below(&random, size - 64);
	}
}

static void query_within(unsigned long unused)
{
	open_with_mixed_buffers();
	time_repeated_queries(1);
}

static void query_each_once(unsigned long unused)
{
	open_with_mixed_buffers();
	bench_start();
	for (unsigned long i = 0; i < live; i++)
		query(addresses[i * 7919 % live]);
	bench_stop(live);
}

#define LARGE_SIZE (1UL << 30)

static void make_large_buffer(unsigned long unused)
{
	addresses[0] = alloc_mapped(bench_gpu, LARGE_SIZE, VRAM);
}

static void query_large_buffer(void)
{
	static _Thread_local uint64_t random;

	query(addresses[0] + random_below(&random, LARGE_SIZE));
}

/* The least that a query could do: find a page in a table, with no lock, and copy its record. */
#define HASH_BITS 17

static struct entry {
	uintptr_t page;
	const HsaPointerInfo *info;
} table[1 << HASH_BITS];

static struct entry *entry_for(const void *address)
{
	uintptr_t page = (uintptr_t)address / PAGE;
	size_t slot = page * 0x9e3779b97f4a7c15UL >> (64 - HASH_BITS);

	while (table[slot].page && table[slot].page != page)
		slot = (slot + 1) % (1 << HASH_BITS);
	return &table[slot];
}

__attribute__((noinline)) static void probe(const void *address, volatile HsaPointerInfo *info)
{
	*info = *entry_for(address)->info;
}

static void probe_hash_table(unsigned long unused)
{
	static HsaPointerInfo records[MANY];
	unsigned long repeats = bench_repeats(QUERIES);
	uint64_t random = 0;
	HsaPointerInfo info;

	open_with_buffers(MANY);
	for (unsigned long i = 0; i < live; i++) {
		MUST(KMT(QueryPointerInfo)(addresses[i], &records[i]));
		*entry_for(addresses[i]) =
			(struct entry){ (uintptr_t)addresses[i] / PAGE, &records[i] };
	}

	bench_start();
	for (unsigned long i = 0; i < repeats; i++)
		probe(any_address(&random), &info);
	bench_stop(repeats);
}

static void query_first(void)
{
	query(addresses[0]);
}

static void query_miss(void)
{
	HsaPointerInfo info;

	EXPECT(KMT(QueryPointerInfo)(addresses[live / 2] + PAGE, &info), ERROR);
}

static void query_among_userptrs(unsigned long miss)
{
	char *buffer;

	/* Above the registrations, where the kernel puts it for AMD's library. */
	buffer = alloc_mapped(bench_open(), BUFFER_SIZE, VRAM);
	live = bench_size(MANY);
	register_pages(live);
	if (!miss)
		addresses[0] = buffer;
	bench_repeat(miss ? query_miss : query_first);
}

static void free_first(void)
{
	unmap_and_free(addresses[0]);
}

static atomic_bool stopping;
static atomic_ulong cycles, queries;

static void *keep_allocating(void *unused)
{
	unsigned long count = 0;

	for (; !stopping; count++)
		cycle_vram();
	cycles += count;
	return NULL;
}

static void *keep_querying(void *seed)
{
	uint64_t random = (uintptr_t)seed;
	unsigned long count = 0;

	for (; !stopping; count++)
		query(any_address(&random));
	queries += count;
	return NULL;
}

/* Reports the time that passes for each allocation, or for each query. */
static void allocate_beside_queries(unsigned long of_queries)
{
	pthread_t threads[4 + 16];
	double start;

	open_with_buffers(MANY);
	start = now();
	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		pthread_create(&threads[i], NULL, i % 5 ? keep_querying : keep_allocating,
			       (void *)i);
	usleep(bench_size(300000));
	stopping = true;
	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		pthread_join(threads[i], NULL);
	bench_report((now() - start) / (double)(1 + (of_queries ? queries : cycles)));
}

/* Each query comes at a moment of its own, as another thread's would. */
static void query_during_ioctls(unsigned long unused)
{
	unsigned long count = bench_size(20000) / 100 + 1;
	double total = 0;
	pthread_t thread;

	open_with_buffers(1);
	sim_delay(AMDKFD_IOC_MAP_MEMORY_TO_GPU, 1000);
	sim_delay(AMDKFD_IOC_FREE_MEMORY_OF_GPU, 1000);
	pthread_create(&thread, NULL, keep_allocating, NULL);

	for (unsigned long i = 0; i < count; i++) {
		double start;

		usleep(300);
		start = now();
		query_first();
		total += now() - start;
	}
	stopping = true;
	pthread_join(thread, NULL);
	bench_report(total / (double)count);
}

BENCH_ROWS({ "Pointer query", .step = query_first, .prepare = fill_vram, .parameter = 1,
	     .finish = free_first, .parallel = true },
	   { "Pointer query; 50,000 live", ONE_GPU, .run = query_from_threads, .parameter = 1 },
	   { "Pointer query; 50,000 live, against a hash probe", ONE_GPU, .run = query_from_threads,
	     .parameter = 1, .bare = probe_hash_table },
	   { "Pointer query within a buffer; 50,000 live", ROOMY_GPU, .run = query_within },
	   { "Pointer query within a buffer; 50,000 live, against a hash probe", ROOMY_GPU,
	     .run = query_within, .bare = probe_hash_table },
	   { "Pointer query, each buffer's first; 50,000 live", ROOMY_GPU, .run = query_each_once },
	   { "Pointer query anywhere in 1 GiB", ONE_GPU, .step = query_large_buffer,
	     .prepare = make_large_buffer, .finish = free_first, .parallel = true },
	   { "Pointer query; 50,000 live, two threads", ONE_GPU, .run = query_from_threads,
	     .parameter = 2 },
	   { "Query of VRAM; 50,000 userptrs", ONE_GPU, NO_SVM, .run = query_among_userptrs,
	     .linear = true },
	   { "Query that misses; 50,000 userptrs", ONE_GPU, NO_SVM, .run = query_among_userptrs,
	     .parameter = true, .linear = true },
	   { "Query during 1 ms map and free ioctls", ONE_GPU, .run = query_during_ioctls },
	   { "Allocation by 4 threads beside 16 that query", ONE_GPU,
	     .run = allocate_beside_queries },
	   { "Query by 16 threads beside 4 that allocate", ONE_GPU, .run = allocate_beside_queries,
	     .parameter = true })
