// SPDX-License-Identifier: MIT
/* Shares device memory with a second process, which reads it and writes an answer there. */
#include "client.h"

#include <sys/wait.h>
#include <unistd.h>

#define SIZE ((size_t)2 << 20)

enum {
	QUESTION = 1,
	ANSWER
};

static void put(const struct client *client, void *memory, uint32_t seed)
{
	uint8_t *bytes = client_alloc(client, &client->cpu, SIZE);

	pattern_fill(bytes, SIZE, seed);
	client_copy(memory, &client->gpus[0], bytes, &client->cpu, SIZE);
	check(hsa_amd_memory_pool_free(bytes));
}

static bool holds(const struct client *client, const void *memory, uint32_t seed)
{
	uint8_t *bytes = client_alloc(client, &client->cpu, SIZE);
	bool matches;

	client_copy(bytes, &client->cpu, memory, &client->gpus[0], SIZE);
	matches = pattern_matches(bytes, SIZE, seed);
	check(hsa_amd_memory_pool_free(bytes));
	return matches;
}

static void answer(const struct client *client, int channel)
{
	hsa_amd_ipc_memory_t handle;
	void *memory;

	require(read(channel, &handle, sizeof(handle)) == sizeof(handle));
	check(hsa_amd_ipc_memory_attach(&handle, SIZE, 1, &client->gpus[0].agent, &memory));
	require(holds(client, memory, QUESTION));
	put(client, memory, ANSWER);
	check(hsa_amd_ipc_memory_detach(memory));
}

static void ask(const struct client *client, int channel, pid_t child)
{
	void *memory = client_alloc(client, &client->gpus[0], SIZE);
	hsa_amd_ipc_memory_t handle;
	int status;

	put(client, memory, QUESTION);
	check(hsa_amd_ipc_memory_create(memory, SIZE, &handle));
	require(write(channel, &handle, sizeof(handle)) == sizeof(handle));
	require(waitpid(child, &status, 0) == child);
	require(status == 0);
	require(holds(client, memory, ANSWER));
	check(hsa_amd_memory_pool_free(memory));
}

int main(void)
{
	struct client client;
	int channel[2];
	pid_t child;

	require(pipe(channel) == 0);
	child = fork();
	require(child >= 0);
	close(channel[child ? 0 : 1]);

	client_start(&client);
	if (child)
		ask(&client, channel[1], child);
	else
		answer(&client, channel[0]);
	check(hsa_shut_down());
	return 0;
}
