// SPDX-License-Identifier: MIT
#include "bench/frame/runner.h"

#include <err.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/frame/clock.h"
#include "bench/frame/library.h"
#include "machine.h"

/* A row that takes longer has hung. */
#define MAX_SECONDS 300

/* Shared between the parent and the child. */
struct progress {
	struct meter meter;
	size_t next;
	double figures[][FIGURES];
};

const char *bench_machine;

static char scratch[] = "/tmp/hsakmt-bench-XXXXXX";

static void remove_scratch(void)
{
	machine_remove(scratch);
}

/* Each machine is built once. */
static const char *machine_root(const struct trial *trial)
{
	static char root[128];
	char why[512];

	if (!root[0] && (!mkdtemp(scratch) || atexit(remove_scratch)))
		err(EXIT_FAILURE, "%s", scratch);
	snprintf(root, sizeof(root), "%s/%s-%s", scratch, trial->machine, trial->driver);
	if (!mkdir(root, 0700) &&
	    machine_build(trial->machine, trial->driver, root, why, sizeof(why)))
		errx(EXIT_FAILURE, "%s", why);
	return root;
}

static bool is_same(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

bool runner_can_share(const struct trial *a, const struct trial *b)
{
	return a->row->step && b->row->step && !a->row->bare && !b->row->bare &&
	       a->row->runs_gpu == b->row->runs_gpu && is_same(a->machine, b->machine) &&
	       is_same(a->driver, b->driver) && is_same(a->row->variable, b->row->variable);
}

static void run_row(const struct row *row, enum side side)
{
	alarm(MAX_SECONDS);
	if (side == OTHER && row->bare) {
		row->bare(row->parameter);
	} else if (row->run) {
		row->run(row->parameter);
	} else {
		if (row->prepare)
			row->prepare(row->parameter);
		bench_repeat(row->step);
		if (row->finish)
			row->finish();
	}
}

static void *do_nothing(void *unused)
{
	return NULL;
}

/* libc's locks are cheaper until a process has had a second thread, which every runtime has. */
static void become_threaded(void)
{
	pthread_t thread;

	bench_expect(!pthread_create(&thread, NULL, do_nothing, NULL), "a thread");
	pthread_join(thread, NULL);
}

static void run_child(const struct trial *trials, size_t count, struct turn turn, const char *root,
		      struct progress *progress)
{
	const struct row *first = trials->row;
	bool is_ours = turn.side == OURS || first->bare;

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	if (first->variable)
		putenv(strdup(first->variable));
	bench_machine = trials->machine;
	sim_use(root, trials->driver);
	if (!first->runs_gpu)
		sim_set_bookkeeping_only();
	library_load(is_ours ? OUR_LIBRARY : turn.other_library, is_ours);
	if (first->step) {
		become_threaded();
		bench_open();
	}

	for (; progress->next < count; progress->next++) {
		const struct trial *trial = &trials[progress->next];

		if (trial->results[turn.side].fate != WORKS)
			continue;
		clock_attach(&progress->meter, trial->row, progress->figures[progress->next]);
		run_row(trial->row, turn.side);
		coverage_note();
	}
	_exit(WORKS);
}

/* A child stops only once it has asked to be traced. */
static enum fate follow(pid_t child, struct meter *meter)
{
	int status = -1;

	if (child < 0)
		err(EXIT_FAILURE, "fork");
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		long signal = WSTOPSIG(status);

		meter->trace_stops += signal == SIGTRAP;
		ptrace(PTRACE_SYSCALL, child, 0,
		       signal == SIGTRAP || signal == SIGSTOP ? 0 : signal);
	}
	if (WIFEXITED(status) && WEXITSTATUS(status) == LACKS_FUNCTION)
		return LACKS_FUNCTION;
	return status ? FAILS : WORKS;
}

static void keep(struct result *result, const double figures[FIGURES], struct turn turn)
{
	for (size_t i = 0; i < FIGURES; i++) {
		if (turn.pass == COUNTING)
			result->calls[i] = figures[i];
		else
			result->values[i][turn.round] = figures[i];
	}
}

void runner_run(struct trial *trials, size_t count, struct turn turn)
{
	size_t size = sizeof(struct progress) + count * sizeof(double[FIGURES]);
	struct progress *progress =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	const char *root = machine_root(trials);

	if (progress == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	progress->meter.pass = turn.pass;
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < FIGURES; j++)
			progress->figures[i][j] = NAN;

	/* After a failure, a new process goes on with the next trial. */
	for (; progress->next < count; progress->next++) {
		enum fate fate;
		pid_t child;

		if (trials[progress->next].results[turn.side].fate != WORKS)
			continue;
		child = fork();
		if (!child)
			run_child(trials, count, turn, root, progress);
		fate = follow(child, &progress->meter);
		if (progress->next < count)
			trials[progress->next].results[turn.side].fate = fate;
	}

	for (size_t i = 0; i < count; i++)
		keep(&trials[i].results[turn.side], progress->figures[i], turn);
	munmap(progress, size);
}
