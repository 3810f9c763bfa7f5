// SPDX-License-Identifier: MIT
/*
 * A machine with 32 GPU nodes has over a thousand links. To stay legible, the picture has one box
 * for all partitions of a card, a frame in place of the links of a full mesh, and for each card
 * only the link to its nearest CPU.
 */
#include "topology.h"

#define CPU_STYLE  "fillcolor=\"#dbe9f6\", color=\"#35618f\""
#define GPU_STYLE  "fillcolor=\"#ffffff\", color=\"#a8342b\""
#define HOST_STYLE "fillcolor=\"#f3f7fb\"; color=\"#9db8d2\""
#define HIVE_STYLE "fillcolor=\"#fbeeea\"; color=\"#dba79f\""

/* Boxes are grouped by hive number, or are in one of these. */
#define NO_GROUP 0
#define HOST	 UINT32_MAX

/* Partitions differ only in the function of their PCI address. */
static bool same_box(const struct node *a, const struct node *b)
{
	return a == b || (!a->props.NumCPUCores && !b->props.NumCPUCores &&
			  a->props.Domain == b->props.Domain &&
			  a->props.LocationId >> 3 == b->props.LocationId >> 3);
}

/* A box goes by its first node. */
static bool is_box(const struct system *system, const struct node *node)
{
	const struct node *first = system->nodes;

	while (!same_box(first, node))
		first++;
	return first == node;
}

static uint32_t group_of(const struct system *system, const struct node *node)
{
	return node->props.NumCPUCores ? HOST : node_hive(system, node);
}

static bool is_member(const struct system *system, const struct node *node, uint32_t group)
{
	return is_box(system, node) && group_of(system, node) == group;
}

static void print_gpu_label(const struct system *system, const struct node *gpu)
{
	const HsaIoLinkProperties *link = node_nearest_cpu(system, gpu);
	const struct node *last = gpu;
	uint32_t partitions = 0;

	for_each_node(node, system) {
		if (same_box(node, gpu)) {
			partitions++;
			last = node;
		}
	}
	printf("\\n");
	if (partitions > 1)
		printf("nodes %u-%u: %u partitions, each", gpu->id, last->id, partitions);
	else
		printf("node %u:", gpu->id);
	printf(" %s, %u CUs, %s", label_target(gpu->props.EngineId).text, node_compute_units(gpu),
	       label_size(node_memory(gpu)).text);
	printf("\\n%s", label_pci_address(&gpu->props).text);
	if (link)
		printf(" on %s", link_name(link));
	if (link && link->MaximumBandwidth)
		printf(", %.3g GB/s", link->MaximumBandwidth / 1000.0);
}

static void print_box(const struct system *system, const struct node *node)
{
	printf("\t\tn%u [%s, label=\"", node->id, node_is_gpu(node) ? GPU_STYLE : CPU_STYLE);
	print_escaped(label_name(&node->props).text);
	if (node_is_gpu(node))
		print_gpu_label(system, node);
	else
		printf("\\nnode %u: %u CPUs, %s", node->id, node->props.NumCPUCores,
		       label_size(node_memory(node)).text);
	printf("\"];\n");
}

/* Whether three or more boxes are all joined to each other, by one kind of link. Returns one. */
static const HsaIoLinkProperties *find_mesh(const struct system *system, uint32_t group)
{
	const HsaIoLinkProperties *mesh = NULL;
	uint32_t members = 0;

	for_each_node(from, system) {
		if (!is_member(system, from, group))
			continue;
		members++;
		for (const struct node *to = system->nodes; to < from; to++) {
			const HsaIoLinkProperties *link = node_link(from, to->id);

			if (!is_member(system, to, group))
				continue;
			if (!link || (mesh && link->IoLinkType != mesh->IoLinkType))
				return NULL;
			mesh = link;
		}
	}
	return members > 2 ? mesh : NULL;
}

static void print_inner_links(const struct system *system, uint32_t group)
{
	for_each_node(to, system) {
		if (!is_member(system, to, group))
			continue;
		for (const struct node *from = system->nodes; from < to; from++) {
			const HsaIoLinkProperties *link = node_link(from, to->id);

			if (link && is_member(system, from, group))
				printf("\t\tn%u -- n%u [label=\"%s\", penwidth=2, constraint=false];\n",
				       from->id, to->id, link_name(link));
		}
	}
}

static void print_group(const struct system *system, uint32_t group)
{
	const HsaIoLinkProperties *mesh = find_mesh(system, group);

	if (group == NO_GROUP)
		printf("\t{\n");
	else if (group == HOST)
		printf("\tsubgraph cluster_host {\n\t\t" HOST_STYLE "; label=\"Host");
	else
		printf("\tsubgraph cluster_hive%u {\n\t\t" HIVE_STYLE "; label=\"Hive %u", group,
		       group);
	if (group != NO_GROUP)
		printf("%s%s\";\n", mesh ? ": every pair is linked by " : "",
		       mesh ? link_name(mesh) : "");
	for_each_node(node, system)
		if (is_member(system, node, group))
			print_box(system, node);
	if (group != NO_GROUP && !mesh)
		print_inner_links(system, group);
	printf("\t}\n");
}

static void print_cpu_link(const struct system *system, const struct node *gpu)
{
	const HsaIoLinkProperties *link = node_nearest_cpu(system, gpu);

	if (link)
		printf("\tn%u:e -- n%u:w;\n", link->NodeTo, gpu->id);
}

void topology_print_dot(const struct system *system)
{
	uint32_t hives = 0;

	printf("graph machine {\n"
	       "\tgraph [rankdir=LR, nodesep=0.15, ranksep=1.2, splines=line, style=\"rounded,filled\", fontname=Helvetica];\n"
	       "\tnode [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, margin=\"0.15,0.07\"];\n"
	       "\tedge [color=\"#777777\", fontname=Helvetica, fontsize=10];\n");
	print_group(system, HOST);
	print_group(system, NO_GROUP);
	for_each_node(node, system)
		while (hives < node_hive(system, node))
			print_group(system, ++hives);
	for_each_node(node, system)
		if (!node->props.NumCPUCores && is_box(system, node))
			print_cpu_link(system, node);
	printf("}\n");
}
