// SPDX-License-Identifier: MIT
#include "denials.h"

#include <errno.h>
#include <string.h>

#include "properties.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

#define SEPARATORS " \t,\"'`"
#define MAX_ERRNO  255

static const char *const verbs[] = {
	[DENIED_OPEN] = "open",
	[DENIED_READ] = "read",
	[DENIED_MMAP] = "mmap",
	[DENIED_GPU] = "hide",
};

static const char *const error_names[] = {
	[EPERM] = "EPERM",   [ENOENT] = "ENOENT", [EIO] = "EIO",     [ENXIO] = "ENXIO",
	[ENOMEM] = "ENOMEM", [EACCES] = "EACCES", [EBUSY] = "EBUSY", [ENODEV] = "ENODEV",
	[EINVAL] = "EINVAL", [EMFILE] = "EMFILE",
};

static struct span whole(const char *word)
{
	return (struct span){ word, word ? strlen(word) : 0 };
}

/* The index of @word in @names, or -1. */
static int find_name(const char *word, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (names[i] && span_is(whole(word), names[i]))
			return i;
	return -1;
}

/* Positive if @word is a number up to @limit. */
static int read_number(const char *word, uint64_t limit)
{
	uint64_t value;

	return span_number(whole(word), &value) && value <= limit ? (int)value : 0;
}

static const char *read_subject(const char *word, struct denial_rule *rule)
{
	if (rule->what != DENIED_GPU) {
		rule->path = word;
		return word && *word == '/' ? NULL : "expected a path that starts with /";
	}
	rule->number = read_number(word, UINT16_MAX);
	return rule->number ? NULL : "expected the number of a render node, as 128 for renderD128";
}

static const char *parse_line(char *line, denial_fn *apply, void *context)
{
	char *rest;
	const char *word = strtok_r(line, SEPARATORS, &rest);
	const int verb = find_name(word, verbs, COUNT(verbs));
	struct denial_rule rule = { .what = verb };
	const char *why;

	if (!word)
		return NULL;
	if (verb < 0)
		return "expected 'open ERRNO PATH', 'read ERRNO PATH', 'mmap ERRNO PATH' or 'hide MINOR'";
	if (rule.what != DENIED_GPU) {
		word = strtok_r(NULL, SEPARATORS, &rest);
		rule.number = read_number(word, MAX_ERRNO);
		if (!rule.number)
			rule.number = find_name(word, error_names, COUNT(error_names));
		if (rule.number < 0)
			return "expected an errno before the path, such as 13 or EACCES";
	}
	word = strtok_r(NULL, SEPARATORS, &rest);
	do {
		why = read_subject(word, &rule);
		if (!why)
			why = apply(&rule, context);
	} while (!why && (word = strtok_r(NULL, SEPARATORS, &rest)));
	return why;
}

const char *denials_parse(char *text, denial_fn *apply, void *context, unsigned int *line)
{
	const char *why = NULL;

	if (text)
		text_tidy(text);
	for (*line = 0; text && !why; ++*line) {
		char *words = strsep(&text, "\n");

		why = parse_line(strsep(&words, "#"), apply, context);
	}
	return why;
}
