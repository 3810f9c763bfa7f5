// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "table.h"
#include "topology.h"

/* With more nodes, the link matrix has a letter for each link, to keep its lines short. */
#define MAX_SPELT_OUT 12

static void add_gpu_cells(struct table *table, const struct system *system, const struct node *node)
{
	const HsaNodeProperties *props = &node->props;
	const uint32_t hive = node_hive(system, node);

	if (props->OverrideEngineId.ui32.Major)
		table_add(table, "%s as %s", label_target(props->EngineId).text,
			  label_target(props->OverrideEngineId).text);
	else
		table_add(table, "%s", label_target(props->EngineId).text);
	if (props->NumCPUCores)
		table_add(table, "%u CPUs, %u CUs", props->NumCPUCores, node_compute_units(node));
	else
		table_add(table, "%u CUs", node_compute_units(node));
	table_add(table, "%s", label_pci_address(props).text);
	table_add(table, "renderD%d", props->DrmRenderMinor);
	table_add(table, "%.0u", hive);
}

static void print_nodes(const struct system *system)
{
	struct table table = table_start("Node|Name|Target|Size|PCI address|Device|Hive");

	for_each_node(node, system) {
		table_add(&table, "%u", node->id);
		table_add(&table, "%s", label_name(&node->props).text);
		if (node_is_gpu(node)) {
			add_gpu_cells(&table, system, node);
			continue;
		}
		table_add(&table, "CPU");
		table_add(&table, "%u CPUs", node->props.NumCPUCores);
		while (table.count % table.columns)
			table_add(&table, "%s", "");
	}
	table_finish(&table, 2);
}

static void add_memory_rows(struct table *table, const struct node *node, const char *nodes)
{
	for (uint32_t i = 0; i < node->props.NumMemoryBanks; i++) {
		const HsaMemoryProperties *bank = &node->banks[i];

		if (!bank_name(bank))
			continue;
		table_add(table, "%s", nodes);
		table_add(table, "%s", bank_name(bank));
		table_add(table, "%s", label_size(bank->SizeInBytes).text);
		table_add(table, bank->Width ? "%u bits" : "-", bank->Width);
		table_add(table, bank->MemoryClockMax ? "%u MHz" : "-", bank->MemoryClockMax);
		nodes = "";
	}
}

static void add_cache_rows(struct table *table, const struct node *node, const char *nodes)
{
	for (uint32_t i = 0; i < node->cache_count; i++) {
		table_add(table, "%s", i ? "" : nodes);
		table_add(table, "L%u %s", node->caches[i].level, node->caches[i].type);
		table_add(table, "%s", label_size(node->caches[i].bytes).text);
		table_add(table, "%u", node->caches[i].count);
	}
}

typedef void add_rows_fn(struct table *table, const struct node *node, const char *nodes);

static bool same_rows(add_rows_fn *add_rows, const struct node *a, const struct node *b)
{
	struct table first = { 0 }, second = { 0 };
	bool same;

	add_rows(&first, a, "");
	add_rows(&second, b, "");
	same = first.count == second.count;
	for (size_t i = 0; same && i < first.count; i++)
		same = !strcmp(first.cells[i].text, second.cells[i].text);
	free(first.cells);
	free(second.cells);
	return same;
}

/* A run of nodes that are alike is shown once. */
static void print_by_node(const struct system *system, const char *headings, add_rows_fn *add_rows)
{
	struct table table = table_start(headings);
	const struct node *nodes = system->nodes;

	for (uint32_t first = 0, last = 0; first < system->node_count; first = ++last) {
		while (last + 1 < system->node_count &&
		       same_rows(add_rows, &nodes[first], &nodes[last + 1]))
			last++;
		add_rows(&table, &nodes[first],
			 label_format(last > first ? "%u-%u" : "%u", first, last).text);
	}
	putchar('\n');
	table_finish(&table, 2);
}

static void print_small_matrix(const struct system *system)
{
	struct table table = table_start("Link");

	for_each_node(node, system)
		table_add(&table, "to %u", node->id);
	table.columns = table.count;
	for_each_node(from, system) {
		table_add(&table, "from %u", from->id);
		for_each_node(to, system) {
			const HsaIoLinkProperties *link = node_link(from, to->id);

			if (link)
				table_add(&table, "%s %u", link_name(link), link->Weight);
			else
				table_add(&table, from == to ? "." : "-");
		}
	}
	table_finish(&table, 2);
}

struct legend {
	const HsaIoLinkProperties *links[26];
	size_t count;
};

/* XGMI links get capitals, so that hives stand out. */
static char letter_for(struct legend *legend, const HsaIoLinkProperties *link)
{
	size_t i = 0;

	while (i < legend->count && (legend->links[i]->IoLinkType != link->IoLinkType ||
				     legend->links[i]->Weight != link->Weight))
		i++;
	if (i == ARRAY_SIZE(legend->links))
		return '?';
	if (i == legend->count)
		legend->links[legend->count++] = link;
	return (link->IoLinkType == HSA_IOLINK_TYPE_XGMI ? 'A' : 'a') + i;
}

static void print_large_matrix(const struct system *system)
{
	struct legend legend = { 0 };

	print_coloured(BOLD, "Link to ");
	for (uint32_t to = 0; to < system->node_count; to += 5)
		print_coloured(BOLD, label_format("%*u", to ? 10 : 2, to).text);
	putchar('\n');
	for_each_node(from, system) {
		printf("from %-3u", from->id);
		for_each_node(to, system) {
			const HsaIoLinkProperties *link = node_link(from, to->id);

			printf(" %c", link ? letter_for(&legend, link) : from == to ? '.' : '-');
		}
		putchar('\n');
	}
	putchar('\n');
	for (size_t i = 0; i < legend.count; i++)
		printf("%c: %s %u%s", letter_for(&legend, legend.links[i]),
		       link_name(legend.links[i]), legend.links[i]->Weight,
		       i + 1 < legend.count && i % 6 < 5 ? "   " : "\n");
}

void topology_print_table(const struct system *system)
{
	print_nodes(system);
	print_by_node(system, "Node|Memory|Size|Bus|Clock", add_memory_rows);
	print_by_node(system, "Node|Cache|Size|Count", add_cache_rows);
	if (system->node_count < 2)
		return;
	putchar('\n');
	if (system->node_count <= MAX_SPELT_OUT)
		print_small_matrix(system);
	else
		print_large_matrix(system);
	printf("The numbers are the driver's weights: less is nearer. A dash means no link.\n");
}
