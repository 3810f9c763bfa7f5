// SPDX-License-Identifier: MIT
#include "util/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "util/cancel.h"

READ_MOSTLY atomic_uint log_threshold = LOG_MEND;

#define PREFIX "hsakmt: "

OUT_OF_LINE void log_line(const char *format, ...)
{
	NO_CANCELLATION;
	int saved_errno = errno;
	char line[1024] = PREFIX;
	size_t length;
	va_list args;

	va_start(args, format);
	vsnprintf(line + strlen(PREFIX), sizeof(line) - strlen(PREFIX), format, args);
	va_end(args);
	length = strlen(line);
	line[length++] = '\n';

	/* One call keeps threads' lines whole. fprintf() would put another 8 KiB on the stack. */
	fwrite(line, 1, length, stderr);
	errno = saved_errno;
}
