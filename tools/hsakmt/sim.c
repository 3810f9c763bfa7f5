// SPDX-License-Identifier: MIT
/* hsakmt sim: runs a program on the simulated driver. */
#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "launch.h"
#include "machine.h"
#include "sim_root.h"
#include "virtio/launch.h"

struct run {
	const char *machine;
	const char *driver;
	const char *thunk;
	const char *seed;
	bool virtio;
	char **program;
	struct path libraries;
	struct path root;
};

static void describe(void)
{
	const char *name, *summary;

	printf("  --machine NAME|DIR  A built-in machine, a capture, or a copy of a topology tree\n"
	       "                      (default: gfx90a)\n"
	       "  --driver VERSION    Mainline 1.11, 1.17 or 1.23, or AMD's dkms (default: 1.17,\n"
	       "                      or the nearest to a capture's)\n"
	       "  --seed N            Run waves in an order that depends only on N\n"
	       "  --thunk LIBRARY     The libhsakmt to use (default: the one beside this command)\n"
	       "  --virtio            Make PROGRAM a virtual machine's: it has no /dev/kfd, and reaches\n"
	       "                      the machine's GPUs through libhsakmt_virtio\n"
	       "\nMachines:\n");
	for (size_t i = 0; (name = machine_builtin(i, &summary)); i++)
		printf("  %-18s  %s\n", name, summary);
	printf("\nExits with PROGRAM's status; with 125 if the simulation cannot start, 126 if PROGRAM\n"
	       "cannot be run and 127 if it is not found.\n");
}

/* Drops the spaces and the carriage return that a script may leave around a word. */
static char *trim(char *word)
{
	size_t length;

	word += strspn(word, " \t");
	for (length = strlen(word); length && isspace((unsigned char)word[length - 1]); length--)
		word[length - 1] = '\0';
	return word;
}

static char *lower(char *word)
{
	for (char *at = word; *at; at++)
		*at = tolower((unsigned char)*at);
	return word;
}

static const char *check_seed(const char *text)
{
	const struct span digits = { text, strspn(text, "0123456789") };
	uint64_t seed;

	if (text[digits.length] || !span_number(digits, &seed))
		usage_error("--seed needs a whole number from 0 to %" PRIu64 ", not '%s'",
			    UINT64_MAX, text);
	return text;
}

static void parse(struct run *run, int argc, char **argv)
{
	static const struct option options[] = {
		HELP_OPTION,
		{ "machine", required_argument, NULL, 'm' },
		{ "driver", required_argument, NULL, 'd' },
		{ "seed", required_argument, NULL, 's' },
		{ "thunk", required_argument, NULL, 't' },
		{ "virtio", no_argument, NULL, 'v' },
		{ 0 },
	};
	int option;

	while ((option = next_option(argc, argv, options, true)) != -1) {
		if (option == 'm')
			run->machine = access(optarg, F_OK) ? trim(optarg) : optarg;
		else if (option == 'd')
			run->driver = lower(trim(optarg));
		else if (option == 's')
			run->seed = check_seed(trim(optarg));
		else if (option == 'v')
			run->virtio = true;
		else
			run->thunk = optarg;
	}
	if (optind == argc)
		usage_error("name a program to run");
	run->program = argv + optind;
	if (!run->driver || !*run->driver)
		run->driver = machine_default_driver(run->machine);
}

/* The loader would only warn about a bad preload, and go on with the system's library. */
static bool preload(struct tree *root, const char *library, const char *alias)
{
	char path[PATH_MAX];
	FILE *file = realpath(library, path) ? fopen(path, "re") : NULL;
	Elf64_Ehdr header;
	bool loadable;

	if (!file) {
		tree_fail(root, "cannot open %s: %s", library, strerror(errno));
		return false;
	}
	loadable = fread(&header, sizeof(header), 1, file) == 1 &&
		   !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_type == ET_DYN;
	fclose(file);
	if (!loadable)
		tree_fail(root, "%s is not a shared library", library);
	if (strpbrk(path, PRELOAD_SEPARATORS)) {
		tree_link(root, alias, path);
		prepend("LD_PRELOAD", PATH("%s/%s", root->root, alias), "");
	} else {
		prepend("LD_PRELOAD", path, "");
	}
	return !root->failed;
}

/* A guest's host takes this environment, so it must have the driver, and as yet no preloads. */
static bool build_machine(const struct run *run, struct tree *root)
{
	const struct path machine =
		path_format(run->virtio ? "%s/" GUEST_HOST_MACHINE : "%s", root->root);

	setenv("HSAKMT_SIM_DRIVER", run->driver, 1);
	if (run->seed)
		setenv("HSAKMT_SIM_SEED", run->seed, 1);
	if (run->virtio)
		tree_mkdir(root, GUEST_HOST_MACHINE);
	if (machine_build(run->machine, run->driver, machine.text, root->why, sizeof(root->why)))
		return false;
	if (run->virtio)
		guest_start(root, PATH("%s/hsakmt/virtio-host", run->libraries.text));
	return !root->failed;
}

/* A preloaded library answers for its soname, so it wins even over a program's RPATH. */
static bool prepare(const struct run *run)
{
	const struct path ours = path_format("%s/libhsakmt.so.1", run->libraries.text);
	struct tree root = { .root = run->root.text };

	if (!build_machine(run, &root) ||
	    !preload(&root, run->thunk ? run->thunk : ours.text, "libhsakmt.so.1") ||
	    !preload(&root, PATH("%s/hsakmt/libhsakmt-sim.so", run->libraries.text),
		     "libhsakmt-sim.so")) {
		complain("%s", root.why);
		return false;
	}
	tree_link(&root, "bin", PATH("%s/hsakmt/bin", run->libraries.text));
	prepend("PATH", PATH("%s/bin", root.root), "/usr/bin:/bin");
	/* AddressSanitizer would refuse to run behind a preloaded library. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0", "");
	/* hwloc would cut the machine down to the host's CPUs, and bind threads to CPUs it lacks.
	 */
	setenv("HWLOC_ALLOW", "all", 0);
	setenv("HWLOC_THISSYSTEM", "0", 0);
	/* ROCr would offer images, whose instructions are not modelled. */
	setenv("HSA_DISABLE_IMAGE", "1", 0);
	setenv("HSAKMT_SIM_ROOT", root.root, 1);
	return true;
}

static int run_sim(int argc, char **argv)
{
	struct run run = { .machine = "gfx90a" };

	parse(&run, argc, argv);
	if (!find_libraries(&run.libraries) || !sim_root_create(&run.root) || !prepare(&run))
		return EXIT_LAUNCH_FAILED;
	return launch(run.program);
}

const struct command sim_command = {
	.name = "sim",
	.arguments =
		"[--machine NAME|DIR] [--driver VERSION] [--seed N] [--thunk LIBRARY] [--virtio] -- PROGRAM [ARGS]",
	.summary = "Run a program on a simulated GPU driver",
	.describe = describe,
	.run = run_sim,
	.usage_status = EXIT_LAUNCH_FAILED,
};
