// SPDX-License-Identifier: MIT
/* The measuring functions of bench.h, as the process that runs rows sets them up. */
#pragma once

#include "bench/frame/trial.h"

/* Shared with the parent. */
struct meter {
	enum pass pass;
	volatile uint64_t trace_stops; /* which the parent counts */
};

/* Has what is measured from now on go to @figures. */
void clock_attach(struct meter *meter, const struct row *row, double figures[FIGURES]);

/* Sorts @values. */
double median(double *values, size_t count);
