// SPDX-License-Identifier: MIT
#include "base/report.h"

#include <stdarg.h>

#include "base/host.h"

/* Not through stdio, which has locks and allocates. */
PRINTF(1, 0) static void print(const char *format, va_list args)
{
	char line[512] = "hsakmt-sim: ";
	size_t length = strlen(line);

	vsnprintf(line + length, sizeof(line) - length, format, args);
	length = strlen(line);
	line[length] = '\n';
	KERNEL(write, STDERR_FILENO, line, length + 1);
}

void driver_report(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print(format, args);
	va_end(args);
}

void driver_refuse(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print(format, args);
	va_end(args);
	for (;;)
		KERNEL(exit_group, 125);
}
