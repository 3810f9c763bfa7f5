// SPDX-License-Identifier: MIT
/*
 * Reads and writes trees of small text files. A tree remembers its first failure and ignores later
 * writes, so that callers check once, at the end.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "properties.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define FORMAT(string, checked) __attribute__((format(printf, string, checked)))

struct path {
	char text[PATH_MAX];
};

FORMAT(1, 2) struct path path_format(const char *format, ...);

/* A formatted path that lasts until the end of the enclosing statement. */
#define PATH(...) (path_format(__VA_ARGS__).text)

struct tree {
	const char *root;
	bool failed;
	char why[1024];
};

FORMAT(2, 3) void tree_fail(struct tree *tree, const char *format, ...);

/* These take paths below the root, and make the directories that lead to them. */
FORMAT(3, 4) void tree_write(struct tree *tree, const char *path, const char *format, ...);
FORMAT(3, 4) void tree_append(struct tree *tree, const char *path, const char *format, ...);
void tree_put(struct tree *tree, const char *path, const void *data, size_t size);
void tree_mkdir(struct tree *tree, const char *path);
void tree_link(struct tree *tree, const char *path, const char *target);

bool tree_has(const struct tree *tree, const char *path);

/* The text of a file below the root, for the caller to free; or NULL, with errno set. */
char *tree_read(const struct tree *tree, const char *path);

/* The same for any path. The text is tidied, and a file with a zero byte gives EILSEQ. */
char *text_read(const char *path);
