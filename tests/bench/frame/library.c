// SPDX-License-Identifier: MIT
#include "bench/frame/library.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): the linker names these. */
extern struct call_site __start_call_sites[], __stop_call_sites[];

#define for_each_site(site) \
	for (struct call_site * (site) = __start_call_sites; (site) < __stop_call_sites; (site)++)

const char *bench_library;
bool bench_is_ours;
uint32_t bench_gpu;

static char excused[4096] = " ";
static bool *timed_sites; /* shared with the children */

void bench_fail(const char *what)
{
	if (bench_is_ours)
		warnx("failed: %s", what);
	_exit(FAILS);
}

void bench_lack_function(void)
{
	_exit(LACKS_FUNCTION);
}

void library_load(const char *path, bool is_ours)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library) {
		warnx("%s", dlerror());
		_exit(FAILS);
	}
	bench_library = path;
	bench_is_ours = is_ours;
	for_each_site(site)
	{
		char name[96];

		snprintf(name, sizeof(name), "hsaKmt%s", site->name);
		site->function = dlsym(library, name);
		if (!site->function)
			site->function = bench_lack_function;
	}
}

uint32_t bench_open(void)
{
	uint32_t gpus[SIM_MAX_GPUS], count = 0;
	HsaSystemProperties system;
	HsaNodeProperties props;

	MUST(KMT(OpenKFD)());
	MUST(KMT(AcquireSystemProperties)(&system));
	for (uint32_t node = 0; node < system.NumNodes && count < SIM_MAX_GPUS; node++) {
		MUST(KMT(GetNodeProperties)(node, &props));
		if (props.NumFComputeCores)
			gpus[count++] = node;
	}
	bench_expect(count, "a GPU");
	bench_gpu = gpus[(count - 1) / 2];
	return bench_gpu;
}

double bench_spawn(const char *const arguments[], double *mebibytes)
{
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	int status = -1;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	bench_expect(
		!posix_spawn(&child, arguments[0], &actions, NULL, (char **)arguments, environ) &&
			wait4(child, &status, 0, &usage) == child && !status,
		arguments[0]);
	posix_spawn_file_actions_destroy(&actions);

	if (mebibytes)
		*mebibytes = (double)usage.ru_maxrss / 1024;
	return 1e9 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       1e3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void bench_excuse(const char *functions)
{
	size_t used = strlen(excused);

	snprintf(excused + used, sizeof(excused) - used, "%s ", functions);
}

void coverage_init(void)
{
	timed_sites = mmap(NULL, __stop_call_sites - __start_call_sites, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (timed_sites == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
}

void coverage_note(void)
{
	for_each_site(site) timed_sites[site - __start_call_sites] |= site->timed;
}

static bool is_covered(const char *function)
{
	char word[128];

	for_each_site(site) if (timed_sites[site - __start_call_sites] &&
				!strcmp(site->name, function)) return true;
	snprintf(word, sizeof(word), " %s ", function);
	return strstr(excused, word);
}

unsigned int coverage_report(void)
{
	unsigned int exports = 0, gaps = 0;
	FILE *list = fopen(EXPORTS, "re");
	char line[128], function[96];

	while (list && fgets(line, sizeof(line), list)) {
		/* A name that ends in a structure's size is the plain one with a longer copy. */
		if (sscanf(line, "hsaKmt%95[A-Za-z0-9_]", function) != 1 ||
		    fnmatch("*_[0-9]*", function, 0) == 0)
			continue;
		exports++;
		if (!is_covered(function)) {
			warnx("hsaKmt%s needs a row that times it, or a reason in UNTIMED()",
			      function);
			gaps++;
		}
	}
	if (!exports)
		errx(EXIT_FAILURE, EXPORTS " lists no functions");
	fclose(list);
	return gaps;
}
