// SPDX-License-Identifier: MIT
#include "topology/cpu_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "topology/scan.h"

#define ERR_PAST_LAST_CACHE  ENOENT
#define ERR_LOWER_CPUS_CACHE EEXIST

/* One CPU's entry for one cache. */
struct entry {
	struct cache_survey *survey;
	int dir;
	int shortage; /* the only failure that matters */
};

/* Returns "" for an attribute that is missing, as several are on Arm and in virtual machines. */
static const char *read_text(struct entry *entry, const char *name)
{
	struct reader *reader = entry->survey->reader;
	int err = file_read(entry->dir, name, reader->text, sizeof(reader->text));

	if (is_shortage(err))
		entry->shortage = err;
	return err ? "" : reader->text;
}

/* Reads a number such as "8" or "32K". One too large for 32 bits gives the most that fits. */
static uint32_t read_amount(struct entry *entry, const char *name)
{
	const char *text = read_text(entry, name);
	uint32_t amount;
	uint64_t unit;

	if (!scan_u32(&text, &amount))
		return 0;
	unit = *text == 'K' ? KIB : *text == 'M' ? MIB : *text == 'G' ? GIB : 1;
	return MIN(amount * unit, UINT32_MAX);
}

static void read_attributes(struct entry *entry, struct cache *cache)
{
	const char *type = read_text(entry, "type");
	bool unified = !strncmp(type, "Unified", strlen("Unified"));

	cache->type.ui32.CPU = 1;
	cache->type.ui32.Data = unified || !strncmp(type, "Data", strlen("Data"));
	cache->type.ui32.Instruction =
		unified || !strncmp(type, "Instruction", strlen("Instruction"));
	cache->level = read_amount(entry, "level");
	cache->size = read_amount(entry, "size");
	cache->line_size = read_amount(entry, "coherency_line_size");
	cache->associativity = read_amount(entry, "ways_of_associativity");
	cache->lines_per_tag = read_amount(entry, "physical_line_partition");
}

/* Returns false if the cache belongs under a lower CPU. Else that saves the others a reading. */
static bool claim(struct entry *entry, uint32_t cpu, uint32_t index, struct cache *cache)
{
	const struct cpuinfo *info = entry->survey->info;
	struct cpuset sharers;

	cpuset_parse(&sharers, read_text(entry, "shared_cpu_list"));
	cpuset_add(&sharers, cpu);

	*cache = (struct cache){ .processor_id_low = info->cpus[cpu].id };
	cpuset_for_each(sharer, &sharers) {
		if (!cpuset_has(&info->listed, sharer))
			continue;
		if (sharer < cpu)
			return false;
		cache_add_sibling(cache, info->cpus[sharer].id);
		cpuset_add(&entry->survey->covered[index], sharer);
	}
	return true;
}

static int read_cache(struct cache_survey *survey, uint32_t cpu, uint32_t index,
		      struct cache *cache)
{
	struct entry entry = { .survey = survey };
	char path[48];
	bool is_first;

	snprintf(path, sizeof(path), "cpu%u/cache/index%u", cpu, index);
	entry.dir = file_open_dir(survey->dir, path);
	if (entry.dir < 0)
		return is_shortage(entry.dir) ? entry.dir : -ERR_PAST_LAST_CACHE;

	is_first = claim(&entry, cpu, index, cache);
	if (is_first)
		read_attributes(&entry, cache);
	file_close(entry.dir);

	if (entry.shortage)
		return entry.shortage;
	return is_first ? 0 : -ERR_LOWER_CPUS_CACHE;
}

/* Appends to @caches, which has room, those of @cpu whose indexes are in the mask @indexes. */
static int read_indexes(struct cache_survey *survey, uint32_t cpu, uint32_t indexes,
			struct cache *caches, uint32_t *count)
{
	int result = 0;

	for (; indexes; indexes &= indexes - 1) {
		int err = read_cache(survey, cpu, __builtin_ctz(indexes), &caches[*count]);

		if (err == -ERR_PAST_LAST_CACHE)
			break;
		if (is_shortage(err))
			return err;
		if (err)
			result = err;
		else
			(*count)++;
	}
	return result;
}

static int read_cpu(struct cache_survey *survey, uint32_t cpu, struct cache *caches,
		    uint32_t *count)
{
	const uint32_t all = (1U << MAX_CACHES_PER_CPU) - 1;
	uint32_t covered = 0;
	int err;

	/* A further thread of a known core has no cache of its own. */
	if (cpuset_has(&survey->covered[0], cpu))
		return 0;

	for (uint32_t index = 0; index < MAX_CACHES_PER_CPU; index++)
		covered |= (uint32_t)cpuset_has(&survey->covered[index], cpu) << index;

	err = read_indexes(survey, cpu, all & ~covered, caches, count);
	/* A shared cache at a new index: this CPU is of another design, so no index is covered. */
	if (err == -ERR_LOWER_CPUS_CACHE)
		err = read_indexes(survey, cpu, covered, caches, count);
	return err == -ERR_LOWER_CPUS_CACHE ? 0 : err;
}

int cpu_caches_read(struct cache_survey *survey, uint32_t id, const struct cpuset *cpus)
{
	struct snapshot *snapshot = survey->reader->snapshot;
	struct node_details *details = &snapshot->details[id];
	uint32_t *count = &snapshot->nodes[id].props.NumCaches;
	uint32_t room = 0;

	cpuset_for_each(cpu, cpus) {
		int err;

		if (!cpuset_has(&survey->info->listed, cpu))
			continue;
		if (room < *count + MAX_CACHES_PER_CPU) {
			struct cache *caches;

			room = 2 * *count + MAX_CACHES_PER_CPU;
			caches = reallocarray(details->caches, room, sizeof(*caches));
			if (!caches)
				return -ENOMEM;
			details->caches = caches;
		}
		err = read_cpu(survey, cpu, details->caches, count);
		if (err)
			return err;
	}
	return 0;
}
