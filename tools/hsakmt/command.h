// SPDX-License-Identifier: MIT
/* What the subcommands share. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

#include "tree.h"

/* Beside EXIT_SUCCESS and EXIT_FAILURE. "hsakmt sim" has its own, as env(1) does. */
#define EXIT_USAGE 2

struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	void (*describe)(void); /* prints the rest of its help */
	int (*run)(int argc, char **argv);
	int usage_status;
};

extern const struct command capture_command;
extern const struct command doctor_command;
extern const struct command run_command;
extern const struct command selftest_command;
extern const struct command sim_command;
extern const struct command topology_command;

/* Prints "hsakmt: ..." on stderr. */
FORMAT(1, 2) void complain(const char *format, ...);

/* The same, followed by the running command's usage; then exits. */
FORMAT(1, 2) _Noreturn void usage_error(const char *format, ...);

#define HELP_OPTION { "help", no_argument, NULL, 'h' }

/* getopt_long() that deals with --help and mistakes. With @stop, options end at the first word. */
int next_option(int argc, char **argv, const struct option *options, bool stop);

/* Call it once the options and the expected arguments are read. */
void refuse_more_arguments(int argc, char **argv);

/* These end the command when memory runs out. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *resize(void *array, size_t count, size_t size);
FORMAT(1, 2) __attribute__((returns_nonnull)) char *format_text(const char *format, ...);
