// SPDX-License-Identifier: MIT
/* The caller's own memory, as userptr buffers and as SVM ranges. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "bench/memory.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "support/random.h"

static char *pages;

void register_pages(unsigned long count)
{
	char *memory = map_pages(2 * count * PAGE);

	for (unsigned long i = 0; i < count; i++) {
		addresses[i] = memory + 2 * i * PAGE;
		MUST(KMT(RegisterMemory)(addresses[i], PAGE));
	}
}

static void make_pages(unsigned long unused)
{
	list_gpus();
	pages = map_pages(BUFFER_SIZE);
}

static void cycle_at(void *address, size_t size)
{
	MUST(KMT(RegisterMemory)(address, size));
	MUST(KMT(DeregisterMemory)(address));
}

static void cycle(void)
{
	cycle_at(pages, BUFFER_SIZE);
}

static void cycle_to_nodes(void)
{
	MUST(KMT(RegisterMemoryToNodes)(pages, BUFFER_SIZE, gpu_count, gpu_nodes));
	MUST(KMT(DeregisterMemory)(pages));
}

/* As ROCr locks and unlocks memory. */
static void lock_and_unlock(void)
{
	uint64_t alias;

	MUST(KMT(RegisterMemoryWithFlags)(pages, BUFFER_SIZE, PAGED));
	MUST(KMT(MapMemoryToGPUNodes)(pages, BUFFER_SIZE, &alias, (HsaMemMapFlags){ 0 }, gpu_count,
				      gpu_nodes));
	MUST(KMT(UnmapMemoryToGPU)(pages));
	MUST(KMT(DeregisterMemory)(pages));
}

static void hold_pages(unsigned long to_nodes)
{
	make_pages(0);
	MUST(to_nodes ? KMT(RegisterMemoryToNodes)(pages, BUFFER_SIZE, gpu_count, gpu_nodes)
		      : KMT(RegisterMemory)(pages, BUFFER_SIZE));
	MUST(KMT(MapMemoryToGPU)(pages, BUFFER_SIZE, NULL));
}

static void release_pages(void)
{
	MUST(KMT(UnmapMemoryToGPU)(pages));
	MUST(KMT(DeregisterMemory)(pages));
}

static void cycle_beside(unsigned long live)
{
	bench_open();
	register_pages(bench_size(live));
	make_pages(0);
	bench_repeat(cycle);
}

static int kfd;
static uint32_t first_gpu_id;

static void cycle_bare_at(void *address, size_t size)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args alloc = {
		.va_addr = 1UL << 40,
		.size = size,
		.mmap_offset = (uintptr_t)address,
		.gpu_id = first_gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE,
	};
	struct kfd_ioctl_free_memory_of_gpu_args release;

	bench_expect(!ioctl(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &alloc), "a bare allocation");
	release.handle = alloc.handle;
	bench_expect(!ioctl(kfd, AMDKFD_IOC_FREE_MEMORY_OF_GPU, &release), "a bare free");
}

#define PLACES 1024

static void (*cycle_there)(void *address, size_t size);
static unsigned long most_pages;

/* At a new address each time, with a power of two of pages up to @most_pages. */
static void cycle_anywhere(void)
{
	static uint64_t random;
	unsigned long place = random_below(&random, PLACES * 8);

	cycle_there(pages + place / 8 * PAGE, MAX(most_pages >> place % 8, 16) * PAGE);
}

static void cycle_in_turn(unsigned long most, void (*cycle_one)(void *address, size_t size))
{
	HsaNodeProperties props;

	MUST(KMT(GetNodeProperties)(bench_open(), &props));
	first_gpu_id = props.KFDGpuID;
	kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	pages = map_pages((PLACES + most) * PAGE);
	cycle_there = cycle_one;
	most_pages = most;
	bench_repeat(cycle_anywhere);
}

static void cycle_through_library(unsigned long most)
{
	cycle_in_turn(most, cycle_at);
}

