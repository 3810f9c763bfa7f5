// SPDX-License-Identifier: MIT
#include "os/spin.h"

#include <time.h>

#include "util/cancel.h"

/* These add up to a few microseconds, which outlasts any holder that makes no system call. */
#define BUSY_ROUNDS	 7
#define FIRST_BUSY_STEPS 256

#define FIRST_SLEEP_NS	20000L
#define SLEEP_DOUBLINGS 4U

static void sleep_for(long nanoseconds)
{
	NO_CANCELLATION;

	clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){ 0, nanoseconds }, NULL);
}

OUT_OF_LINE void spin_pause(unsigned int round)
{
	if (round >= BUSY_ROUNDS) {
		sleep_for(FIRST_SLEEP_NS << MIN(round - BUSY_ROUNDS, SLEEP_DOUBLINGS));
		return;
	}
	for (unsigned int steps = FIRST_BUSY_STEPS << round; steps; steps--)
		atomic_signal_fence(memory_order_seq_cst); /* keeps the loop */
}

OUT_OF_LINE void spin_lock_contended(struct spin *spin)
{
	unsigned int round = 0;

	do
		spin_pause(round++);
	while (!spin_trylock(spin));
}
