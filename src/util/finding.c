// SPDX-License-Identifier: MIT
#include "util/finding.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/log.h"
#include "util/util.h"

static void (*finding_watcher)(const struct finding *finding, void *data);
static void *watcher_data;

void hsakmt_watch_findings(void (*watcher)(const struct finding *finding, void *data), void *data)
{
	finding_watcher = watcher;
	watcher_data = data;
}

/* Remembers hashes of what was printed. Once they fill the table, nothing more is news. */
static bool is_news(const char *message)
{
	static uint64_t printed[256];
	static size_t count;
	uint64_t hash = 0;

	while (*message)
		hash = hash * 131 + (unsigned char)*message++;
	for (size_t i = 0; i < count; i++)
		if (printed[i] == hash)
			return false;
	if (count == ARRAY_SIZE(printed))
		return false;
	printed[count++] = hash;
	return true;
}

void finding_report(enum finding_cause cause, const char *remedy, const char *format, ...)
{
	char message[512];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	/* Messages quote the environment and sysfs, which must not steer a terminal. */
	for (char *c = message; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';

	if (finding_watcher)
		finding_watcher(&(struct finding){ cause, message, remedy }, watcher_data);
	else if (log_enabled(cause < FINDING_KFD_DENIED ? LOG_INFO : LOG_MEND) && is_news(message))
		log_line("%s%s%s", message, remedy ? ". To mend it: " : "", remedy ? remedy : "");
}