static void cycle_bare(unsigned long most)
{
	cycle_in_turn(most, cycle_bare_at);
}

static void register_many(unsigned long count)
{
	bench_open();
	count = bench_repeats(bench_size(count));
	bench_start();
	register_pages(count);
	bench_stop(count);
}

static void weigh_userptrs(unsigned long count)
{
	weigh(register_pages, count);
}

/* AMD's library cannot undo these. */
static void lock_sizes(unsigned long count)
{
	bench_open();
	count = bench_repeats(bench_size(count));
	pages = map_pages(count * PAGE);

	bench_start();
	for (unsigned long i = 1; i <= count; i++) {
		MUST(KMT(RegisterMemory)(pages, i * PAGE));
		MUST(KMT(MapMemoryToGPU)(pages, i * PAGE, NULL));
	}
	for (unsigned long i = 1; i <= count; i++)
		release_pages();
	bench_stop(count);
}

#define WITH_PAGES .prepare = make_pages
#define HELD	   .prepare = hold_pages, .finish = release_pages
#define USERPTR	   "Register and deregister a userptr"

BENCH_ROWS({ USERPTR, NO_SVM, .step = cycle, WITH_PAGES },
	   { USERPTR "; 50,000 live", ONE_GPU, NO_SVM, .run = cycle_beside, .parameter = MANY },
	   { USERPTR ", against the bare calls", ONE_GPU, NO_SVM, .run = cycle_through_library,
	     .bare = cycle_bare, .parameter = 16 },
	   { USERPTR " of any size, against the bare calls", ONE_GPU, NO_SVM,
	     .run = cycle_through_library, .bare = cycle_bare, .parameter = 2048 },
	   { USERPTR " to a list of all GPUs", NO_SVM, .step = cycle_to_nodes, WITH_PAGES },
	   { USERPTR " again", NO_SVM, .step = cycle, HELD, .parallel = true },
	   { USERPTR " again to a list of all GPUs", NO_SVM, .step = cycle_to_nodes, HELD,
	     .parameter = true },
	   { "Register and deregister an SVM range", .step = cycle, WITH_PAGES, .parallel = true },
	   { "Lock and unlock a userptr", NO_SVM, .step = lock_and_unlock, WITH_PAGES },
	   { "Lock and unlock a userptr again", NO_SVM, .step = lock_and_unlock, HELD,
	     .parallel = true },
	   { "Lock and unlock an SVM range", .step = lock_and_unlock, WITH_PAGES,
	     .parallel = true },
	   { "Lock and unlock 500 sizes at one address, each", ONE_GPU, NO_SVM, .run = lock_sizes,
	     .parameter = 500, .alone = true },
	   { "Lock and unlock 50,000 sizes at one address, each", ONE_GPU, NO_SVM,
	     .run = lock_sizes, .parameter = MANY, .alone = true },
	   { "Register, up to 50,000 ranges", ONE_GPU, NO_SVM, .run = register_many,
	     .parameter = MANY },
	   { "Register, up to 500,000 ranges", ONE_GPU, NO_SVM, .run = register_many,
	     .parameter = MOST, .alone = true },
	   { "Heap for each of 50,000 ranges", NO_SVM, .run = weigh_userptrs, .parameter = MANY,
	     .unit = "B" })

STEP("Set and get SVM attributes", WITH_PAGES, .parallel = true)
{
	HSA_SVM_ATTRIBUTE attributes[] = { { HSA_SVM_ATTR_PREFERRED_LOC, bench_gpu },
					   { HSA_SVM_ATTR_ACCESS, bench_gpu } };

	MUST(KMT(SVMSetAttr)(pages, BUFFER_SIZE, 2, attributes));
	MUST(KMT(SVMGetAttr)(pages, BUFFER_SIZE, 2, attributes));
}

STEP("Get and set the XNACK mode")
{
	int32_t mode;

	MUST(KMT(GetXNACKMode)(&mode));
	MUST(KMT(SetXNACKMode)(mode));
}
