// SPDX-License-Identifier: MIT
/*
 * A program built with ThreadSanitizer, on a library built without it. The sanitizer then sees the
 * library's use of the heap and of mutexes, but none of its atomic operations.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "hsakmt/hsakmt.h"

#define PAGE	4096
#define THREADS 4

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

int main(void)
{
	pthread_t threads[THREADS];

	setenv("HSA_USE_SVM", "0", 1);
	if (hsaKmtOpenKFD())
		return EXIT_FAILURE;
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, lock_and_unlock, NULL);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return EXIT_SUCCESS;
}
