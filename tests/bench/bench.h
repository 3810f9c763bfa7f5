// SPDX-License-Identifier: MIT
/*
 * What a case of the benchmark uses. To add cases, put a file with BENCH_ROWS() or STEP() in this
 * directory. Each row runs on this library and on another, in turns, in processes of their own.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "control.h"
#include "hsakmt/hsakmt.h"

#define PAGE 4096UL

struct row {
	const char *name;
	const char *machine;  /* NULL for three, with 1, 8 and 64 GPUs */
	const char *driver;   /* NULL for mainline */
	const char *variable; /* NAME=VALUE, or NULL */
	unsigned long parameter;

	/* Either this, which gets a fresh process and measures as it likes: */
	void (*run)(unsigned long parameter);
	/*
	 * Or a step for bench_repeat(). Such rows share a process in which bench_open() has been
	 * called, so @finish must undo @prepare. Either of those two may be NULL.
	 */
	void (*step)(void);
	void (*prepare)(unsigned long parameter);
	void (*finish)(void);

	/* Takes the other library's turn, with ours loaded, to show how near we come to the least
	 * possible work. */
	void (*bare)(unsigned long parameter);
	const char *unit; /* of bench_report(), or NULL for nanoseconds */
	bool parallel;	  /* several threads may take its step at once */
	bool waits;	  /* time spent asleep counts */
	bool linear;	  /* the other library's time grows with the size, so a ratio says little */
	bool alone;	  /* the other library has nothing like it */
	bool external;	  /* it needs ROCr or a program, so the check of the rows passes over it */
	bool runs_gpu;	  /* it needs the whole simulator, and not only its books */
};

#define BENCH_JOIN(a, b)     a##b
#define BENCH_NUMBERED(a, b) BENCH_JOIN(a, b)
#define BENCH_AT_START	     __attribute__((constructor)) static void BENCH_NUMBERED(add_, __LINE__)(void)

/* BENCH_ROWS({ "Name", .run = ... }, { "Name", .step = ... }) */
#define BENCH_ROWS(...)                                           \
	BENCH_AT_START                                            \
	{                                                         \
		static const struct row rows[] = { __VA_ARGS__ }; \
		bench_add(rows, sizeof(rows) / sizeof(*rows));    \
	}

/* One row and its step: STEP("Name", .prepare = ...) { ... } */
#define STEP(...)                                                                    \
	static void BENCH_NUMBERED(step_, __LINE__)(void);                           \
	BENCH_ROWS({ .name = __VA_ARGS__, .step = BENCH_NUMBERED(step_, __LINE__) }) \
	static void BENCH_NUMBERED(step_, __LINE__)(void)

/* Says why exported functions have no row: UNTIMED("the reason", "OpenKFD CloseKFD") */
#define UNTIMED(reason, functions)       \
	BENCH_AT_START                   \
	{                                \
		bench_excuse(functions); \
	}

void bench_add(const struct row *rows, size_t count);
void bench_excuse(const char *functions);

/* Calling the library */

/* A place that calls a function. The linker gathers these, so all are looked up beforehand. */
struct call_site {
	const char *name;
	void *function;
	bool timed;
};

/* The function of that name in the library being measured: KMT(OpenKFD)() */
#define KMT(name)                                                                                 \
	({                                                                                        \
		static struct call_site site                                                      \
			__attribute__((used, section("call_sites"), aligned(sizeof(void *)))) = { \
				#name, bench_lack_function, false                                 \
			};                                                                        \
		if (bench_auditing)                                                               \
			site.timed = true;                                                        \
		(__typeof__(&hsaKmt##name))site.function;                                         \
	})

extern bool bench_auditing;

/* Stands for each function that the library lacks. It ends the row. */
void bench_lack_function(void);

/* Fails the row unless @call gives @status: a failing call would be a fast one. */
#define EXPECT(call, status) bench_expect((call) == HSAKMT_STATUS_##status, #call)
#define MUST(call)	     EXPECT(call, SUCCESS)

__attribute__((noreturn)) void bench_fail(const char *what);

static inline void bench_expect(bool holds, const char *what)
{
	if (!holds)
		bench_fail(what);
}

/* The path of the library being measured, and whether that is this project's. */
extern const char *bench_library;
extern bool bench_is_ours;

/* The name of the row's machine, and the ROCr that the command line chooses. */
extern const char *bench_machine, *bench_runtime;

/* Opens and acquires. Returns the middle one of the GPU nodes, and leaves it in bench_gpu. */
uint32_t bench_open(void);
extern uint32_t bench_gpu;

/* Measuring. A row's @run does one of these three. */

/* Times the first call of @step, later ones, and, for a parallel row, those of four threads. */
void bench_repeat(void (*step)(void));

/* Times what lies between, and counts the first thread's system calls. */
void bench_start(void);
void bench_stop(unsigned long operations);

void bench_report(double value);

/* @wanted, or fewer in the slow pass that counts system calls. */
unsigned long bench_repeats(unsigned long wanted);

/* @wanted, or fewer when the rows are only being checked. For numbers of live objects. */
unsigned long bench_size(unsigned long wanted);

/* Runs a program without output. Returns its CPU time in nanoseconds, and its peak memory. */
double bench_spawn(const char *const arguments[], double *mebibytes);

/* The library's use of the heap, overhead included, since the first call of either. One thread. */
long bench_heap_bytes(void);
long bench_heap_allocations(void);
