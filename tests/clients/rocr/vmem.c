// SPDX-License-Identifier: MIT
/* Reserves addresses, maps device memory there and elsewhere, and copies through both. */
#include "client.h"

#define SIZE ((size_t)2 << 20)

static void map(const struct client *client, void *address, hsa_amd_vmem_alloc_handle_t memory)
{
	hsa_amd_memory_access_desc_t access = { HSA_ACCESS_PERMISSION_RW, client->gpus[0].agent };
	hsa_access_permission_t granted;

	check(hsa_amd_vmem_map(address, SIZE, 0, memory, 0));
	check(hsa_amd_vmem_set_access(address, SIZE, &access, 1));
	check(hsa_amd_vmem_get_access(address, &granted, client->gpus[0].agent));
	require(granted == HSA_ACCESS_PERMISSION_RW);
}

int main(void)
{
	hsa_amd_vmem_alloc_handle_t memory;
	struct client client;
	const struct device *gpu = &client.gpus[0];
	uint8_t *source, *result;
	void *first, *second;

	client_start(&client);
	source = client_alloc(&client, &client.cpu, SIZE);
	result = client_alloc(&client, &client.cpu, SIZE);
	pattern_fill(source, SIZE, 1);

	check(hsa_amd_vmem_address_reserve(&first, SIZE, 0, 0));
	check(hsa_amd_vmem_address_reserve(&second, SIZE, 0, 0));
	check(hsa_amd_vmem_handle_create(gpu->pool, SIZE, MEMORY_TYPE_NONE, 0, &memory));

	map(&client, first, memory);
	client_copy(first, gpu, source, &client.cpu, SIZE);
	check(hsa_amd_vmem_unmap(first, SIZE));

	/* The bytes belong to the memory, not to the address. */
	map(&client, second, memory);
	client_copy(result, &client.cpu, second, gpu, SIZE);
	require(pattern_matches(result, SIZE, 1));
	check(hsa_amd_vmem_unmap(second, SIZE));

	check(hsa_amd_vmem_handle_release(memory));
	check(hsa_amd_vmem_address_free(first, SIZE));
	check(hsa_amd_vmem_address_free(second, SIZE));
	check(hsa_shut_down());
	return 0;
}
