// SPDX-License-Identifier: MIT
#include "bench/frame/report.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/frame/clock.h"

/* Within these lies the noise. Where code happens to be placed is worth a nanosecond. */
#define TIED_RATIO	 0.05
#define TIED_NANOSECONDS 1

struct line {
	const struct trial *trial;
	enum figure figure;
	double values[SIDES];
	double ratio; /* the other's value over ours, or INFINITY if there is none */
};

/* The two turns of a round are near in time, so their ratio suffers least from other load. */
static struct line summarise(const struct trial *trial, enum figure figure, unsigned int rounds)
{
	struct line line = { trial, figure, { NAN, NAN }, INFINITY };
	double values[SIDES][MAX_ROUNDS], ratios[MAX_ROUNDS];

	for (unsigned int round = 0; round < rounds; round++) {
		for (size_t side = 0; side < SIDES; side++)
			values[side][round] = trial->results[side].values[figure][round];
		ratios[round] = values[OTHER][round] / values[OURS][round];
	}
	for (size_t side = 0; side < SIDES; side++)
		if (trial->results[side].fate == WORKS)
			line.values[side] = median(values[side], rounds);
	if (line.values[OTHER] > 0 && line.values[OURS] > 0)
		line.ratio = median(ratios, rounds);
	return line;
}

static int compare_lines(const void *a, const void *b)
{
	const struct line *left = a, *right = b;

	if (left->ratio != right->ratio)
		return left->ratio < right->ratio ? -1 : 1;
	return strcmp(left->trial->name, right->trial->name);
}

static void print_value(const struct line *line, enum side side)
{
	static const char *const fates[] = { "", "fails", "lacks it", "" };
	const char *unit = line->trial->row->unit;
	double value = line->values[side];

	if (isnan(value))
		printf(" | %s", fates[line->trial->results[side].fate]);
	else if (unit)
		printf(" | %.0f %s", value, unit);
	else if (value < 1e3)
		printf(" | %.*f ns", value < 10, value);
	else if (value < 1e6)
		printf(" | %.1f µs", value / 1e3);
	else
		printf(" | %.1f ms", value / 1e6);
}

static double calls_of(const struct line *line, enum side side)
{
	const struct result *result = &line->trial->results[side];

	return result->fate == WORKS ? result->calls[line->figure] : NAN;
}

static void print_line(const struct line *line)
{
	static const char *const suffixes[] = { "", "; first call", "; four threads" };
	const struct row *row = line->trial->row;

	printf("| %s%s", line->trial->name, suffixes[line->figure]);
	print_value(line, OTHER);
	print_value(line, OURS);
	if (isinf(line->ratio))
		printf(" | ");
	else if (row->linear && line->ratio > 10)
		printf(" | constant against linear");
	else
		printf(" | %.*fx", line->ratio < 10 ? 2 : 0,
		       row->bare ? 1 / line->ratio : line->ratio);

	for (size_t side = 0; side < SIDES; side++) {
		if (isnan(calls_of(line, side)))
			printf(" | ");
		else
			printf(" | %.0f", calls_of(line, side));
	}
	printf(" |\n");
}

static void print_table(const struct line *lines, size_t count, bool against_bare)
{
	bool has_head = false;

	for (const struct line *line = lines; line < lines + count; line++) {
		if (!line->trial->row->bare == against_bare)
			continue;
		if (!has_head)
			printf("| Operation | %s |\n|---|--:|--:|--:|--:|--:|\n",
			       against_bare
				       ? "Bare | Ours | Ours over bare | Calls, bare | Calls, ours"
				       : "AMD's | Ours | Ratio | Calls, AMD's | Calls, ours");
		has_head = true;
		print_line(line);
	}
	if (has_head)
		printf("\n");
}

static bool is_tie(const struct line *line)
{
	return fabs(line->ratio - 1) <= TIED_RATIO ||
	       (!line->trial->row->unit &&
		fabs(line->values[OTHER] - line->values[OURS]) <= TIED_NANOSECONDS);
}

static void print_tally(const struct line *lines, size_t count, bool first_calls)
{
	unsigned int all = 0, slower = 0, tied = 0, twice = 0, more_calls = 0;

	for (const struct line *line = lines; line < lines + count; line++) {
		if (line->trial->row->bare || isinf(line->ratio) ||
		    (line->figure == FIRST_CALL) != first_calls)
			continue;
		all++;
		if (is_tie(line))
			tied++;
		else if (line->ratio < 1)
			slower++;
		else if (line->ratio >= 2)
			twice++;
		more_calls += calls_of(line, OURS) > calls_of(line, OTHER) + 0.25;
	}
	if (all)
		printf("Of %u %s, %u are worse, %u tied, %u better and %u twice as good or more. "
		       "%u make more system calls.\n",
		       all, first_calls ? "first calls" : "other ratios", slower, tied,
		       all - slower - tied - twice, twice, more_calls);
}

void report_print(const struct trial *trials, size_t count, unsigned int rounds)
{
	struct line *lines = calloc(count * FIGURES, sizeof(*lines));
	size_t used = 0;

	if (!lines)
		err(EXIT_FAILURE, "calloc");
	for (size_t i = 0; i < count; i++) {
		for (enum figure figure = MAIN; figure < FIGURES; figure++) {
			lines[used] = summarise(&trials[i], figure, rounds);
			used += figure == MAIN || !isnan(lines[used].values[OURS]);
		}
	}
	qsort(lines, used, sizeof(*lines), compare_lines);
	print_table(lines, used, false);
	print_table(lines, used, true);
	print_tally(lines, used, true);
	print_tally(lines, used, false);
	fflush(stdout);
	free(lines);
}
