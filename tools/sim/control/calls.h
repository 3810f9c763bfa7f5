// SPDX-License-Identifier: MIT
/* Counts, traces, fails, delays and parks the program's calls. Neither step needs the lock. */
#pragma once

#include "control.h"

struct call {
	enum sim_call kind;
	unsigned long request;
	struct sim_record *record; /* for the caller to describe the call in; NULL unless tracing */
};

/* Counts, delays and parks the call. Returns the -errno that it is to fail with, or 0. */
int call_begin(struct call *call, enum sim_call kind, unsigned long request);

/* Traces and parks the call. Takes its result, or -errno, and returns it in libc's manner. */
int64_t call_end(struct call *call, int64_t result);
