// SPDX-License-Identifier: MIT
#include "util/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

atomic_uint log_threshold = LOG_MEND;

void log_line(const char *format, ...)
{
	int saved_errno = errno;
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	/* In one call, so that the lines of different threads stay whole. */
	fprintf(stderr, "hsakmt: %s\n", text);
	errno = saved_errno;
}
