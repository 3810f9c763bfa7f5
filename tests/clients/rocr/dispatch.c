// SPDX-License-Identifier: MIT
/*
 * Loads the code object named on the command line (kernels.cl) and dispatches its kernels. With a
 * second argument, it prints the end of a buffer and lets a kernel write past that instead.
 */
#include "client.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The last workgroup is not full. */
#define ITEMS	  1000
#define UNTOUCHED 0xffffffff

static hsa_executable_t load(hsa_agent_t agent, const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);
	hsa_code_object_reader_t reader;
	hsa_executable_t executable;

	require(file >= 0);
	check(hsa_code_object_reader_create_from_file(file, &reader));
	check(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
					NULL, &executable));
	check(hsa_executable_load_agent_code_object(executable, agent, reader, NULL, NULL));
	check(hsa_executable_freeze(executable, NULL));
	check(hsa_code_object_reader_destroy(reader));
	close(file);
	return executable;
}

static hsa_kernel_dispatch_packet_t describe(hsa_executable_t executable, hsa_agent_t agent,
					     const char *name)
{
	hsa_kernel_dispatch_packet_t packet = {
		.header = HSA_PACKET_TYPE_KERNEL_DISPATCH,
		.setup = 1,
		.workgroup_size_x = 64,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = ITEMS,
		.grid_size_y = 1,
		.grid_size_z = 1,
	};
	hsa_executable_symbol_t symbol;

	check(hsa_executable_get_symbol_by_name(executable, name, &agent, &symbol));
	check(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
					     &packet.kernel_object));
	check(hsa_executable_symbol_get_info(symbol,
					     HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
					     &packet.private_segment_size));
	return packet;
}

static void submit(hsa_queue_t *queue, hsa_kernel_dispatch_packet_t packet)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_kernel_dispatch_packet_t *slot = queue->base_address;
	uint16_t header = packet.header;

	slot += index % queue->size;
	packet.header = HSA_PACKET_TYPE_INVALID;
	*slot = packet;
	__atomic_store_n(&slot->header, header, __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
}

static void run(const struct client *client, hsa_queue_t *queue,
		hsa_kernel_dispatch_packet_t packet, uint32_t (*expected)(uint32_t item))
{
	const size_t size = (ITEMS + 1) * sizeof(uint32_t);
	uint32_t *out = client_alloc(client, &client->cpu, size);
	uint32_t **arguments = client_alloc(client, &client->cpu, 4096);
	hsa_amd_profiling_dispatch_time_t time;

	memset(out, 0xff, size);
	arguments[0] = out;
	packet.kernarg_address = arguments;
	check(hsa_signal_create(1, 0, NULL, &packet.completion_signal));
	submit(queue, packet);
	hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
				  HSA_WAIT_STATE_BLOCKED);
	check(hsa_amd_profiling_get_dispatch_time(client->gpus[0].agent, packet.completion_signal,
						  &time));
	client_finish(packet.completion_signal);

	require(time.start && time.start < time.end);
	for (uint32_t i = 0; i < ITEMS; i++)
		require(out[i] == expected(i));
	require(out[ITEMS] == UNTOUCHED);
	check(hsa_amd_memory_pool_free(arguments));
	check(hsa_amd_memory_pool_free(out));
}

static uint32_t square(uint32_t item)
{
	return item * item;
}

static uint32_t spill(uint32_t item)
{
	return item % 100 * item;
}

static void note_error(hsa_status_t status, hsa_queue_t *queue, void *data)
{
	hsa_signal_store_screlease(*(hsa_signal_t *)data, status);
}

static void refuse_bad_packet(hsa_queue_t *queue, hsa_signal_t error)
{
	submit(queue, (hsa_kernel_dispatch_packet_t){ .header = 0x7f });
	require(hsa_signal_wait_scacquire(error, HSA_SIGNAL_CONDITION_NE, 0, UINT64_MAX,
					  HSA_WAIT_STATE_BLOCKED) ==
		HSA_STATUS_ERROR_INVALID_PACKET_FORMAT);
}

/* The runtime's report of the fault ends the program. */
static void overrun(const struct client *client, hsa_queue_t *queue,
		    hsa_kernel_dispatch_packet_t packet)
{
	const size_t size = (size_t)2 << 20;
	uint32_t *buffer = client_alloc(client, &client->gpus[0], size);
	uint32_t *end = buffer + size / sizeof(*buffer);
	uint32_t **arguments = client_alloc(client, &client->cpu, 4096);

	printf("expect: ^Memory access fault by GPU node-1 .*on address %p[.:] \n", (void *)end);
	require(fflush(stdout) == 0);
	arguments[0] = end - ITEMS / 2;
	packet.kernarg_address = arguments;
	check(hsa_signal_create(1, 0, NULL, &packet.completion_signal));
	submit(queue, packet);
	client_finish(packet.completion_signal);
}

int main(int argc, char **argv)
{
	hsa_kernel_dispatch_packet_t packet;
	hsa_executable_t executable;
	struct client client;
	hsa_signal_t error;
	hsa_queue_t *queue;
	hsa_agent_t agent;

	require(argc >= 2);
	client_start(&client);
	agent = client.gpus[0].agent;
	executable = load(agent, argv[1]);
	check(hsa_signal_create(0, 0, NULL, &error));
	check(hsa_queue_create(agent, 64, HSA_QUEUE_TYPE_SINGLE, note_error, &error, 0, 0, &queue));
	check(hsa_amd_profiling_set_profiler_enabled(queue, 1));

	packet = describe(executable, agent, "square.kd");
	if (argc > 2)
		overrun(&client, queue, packet);

	/* Often enough to go round the ring. */
	for (unsigned int i = 0; i < queue->size + 2; i++)
		run(&client, queue, packet, square);

	packet = describe(executable, agent, "spill.kd");
	require(packet.private_segment_size >= 400);
	/* Twice, since the runtime may lend scratch for one dispatch only. */
	run(&client, queue, packet, spill);
	run(&client, queue, packet, spill);

	/* In a virtual machine ROCr cannot suspend the broken queue, and asserts that it can. */
	if (!getenv("IN_GUEST"))
		refuse_bad_packet(queue, error);
	check(hsa_queue_destroy(queue));
	check(hsa_executable_destroy(executable));
	check(hsa_shut_down());
	return 0;
}
