// SPDX-License-Identifier: MIT
/*
 * Matches the driver's CPU nodes with Linux's own account of the CPUs. Containers hide or rewrite
 * any part of that account, so only a shortage of memory or descriptors is an error here.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "topology/cpu_cache.h"
#include "topology/scan.h"
#include "util/log.h"

#define CPUINFO_PATH "/proc/cpuinfo"
#define CPU_PATH     "/sys/devices/system/cpu"
#define NUMA_PATH    "/sys/devices/system/node"

/* Over twice what 8,192 CPUs take. */
#define MAX_CPUINFO_SIZE (32 * MIB)

struct numa_node {
	uint32_t number;
	struct cpuset cpus;
};

struct host {
	struct cpuinfo info;
	struct numa_node *numa_nodes; /* those with CPUs, in order */
	uint32_t numa_nodes_count;
	struct cache_survey survey;
};

static int tolerate(int err, const char *path)
{
	if (is_shortage(err))
		return err;
	log_info("cannot read %s: %s", path, strerror(-err));
	return 0;
}

static int read_cpuinfo(struct host *host)
{
	char *text;
	int err = file_read_all(CPUINFO_PATH, MAX_CPUINFO_SIZE, &text);

	if (err)
		return tolerate(err, CPUINFO_PATH);
	err = cpuinfo_parse(&host->info, text);
	free(text);
	return err;
}

static int note_numa_node(const char *name, void *numbers)
{
	uint64_t number;

	if (strncmp(name, "node", strlen("node")) != 0)
		return 0;
	name += strlen("node");
	if (scan_number(&name, MAX_NUMA_NODES - 1, &number) && !*name)
		cpuset_add(numbers, number);
	return 0;
}

static int read_numa_nodes(struct reader *reader, struct host *host)
{
	struct cpuset numbers = { 0 };
	int err = file_list(AT_FDCWD, NUMA_PATH, note_numa_node, &numbers);

	if (err)
		return tolerate(err, NUMA_PATH);

	reader->snapshot->numa_count = cpuset_count(&numbers);
	host->numa_nodes = calloc(reader->snapshot->numa_count + 1, sizeof(*host->numa_nodes));
	if (!host->numa_nodes)
		return -ENOMEM;

	cpuset_for_each(number, &numbers) {
		struct numa_node *numa = &host->numa_nodes[host->numa_nodes_count];
		char path[64];

		snprintf(path, sizeof(path), NUMA_PATH "/node%u/cpulist", number);
		err = file_read(AT_FDCWD, path, reader->text, sizeof(reader->text));
		if (is_shortage(err))
			return err;
		numa->number = number;
		if (!err && !cpuset_parse(&numa->cpus, reader->text) && cpuset_count(&numa->cpus))
			host->numa_nodes_count++;
	}
	return 0;
}

/*
 * The driver made one node of each NUMA node with CPUs, in order. That holds even where a container
 * renumbers cpuinfo, so a CPU's id is only for when whole NUMA nodes have come or gone since.
 */
static const struct numa_node *find_numa_node(const struct host *host, uint32_t first_cpu,
					      uint32_t rank, uint32_t cpu_nodes)
{
	if (cpu_nodes == host->numa_nodes_count)
		return &host->numa_nodes[rank];
	for (uint32_t i = 0; i < host->numa_nodes_count; i++)
		if (cpuset_has(&host->numa_nodes[i].cpus, first_cpu))
			return &host->numa_nodes[i];
	return NULL;
}

/* If the node's first CPU is not listed, another one's name is a better guess than none. */
static void name_node(struct node *node, const struct cpuinfo *info, uint32_t cpu)
{
	if (cpu == CPUSET_SIZE)
		cpu = cpuset_next(&info->listed, 0);
	if (cpu == CPUSET_SIZE || !info->cpus || !info->cpus[cpu].name[0])
		return;

	set_marketing_name(&node->props, info->cpus[cpu].name);
	if (!node->gpu_id)
		snprintf((char *)node->props.AMDName, HSA_PUBLIC_NAME_SIZE, "%s",
			 info->cpus[cpu].name);
}

static int describe_node(struct host *host, struct node *node, uint32_t rank, uint32_t cpu_nodes)
{
	uint32_t first_cpu = cpuinfo_find(&host->info, node->props.CComputeIdLo);
	const struct numa_node *numa = find_numa_node(host, first_cpu, rank, cpu_nodes);

	name_node(node, &host->info, first_cpu);
	if (numa)
		node->numa_node = numa->number;

	if (node->gpu_id || node->props.NumCaches || host->survey.dir < 0)
		return 0;
	if (numa)
		return cpu_caches_read(&host->survey, node->id, &numa->cpus);
	/* Without NUMA, the first node has every CPU. */
	if (!host->numa_nodes_count && !rank)
		return cpu_caches_read(&host->survey, node->id, &host->info.listed);
	return 0;
}

static int describe_nodes(struct snapshot *snapshot, struct host *host)
{
	uint32_t cpu_nodes = 0, rank = 0;
	int err = 0;

	for (uint32_t id = 0; id < snapshot->system.NumNodes; id++)
		cpu_nodes += snapshot->nodes[id].props.NumCPUCores != 0;

	host->survey.dir = file_open_dir(AT_FDCWD, CPU_PATH);
	if (host->survey.dir < 0)
		err = tolerate(host->survey.dir, CPU_PATH);

	for (uint32_t id = 0; id < snapshot->system.NumNodes && !err; id++)
		if (snapshot->nodes[id].props.NumCPUCores)
			err = describe_node(host, &snapshot->nodes[id], rank++, cpu_nodes);

	if (host->survey.dir >= 0)
		file_close(host->survey.dir);
	return err;
}

int cpus_describe(struct reader *reader)
{
	struct host *host = calloc(1, sizeof(*host));
	int err;

	if (!host)
		return -ENOMEM;
	host->survey.reader = reader;
	host->survey.info = &host->info;

	err = read_cpuinfo(host);
	if (!err)
		err = read_numa_nodes(reader, host);
	if (!err)
		err = describe_nodes(reader->snapshot, host);

	cpuinfo_free(&host->info);
	free(host->numa_nodes);
	free(host);
	return err;
}
