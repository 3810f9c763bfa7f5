// SPDX-License-Identifier: MIT
/* Whole programs, from start to exit. AMD's library can serve none of them. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "machine.h"

#define PROGRAM .alone = true, .external = true

/* They inherit the row's machine, and need only the simulator itself. */
static void time_command(const char *const arguments[])
{
	setenv("LD_PRELOAD", SIMULATOR, true);
	bench_report(bench_spawn(arguments, NULL));
}

static void show_topology(unsigned long as_json)
{
	time_command((const char *[]){ COMMAND, "topology", as_json ? "--json" : NULL, NULL });
}

static void run_doctor(unsigned long unused)
{
	time_command((const char *[]){ COMMAND, "doctor", "--no-runtimes", NULL });
}

static void capture(unsigned long unused)
{
	char scratch[] = "/tmp/hsakmt-bench-XXXXXX", target[64];

	bench_expect(mkdtemp(scratch), "mkdtemp");
	snprintf(target, sizeof(target), "%s/machine", scratch);
	time_command((const char *[]){ COMMAND, "capture", target, NULL });
	machine_remove(scratch);
}

static void simulate(unsigned long unused)
{
	const char *const arguments[] = {
		COMMAND, "sim", "--machine", bench_machine, "true", NULL
	};

	bench_report(bench_spawn(arguments, NULL));
}

BENCH_ROWS({ "`hsakmt topology`", .run = show_topology, PROGRAM },
	   { "`hsakmt topology --json`", .run = show_topology, .parameter = true, PROGRAM },
	   { "`hsakmt doctor --no-runtimes`", .run = run_doctor, PROGRAM },
	   { "`hsakmt capture`", .run = capture, PROGRAM },
	   { "`hsakmt sim true`", .run = simulate, PROGRAM })

#ifdef VECTOR_ADD

static void vector_add(unsigned long weigh)
{
	double mebibytes;
	double time = bench_spawn((const char *[]){ COMMAND, "sim", VECTOR_ADD, NULL }, &mebibytes);

	bench_report(weigh ? mebibytes : time);
}

BENCH_ROWS({ "HIP vector add of a million floats", .machine = "gfx90a", .run = vector_add,
	     PROGRAM },
	   { "HIP vector add, peak memory", .machine = "gfx90a", .run = vector_add,
	     .parameter = true, .unit = "MiB", PROGRAM })

#endif
