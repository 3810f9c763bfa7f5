// SPDX-License-Identifier: MIT
/* Parses a machine's "denials" file. Like properties.h, it needs nothing of the system. */
#pragma once

enum denied {
	DENIED_OPEN,
	DENIED_READ,
	DENIED_MMAP,
	DENIED_GPU, /* hidden, as by a device cgroup */
};

struct denial_rule {
	enum denied what;
	int number;	  /* an errno, or the render minor of a hidden GPU */
	const char *path; /* absolute; NULL for a GPU */
};

/* Returns NULL, or why the rule cannot be used. */
typedef const char *denial_fn(const struct denial_rule *rule, void *context);

/*
 * Passes each rule of @text, which it overwrites and which may be NULL, to @apply. Returns NULL, or
 * what is wrong with line number *@line.
 */
const char *denials_parse(char *text, denial_fn *apply, void *context, unsigned int *line);
