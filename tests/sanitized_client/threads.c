// SPDX-License-Identifier: MIT
/*
 * A program built with ThreadSanitizer, on a library built without it. The sanitizer then sees the
 * library's use of the heap and of mutexes, but none of its atomic operations.
 */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

#include "hsakmt/hsakmt.h"

#define PAGE	      4096
#define THREADS	      4
#define SCRATCH_PIECE 65536

static _Alignas(PAGE) char memory[8 * PAGE];

/* At first all register one page, and later several sizes, on GPUs that make a list need room. */
static void *lock_and_unlock(void *unused)
{
	uint32_t nodes[] = { 2, 4 };
	HsaPointerInfo info;

	for (int i = 0; i < 20000; i++)
		if (hsaKmtRegisterMemory(memory, PAGE) || hsaKmtDeregisterMemory(memory))
			abort();

	for (int i = 0; i < 2000; i++) {
		uint64_t size = (1 + i % 8) * PAGE;

		if (hsaKmtRegisterMemory(memory, size) ||
		    hsaKmtMapMemoryToGPUNodes(memory, size, NULL, (HsaMemMapFlags){ .Value = 0 },
					      i < 1000 ? 1 : 2, nodes) ||
		    hsaKmtQueryPointerInfo(memory, &info) || hsaKmtUnmapMemoryToGPU(memory) ||
		    hsaKmtDeregisterMemory(memory))
			abort();
	}
	return NULL;
}

/* Each may free the record of a piece that another has mapped, so any call may find none. */
static void *map_and_unmap(void *scratch)
{
	for (int i = 0; i < 2000; i++) {
		hsaKmtMapMemoryToGPU(scratch, SCRATCH_PIECE, NULL);
		sched_yield();
		hsaKmtUnmapMemoryToGPU(scratch);
	}
	return NULL;
}

static void run_threads(void *(*run)(void *), void *data)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, run, data);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

int main(void)
{
	const HsaMemFlags flags = { .ui32 = { .Scratch = 1, .HostAccess = 1 } };
	void *scratch;

	setenv("HSA_USE_SVM", "0", 1);
	if (hsaKmtOpenKFD() || hsaKmtAllocMemory(2, SCRATCH_PIECE, flags, &scratch) ||
	    hsaKmtMapMemoryToGPU(scratch, SCRATCH_PIECE, NULL))
		return EXIT_FAILURE;
	run_threads(lock_and_unlock, NULL);
	run_threads(map_and_unmap, scratch);
	return EXIT_SUCCESS;
}
