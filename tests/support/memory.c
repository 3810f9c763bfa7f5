// SPDX-License-Identifier: MIT
#include "support/memory.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

HsaPointerInfo pointer_info(const void *address)
{
	HsaPointerInfo info;

	assert_ok(hsaKmtQueryPointerInfo(address, &info));
	return info;
}

struct sim_buffer driver_buffer(const void *gpu_address)
{
	struct sim_buffer buffer;

	ck_assert(sim_find_buffer((uintptr_t)gpu_address, &buffer));
	return buffer;
}

bool is_known(const void *address)
{
	HsaPointerInfo info;

	return hsaKmtQueryPointerInfo(address, &info) == HSAKMT_STATUS_SUCCESS;
}

unsigned int mapped_gpus(const void *address)
{
	HsaPointerInfo info = pointer_info(address);
	struct sim_buffer buffer = driver_buffer((void *)info.GPUAddress);
	unsigned int by_library = 0, by_driver = 0;

	for (uint32_t i = 0; i < info.NMappedNodes; i++)
		by_library |= 1U << (info.MappedNodes[i] - gpu_node(0));
	for (uint32_t i = 0, gpu = 0; i < buffer.mapped_count; i++) {
		while (gpu_id(gpu) != buffer.mapped_gpu_ids[i])
			gpu++;
		by_driver |= 1U << gpu;
	}
	ck_assert_uint_eq(by_library, by_driver);
	ck_assert_uint_eq(info.NMappedNodes, buffer.mapped_count);
	return by_driver;
}

HSAKMT_STATUS map_to_gpus(void *address, uint64_t size, unsigned int gpus)
{
	uint32_t nodes[32], count = 0;

	for (unsigned int gpu = 0; gpus >> gpu; gpu++)
		if (gpus >> gpu & 1)
			nodes[count++] = gpu_node(gpu);
	return hsaKmtMapMemoryToGPUNodes(address, size, NULL, (HsaMemMapFlags){ .Value = 0 }, count,
					 nodes);
}

char *map_registered(void *address, uint64_t size)
{
	uint64_t alias = 0;

	verify(!hsaKmtRegisterMemory(address, size));
	verify(!hsaKmtMapMemoryToGPU(address, size, &alias));
	return (char *)alias;
}

bool gpu_reaches(const void *gpu_address)
{
	char byte;

	return sim_gpu_read(gpu_id(0), (uintptr_t)gpu_address, &byte, 1);
}

const char *cpu_access(const void *address)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	static char line[4096];
	char *rest, *access = NULL;

	ck_assert_ptr_nonnull(maps);
	while (!access && fgets(line, sizeof(line), maps)) {
		uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);

		if (start <= (uintptr_t)address && (uintptr_t)address < end) {
			access = rest + 1;
			access[4] = '\0';
		}
	}
	fclose(maps);
	return access ? access : "";
}

bool is_inherited(const void *address)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(is_cpu_mapped(address));
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert(WIFEXITED(status));
	return WEXITSTATUS(status);
}

size_t calls_for_a_buffer(void)
{
	size_t count;

	sim_trace_start();
	assert_ok(hsaKmtFreeMemory(allocate(gpu_node(0), 16 * PAGE, VRAM), 16 * PAGE));
	sim_trace_stop(&count);
	return count;
}

HsaMemoryProperties gpu_heap(HSA_HEAPTYPE type)
{
	HsaMemoryProperties banks[8];

	assert_ok(hsaKmtGetNodeMemoryProperties(gpu_node(0), ARRAY_SIZE(banks), banks));
	for (size_t i = 0; i < ARRAY_SIZE(banks); i++)
		if (banks[i].HeapType == type)
			return banks[i];
	return (HsaMemoryProperties){ .SizeInBytes = 0 };
}
