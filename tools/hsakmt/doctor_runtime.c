// SPDX-License-Identifier: MIT
/* Which libhsakmt the system's ROCr would load. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define ROCR "libhsa-runtime64.so.1"

/*
 * Only the loader knows its own search, and this process has a libhsakmt already. So another one
 * lists what ROCr would bring in, as for ldd(1), and runs none of it.
 */
#define TRACE(library) \
	"LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=\"$LD_PRELOAD " library "\" /bin/sh -c : 2>/dev/null"

struct libraries {
	struct path rocr;
	struct path thunk;
	bool needs_thunk;
};

/* A line is "NAME => PATH (ADDRESS)", "PATH (ADDRESS)" or "NAME => not found". */
static void take_path(char *line, struct path *path)
{
	char *start = strchr(line, '/');
	char *end = strrchr(line, '(');

	if (!start || !end || end < start || path->text[0])
		return;
	end[-1] = '\0';
	if (!realpath(start, path->text))
		path->text[0] = '\0';
}

static bool is_about(const char *line, const char *library)
{
	const char *found = strstr(line, library);
	const char *arrow = strstr(line, " => ");

	return found && (!arrow || found < arrow);
}

static bool trace(const char *command, struct libraries *libraries)
{
	FILE *listing = popen(command, "re");
	char line[PATH_MAX + 256];

	*libraries = (struct libraries){ 0 };
	if (!listing)
		return false;
	while (fgets(line, sizeof(line), listing)) {
		if (is_about(line, ROCR)) {
			take_path(line, &libraries->rocr);
		} else if (is_about(line, "libhsakmt.so")) {
			libraries->needs_thunk = true;
			take_path(line, &libraries->thunk);
		}
	}
	pclose(listing);
	return libraries->rocr.text[0];
}

static struct path our_library(void)
{
	struct path path;
	Dl_info info;

	if (!dladdr(dlsym(RTLD_NEXT, "hsaKmtOpenKFD"), &info) ||
	    !realpath(info.dli_fname, path.text))
		path.text[0] = '\0';
	return path;
}

void doctor_check_runtime(void)
{
	const struct path ours = our_library();
	struct libraries found;

	if (!trace(TRACE(ROCR), &found) && !trace(TRACE("/opt/rocm/lib/" ROCR), &found))
		report_fact(NOTE, "the loader finds no ROCr (" ROCR ")");
	else if (!found.needs_thunk)
		report_fact(NOTE, "%s has a thunk built in, which only a rebuild can replace",
			    found.rocr.text);
	else if (!found.thunk.text[0])
		report_problem(WARNING, "no-library",
			       "sudo ldconfig  # or add its directory to LD_LIBRARY_PATH",
			       "%s needs libhsakmt.so.1, and the loader does not find %s",
			       found.rocr.text, ours.text);
	else if (!strcmp(found.thunk.text, ours.text))
		report_fact(FINE, "%s loads this library, %s", found.rocr.text, ours.text);
	else
		report_fact(NOTE, "%s loads %s, and not this library, %s", found.rocr.text,
			    found.thunk.text, ours.text);
}
