// SPDX-License-Identifier: MIT
/* Measures this library and another in turns, on the simulated driver, and prints a table. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/measure.h"
#include "machine.h"

#define MAX_ROWS   128
#define MAX_ROUNDS 99

static const struct row *all_rows[MAX_ROWS];
static size_t row_count;
static char scratch[] = "/tmp/hsakmt-bench-XXXXXX";

void bench_add(const struct row *rows, size_t count)
{
	while (count-- && row_count < MAX_ROWS)
		all_rows[row_count++] = rows++;
}

static void remove_scratch(void)
{
	machine_remove(scratch);
}

/* Each machine is built once. */
static const char *machine_root(const char *machine)
{
	static char root[128];
	char why[512];

	snprintf(root, sizeof(root), "%s/%s", scratch, machine);
	if (!mkdir(root, 0700) && machine_build(machine, "1.17", root, why, sizeof(why)))
		errx(EXIT_FAILURE, "%s", why);
	return root;
}

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static void print_value(double value, const char *unit)
{
	if (isnan(value))
		printf(" | fails");
	else if (unit && strcmp(unit, "ns") != 0)
		printf(" | %.0f %s", value, unit);
	else if (value < 1e3)
		printf(" | %.0f ns", value);
	else if (value < 1e6)
		printf(" | %.1f µs", value / 1e3);
	else
		printf(" | %.1f ms", value / 1e6);
}

static void run_row(const struct row *row, const char *const libraries[2], long rounds)
{
	const char *root = machine_root(row->machine);
	double values[2][MAX_ROUNDS], medians[2];

	for (int round = 0; round < rounds; round++)
		for (int i = 0; i < 2; i++)
			values[i][round] = measure_value(row, root, libraries[i]);

	printf("| %s", row->name);
	for (int i = 0; i < 2; i++) {
		qsort(values[i], rounds, sizeof(double), compare_doubles);
		medians[i] = values[i][rounds / 2];
		print_value(medians[i], row->unit);
	}
	if (isnan(medians[1]))
		errx(EXIT_FAILURE, "\"%s\" failed with this library", row->name);
	if (medians[0] > 0 && medians[1] > 0)
		printf(" | %.*fx", medians[0] < 100 * medians[1] ? 2 : 0, medians[0] / medians[1]);
	else
		printf(" |");
	fflush(stdout);

	for (int i = 0; i < 2; i++) {
		if (row->unit || isnan(medians[i]))
			printf(" |");
		else
			printf(" | %.0f", measure_calls(row, root, libraries[i]));
	}
	printf(" |\n");
}

int main(int argc, char **argv)
{
	const char *libraries[2] = { NULL, OUR_LIBRARY }, *filter = "";
	long rounds = 5;
	int option;

	while ((option = getopt(argc, argv, "r:f:")) != -1) {
		if (option == 'f')
			filter = optarg;
		else
			rounds = option == 'r' ? strtol(optarg, NULL, 10) : 0;
	}
	if (optind != argc - 1 || rounds < 1 || rounds > MAX_ROUNDS)
		errx(2, "usage: bench [-r ROUNDS] [-f PART_OF_A_ROW'S_NAME] OTHER/libhsakmt.so.1");
	libraries[0] = argv[optind];

	if (!mkdtemp(scratch))
		err(EXIT_FAILURE, "%s", scratch);
	atexit(remove_scratch);

	printf("| Operation | AMD's | Ours | Ratio | Calls, AMD's | Calls, ours |\n");
	printf("|---|--:|--:|--:|--:|--:|\n");
	for (size_t i = 0; i < row_count; i++)
		if (strcasestr(all_rows[i]->name, filter))
			run_row(all_rows[i], libraries, rounds);
	return EXIT_SUCCESS;
}
