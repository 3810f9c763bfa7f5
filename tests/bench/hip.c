// SPDX-License-Identifier: MIT
/*
 * A whole HIP program under hsakmt sim. Debian's ROCr cannot start on AMD's current library, whose
 * structures have grown, so these rows have only our column.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"

enum {
	MILLISECONDS,
	MEBIBYTES
};

static pid_t start_quietly(const char *const arguments[])
{
	posix_spawn_file_actions_t actions;
	pid_t child = -1;

	bench_expect(!setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 }), "setrlimit");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	bench_expect(!posix_spawn(&child, COMMAND, &actions, NULL, (char **)arguments, environ),
		     COMMAND);
	posix_spawn_file_actions_destroy(&actions);
	return child;
}

static void vector_add(unsigned long quantity)
{
	struct timespec start, end;
	struct rusage usage;
	int status = -1;
	Dl_info thunk;

	bench_expect(dladdr(bench_symbol("hsaKmtOpenKFD"), &thunk), "dladdr");
	clock_gettime(CLOCK_MONOTONIC, &start);
	wait4(start_quietly((const char *[]){ COMMAND, "sim", "--thunk", thunk.dli_fname,
					      VECTOR_ADD, NULL }),
	      &status, 0, &usage);
	clock_gettime(CLOCK_MONOTONIC, &end);
	if (status)
		bench_report(NAN);
	else if (quantity == MEBIBYTES)
		bench_report((double)usage.ru_maxrss / 1024);
	else
		bench_report(1e3 * (double)(end.tv_sec - start.tv_sec) +
			     1e-6 * (double)(end.tv_nsec - start.tv_nsec));
}

BENCH_ROWS({ "HIP vector add of a million floats, start to exit", "gfx90a", .run = vector_add,
	     .parameter = MILLISECONDS, .unit = "ms" },
	   { "HIP vector add, peak memory", "gfx90a", .run = vector_add, .parameter = MEBIBYTES,
	     .unit = "MiB" })
