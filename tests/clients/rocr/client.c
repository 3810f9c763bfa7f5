// SPDX-License-Identifier: MIT
#include "client.h"

#include <stdio.h>
#include <stdlib.h>

void client_require(bool holds, const char *text, const char *file, int line)
{
	if (holds)
		return;
	(void)fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
	exit(EXIT_FAILURE);
}

void client_expect(hsa_status_t wanted, hsa_status_t got, const char *text, const char *file,
		   int line)
{
	if (got == wanted)
		return;
	(void)fprintf(stderr, "%s:%d: %s gave %#x, not %#x\n", file, line, text, got, wanted);
	exit(EXIT_FAILURE);
}

static hsa_status_t take_pool(hsa_amd_memory_pool_t pool, void *data)
{
	struct device *device = data;
	hsa_amd_segment_t segment;
	hsa_device_type_t type;
	uint32_t flags;

	check(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
	if (segment != HSA_AMD_SEGMENT_GLOBAL)
		return HSA_STATUS_SUCCESS;

	check(hsa_agent_get_info(device->agent, HSA_AGENT_INFO_DEVICE, &type));
	check(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
	if (!(flags &
	      (type == HSA_DEVICE_TYPE_CPU ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT
					   : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)))
		return HSA_STATUS_SUCCESS;

	device->pool = pool;
	return HSA_STATUS_INFO_BREAK;
}

static hsa_status_t take_agent(hsa_agent_t agent, void *data)
{
	struct client *client = data;
	struct device *device = &client->cpu;
	hsa_device_type_t type;

	check(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	if (type == HSA_DEVICE_TYPE_GPU) {
		require(client->gpu_count < CLIENT_MAX_GPUS);
		device = &client->gpus[client->gpu_count++];
	}
	device->agent = agent;
	expect(HSA_STATUS_INFO_BREAK, hsa_amd_agent_iterate_memory_pools(agent, take_pool, device));
	return HSA_STATUS_SUCCESS;
}

void client_start(struct client *client)
{
	*client = (struct client){ 0 };
	check(hsa_init());
	check(hsa_iterate_agents(take_agent, client));
	require(client->cpu.agent.handle && client->gpu_count);
}

void *client_alloc(const struct client *client, const struct device *device, size_t size)
{
	hsa_agent_t agents[CLIENT_MAX_GPUS];
	void *memory;

	for (unsigned int i = 0; i < client->gpu_count; i++)
		agents[i] = client->gpus[i].agent;
	check(hsa_amd_memory_pool_allocate(device->pool, size, 0, &memory));
	check(hsa_amd_agents_allow_access(client->gpu_count, agents, NULL, memory));
	return memory;
}

void client_finish(hsa_signal_t signal)
{
	require(hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
					  HSA_WAIT_STATE_BLOCKED) == 0);
	check(hsa_signal_destroy(signal));
}

void client_copy(void *to, const struct device *to_device, const void *from,
		 const struct device *from_device, size_t size)
{
	hsa_signal_t done;

	check(hsa_signal_create(1, 0, NULL, &done));
	check(hsa_amd_memory_async_copy(to, to_device->agent, from, from_device->agent, size, 0,
					NULL, done));
	client_finish(done);
}

/* No two pages are alike, so a copy to the wrong offset shows. */
static uint8_t pattern_byte(size_t index, uint32_t seed)
{
	return ((uint32_t)index + seed) * 2654435761U >> 24;
}

void pattern_fill(uint8_t *bytes, size_t size, uint32_t seed)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = pattern_byte(i, seed);
}

bool pattern_matches(const uint8_t *bytes, size_t size, uint32_t seed)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] != pattern_byte(i, seed))
			return false;
	return true;
}
