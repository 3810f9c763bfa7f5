// SPDX-License-Identifier: MIT
/* hsakmt selftest: runs each check on each GPU, in processes that may crash or hang. */
#include "selftest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "child.h"
#include "command.h"

#define DEFAULT_SECONDS 120
#define MOST_SECONDS	86400
#define ROUND_SECONDS	60 /* after which a round counts as hung */
#define FIRST_PAGES	17
#define LARGEST_BUFFER	(8 << 20)

static const struct check checks[] = {
	{ "copy-queue", "Copies of odd sizes; pausing the queue", check_copy_queue },
	{ "compute-queue", "Kernels of odd sizes; pausing the queue", check_compute_queue },
	{ "events", "Setting, resetting and waiting; signals from the GPU", check_events },
	{ "system-memory", "Paged, coarse-grained, pinned and uncached", check_system_memory },
	{ "vram", "Coarse-grained, fine-grained and uncached", check_vram },
	{ "visible-vram", "VRAM that the CPU reads and writes", check_visible_vram },
	{ "scratch", "The memory behind kernels' private variables", check_scratch },
	{ "pointers", "Many aligned buffers, and queries about them", check_pointers },
	{ "registration", "The program's own memory, in overlapping parts", check_registration },
	{ "threads", "Two threads at once, each with its own queues", check_threads },
	{ "dma-buf", "Exporting and importing a buffer", check_dma_buf },
	{ "sharing", "A buffer that a second process reads and writes", check_sharing },
	{ "fork", "A parent and its child, both using the GPU", check_fork },
	{ "svm", "Managed memory, which migrates", check_svm },
	{ "peers", "Other GPUs' VRAM", check_peers },
};

struct selftest {
	struct system system;
	struct result *results;
	size_t count;
	double start;
	double seconds;
};

/* What a child says after each round. */
struct progress {
	struct verdict verdict;
	bool is_last;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Sizes spread over every order of magnitude, and are the same in every run. */
static struct round plan_round(uint32_t number)
{
	const uint64_t page = page_bytes();
	const uint64_t limit = LARGEST_BUFFER / page >> number % 8;

