// SPDX-License-Identifier: MIT
#include "report.h"

#include <stdarg.h>

#include "json.h"
#include "text.h"

static const struct {
	const char *name;
	enum colour colour;
} severities[] = {
	[FINE] = { "ok", GREEN },
	[NOTE] = { "note", CYAN },
	[WARNING] = { "warning", YELLOW },
	[ERROR] = { "error", RED },
};

static bool as_json;
static const char *check;

void report_begin(bool json)
{
	as_json = json;
	if (!json)
		return;
	json_open(NULL, '{');
	json_number("format", 1);
	json_string("version", VERSION);
	json_open("findings", '[');
}

void report_check(const char *name)
{
	check = name;
}

static void print_json(enum severity severity, const char *cause, const char *remedy,
		       const char *message)
{
	json_open(NULL, '{');
	json_string("check", check);
	json_string("severity", severities[severity].name);
	json_string("cause", cause);
	json_string("message", message);
	json_string("remedy", remedy);
	json_close();
}

static void print_line(enum severity severity, const char *cause, const char *remedy,
		       const char *message)
{
	print_coloured(severities[severity].colour,
		       label_format("%-8s", severities[severity].name).text);
	printf("%-12s ", check);
	print_clean(message);
	if (cause)
		printf(" [%s]", cause);
	if (remedy) {
		printf("\n%21s", "");
		print_coloured(BOLD, "try: ");
		print_clean(remedy);
	}
	putchar('\n');
}

static FORMAT(4, 0) void report(enum severity severity, const char *cause, const char *remedy,
				const char *format, va_list args)
{
	char message[2 * PATH_MAX];

	vsnprintf(message, sizeof(message), format, args);
	(as_json ? print_json : print_line)(severity, cause, remedy, message);
	fflush(stdout);
}

void report_fact(enum severity severity, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(severity, NULL, NULL, format, args);
	va_end(args);
}

void report_problem(enum severity severity, const char *cause, const char *remedy,
		    const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(severity, cause, remedy, format, args);
	va_end(args);
}

void report_end(unsigned int working_gpus, unsigned int gpus, unsigned int visible_gpus)
{
	if (as_json) {
		json_close();
		json_number("gpus", gpus);
		json_number("working_gpus", working_gpus);
		json_number("visible_gpus", visible_gpus);
		json_close();
		return;
	}
	putchar('\n');
	if (!working_gpus)
		print_coloured(RED, "No GPU works.");
	else if (!visible_gpus)
		print_coloured(RED, "A GPU works, but programs will find none.");
	else if (working_gpus < gpus)
		print_coloured(YELLOW,
			       label_format("Working GPUs: %u of %u.", working_gpus, gpus).text);
	else
		print_coloured(
			GREEN,
			label_format(gpus > 1 ? "%u GPUs work." : "%u GPU works.", gpus).text);
	putchar('\n');
}
