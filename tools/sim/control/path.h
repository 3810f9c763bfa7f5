// SPDX-License-Identifier: MIT
/* Paths as the program sees them. A normal one is absolute, with no dots and no doubled slashes. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/util.h"

/* What follows @prefix in @text, or NULL if that does not start so. */
const char *path_after(const char *text, const char *prefix);

/* Whether @path is @top or lies below it. */
bool path_covers(const char *top, const char *path);

/* Joins a path to a normal directory, resolving dots and the KFD class link. False if too long. */
bool path_normalise(char normal[PATH_MAX], const char *directory, const char *path);

/* Whether it leads into the machine's directory. */
bool path_is_simulated(const char *normal);

/* The number of the device there, or 0. */
dev_t path_device(const char *normal);
