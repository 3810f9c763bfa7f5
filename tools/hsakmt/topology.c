// SPDX-License-Identifier: MIT
/* hsakmt topology: shows nodes, memory, caches and links. */
#include "topology.h"

#include <stdlib.h>

#include "command.h"

static void describe(void)
{
	printf("  --json  Print JSON, for scripts\n"
	       "  --dot   Print a Graphviz graph: hsakmt topology --dot | dot -Tsvg >machine.svg\n"
	       "\nExits with 0, or with 1 if the topology cannot be read.\n");
}

static int run_topology(int argc, char **argv)
{
	static const struct option options[] = {
		HELP_OPTION,
		{ "json", no_argument, NULL, 'j' },
		{ "dot", no_argument, NULL, 'd' },
		{ 0 },
	};
	struct system system;
	HSAKMT_STATUS status;
	int option, form = 0;

	while ((option = next_option(argc, argv, options, false)) != -1) {
		if (form && form != option)
			usage_error("choose either --json or --dot");
		form = option;
	}
	refuse_more_arguments(argc, argv);

	status = system_open(&system);
	if (status)
		complain("cannot read the topology: %s. 'hsakmt doctor' says why",
			 status_text(status));
	else if (form == 'j')
		topology_print_json(&system);
	else if (form == 'd')
		topology_print_dot(&system);
	else
		topology_print_table(&system);
	system_close(&system);
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command topology_command = {
	.name = "topology",
	.arguments = "[--json | --dot]",
	.summary = "Show the nodes, their memory and caches, and the links between them",
	.describe = describe,
	.run = run_topology,
	.usage_status = EXIT_USAGE,
};
