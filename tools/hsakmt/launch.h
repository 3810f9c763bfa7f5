// SPDX-License-Identifier: MIT
/* For the subcommands that set up an environment and then become a program, as env(1) does. */
#pragma once

#include "tree.h"

/* Any other status is the program's. */
enum {
	EXIT_LAUNCH_FAILED = 125,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
};

/* Finds the directory of the libraries that came with this command, or complains. */
bool find_libraries(struct path *directory);

/* Puts @entry first in a list with colons. @otherwise stands for an unset or empty list. */
void prepend(const char *variable, const char *entry, const char *otherwise);

/* Returns only if @program cannot start: it then complains, and gives the exit status. */
int launch(char **program);
