// SPDX-License-Identifier: MIT
/* The CPU and NUMA parts of /proc and /sys, made up to match a topology. */
#include <inttypes.h>
#include <stdlib.h>

#include "cpu_set.h"
#include "parts.h"

#define CORES_PER_L3 8

struct numa_node {
	uint32_t first_core;
	uint32_t cores;
	uint32_t first_apic_id;
	uint32_t mhz;
	uint64_t bytes;
};

/* As Linux does, this numbers one thread of every core before the second threads. */
struct host {
	struct numa_node nodes[MAX_NODES];
	uint32_t node_count;
	uint32_t cores;
	uint32_t threads; /* of each core */
};

static uint64_t system_memory(const struct tree *tree, uint32_t node)
{
	uint64_t bytes = 0;
	char *text;

	for (uint32_t bank = 0;
	     (text = tree_read(tree, PATH(MACHINE_NODE "/mem_banks/%u/properties", node, bank)));
	     bank++) {
		if (!property_value(text, "heap_type"))
			bytes += property_value(text, "size_in_bytes");
		free(text);
	}
	return bytes;
}

static void read_host(struct tree *tree, struct host *host)
{
	uint64_t total = 0;
	char *text;

	host->threads = 2;
	for (uint32_t i = 0; (text = tree_read(tree, PATH(MACHINE_NODE "/properties", i))); i++) {
		const uint32_t cpus = property_value(text, "cpu_cores_count");

		if (cpus)
			host->nodes[host->node_count++] = (struct numa_node){
				.cores = cpus,
				.first_apic_id = property_value(text, "cpu_core_id_base"),
				.mhz = property_value(text, "max_engine_clk_ccompute"),
				.bytes = system_memory(tree, i),
			};
		if (cpus % 2)
			host->threads = 1;
		total += cpus;
		free(text);
	}
	if (!total || total > MAX_CPUS)
		tree_fail(tree,
			  "the topology has %" PRIu64 " CPUs (cpu_cores_count); it needs 1 to %d",
			  total, MAX_CPUS);
	for (uint32_t i = 0; i < host->node_count; i++) {
		host->nodes[i].first_core = host->cores;
		host->nodes[i].cores /= host->threads;
		host->cores += host->nodes[i].cores;
	}
}

static void write_range(struct tree *tree, const char *path, uint32_t count)
{
	tree_write(tree, path, count > 1 ? "0-%u\n" : "%u\n", count - 1);
}

/* Writes the CPUs of some cores twice, as PREFIXlist and as PREFIXmap. */
static void write_cpu_set(struct tree *tree, const char *prefix, const struct host *host,
			  uint32_t first, uint32_t cores)
{
	struct cpu_set set = { .width = host->cores * host->threads };

	for (uint32_t thread = 0; thread < host->threads; thread++)
		cpu_set_add(&set, thread * host->cores + first, cores);
	cpu_set_write(tree, &set, PATH("%slist", prefix), PATH("%smap", prefix));
}

static void write_caches(struct tree *tree, const struct host *host, const struct numa_node *node,
			 uint32_t core, uint32_t cpu)
{
	static const struct {
		const char *type;
		uint32_t level, kib, ways, cores;
	} caches[] = {
		{ "Data", 1, 32, 8, 1 },
		{ "Instruction", 1, 32, 8, 1 },
		{ "Unified", 2, 1024, 8, 1 },
		{ "Unified", 3, 32768, 16, CORES_PER_L3 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		const struct path at = path_format(MACHINE_CPUS "/cpu%u/cache/index%zu", cpu, i);
		const uint32_t first = core - core % caches[i].cores;
		const uint32_t left = node->cores - first;

		tree_write(tree, PATH("%s/level", at.text), "%u\n", caches[i].level);
		tree_write(tree, PATH("%s/type", at.text), "%s\n", caches[i].type);
		tree_write(tree, PATH("%s/size", at.text), "%uK\n", caches[i].kib);
		tree_write(tree, PATH("%s/coherency_line_size", at.text), "64\n");
		tree_write(tree, PATH("%s/ways_of_associativity", at.text), "%u\n", caches[i].ways);
		tree_write(tree, PATH("%s/physical_line_partition", at.text), "1\n");
		write_cpu_set(tree, PATH("%s/shared_cpu_", at.text), host, node->first_core + first,
			      left < caches[i].cores ? left : caches[i].cores);
	}
}

static void write_cpus(struct tree *tree, const struct host *host, uint32_t index, uint32_t thread)
{
	const struct numa_node *node = &host->nodes[index];

	for (uint32_t core = 0; core < node->cores; core++) {
		const uint32_t cpu = thread * host->cores + node->first_core + core;
		const uint32_t apic_id = node->first_apic_id + core * host->threads + thread;

		tree_append(
			tree, "proc/cpuinfo",
			"processor\t: %u\nvendor_id\t: AuthenticAMD\ncpu family\t: 25\n"
			"model\t\t: 17\nmodel name\t: Simulated %u-Core Processor\n"
			"cpu MHz\t\t: %u.000\nphysical id\t: %u\nsiblings\t: %u\ncore id\t\t: %u\n"
			"cpu cores\t: %u\napicid\t\t: %u\ninitial apicid\t: %u\n\n",
			cpu, node->cores, node->mhz, index, node->cores * host->threads, core,
			node->cores, apic_id, apic_id);
		/* A link costs a fortieth of the files, which are most of a large machine's. */
		if (thread)
			tree_link(tree, PATH(MACHINE_CPUS "/cpu%u/cache", cpu),
				  PATH("../cpu%u/cache", node->first_core + core));
		else
			write_caches(tree, host, node, core, cpu);
	}
}

static void write_numa_node(struct tree *tree, const struct host *host, uint32_t index)
{
	const struct path at = path_format(MACHINE_NUMA "/node%u", index);
	const struct numa_node *node = &host->nodes[index];

	write_cpu_set(tree, PATH("%s/cpu", at.text), host, node->first_core, node->cores);
	tree_write(tree, PATH("%s/meminfo", at.text),
		   "Node %u MemTotal: %14" PRIu64 " kB\nNode %u MemFree: %15" PRIu64 " kB\n", index,
		   node->bytes >> 10, index, node->bytes >> 10);
	for (uint32_t to = 0; to < host->node_count; to++)
		tree_append(tree, PATH("%s/distance", at.text), "%d%c", to == index ? 10 : 32,
			    to + 1 < host->node_count ? ' ' : '\n');
}

void cpus_invent(struct tree *tree)
{
	struct host host = { 0 };
	uint64_t kib = 0;

	read_host(tree, &host);
	if (tree->failed)
		return;
	write_range(tree, MACHINE_CPUS "/online", host.cores * host.threads);
	write_range(tree, MACHINE_CPUS "/possible", host.cores * host.threads);
	write_range(tree, MACHINE_CPUS "/present", host.cores * host.threads);
	write_range(tree, MACHINE_NUMA "/online", host.node_count);
	write_range(tree, MACHINE_NUMA "/possible", host.node_count);
	for (uint32_t i = 0; i < host.node_count; i++) {
		write_numa_node(tree, &host, i);
		kib += host.nodes[i].bytes >> 10;
	}
	tree_write(tree, "proc/meminfo",
		   "MemTotal: %14" PRIu64 " kB\nMemFree: %15" PRIu64 " kB\nMemAvailable: %10" PRIu64
		   " kB\n",
		   kib, kib, kib);
	for (uint32_t thread = 0; thread < host.threads; thread++)
		for (uint32_t i = 0; i < host.node_count; i++)
			write_cpus(tree, &host, i, thread);
}
