// SPDX-License-Identifier: MIT
/* Walks a two-GPU machine and copies around it, before and after restarting the runtime. */
#include "client.h"

#include <stdio.h>
#include <string.h>

/* Odd, and more than one copy packet can carry. */
#define SIZE (((size_t)5 << 20) + 13)

static void expect_stopped(void)
{
	uint16_t major;
	hsa_signal_t signal;

	expect(HSA_STATUS_ERROR_NOT_INITIALIZED,
	       hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &major));
	expect(HSA_STATUS_ERROR_NOT_INITIALIZED, hsa_signal_create(0, 0, NULL, &signal));
	expect(HSA_STATUS_ERROR_NOT_INITIALIZED, hsa_shut_down());
}

static hsa_status_t walk_pool(hsa_amd_memory_pool_t pool, void *data)
{
	unsigned int *pools = data;
	hsa_amd_segment_t segment;
	size_t size;

	check(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
	check(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &size));
	printf("  %s pool of %zu KiB\n", segment == HSA_AMD_SEGMENT_GLOBAL ? "global" : "group",
	       size >> 10);
	require(size >= (segment == HSA_AMD_SEGMENT_GLOBAL ? (size_t)1 << 30 : (size_t)64 << 10));
	++*pools;
	return HSA_STATUS_SUCCESS;
}

static hsa_status_t walk_agent(hsa_agent_t agent, void *data)
{
	unsigned int pools = 0;
	hsa_device_type_t type;
	char name[64];

	check(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, name));
	check(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	printf("%s\n", name);
	require(type == HSA_DEVICE_TYPE_CPU || !strcmp(name, "gfx90a"));

	check(hsa_amd_agent_iterate_memory_pools(agent, walk_pool, &pools));
	require(pools >= 2);
	return HSA_STATUS_SUCCESS;
}

static void expect_link(const struct device *from, const struct device *to,
			hsa_amd_link_info_type_t type)
{
	hsa_amd_memory_pool_link_info_t link;
	uint32_t hops;

	check(hsa_amd_agent_memory_pool_get_info(
		from->agent, to->pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS, &hops));
	require(hops == 1);
	check(hsa_amd_agent_memory_pool_get_info(from->agent, to->pool,
						 HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, &link));
	require(link.link_type == type && link.numa_distance > 0);
}

static void walk_machine(const struct client *client)
{
	require(client->gpu_count == 2);
	check(hsa_iterate_agents(walk_agent, NULL));
	for (unsigned int i = 0; i < 2; i++) {
		expect_link(&client->gpus[i], &client->cpu, HSA_AMD_LINK_INFO_TYPE_PCIE);
		expect_link(&client->cpu, &client->gpus[i], HSA_AMD_LINK_INFO_TYPE_PCIE);
		expect_link(&client->gpus[i], &client->gpus[!i], HSA_AMD_LINK_INFO_TYPE_XGMI);
	}
}

static void copy_around(const struct client *client, uint32_t seed)
{
	const struct device *route[] = { &client->cpu, &client->gpus[0], &client->gpus[1],
					 &client->cpu };
	uint8_t *stops[4];

	for (unsigned int i = 0; i < 4; i++)
		stops[i] = client_alloc(client, route[i], SIZE);

	pattern_fill(stops[0], SIZE, seed);
	for (unsigned int i = 1; i < 4; i++)
		client_copy(stops[i], route[i], stops[i - 1], route[i - 1], SIZE);
	require(pattern_matches(stops[3], SIZE, seed));
	require(stops[3][SIZE] == 0);

	for (unsigned int i = 0; i < 4; i++)
		check(hsa_amd_memory_pool_free(stops[i]));
}

int main(void)
{
	struct client client;

	expect_stopped();
	for (uint32_t round = 1; round <= 2; round++) {
		client_start(&client);
		walk_machine(&client);
		copy_around(&client, round);
		check(hsa_shut_down());
		expect_stopped();
	}
	return 0;
}
