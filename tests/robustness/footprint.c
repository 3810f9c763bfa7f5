// SPDX-License-Identifier: MIT
#include "robustness/footprint.h"

#include <fcntl.h>
#include <sys/param.h>

#include "robustness/heap.h"

#define DESCRIPTORS_CHECKED 128

/* The process's maps would also show the simulator's and malloc's, so its calls are replayed. */
static struct range {
	uint64_t start, end;
} ranges[4096];
static size_t range_count;

static void add_range(uint64_t start, uint64_t end)
{
	if (range_count == ARRAY_SIZE(ranges))
		abort();
	if (start < end)
		ranges[range_count++] = (struct range){ start, end };
}

static void remove_range(uint64_t start, uint64_t end)
{
	for (size_t i = range_count; i--;) {
		struct range old = ranges[i];

		if (old.end <= start || end <= old.start)
			continue;
		ranges[i] = ranges[--range_count];
		add_range(old.start, start);
		add_range(end, old.end);
	}
}

static void replay(const struct sim_record *record)
{
	uint64_t start = record->call == SIM_MMAP ? (uint64_t)record->result : record->address;
	uint64_t end = start + roundup(record->size, PAGE);

	if (record->result < 0 || (record->call != SIM_MMAP && record->call != SIM_MUNMAP))
		return;
	remove_range(start, end);
	if (record->call == SIM_MMAP)
		add_range(start, end);
}

void footprint_start(void)
{
	heap_watch();
	sim_trace_start();
}

struct footprint footprint_take(void)
{
	struct footprint footprint = { sim_live_objects(), .heap_blocks = heap_blocks() };
	size_t count;
	const struct sim_record *records = sim_trace_stop(&count);

	for (size_t i = 0; i < count; i++)
		replay(&records[i]);
	sim_trace_start();

	for (size_t i = 0; i < range_count; i++)
		footprint.address_bytes += ranges[i].end - ranges[i].start;
	for (int fd = 0; fd < DESCRIPTORS_CHECKED; fd++)
		footprint.descriptors += fcntl(fd, F_GETFD) >= 0;
	return footprint;
}

#define PART(member) ((struct part){ #member, now->member > limit->member })

const char *footprint_excess(const struct footprint *now, const struct footprint *limit)
{
	const struct part {
		const char *name;
		bool exceeded;
	} parts[] = {
		PART(driver.buffers),	  PART(driver.gpu_mappings),  PART(driver.cpu_mappings),
		PART(driver.svm_ranges),  PART(driver.events),	      PART(driver.queues),
		PART(driver.gem_handles), PART(driver.debug_objects), PART(descriptors),
		PART(address_bytes),	  PART(heap_blocks),
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (parts[i].exceeded)
			return parts[i].name;
	return NULL;
}
