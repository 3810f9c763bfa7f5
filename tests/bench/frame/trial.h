// SPDX-License-Identifier: MIT
/* A trial is one row on one machine. */
#pragma once

#include "bench/bench.h"

#define MAX_ROUNDS 31

enum side {
	OTHER,
	OURS,
	SIDES
};

enum figure {
	MAIN,
	FIRST_CALL,
	THREADS,
	FIGURES
};

enum pass {
	TIMING,
	COUNTING, /* system calls stand in for nanoseconds */
	CHECKING, /* as little as shows that each row works, and which functions it times */
};

enum fate {
	WORKS,
	FAILS,
	LACKS_FUNCTION,
	SITS_OUT,
};

struct trial {
	const struct row *row;
	const char *machine;
	const char *driver;
	char name[160];
	struct result {
		enum fate fate;
		/* NAN where the row has no such figure. */
		double values[FIGURES][MAX_ROUNDS];
		double calls[FIGURES];
	} results[SIDES];
};
