// SPDX-License-Identifier: MIT
/* Lines on stderr, as HSAKMT_DEBUG_LEVEL asks. Logging preserves errno. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "util/util.h"

enum log_level {
	LOG_SILENT = 0,
	LOG_MEND = 1, /* the default: only what a person must mend */
	LOG_ERROR = 3,
	LOG_WARNING = 4,
	LOG_INFO = 6,
	LOG_DEBUG = 7,
};

extern atomic_uint log_threshold __attribute__((visibility("hidden")));

static inline bool log_enabled(enum log_level level)
{
	return unlikely(atomic_load_explicit(&log_threshold, memory_order_relaxed) >= level);
}

/* Prints "hsakmt: ", the text and a newline. */
__attribute__((cold, format(printf, 1, 2))) void log_line(const char *format, ...);

#define log_at(level, ...) (log_enabled(level) ? log_line(__VA_ARGS__) : (void)0)
#define log_error(...)	   log_at(LOG_ERROR, __VA_ARGS__)
#define log_warning(...)   log_at(LOG_WARNING, __VA_ARGS__)
#define log_info(...)	   log_at(LOG_INFO, __VA_ARGS__)
#define log_debug(...)	   log_at(LOG_DEBUG, __VA_ARGS__)
