// SPDX-License-Identifier: MIT
/* Where sysfs says that each CPU is: in which core, package and NUMA node. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "cpu_set.h"
#include "parts.h"

struct place {
	uint32_t package;
	uint32_t core;
};

/* Reads the line "@first @second : NUMBER" of /proc/cpuinfo. @second may be empty. */
static void read_field(struct property line, const char *first, const char *second, uint32_t *field)
{
	const char *after = line.value.start + strlen(second);

	if (span_is(line.name, first) && !strncmp(line.value.start, second, strlen(second)))
		*field = strtoul(after + strspn(after, " \t:"), NULL, 10);
}

/* Only x86 lists places. Elsewhere each CPU becomes a core of one package. */
static void read_places(const struct tree *tree, struct place *places)
{
	char *text = tree_read(tree, "proc/cpuinfo");
	uint32_t cpu = MAX_CPUS;
	struct property line;

	for (uint32_t i = 0; i < MAX_CPUS; i++)
		places[i] = (struct place){ .core = i };
	for (const char *at = text; property_next(&at, &line);) {
		read_field(line, "processor", "", &cpu);
		if (cpu >= MAX_CPUS)
			continue;
		read_field(line, "physical", "id", &places[cpu].package);
		read_field(line, "core", "id", &places[cpu].core);
	}
	free(text);
}

static void write_place(struct tree *tree, const struct cpu_set *online, const struct place *places,
			uint32_t cpu)
{
	static const char *const core_names[] = { "core_cpus", "thread_siblings" };
	static const char *const package_names[] = { "package_cpus", "core_siblings" };
	const struct path at = path_format(MACHINE_CPUS "/cpu%u/topology", cpu);
	struct cpu_set core = { .width = online->width }, package = core;

	for (uint32_t other = 0; other < online->width; other++) {
		if (!cpu_set_has(online, other) || places[other].package != places[cpu].package)
			continue;
		cpu_set_add(&package, other, 1);
		if (places[other].core != places[cpu].core)
			continue;
		if (other < cpu) {
			tree_link(tree, at.text, PATH("../cpu%u/topology", other));
			return;
		}
		cpu_set_add(&core, other, 1);
	}
	tree_write(tree, PATH("%s/core_id", at.text), "%u\n", places[cpu].core);
	tree_write(tree, PATH("%s/physical_package_id", at.text), "%u\n", places[cpu].package);
	for (size_t i = 0; i < ARRAY_SIZE(core_names); i++) {
		cpu_set_write(tree, &core, PATH("%s/%s_list", at.text, core_names[i]),
			      PATH("%s/%s", at.text, core_names[i]));
		cpu_set_write(tree, &package, PATH("%s/%s_list", at.text, package_names[i]),
			      PATH("%s/%s", at.text, package_names[i]));
	}
}

static void link_numa_node(struct tree *tree, const char *node)
{
	const struct cpu_set cpus = cpu_set_read(tree, PATH(MACHINE_NUMA "/%s/cpulist", node));

	for (uint32_t cpu = 0; cpu < cpus.width; cpu++)
		if (cpu_set_has(&cpus, cpu))
			tree_link(tree, PATH(MACHINE_NUMA "/%s/cpu%u", node, cpu),
				  PATH("../../cpu/cpu%u", cpu));
}

void packages_complete(struct tree *tree)
{
	const struct cpu_set online = cpu_set_read(tree, MACHINE_CPUS "/online");
	DIR *nodes = opendir(PATH("%s/" MACHINE_NUMA, tree->root));
	const struct dirent *entry;
	struct place places[MAX_CPUS];

	read_places(tree, places);
	for (uint32_t cpu = 0; cpu < online.width; cpu++)
		if (cpu_set_has(&online, cpu) &&
		    !tree_has(tree, PATH(MACHINE_CPUS "/cpu%u/topology", cpu)))
			write_place(tree, &online, places, cpu);

	if (!nodes)
		return;
	while ((entry = readdir(nodes)))
		if (!strncmp(entry->d_name, "node", 4))
			link_numa_node(tree, entry->d_name);
	closedir(nodes);
}
