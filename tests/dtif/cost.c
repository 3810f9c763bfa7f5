// SPDX-License-Identifier: MIT
/* Measures what libdtif.so's mode changes in ROCr. Prints a figure and its name on each line. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "clients/rocr/client.h"

#define ROUND_TRIPS  200
#define RINGS	     200000
#define PAUSE_MICROS 200000

static double nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Submits a barrier that waits for @gate, unless that is no signal, and then completes @done. */
static uint64_t submit(hsa_queue_t *queue, hsa_signal_t gate, hsa_signal_t done)
{
	const uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_barrier_and_packet_t *packet =
		(hsa_barrier_and_packet_t *)queue->base_address + index % queue->size;

	hsa_signal_store_relaxed(done, 1);
	*packet = (hsa_barrier_and_packet_t){ .header = HSA_PACKET_TYPE_INVALID,
					      .dep_signal = { gate },
					      .completion_signal = done };
	__atomic_store_n(&packet->header, HSA_PACKET_TYPE_BARRIER_AND, __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, index);
	return index;
}

static void await(hsa_signal_t done)
{
	while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		continue;
}

static void *open_gate_later(void *gate)
{
	usleep(PAUSE_MICROS);
	hsa_signal_store_screlease(*(hsa_signal_t *)gate, 0);
	return NULL;
}

static void time_packets(hsa_queue_t *queue, hsa_signal_t done)
{
	double start = nanoseconds(CLOCK_MONOTONIC);
	uint64_t last = 0;

	for (int i = 0; i < ROUND_TRIPS; i++) {
		last = submit(queue, (hsa_signal_t){ 0 }, done);
		await(done);
	}
	printf("%.0f Submit a packet and wait for it (us)\n",
	       (nanoseconds(CLOCK_MONOTONIC) - start) / ROUND_TRIPS / 1e3);

	start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
	for (int i = 0; i < RINGS; i++)
		hsa_signal_store_screlease(queue->doorbell_signal, last);
	printf("%.0f Ring a doorbell (ns)\n",
	       (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start) / RINGS);
}

static void time_waiting(hsa_queue_t *queue, hsa_signal_t done)
{
	double start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
	hsa_signal_t gate;
	pthread_t opener;

	usleep(PAUSE_MICROS);
	printf("%.0f CPU used while the program sleeps (%% of a core)\n",
	       (nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - start) / PAUSE_MICROS / 10);

	check(hsa_signal_create(1, 0, NULL, &gate));
	require(!pthread_create(&opener, NULL, open_gate_later, &gate));
	submit(queue, gate, done);
	start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
	await(done);
	printf("%.0f CPU used while it waits for the GPU (%% of a core)\n",
	       (nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - start) / PAUSE_MICROS / 10);
	pthread_join(opener, NULL);
	check(hsa_signal_destroy(gate));
}

int main(void)
{
	const double start = nanoseconds(CLOCK_MONOTONIC);
	struct client client;
	hsa_queue_t *queue;
	hsa_signal_t done;

	client_start(&client);
	printf("%.0f Start ROCr (us)\n", (nanoseconds(CLOCK_MONOTONIC) - start) / 1e3);

	check(hsa_queue_create(client.gpus[0].agent, 256, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0,
			       &queue));
	check(hsa_signal_create(0, 0, NULL, &done));
	time_packets(queue, done);
	time_waiting(queue, done);
	check(hsa_queue_destroy(queue));
	check(hsa_signal_destroy(done));
	check(hsa_shut_down());
	return 0;
}
