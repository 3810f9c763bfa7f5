// SPDX-License-Identifier: MIT
/*
 * Shares device memory and a signal with a second process. That reads the memory with another GPU,
 * writes an answer there and, with the argument "signal", clears the signal.
 */
#include "client.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* ROCr cuts the small ones from one block, and adds their offsets to the block's handle. */
static const size_t sizes[] = { (size_t)2 << 20, 4096, 8192 };

#define BUFFERS (sizeof(sizes) / sizeof(sizes[0]))

enum {
	QUESTION = 1,
	ANSWER = QUESTION + BUFFERS
};

struct handles {
	hsa_amd_ipc_memory_t buffers[BUFFERS];
	hsa_amd_ipc_signal_t answered;
};

static struct client client;
static const struct device *gpu;
static bool uses_signal;

static void put(void *memory, size_t size, uint32_t seed)
{
	uint8_t *bytes = client_alloc(&client, &client.cpu, size);

	pattern_fill(bytes, size, seed);
	client_copy(memory, gpu, bytes, &client.cpu, size);
	check(hsa_amd_memory_pool_free(bytes));
}

static bool holds(const void *memory, size_t size, uint32_t seed)
{
	uint8_t *bytes = client_alloc(&client, &client.cpu, size);
	bool matches;

	client_copy(bytes, &client.cpu, memory, gpu, size);
	matches = pattern_matches(bytes, size, seed);
	check(hsa_amd_memory_pool_free(bytes));
	return matches;
}

static void answer(int channel)
{
	struct handles handles;
	hsa_signal_t answered;
	void *memory;

	gpu = &client.gpus[client.gpu_count - 1];
	require(read(channel, &handles, sizeof(handles)) == sizeof(handles));
	for (size_t i = 0; i < BUFFERS; i++) {
		check(hsa_amd_ipc_memory_attach(&handles.buffers[i], sizes[i], 1, &gpu->agent,
						&memory));
		require(holds(memory, sizes[i], QUESTION + i));
		put(memory, sizes[i], ANSWER + i);
		check(hsa_amd_ipc_memory_detach(memory));
	}
	if (!uses_signal)
		return;
	check(hsa_amd_ipc_signal_attach(&handles.answered, &answered));
	hsa_signal_store_screlease(answered, 0);
	check(hsa_signal_destroy(answered));
}

static void ask(int channel, pid_t child)
{
	struct handles handles;
	hsa_signal_t answered;
	void *memory[BUFFERS];
	int status;

	gpu = &client.gpus[0];
	for (size_t i = 0; i < BUFFERS; i++) {
		memory[i] = client_alloc(&client, gpu, sizes[i]);
		put(memory[i], sizes[i], QUESTION + i);
	}
	for (size_t i = 0; i < BUFFERS; i++)
		check(hsa_amd_ipc_memory_create(memory[i], sizes[i], &handles.buffers[i]));
	check(hsa_amd_signal_create(1, 0, NULL, HSA_AMD_SIGNAL_IPC, &answered));
	check(hsa_amd_ipc_signal_create(answered, &handles.answered));

	require(write(channel, &handles, sizeof(handles)) == sizeof(handles));
	require(waitpid(child, &status, 0) == child);
	require(status == 0);
	require(hsa_signal_load_scacquire(answered) == !uses_signal);
	check(hsa_signal_destroy(answered));
	for (size_t i = 0; i < BUFFERS; i++) {
		require(holds(memory[i], sizes[i], ANSWER + i));
		check(hsa_amd_memory_pool_free(memory[i]));
	}
}

int main(int argc, char **argv)
{
	int channel[2];
	pid_t child;

	uses_signal = argc > 1 && !strcmp(argv[1], "signal");
	require(pipe(channel) == 0);
	child = fork();
	require(child >= 0);
	close(channel[child ? 0 : 1]);

	client_start(&client);
	if (child)
		ask(channel[1], child);
	else
		answer(channel[0]);
	check(hsa_shut_down());
	return 0;
}
