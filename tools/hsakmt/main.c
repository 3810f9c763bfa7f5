// SPDX-License-Identifier: MIT
#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"

static const struct command *const commands[] = {
	&run_command,	   &doctor_command,  &selftest_command,
	&topology_command, &capture_command, &sim_command,
};

static const struct command *running;

static void print_usage(FILE *to)
{
	if (running)
		fprintf(to, "Usage: hsakmt %s %s\n", running->name, running->arguments);
	else
		fprintf(to, "Usage: hsakmt COMMAND [OPTIONS]\n");
}

static int print_help(void)
{
	print_usage(stdout);
	if (running) {
		printf("%s.\n\n", running->summary);
		running->describe();
		return EXIT_SUCCESS;
	}
	printf("Examines or simulates a machine with AMD GPUs, through libhsakmt.\n\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
	printf("\n  --help     Show this help, or after a command, that command's\n"
	       "  --version  Show the version\n");
	return EXIT_SUCCESS;
}

static FORMAT(1, 0) void print_complaint(const char *format, va_list args)
{
	fputs("hsakmt: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void complain(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_complaint(format, args);
	va_end(args);
}

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_complaint(format, args);
	va_end(args);
	print_usage(stderr);
	fprintf(stderr, "Try 'hsakmt %s%s--help'.\n", running ? running->name : "",
		running ? " " : "");
	exit(running ? running->usage_status : EXIT_USAGE);
}

/* A script must not take a full disk for a result. */
static int finish(int status)
{
	if (!fflush(stdout) && !ferror(stdout))
		return status;
	complain("cannot write the output: %s", strerror(errno));
	return EXIT_FAILURE;
}

int next_option(int argc, char **argv, const struct option *options, bool stop)
{
	const int option = getopt_long(argc, argv, stop ? "+:h" : ":h", options, NULL);

	if (option == 'h')
		exit(finish(print_help()));
	if (option == ':')
		usage_error("%s needs a value", argv[optind - 1]);
	if (option == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
		usage_error("unknown option '-%c'", optopt);
	if (option == '?')
		usage_error("unknown option '%s'", argv[optind - 1]);
	return option;
}

void refuse_more_arguments(int argc, char **argv)
{
	if (optind < argc)
		usage_error("unexpected argument '%s'", argv[optind]);
}

static _Noreturn void out_of_memory(void)
{
	complain("out of memory");
	exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size);

	if (!memory)
		out_of_memory();
	return memory;
}

void *resize(void *array, size_t count, size_t size)
{
	array = reallocarray(array, count, size);
	if (!array)
		out_of_memory();
	return array;
}

char *format_text(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		out_of_memory();
	return text;
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcasecmp(commands[i]->name, name))
			return commands[i];
	usage_error("unknown command '%s'; choose run, doctor, selftest, topology, capture or sim",
		    name);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		HELP_OPTION,
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};

	setlocale(LC_CTYPE, "C.UTF-8");
	if (next_option(argc, argv, options, true) == 'V') {
		printf("hsakmt " VERSION "\n");
		return finish(EXIT_SUCCESS);
	}
	argc -= optind;
	argv += optind;
	if (!argc)
		usage_error("choose a command: run, doctor, selftest, topology, capture or sim");
	if (!strcasecmp(argv[0], "help")) {
		running = argc > 1 ? find_command(argv[1]) : NULL;
		return finish(print_help());
	}
	running = find_command(argv[0]);
	optind = 0;
	return finish(running->run(argc, argv));
}
