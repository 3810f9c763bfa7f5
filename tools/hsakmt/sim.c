// SPDX-License-Identifier: MIT
/* hsakmt sim: runs a program on the simulated driver. */
#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "machine.h"

/* Any other status is the program's. */
enum {
	EXIT_SIM_FAILED = 125,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
};

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define PRELOAD_SEPARATORS " :"

struct run {
	const char *machine;
	const char *driver;
	const char *thunk;
	const char *seed;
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
		else
			run->thunk = optarg;
	}
	if (optind == argc)
		usage_error("name a program to run");
	run->program = argv + optind;
	if (!run->driver)
		run->driver = machine_default_driver(run->machine);
}

static bool find_libraries(struct run *run)
{
	char self[PATH_MAX];

	if (realpath("/proc/self/exe", self) &&
	    realpath(PATH("%s/" BIN_TO_LIB, dirname(self)), run->libraries.text))
		return true;
	complain("cannot find the libraries at " BIN_TO_LIB " from this command: %s",
		 strerror(errno));
	return false;
}

static bool make_root(struct run *run)
{
	const char *variable = getenv("TMPDIR");
	char directory[PATH_MAX];

	if (!variable || !realpath(variable, directory) || strpbrk(directory, PRELOAD_SEPARATORS))
		strcpy(directory, "/tmp");
	run->root = path_format("%s/hsakmt-sim.XXXXXX", directory);
	if (mkdtemp(run->root.text))
		return true;
	complain("cannot create a directory in %s: %s", directory, strerror(errno));
	return false;
}

static void prepend(const char *variable, const char *entry, const char *otherwise)
{
	const char *rest = getenv(variable);
	char *value;

	if (!rest || !*rest)
		rest = otherwise;
	value = format_text("%s%s%s", entry, *rest ? ":" : "", rest);
	setenv(variable, value, 1);
	free(value);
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

/* A preloaded library answers for its soname, so it wins even over a program's RPATH. */
static bool prepare(const struct run *run)
{
	const struct path ours = path_format("%s/libhsakmt.so.1", run->libraries.text);
	struct tree root = { .root = run->root.text };

	if (machine_build(run->machine, run->driver, root.root, root.why, sizeof(root.why)) ||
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
	setenv("HSAKMT_SIM_ROOT", root.root, 1);
	setenv("HSAKMT_SIM_DRIVER", run->driver, 1);
	if (run->seed)
		setenv("HSAKMT_SIM_SEED", run->seed, 1);
	return true;
}

static _Noreturn void become(char **program, const sigset_t *mask)
{
	int error;

	/* Whoever kills this command outright means the program too. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, mask, NULL);
	execvp(program[0], program);
	error = errno;
	complain("cannot run %s: %s", program[0], strerror(error));
	_exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* Stays behind to remove the machine, passing on the signals that were meant for the program. */
static int supervise(char **program, const sigset_t *watched, const sigset_t *mask)
{
	const pid_t child = fork();
	siginfo_t info;
	int status;

	if (child < 0) {
		complain("cannot start a process: %s", strerror(errno));
		return EXIT_SIM_FAILED;
	}
	if (!child)
		become(program, mask);
	/* What the terminal sends, the program gets by itself. */
	while (waitpid(child, &status, WNOHANG) != child)
		if (sigwaitinfo(watched, &info) > 0 && info.si_signo != SIGCHLD &&
		    info.si_code != SI_KERNEL)
			kill(child, info.si_signo);
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE)
		complain("%s: %s", program[0], strsignal(WTERMSIG(status)));
	return EXIT_SIGNAL_BASE + WTERMSIG(status);
}

static int run_sim(int argc, char **argv)
{
	static const int signals[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	struct run run = { .machine = "gfx90a" };
	int status = EXIT_SIM_FAILED;
	sigset_t watched, mask;

	parse(&run, argc, argv);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&watched);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&watched, signals[i]);
	sigprocmask(SIG_BLOCK, &watched, &mask);

	if (!find_libraries(&run) || !make_root(&run))
		return EXIT_SIM_FAILED;
	if (prepare(&run))
		status = supervise(run.program, &watched, &mask);
	machine_remove(run.root.text);
	return status;
}

const struct command sim_command = {
	.name = "sim",
	.arguments =
		"[--machine NAME|DIR] [--driver VERSION] [--seed N] [--thunk LIBRARY] -- PROGRAM [ARGS]",
	.summary = "Run a program on a simulated GPU driver",
	.describe = describe,
	.run = run_sim,
	.usage_status = EXIT_SIM_FAILED,
};
