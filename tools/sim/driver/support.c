// SPDX-License-Identifier: MIT
/* Clocks, messages and the simulator's own memory. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "driver/driver.h"

uint64_t driver_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

uint64_t gpu_clock(void)
{
	return driver_now() / (1000000000 / GPU_CLOCK_HZ);
}

void driver_report(const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	/* Not through stderr, whose lock a thread that waits for ours may hold. */
	dprintf(STDERR_FILENO, "hsakmt-sim: %s\n", text);
}

static void *or_abort(void *memory)
{
	if (!memory) {
		driver_report("out of memory");
		abort();
	}
	return memory;
}

void *driver_alloc(size_t size)
{
	return or_abort(calloc(1, size ? size : 1));
}

void *driver_resize(void *array, size_t count, size_t size)
{
	return or_abort(reallocarray(array, count ? count : 1, size));
}

void driver_abandon(const void *state, size_t size)
{
	static struct relic {
		struct relic *next;
		char state[];
	} *volatile relics;
	struct relic *relic = driver_alloc(sizeof(*relic) + size);

	memcpy(relic->state, state, size);
	relic->next = relics;
	relics = relic;
}
