// SPDX-License-Identifier: MIT
/* hsakmt selftest: its checks, and their results. */
#pragma once

#include "trial.h"

/* A check runs for many rounds on each GPU, each with a new trial and another size. */
struct round {
	uint32_t number;
	uint64_t size; /* whole pages */
};

typedef void check_function(struct trial *trial, struct round round);

check_function check_system_memory, check_vram, check_visible_vram, check_scratch, check_pointers,
	check_registration, check_svm, check_dma_buf, check_peers;
check_function check_copy_queue, check_compute_queue, check_events;
check_function check_threads, check_sharing, check_fork;

/* Moves data into and out of @area in every way that the CPU and the GPU can. */
void exercise(struct trial *trial, struct area area, const char *name);

struct check {
	const char *name;
	const char *summary;
	check_function *run;
};

/* Of one check on one GPU. */
struct result {
	const struct check *check;
	const struct node *gpu;
	uint32_t rounds; /* 0 if its turn never came */
	struct verdict verdict;
};

/* @results has a row for each check, with a result for each GPU. Returns whether none failed. */
bool selftest_report(const struct system *system, const struct result *results, size_t count,
		     double seconds);
