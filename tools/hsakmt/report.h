// SPDX-License-Identifier: MIT
/* What the doctor says, as text or JSON. Lines appear at once, so that a hang shows its place. */
#pragma once

#include "tree.h"

enum severity {
	FINE,
	NOTE,
	WARNING,
	ERROR,
};

void report_begin(bool json);

/* Names the check that the next lines belong to. */
void report_check(const char *name);

FORMAT(2, 3) void report_fact(enum severity severity, const char *format, ...);

/* @cause is a fixed word for scripts, which docs/troubleshooting.md explains. @remedy may be NULL.
 */
FORMAT(4, 5)
void report_problem(enum severity severity, const char *cause, const char *remedy,
		    const char *format, ...);

void report_end(unsigned int working_gpus, unsigned int gpus, unsigned int visible_gpus);
