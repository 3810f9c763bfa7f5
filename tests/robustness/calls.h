// SPDX-License-Identifier: MIT
/* One table of calls to every function, for the tests that try one thing on all of them. */
#pragma once

#include "robustness/arguments.h"

struct call {
	const char *function;
	const char *arguments;
	HSAKMT_STATUS (*make)(void);
	unsigned int needs;
	void (*undo)(void);   /* gives back what a success handed out */
	HSAKMT_STATUS status; /* of a correct call on FULL_HOST */
	bool once;	      /* it uses up what it needs, so a repeat must fail */
	bool unopened;	      /* it may succeed while the driver is not open */
};

/* It has every feature, and without SVM no unknown address passes for a known one. */
#define FULL_HOST "gfx90a-x2", "dkms", "HSA_USE_SVM", "0"

extern struct call calls[];
extern size_t call_count;

/* Makes @call with mistake number @wanted, or with NO_MISTAKE. */
HSAKMT_STATUS call_make(const struct call *call, unsigned int wanted);
