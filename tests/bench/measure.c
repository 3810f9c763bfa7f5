// SPDX-License-Identifier: MIT
#include "bench/measure.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNTED_REPEATS 100

/* Shared between the process that runs a row and its parent. */
static volatile struct outcome {
	bool counting, running;
	unsigned long operations;
	uint64_t simulated_calls;
	double value;
} * outcome;

static void *thunk;
static double start_time;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

void *bench_symbol(const char *name)
{
	void *symbol = dlsym(thunk, name);

	bench_expect(symbol, name);
	return symbol;
}

void bench_expect(bool holds, const char *what)
{
	if (!holds) {
		warnx("failed: %s", what);
		_exit(EXIT_FAILURE);
	}
}

uint32_t bench_open(void)
{
	HsaSystemProperties system;
	HsaNodeProperties props;

	MUST(KMT(OpenKFD)());
	MUST(KMT(AcquireSystemProperties)(&system));
	for (uint32_t node = 0;; node++) {
		MUST(KMT(GetNodeProperties)(node, &props));
		if (props.KFDGpuID)
			return node;
	}
}

unsigned long bench_repeats(unsigned long wanted)
{
	return outcome->counting && wanted > COUNTED_REPEATS ? COUNTED_REPEATS : wanted;
}

void bench_start(void)
{
	if (outcome->counting)
		bench_expect(!ptrace(PTRACE_TRACEME, 0, 0, 0) && !raise(SIGSTOP), "ptrace");
	sim_reset_calls();
	outcome->running = true;
	start_time = now();
}

void bench_stop(unsigned long operations)
{
	bench_report((now() - start_time) / (double)operations);
	outcome->running = false;
	outcome->operations = operations;
	/* These the simulator answers itself, so the kernel sees none. */
	outcome->simulated_calls = sim_calls(SIM_IOCTL, SIM_ANY) +
				   sim_calls(SIM_DRM_IOCTL, SIM_ANY) +
				   sim_calls(SIM_MBIND, SIM_ANY);
}

void bench_report(double value)
{
	outcome->value = value;
}

static pid_t start_row(const struct row *row, const char *root, const char *library, bool counting)
{
	pid_t child;

	if (!outcome)
		outcome = mmap(NULL, sizeof(*outcome), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (outcome == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	*outcome = (struct outcome){ .counting = counting };

	child = fork();
	if (child < 0)
		err(EXIT_FAILURE, "fork");
	if (child)
		return child;

	if (row->variable)
		putenv(strdup(row->variable));
	sim_use(root, "1.17");
	sim_set_bookkeeping_only();
	thunk = dlopen(library, RTLD_NOW);
	bench_expect(thunk, dlerror());
	row->run(row->parameter);
	_exit(EXIT_SUCCESS);
}

double measure_value(const struct row *row, const char *root, const char *library)
{
	int status = -1;

	waitpid(start_row(row, root, library, false), &status, 0);
	return status ? NAN : outcome->value;
}

double measure_calls(const struct row *row, const char *root, const char *library)
{
	pid_t child = start_row(row, root, library, true);
	uint64_t stops = 0;
	int status = -1;

	/* It stops on entering and on leaving each call. */
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		long signal = WSTOPSIG(status);

		stops += signal == SIGTRAP && outcome->running;
		ptrace(PTRACE_SYSCALL, child, 0,
		       signal == SIGTRAP || signal == SIGSTOP ? 0 : signal);
	}
	if (status)
		return NAN;
	return ((double)stops / 2 + (double)outcome->simulated_calls) / (double)outcome->operations;
}
