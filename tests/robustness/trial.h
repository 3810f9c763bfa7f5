// SPDX-License-Identifier: MIT
/* One experiment in a process of its own, so that a crash or a hang names it and spoils no other.
 */
#pragma once

#include "support/harness.h"

/* A machine, a driver, and perhaps a variable. */
struct host {
	const char *machine, *driver;
	const char *variable, *value;
};

void use_host(const struct host *host);

/* Zeroed memory that trials share with their parent. */
void *trial_share(size_t size);

/* Says what is being tried, for the report if it fails. */
__attribute__((format(printf, 1, 2))) void trial_describe(const char *format, ...);

/* Has the library print all that it can, to nowhere. Call it in a trial, before the open. */
void trial_log_everything(void);

/* Ends a trial as a failure. */
__attribute__((format(printf, 1, 2), noreturn)) void trial_fail(const char *format, ...);

/* A failure is printed, and counted for assert_trials_passed(). */
bool trial_run(void (*body)(void));
void assert_trials_passed(void);

/* Fails the trial unless @status is one that the header defines. Returns it. */
HSAKMT_STATUS trial_status(HSAKMT_STATUS status);