	return (struct round){ number, page * (number ? 1 + (number * 2654435761U >> 8) % limit
						      : FIRST_PAGES) };
}

/* Runs in the child. Each result gets an equal share of the time that is left. */
static bool run_rounds(const struct selftest *test, size_t index, const struct child *parent)
{
	const struct result *result = &test->results[index];
	const double end =
		now() + (test->start + test->seconds - now()) / (double)(test->count - index);
	struct progress progress = { 0 };

	for (uint32_t number = 0; !progress.is_last; number++) {
		struct trial trial = { .system = &test->system,
				       .gpu = result->gpu,
				       .seed = (uint32_t)index << 20 ^ number << 8 };

		result->check->run(&trial, plan_round(number));
		progress.verdict = trial_end(&trial);
		progress.is_last = progress.verdict.outcome != PASSED || now() >= end;
		child_send(parent, &progress, sizeof(progress));
	}
	return progress.verdict.outcome < FAILED;
}

/* A child serves one check, from @index on. It ends at a failure, which may have damaged it. */
static void start_child(struct selftest *test, size_t index, struct child *child,
			struct trial *watch)
{
	if (!child_start(child, watch, ROUND_SECONDS))
		return;
	if (!trial_goes_on(watch))
		child_send(child, &(struct progress){ watch->verdict, true },
			   sizeof(struct progress));
	else
		while (run_rounds(test, index, child) && ++index % test->system.gpu_count)
			continue;
	_exit(EXIT_SUCCESS);
}

static void follow_child(struct result *result, struct child *child, struct trial *watch)
{
	struct progress progress = { 0 };

	while (!progress.is_last) {
		result->rounds++;
		if (!child_receive(child, watch, &progress, sizeof(progress)))
			progress = (struct progress){ watch->verdict, true };
	}
	result->verdict = progress.verdict;
}

/* Returns false if a GPU is stuck. */
static bool run_check(struct selftest *test, size_t first)
{
	static const char marks[] = {
		[PASSED] = '.', [SKIPPED] = '-', [FAILED] = 'F', [STUCK] = 'F'
	};
	const size_t gpus = test->system.gpu_count;
	struct child child = { .pid = -1, .channel = -1 };
	enum outcome outcome = PASSED;

	fprintf(stderr, "[%2zu/%zu] %-14s", first / gpus + 1, test->count / gpus,
		test->results[first].check->name);
	for (size_t i = first; i < first + gpus && outcome != STUCK; i++) {
		struct trial watch = { .system = &test->system };

		if (child.pid < 0)
			start_child(test, i, &child, &watch);
		follow_child(&test->results[i], &child, &watch);
		outcome = test->results[i].verdict.outcome;
		fputc(marks[outcome], stderr);
		if (outcome >= FAILED)
			child_dismiss(&child);
	}
	child_dismiss(&child);
	fputc('\n', stderr);
	return outcome != STUCK;
}

static bool run_checks(struct selftest *test, const bool *chosen)
{
	bool passed;

	test->results =
		allocate(ARRAY_SIZE(checks) * test->system.gpu_count, sizeof(*test->results));
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		for_each_node(node, &test->system)
			if (chosen[i] && node_is_gpu(node))
				test->results[test->count++] =
					(struct result){ .check = &checks[i], .gpu = node };

	test->start = now();
	for (size_t i = 0; i < test->count && run_check(test, i);)
		i += test->system.gpu_count;
	fputc('\n', stderr);
	passed = selftest_report(&test->system, test->results, test->count, now() - test->start);
	free(test->results);
	return passed;
}

static void describe(void)
{
	printf("Runs these checks on every GPU, or those that you name, and compares every value:\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		printf("  %-14s %s\n", checks[i].name, checks[i].summary);
	printf("\n  --seconds N    Repeat the checks with other sizes for about so long (default %d)\n"
	       "  --quick        Run each check once, with small buffers\n"
	       "\nProgress goes to stderr, and a report without serial numbers to stdout.\n"
	       "Exits with 0 if no check fails, and with 1 if one does or there is no GPU.\n",
	       DEFAULT_SECONDS);
}

static double parse_seconds(const char *text)
{
	char *end;
	const long seconds = strtol(text, &end, 10);

	if (end[strspn(end, " \t\r\n")] || seconds < 1 || seconds > MOST_SECONDS)
		usage_error("--seconds needs a whole number from 1 to %d, not '%s'", MOST_SECONDS,
			    text);
	return (double)seconds;
}

static size_t find_check(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		if (!strcasecmp(checks[i].name, name))
			return i;
	usage_error("unknown check '%s'", name);
}

static int run_selftest(int argc, char **argv)
{
	static const struct option options[] = {
		HELP_OPTION,
		{ "quick", no_argument, NULL, 'q' },
		{ "seconds", required_argument, NULL, 's' },
		{ 0 },
	};
	struct selftest test = { .seconds = DEFAULT_SECONDS };
	bool chosen[ARRAY_SIZE(checks)];
	bool passed = false;
	int option;

	while ((option = next_option(argc, argv, options, false)) != -1)
		test.seconds = option == 'q' ? 0 : parse_seconds(optarg);
	memset(chosen, optind == argc, sizeof(chosen));
	while (optind < argc)
		chosen[find_check(argv[optind++])] = true;

	if (system_open(&test.system) || !test.system.gpu_count)
		complain("there is no GPU to test; 'hsakmt doctor' says why");
	else
		passed = run_checks(&test, chosen);
	system_close(&test.system);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command selftest_command = {
	.name = "selftest",
	.arguments = "[--quick | --seconds N] [CHECK...]",
	.summary = "Test the library on every GPU, and print a report to paste",
	.describe = describe,
	.run = run_selftest,
	.usage_status = EXIT_USAGE,
};
