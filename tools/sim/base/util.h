// SPDX-License-Identifier: MIT
/* Arithmetic and clocks that every layer uses. */
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#define ARRAY_SIZE(array)		(sizeof(array) / sizeof((array)[0]))
#define container_of(ptr, type, member) ((type *)((char *)(ptr) - offsetof(type, member)))

#define PRINTF(string, checked) __attribute__((format(printf, string, checked)))

/* For code that a sanitizer's runtime calls while it is still starting. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

#define NS_PER_MS     1000000ULL
#define NS_PER_SECOND 1000000000ULL
#define GPU_CLOCK_HZ  100000000
#define GPU_PAGE_SIZE 4096

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
	return (value + step - 1) / step * step;
}

static inline uint64_t nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static inline uint64_t driver_now(void)
{
	return nanoseconds(CLOCK_MONOTONIC);
}

/* The counter behind GET_CLOCK_COUNTERS and all GPU timestamps. */
static inline uint64_t gpu_clock(void)
{
	return driver_now() / (NS_PER_SECOND / GPU_CLOCK_HZ);
}
