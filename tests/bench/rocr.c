// SPDX-License-Identifier: MIT
/* The library as ROCr uses it. ROCr takes the libhsakmt.so.1 that is loaded already. */
#if __has_include(<hsa/hsa_ext_amd.h>)

#include <dlfcn.h>
#include <hsa/hsa_ext_amd.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "bench/bench.h"

/* Above what ROCr serves from blocks of its own. */
#define BUFFER_SIZE (4UL << 20)

static void *runtime;
static hsa_agent_t gpu, cpu;
static hsa_amd_memory_pool_t pool;
static void *pages;

#define HSA(name, ...)                                                                          \
	({                                                                                      \
		static __typeof__(&hsa_##name) function;                                        \
		if (!function)                                                                  \
			function = (__typeof__(function))dlsym(runtime, "hsa_" #name);          \
		bench_expect(function &&function(__VA_ARGS__) <= HSA_STATUS_INFO_BREAK, #name); \
	})

static void load_runtime(void)
{
	/* An older ROCr passes over the GPUs of the larger machines unless they go by this name. */
	setenv("HSA_OVERRIDE_GFX_VERSION", "9.0.10", true);
	runtime = dlopen(bench_runtime, RTLD_NOW);
	bench_expect(runtime, bench_runtime);
}

static hsa_status_t note_agent(hsa_agent_t agent, void *unused)
{
	hsa_device_type_t type = HSA_DEVICE_TYPE_CPU;

	HSA(agent_get_info, agent, HSA_AGENT_INFO_DEVICE, &type);
	*(type == HSA_DEVICE_TYPE_GPU ? &gpu : &cpu) = agent;
	return HSA_STATUS_SUCCESS;
}

/* A ROCr with a thunk of its own, or without a GPU, would give times that mean nothing. */
static void check_that_the_library_serves(void)
{
	HsaVersionInfo version;

	MUST(KMT(GetVersion)(&version));
	HSA(iterate_agents, note_agent, NULL);
	bench_expect(gpu.handle, "a GPU that ROCr knows");
}

static void time_init(unsigned long unused)
{
	load_runtime();
	bench_start();
	HSA(init);
	bench_stop(1);
	check_that_the_library_serves();
}

static hsa_status_t take_first_pool(hsa_amd_memory_pool_t candidate, void *unused)
{
	pool = candidate;
	return HSA_STATUS_INFO_BREAK;
}

static void allocate_and_free(void)
{
	void *memory;

	HSA(amd_memory_pool_allocate, pool, BUFFER_SIZE, 0, &memory);
	HSA(amd_agents_allow_access, 1, &gpu, NULL, memory);
	HSA(amd_memory_pool_free, memory);
}

static void lock_and_unlock(void)
{
	void *on_gpu;

	HSA(amd_memory_lock, pages, BUFFER_SIZE, &gpu, 1, &on_gpu);
	HSA(amd_memory_unlock, pages);
}

static void cycle_queue(void)
{
	hsa_queue_t *queue;

	HSA(queue_create, gpu, 64, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, &queue);
	HSA(queue_destroy, queue);
}

enum task {
	VRAM,
	HOST_MEMORY,
	LOCK,
	QUEUE,
};

static void time_task(unsigned long task)
{
	static void (*const steps[])(void) = { allocate_and_free, allocate_and_free,
					       lock_and_unlock, cycle_queue };

	load_runtime();
	HSA(init);
	check_that_the_library_serves();
	HSA(amd_agent_iterate_memory_pools, task == VRAM ? gpu : cpu, take_first_pool, NULL);
	pages = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	bench_repeat(steps[task]);
}

BENCH_ROWS({ "ROCr: `hsa_init`", .run = time_init, .external = true },
	   { "ROCr: allocate and free VRAM", .run = time_task, .external = true,
	     .parameter = VRAM },
	   { "ROCr: allocate, share and free host memory", .run = time_task, .external = true,
	     .parameter = HOST_MEMORY },
	   { "ROCr: lock and unlock", .run = time_task, .external = true, .parameter = LOCK },
	   { "ROCr: create and destroy a queue", .run = time_task, .external = true,
	     .parameter = QUEUE })

#endif
