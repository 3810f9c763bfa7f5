// SPDX-License-Identifier: MIT
/* Asks the installed HIP or ROCr how many GPUs it finds, in a process of its own. */
#pragma once

#include "probe/probe.h"
#include "text.h"

struct answer {
	int gpus;	    /* or PROBE_ABSENT, or PROBE_FAILED */
	char output[2048];  /* the start of what it printed */
	struct label words; /* the most telling line of that, and how it ended */
};

/* @runtime is PROBE_HIP or PROBE_ROCR. */
struct answer probe(const char *runtime, char *const *environment);
