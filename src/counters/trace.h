// SPDX-License-Identifier: MIT
/*
 * A set of privileged counters, collected through perf. Functions return 0 or -errno, and callers
 * hold the lifecycle mutex.
 */
#pragma once

#include <errno.h>

#include "counters/counters.h"

#define ERR_STEP_MISSING     ENOTCONN
#define ERR_BUFFER_TOO_SMALL EMSGSIZE

struct trace {
	uint64_t id;
	uint32_t gpu_id;
	bool collectable; /* the kernel can read all of its counters */
	bool acquired;
	char *buffer; /* the caller's; NULL until the trace is started */
	uint32_t count;
	struct {
		uint64_t event;
		int fd;
	} counters[];
};

/* Passes over unprivileged counters. -EINVAL if none is left, or a block has too few slots. */
int trace_create(struct counters *counters, const struct node *gpu, const HsaCounter *list,
		 uint32_t count, struct trace **trace);
void trace_destroy(struct counters *counters, struct trace *trace);

/* NULL if there is no such trace. An id is never used twice. */
struct trace *trace_find(const struct counters *counters, uint64_t id);

/* -EOPNOTSUPP if the kernel cannot read the counters, -EACCES if this user may not. */
int trace_acquire(struct trace *trace);
void trace_release(struct trace *trace);

/* These give -EOPNOTSUPP as above, and -ERR_STEP_MISSING if the step before them is missing. */
int trace_start(struct trace *trace, void *buffer, uint64_t size);
int trace_query(struct trace *trace);
int trace_stop(struct trace *trace);
