// SPDX-License-Identifier: MIT
/* Arithmetic that every layer uses. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define KIB (1ULL << 10)
#define MIB (1ULL << 20)
#define GIB (1ULL << 30)
#define TIB (1ULL << 40)

#define ARRAY_SIZE(array)		(sizeof(array) / sizeof((array)[0]))
#define container_of(ptr, type, member) ((type *)(void *)((char *)(ptr) - offsetof(type, member)))

#define likely(condition)   __builtin_expect(!!(condition), true)
#define unlikely(condition) __builtin_expect(!!(condition), false)

/*
 * FLATTEN is for a frequent call in which our own work counts. All that it calls is inlined, except
 * what is OUT_OF_LINE: the rare or large parts.
 */
#define FLATTEN	    __attribute__((flatten))
#define OUT_OF_LINE __attribute__((noinline))

/* For what most calls read and few write. Such variables share cache lines with no others. */
#define READ_MOSTLY __attribute__((section(".data.read_mostly")))

/* In these, @alignment is a power of two. */

static inline uint64_t align_down(uint64_t value, uint64_t alignment)
{
	return value & ~(alignment - 1);
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
	return align_down(value + alignment - 1, alignment);
}

static inline bool is_aligned(uint64_t value, uint64_t alignment)
{
	return !(value & (alignment - 1));
}

static inline bool is_power_of_two(uint64_t value)
{
	return value && is_aligned(value, value);
}

/* Whether @err says that the process ran out of something, rather than that its request was bad. */
static inline bool is_shortage(int err)
{
	return err == -ENOMEM || err == -EMFILE || err == -ENFILE;
}
