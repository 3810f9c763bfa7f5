// SPDX-License-Identifier: MIT
#include "counters/trace.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "counters/iommu.h"
#include "os/perf.h"
#include "util/log.h"
#include "util/util.h"

static int add_counters(struct trace *trace, const HsaCounterProperties *properties,
			const HsaCounter *list, uint32_t count)
{
	uint32_t used[BLOCK_COUNT] = { 0 };

	for (const HsaCounter *counter = list; counter < list + count; counter++) {
		uint32_t block = counter->BlockIndex;

		if (block >= BLOCK_COUNT)
			return -EINVAL;
		if (counter->Type > HSA_PROFILE_TYPE_PRIVILEGED_STREAMING)
			continue;
		if (++used[block] > counters_block_slots(properties, block))
			return -EINVAL;
		trace->counters[trace->count++].event = counter->CounterId;
	}
	trace->collectable = used[BLOCK_IOMMU] == trace->count;
	return trace->count ? 0 : -EINVAL;
}

static int compare_ids(const void *a, const void *b)
{
	const struct trace *left = a, *right = b;

	return (left->id > right->id) - (left->id < right->id);
}

int trace_create(struct counters *counters, const struct node *gpu, const HsaCounter *list,
		 uint32_t count, struct trace **created)
{
	/* Not in @counters, so that a forked child does not reuse its parent's ids. */
	static uint64_t last_id;
	HsaCounterProperties *properties;
	struct trace *trace;
	int err = counters_describe(counters, gpu, &properties);

	if (err)
		return err;
	trace = calloc(1, sizeof(*trace) + count * sizeof(trace->counters[0]));
	if (!trace)
		return -ENOMEM;
	trace->id = ++last_id;
	trace->gpu_id = gpu->gpu_id;
	err = add_counters(trace, properties, list, count);
	if (!err && !tsearch(trace, &counters->traces, compare_ids))
		err = -ENOMEM;
	if (err) {
		free(trace);
		return err;
	}
	*created = trace;
	return 0;
}

void trace_destroy(struct counters *counters, struct trace *trace)
{
	tdelete(trace, &counters->traces, compare_ids);
	trace_release(trace);
	free(trace);
}

struct trace *trace_find(const struct counters *counters, uint64_t id)
{
	struct trace **found = tfind(&(struct trace){ .id = id }, &counters->traces, compare_ids);

	return found ? *found : NULL;
}

static void close_counters(struct trace *trace, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		sys_close(trace->counters[i].fd);
}

int trace_acquire(struct trace *trace)
{
	int pmu;

	if (trace->acquired)
		return 0;
	pmu = trace->collectable ? iommu_pmu_type() : -EOPNOTSUPP;
	if (is_shortage(pmu))
		return pmu;
	if (pmu < 0) {
		log_error(
			"the kernel cannot read these counters; packets on a queue read the GPU's");
		return -EOPNOTSUPP;
	}

	for (uint32_t i = 0; i < trace->count; i++) {
		int fd = perf_open(pmu, trace->counters[i].event);

		if (fd < 0) {
			log_error("perf_event_open, which needs CAP_PERFMON: %s", strerror(-fd));
			close_counters(trace, i);
			return fd == -EPERM ? -EACCES : fd;
		}
		trace->counters[i].fd = fd;
	}
	trace->acquired = true;
	return 0;
}

void trace_release(struct trace *trace)
{
	if (trace->acquired)
		close_counters(trace, trace->count);
	trace->acquired = false;
	trace->buffer = NULL;
}

static int check_ready(const struct trace *trace, bool ready)
{
	if (!trace->collectable)
		return -EOPNOTSUPP;
	return ready ? 0 : -ERR_STEP_MISSING;
}

int trace_stop(struct trace *trace)
{
	int err = check_ready(trace, trace->acquired);

	for (uint32_t i = 0; !err && i < trace->count; i++)
		err = perf_set_running(trace->counters[i].fd, false);
	return err;
}

int trace_start(struct trace *trace, void *buffer, uint64_t size)
{
	int err = check_ready(trace, trace->acquired);

	if (err)
		return err;
	if (size < trace->count * sizeof(uint64_t))
		return -ERR_BUFFER_TOO_SMALL;

	for (uint32_t i = 0; !err && i < trace->count; i++)
		err = perf_set_running(trace->counters[i].fd, true);
	if (err)
		trace_stop(trace);
	else
		trace->buffer = buffer;
	return err;
}

int trace_query(struct trace *trace)
{
	int err = check_ready(trace, trace->buffer);

	for (uint32_t i = 0; !err && i < trace->count; i++) {
		uint64_t value;

		err = perf_read(trace->counters[i].fd, &value);
		if (!err)
			memcpy(trace->buffer + i * sizeof(value), &value, sizeof(value));
	}
	return err;
}
