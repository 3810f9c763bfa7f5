// SPDX-License-Identifier: MIT
/*
 * usage: guest alone|collector|mpi
 * Works a GPU from several threads, inside a runtime that takes liberties with the process. It
 * loads those by name, so that building it needs none of them. Built as a module, it serves Python.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hsakmt/hsakmt.h"

#define REQUIRE(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "guest: failed: %s\n", #condition), exit(1)))
#define CALL(function, ...) REQUIRE(hsaKmt##function(__VA_ARGS__) == HSAKMT_STATUS_SUCCESS)

#define GPU	   1
#define PAGE	   4096
#define THREADS	   3
#define ROUNDS	   40
#define SDMA_FENCE 5

__attribute__((visibility("default"))) void use_gpu(void);

static int (*start_thread)(pthread_t *, const pthread_attr_t *, void *(*)(void *),
			   void *) = pthread_create;
static int (*join_thread)(pthread_t, void **) = pthread_join;
static void (*collect)(void);

static void *gpu_page(uint32_t node)
{
	const HsaMemFlags flags = { .ui32 = {
					    .NonPaged = 1, .HostAccess = 1, .ExecuteAccess = 1 } };
	void *page;

	CALL(AllocMemory, node, PAGE, flags, &page);
	CALL(MapMemoryToGPU, page, PAGE, NULL);
	return page;
}

static void free_gpu_page(void *page)
{
	CALL(UnmapMemoryToGPU, page);
	CALL(FreeMemory, page, PAGE);
}

/* A new queue writes @value to VRAM. */
static void write_by_gpu(uint32_t value)
{
	uint32_t *ring = gpu_page(0);
	_Atomic uint32_t *target = gpu_page(GPU);
	const uint32_t packet[] = { SDMA_FENCE, (uintptr_t)target, (uintptr_t)target >> 32, value };
	HsaQueueResource queue = { 0 };

	CALL(CreateQueue, GPU, HSA_QUEUE_SDMA, 100, HSA_QUEUE_PRIORITY_NORMAL, ring, PAGE, NULL,
	     &queue);
	memcpy(ring, packet, sizeof(packet));
	*(_Atomic uint64_t *)queue.Queue_write_ptr_aql = sizeof(packet);
	*(_Atomic uint64_t *)queue.Queue_DoorBell_aql = sizeof(packet);
	while (*target != value)
		usleep(50);
	CALL(DestroyQueue, queue.QueueId);
	free_gpu_page((void *)target);
	free_gpu_page(ring);
}

static void *work(void *unused)
{
	for (uint32_t round = 1; round <= ROUNDS; round++) {
		/* Large enough that an allocator maps it, under a lock of its own. */
		char *volatile block = malloc(round << 20);

		write_by_gpu(round);
		if (collect)
			collect();
		free(block);
	}
	return NULL;
}

static void open_gpu(void)
{
	HsaSystemProperties system;

	REQUIRE(hsaKmtOpenKFD() == HSAKMT_STATUS_SUCCESS);
	CALL(AcquireSystemProperties, &system);
}

static void use_gpu_in_child(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		open_gpu();
		write_by_gpu(1);
		_exit(0);
	}
	REQUIRE(waitpid(child, &status, 0) == child && !status);
}

void use_gpu(void)
{
	pthread_t threads[THREADS];

	open_gpu();
	for (int i = 0; i < THREADS; i++)
		REQUIRE(!start_thread(&threads[i], NULL, work, NULL));
	use_gpu_in_child();
	for (int i = 0; i < THREADS; i++)
		REQUIRE(!join_thread(threads[i], NULL));
	REQUIRE(hsaKmtCloseKFD() == HSAKMT_STATUS_SUCCESS);
	REQUIRE(write(STDOUT_FILENO, "used the GPU\n", 13) == 13);
}

static void *find(const char *library, const char *name)
{
	void *handle = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
	void *symbol = handle ? dlsym(handle, name) : NULL;

	if (!symbol) {
		fprintf(stderr, "guest: %s\n", dlerror());
		exit(1);
	}
	return symbol;
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	if (!strcmp(argv[1], "collector")) {
		((void (*)(void))find("libgc.so.1", "GC_init"))();
		start_thread = find("libgc.so.1", "GC_pthread_create");
		join_thread = find("libgc.so.1", "GC_pthread_join");
		collect = find("libgc.so.1", "GC_gcollect");
	}
	if (!strcmp(argv[1], "mpi"))
		REQUIRE(!((int (*)(int *, char ***))find("libmpi.so.40", "MPI_Init"))(NULL, NULL));
	use_gpu();
	if (!strcmp(argv[1], "mpi"))
		REQUIRE(!((int (*)(void))find("libmpi.so.40", "MPI_Finalize"))());
	return 0;
}
