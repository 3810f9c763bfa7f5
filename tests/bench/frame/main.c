// SPDX-License-Identifier: MIT
/* Measures this library and another in turns, on the simulated driver, and prints tables. */
#include <err.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/frame/library.h"
#include "bench/frame/report.h"
#include "bench/frame/runner.h"

#define MAX_ROWS 512

#define USAGE                                                                                    \
	"usage: bench [-r ROUNDS] [-f PATTERN] [-n] [-R RUNTIME] OTHER/libhsakmt.so.1\n"         \
	"       bench -c\n"                                                                      \
	"  -r  how often each library takes its turn (5; at most 31)\n"                          \
	"  -f  only the rows whose names match this extended regular expression\n"               \
	"  -n  do not count system calls\n"                                                      \
	"  -R  a ROCr that loads libhsakmt.so.1, and works with both libraries (the system's)\n" \
	"  -c  only check that each row works, and that each exported function has a row\n"

static const struct {
	const char *name, *suffix;
} machines[] = {
	{ "gfx90a", "; 1 GPU" },
	{ "mi300x-x8", "; 8 GPUs" },
	{ "mi300x-cpx", "; 64 GPUs" },
};

#define MACHINES (sizeof(machines) / sizeof(*machines))

static struct {
	const char *other_library;
	regex_t filter;
	unsigned int rounds;
	bool count_calls, check;
} options = { .rounds = 5, .count_calls = true };

const char *bench_runtime = "libhsa-runtime64.so.1";

static const struct row *rows[MAX_ROWS];
static size_t row_count;
static struct trial *trials;
static size_t trial_count;

void bench_add(const struct row *new_rows, size_t count)
{
	if (count > MAX_ROWS - row_count)
		errx(EXIT_FAILURE, "there are more than %d rows", MAX_ROWS);
	while (count--)
		rows[row_count++] = new_rows++;
}

/* Puts the trial after the last one that it can share a process with. */
static void add_trial(const struct row *row, const char *machine, const char *suffix)
{
	struct trial trial = { .row = row,
			       .machine = machine,
			       .driver = row->driver ? row->driver : "1.17" };
	size_t place = trial_count;

	snprintf(trial.name, sizeof(trial.name), "%s%s", row->name, suffix);
	if (regexec(&options.filter, trial.name, 0, NULL, 0) || (options.check && row->external))
		return;
	if (row->alone || (options.check && !row->bare))
		trial.results[OTHER].fate = SITS_OUT;
	for (size_t i = 0; i < FIGURES; i++)
		trial.results[OTHER].calls[i] = trial.results[OURS].calls[i] = NAN;

	for (size_t i = 0; i < trial_count; i++)
		if (runner_can_share(&trials[i], &trial))
			place = i + 1;
	memmove(&trials[place + 1], &trials[place], (trial_count++ - place) * sizeof(trial));
	trials[place] = trial;
}

static void plan(void)
{
	trials = calloc(row_count * MACHINES, sizeof(*trials));
	if (!trials)
		err(EXIT_FAILURE, "calloc");
	for (size_t i = 0; i < row_count; i++) {
		if (rows[i]->machine)
			add_trial(rows[i], rows[i]->machine, "");
		else
			for (size_t j = 0; j < (options.check ? 1 : MACHINES); j++)
				add_trial(rows[i], machines[j].name, machines[j].suffix);
	}
	if (!trial_count)
		errx(EXIT_FAILURE, "no row matches");
}

/* The libraries take it in turns to go first. */
static void run_round(struct trial *group, size_t count, enum pass pass, unsigned int round)
{
	for (unsigned int i = 0; i < SIDES; i++) {
		enum side side = (i + round) % SIDES;

		runner_run(group, count, (struct turn){ options.other_library, side, pass, round });
	}
}

/* So both libraries come to each row that they share with the same past, and as cold a cache. */
static void put_unmatched_last(struct trial *group, size_t count)
{
	runner_run(group, count, (struct turn){ options.other_library, OTHER, CHECKING, 0 });
	for (size_t end = count, i = count; i--;) {
		struct trial trial = group[i];

		if (trial.results[OTHER].fate == WORKS)
			continue;
		memmove(&group[i], &group[i + 1], (--end - i) * sizeof(trial));
		group[end] = trial;
	}
}

static void run_all(void)
{
	for (size_t first = 0, end; first < trial_count; first = end) {
		for (end = first + 1; end < trial_count; end++)
			if (!runner_can_share(&trials[first], &trials[end]))
				break;
		if (end - first > 1)
			put_unmatched_last(&trials[first], end - first);
		for (unsigned int round = 0; round < options.rounds; round++)
			run_round(&trials[first], end - first, options.check ? CHECKING : TIMING,
				  round);
		if (options.count_calls && !trials[first].row->unit)
			run_round(&trials[first], end - first, COUNTING, 0);
	}
}

static unsigned int report_failures(void)
{
	unsigned int failures = 0;

	for (size_t i = 0; i < trial_count; i++) {
		if (trials[i].results[OURS].fate != WORKS) {
			warnx("\"%s\" failed with this library", trials[i].name);
			failures++;
		}
	}
	return failures;
}

static bool read_options(int argc, char **argv)
{
	const char *pattern = "";
	int option;

	while ((option = getopt(argc, argv, "r:f:nR:c")) != -1) {
		switch (option) {
		case 'r':
			options.rounds = strtoul(optarg, NULL, 10);
			break;
		case 'f':
			pattern = optarg;
			break;
		case 'R':
			bench_runtime = optarg;
			break;
		case 'c':
			options.check = true;
			options.rounds = 1;
			options.count_calls = false;
			break;
		case 'n':
			options.count_calls = false;
			break;
		default:
			return false;
		}
	}
	options.other_library = argv[optind];
	return optind + !options.check == argc && options.rounds && options.rounds <= MAX_ROUNDS &&
	       !regcomp(&options.filter, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
}

int main(int argc, char **argv)
{
	unsigned int faults;

	if (!read_options(argc, argv)) {
		fputs(USAGE, stderr);
		return 2;
	}
	plan();
	coverage_init();
	run_all();

	if (!options.check)
		report_print(trials, trial_count, options.rounds);
	faults = report_failures();
	if (options.check)
		faults += coverage_report();
	return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
