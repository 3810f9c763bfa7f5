// SPDX-License-Identifier: MIT
/* Runs trials in child processes, on the simulated driver. */
#pragma once

#include "bench/frame/trial.h"

/* Whether two trials can run in one process. */
bool runner_can_share(const struct trial *a, const struct trial *b);

struct turn {
	const char *other_library;
	enum side side;
	enum pass pass;
	unsigned int round;
};

/* Fills in one turn's results for @count trials that can share. Skips those that have failed. */
void runner_run(struct trial *trials, size_t count, struct turn turn);
