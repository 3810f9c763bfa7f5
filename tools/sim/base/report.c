// SPDX-License-Identifier: MIT
#include "base/report.h"

#include <stdarg.h>

#include "base/host.h"

/* Not through stdio, which has locks and allocates. */
void driver_report(const char *format, ...)
{
	char line[512] = "hsakmt-sim: ";
	size_t length = strlen(line);
	va_list args;

	va_start(args, format);
	vsnprintf(line + length, sizeof(line) - length, format, args);
	va_end(args);
	length = strlen(line);
	line[length] = '\n';
	KERNEL(write, STDERR_FILENO, line, length + 1);
}
