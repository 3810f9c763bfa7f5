// SPDX-License-Identifier: MIT
/* hsakmt run: runs a program on this library, in whichever way its ROCr allows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "command.h"
#include "launch.h"
#include "rocr.h"

static void describe(void)
{
	printf("A ROCr that loads libhsakmt.so.1 gets this library. ROCr 7 has AMD's thunk built in,\n"
	       "and is told to load libdtif.so instead. If neither is possible, PROGRAM is not run, or\n"
	       "is stopped before it reaches the driver.\n"
	       "\nExits with PROGRAM's status; with 125 if it cannot use this library, 126 if it cannot\n"
	       "be run and 127 if it is not found.\n");
}

static bool is_program(const char *path, struct path *file)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK) &&
	       realpath(path, file->text);
}

/* Searches as execvp() will. */
static bool find_program(const char *name, struct path *file)
{
	const char *list = getenv("PATH");

	if (strchr(name, '/'))
		return is_program(name, file);
	for (list = list ? list : "/bin:/usr/bin";; list++) {
		const int length = strcspn(list, ":");

		if (is_program(length ? PATH("%.*s/%s", length, list, name) : name, file))
			return true;
		list += length;
		if (!*list)
			return false;
	}
}

static bool gains_privileges(const char *file)
{
	struct stat status;

	return (!stat(file, &status) && status.st_mode & (S_ISUID | S_ISGID)) ||
	       (getuid() && getxattr(file, "security.capability", NULL, 0) > 0);
}

/* Complains of what can be seen to be hopeless. The guard stops the rest when it comes to it. */
static bool can_be_served(const char *file, const struct rocr *rocr)
{
	if (gains_privileges(file))
		complain("%s gains privileges, so the loader would not give it this library: gain "
			 "them first, as in 'sudo hsakmt run -- PROGRAM'",
			 file);
	else if (program_is_static(file) && thunk_of(file).kind == THUNK_AMDS)
		complain("%s is linked statically to AMD's thunk: link it to this library", file);
	else if (rocr->thunk.kind == THUNK_AMDS && !rocr->thunk.yields_to_dtif)
		complain("%s has AMD's thunk built in, and can load no other: " REBUILD_REMEDY,
			 rocr->path.text);
	else
		return true;
	return false;
}

/* The loader would only warn of a preload that it cannot find, and go on without it. */
static bool preload(const char *directory, const char *name)
{
	const struct path path = path_format("%s/%s", directory, name);

	if (access(path.text, R_OK)) {
		complain("cannot read %s: %s", path.text, strerror(errno));
		return false;
	}
	if (strpbrk(directory, ":;")) {
		complain("the loader cannot use %s, for the colon or semicolon in its name",
			 directory);
		return false;
	}
	/* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
	if (strchr(directory, ' '))
		prepend("LD_LIBRARY_PATH", directory, "");
	prepend("LD_PRELOAD", strchr(directory, ' ') ? name : path.text, "");
	return true;
}

/*
 * A preloaded library answers for its soname, whatever the program's RPATH or a script says. The
 * last one here comes first, so that only ROCr's lookups find libdtif's open and close.
 */
static bool preload_all(void)
{
	struct path libraries;

	/* AddressSanitizer would refuse to run behind a preloaded library. */
	prepend("ASAN_OPTIONS", "verify_asan_link_order=0", "");
	return find_libraries(&libraries) &&
	       preload(PATH("%s/hsakmt", libraries.text), "libhsakmt-guard.so") &&
	       preload(PATH("%s/hsakmt/dtif", libraries.text), "libdtif.so") &&
	       preload(libraries.text, "libhsakmt.so.1");
}

/* Through libdtif.so, ROCr does without interrupts. One that was rebuilt need not. */
static bool is_rebuilt_rocr_7(const struct rocr *rocr)
{
	return rocr->thunk.yields_to_dtif && rocr->thunk.kind != THUNK_AMDS;
}

static int run(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, { 0 } };
	struct path file;
	struct rocr rocr;
	bool is_linked;

	next_option(argc, argv, options, true);
	if (optind == argc)
		usage_error("name a program to run");
	argv += optind;

	/* If there is none, launch() says why. */
	if (!find_program(argv[0], &file))
		return launch(argv);
	is_linked = rocr_of_program(file.text, &rocr);
	if (!can_be_served(file.text, &rocr))
		return EXIT_LAUNCH_FAILED;

	/* It may bring a ROCr of its own, but is likelier to use the system's. */
	if (!is_linked)
		rocr_of_system(&rocr);
	if (!is_rebuilt_rocr_7(&rocr))
		setenv("HSA_ENABLE_DTIF", "1", 1);
	return preload_all() ? launch(argv) : EXIT_LAUNCH_FAILED;
}

const struct command run_command = {
	.name = "run",
	.arguments = "-- PROGRAM [ARGS]",
	.summary = "Run a ROCm program on this library",
	.describe = describe,
	.run = run,
	.usage_status = EXIT_LAUNCH_FAILED,
};
