// SPDX-License-Identifier: MIT
/* A row of the benchmark runs in a fresh process, once for each library and round. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "control.h"
#include "hsakmt/hsakmt.h"

struct row {
	const char *name;
	const char *machine;
	const char *variable; /* NAME=VALUE, or NULL */
	void (*run)(unsigned long parameter);
	unsigned long parameter;
	const char *unit; /* of bench_report(); NULL for a row that is timed */
};

/* Adds a file's rows: BENCH_ROWS({ .name = ... }, { .name = ... }) */
#define BENCH_ROWS(...)                                           \
	__attribute__((constructor)) static void add_rows(void)   \
	{                                                         \
		static const struct row rows[] = { __VA_ARGS__ }; \
		bench_add(rows, sizeof(rows) / sizeof(*rows));    \
	}

void bench_add(const struct row *rows, size_t count);

/* The function of that name in the library being measured: KMT(OpenKFD)() */
#define KMT(name)                                                \
	({                                                       \
		static void *_Atomic function;                   \
		if (!function)                                   \
			function = bench_symbol("hsaKmt" #name); \
		(__typeof__(&hsaKmt##name))function;             \
	})

void *bench_symbol(const char *name);

/* Ends the benchmark unless @call gives @status: a failing call would be a fast one. */
#define EXPECT(call, status) bench_expect((call) == HSAKMT_STATUS_##status, #call)
#define MUST(call)	     EXPECT(call, SUCCESS)

void bench_expect(bool holds, const char *what);

/* Opens and acquires. Returns the first GPU node. */
uint32_t bench_open(void);

/* @wanted, or fewer in the slow pass that counts system calls. */
unsigned long bench_repeats(unsigned long wanted);

/* A row calls either these two, once, or the third. */
void bench_start(void);
void bench_stop(unsigned long operations);
void bench_report(double value);

/* The library's use of the heap, overhead included, since the first call of either. One thread. */
long bench_heap_bytes(void);
long bench_heap_allocations(void);
