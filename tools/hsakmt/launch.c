// SPDX-License-Identifier: MIT
#include "launch.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

bool find_libraries(struct path *directory)
{
	char self[PATH_MAX];

	if (realpath("/proc/self/exe", self) &&
	    realpath(PATH("%s/" BIN_TO_LIB, dirname(self)), directory->text))
		return true;
	complain("cannot find the libraries at " BIN_TO_LIB " from this command: %s",
		 strerror(errno));
	return false;
}

void prepend(const char *variable, const char *entry, const char *otherwise)
{
	const char *rest = getenv(variable);
	char *value;

	if (!rest || !*rest)
		rest = otherwise;
	value = format_text("%s%s%s", entry, *rest ? ":" : "", rest);
	setenv(variable, value, 1);
	free(value);
}

int launch(char **program)
{
	int error;

	execvp(program[0], program);
	error = errno;
	complain("cannot run %s: %s", program[0], strerror(error));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
