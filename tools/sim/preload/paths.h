// SPDX-License-Identifier: MIT
/* Sends the machine's paths into its directory, and serves the calls that only look at files. */
#pragma once

#include "control/path.h"

/* A path as the program gave it, and as the host is to get it. */
struct path {
	const char *host;
	bool in_machine;
	char normal[PATH_MAX]; /* absolute, or empty if that is not known */
	char buffer[PATH_MAX];
};

/* Returns @path->host. A relative @name is followed only from a directory of the machine. */
const char *path_resolve(struct path *path, int directory, const char *name);
